import { groupedBy } from "../../../../../model/collections.ts";
import { parameterSnippet } from "../../../../../model/parameter.ts";
import { literalCalls, tagsOf } from "../jinja/calls.ts";
import type { VarRead } from "../jinja/variables.ts";
import { namesInShort, type Resource } from "../parse/contents.ts";
import type { DbtParameter } from "../parse/project.ts";
import type { Context } from "./context.ts";
import type { ModelDraft } from "./draft.ts";
import type { Names } from "./names.ts";
import { placeNames } from "./relations.ts";

/**
 * The vars that become parameters, by name. Every use must follow the parameter, or a new value would change one
 * part of the project and silently leave another.
 */
export function chooseParameters(
  drafts: ReadonlyMap<Resource, ModelDraft>,
  otherReads: readonly VarRead[],
  { contents, exported, notes }: Context,
  names: Names,
): Map<string, DbtParameter> {
  const all = [...drafts.values()];
  const byName = <Use extends { name: string }>(uses: Use[]): Map<string, Use[]> => groupedBy(uses, ({ name }) => name);
  const reads = byName([...all.flatMap((draft) => draft.reads), ...otherReads]);
  const slots = byName(all.flatMap((draft) => draft.slots));
  const compiled = [...drafts].flatMap(([{ code }, { isCompiled }]) => (isCompiled ? code : []));
  const behindCompiled = compiled.length > 0 ? [...compiled, contents.macros].flatMap(tagsOf).join("\n") : "";
  const inCompiled = literalCalls(behindCompiled).flatMap(({ name, positional: [first] }) =>
    name === "var" && typeof first === "string" ? first : [],
  );

  const parameters = new Map(exported?.parameters);
  const fixed: string[] = [];
  for (const name of new Set([...reads.keys(), ...inCompiled])) {
    const own = slots.get(name) ?? [];
    const agree = new Set(own.map(({ value }) => `${value.type} ${value.text}`)).size === 1;
    if (parameters.has(name) || !agree || own.length !== reads.get(name)?.length || inCompiled.includes(name))
      fixed.push(name);
    else parameters.set(name, { name: names.claim(name, `var ${name}`), description: "", value: own[0].value });
  }
  if (fixed.length > 0) {
    notes.push(
      `These vars are written into the SQL with their present values, as a parameter could not stand for each use: ${namesInShort(fixed)}.`,
    );
  }
  return parameters;
}

/** The draft as a cell's SQL. */
export function finishedSql(
  { text, places, slots }: ModelDraft,
  parameters: ReadonlyMap<string, DbtParameter>,
  { exported }: Context,
): string {
  const edits = slots.flatMap(({ name, start, end, castTo }) => {
    const parameter = exported?.parameters.has(name) ? undefined : parameters.get(name);
    if (!parameter) return [];
    const read = parameterSnippet(parameter.name);
    return {
      start,
      end,
      text: `${/\w/.test(text.charAt(start - 1)) ? " " : ""}${castTo ? `CAST(${read} AS ${castTo})` : read}`,
    };
  });
  const sql = placeNames(text, places, edits);
  // Tags leave empty lines behind.
  return exported ? sql : sql.replace(/^\s*\n/, "").trimEnd();
}
