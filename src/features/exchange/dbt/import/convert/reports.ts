import { spell } from "../../../../../model/report/spell.ts";
import type { Exposure } from "../parse/contents.ts";
import type { DbtReport } from "../parse/project.ts";
import type { Context } from "./context.ts";
import { exposureMeta } from "./exported.ts";
import type { Names } from "./names.ts";

const ROWS_SHOWN = 10;

export function reportOf(
  exposure: Exposure,
  { contents, byId, resolve, nameOf, notes }: Context,
  names: Names,
): DbtReport {
  const { description, url, dependsOn } = exposure;
  const meta = exposureMeta(exposure);
  const name = names.claim(meta?.name ?? exposure.name, `exposure ${exposure.name}`);
  const found = dependsOn.flatMap(
    (input) => (typeof input === "string" ? byId.get(input) : resolve(input, contents.name)) ?? [],
  );
  if (found.length < dependsOn.length)
    notes.push(`The exposure ${exposure.name} also depends on things that are left out.`);
  const inputs = [...new Set(found.map(nameOf))];
  if (meta) return { name, description, text: meta.text, inputs };
  const tables = inputs.map((node) => spell({ kind: "table", node, where: [], limit: ROWS_SHOWN }));
  return {
    name,
    description: [description.trim(), url].filter(Boolean).join("\n\n"),
    text: tables.join("\n\n"),
    inputs,
  };
}
