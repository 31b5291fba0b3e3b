import { counted } from "../../../model/wording.ts";
import type { Expression } from "../../../sql/tree/expressions.ts";
import type { Pivot } from "../../../sql/tree/tables.ts";
import { nodesOf } from "../../../sql/tree/walk.ts";
import type { OpenQuery } from "../../trace/contributions/relations.ts";
import { openFrom } from "../../trace/queries/block.ts";
import { unlessUntraceable, type Finder, type Finding, type Found } from "./finding.ts";
import { isNull, syntaxOf } from "./syntax.ts";

export const pivotDropsRows: Finder = {
  readsAbove: true,
  applies: (_, cell) => syntaxOf(cell).some(({ kind }) => kind === "pivot"),

  async find(relations, result) {
    const query = await relations.queryOf(result);
    if (!query) return [];
    const findings: Finding[] = [];
    for (const [place, pivot] of nodesOf(query.root)
      .filter((node) => node.kind === "pivot")
      .entries()) {
      const found = await unlessUntraceable(keyless(query, pivot));
      if (found) findings.push({ ...found, subject: String(place) });
    }
    return findings;
  },
};

/** A NULL among the listed values gets a column like any other. */
function keysThatDrop({ on }: Pivot): Expression[] {
  return on
    .filter(({ values = [] }) => !values.flatMap((value) => nodesOf(value)).some(isNull))
    .flatMap(({ expression }) => (expression.kind === "row" ? expression.items : [expression]));
}

async function keyless(query: OpenQuery, pivot: Pivot): Promise<Found | undefined> {
  const { context } = query;
  const keys = keysThatDrop(pivot);
  if (keys.length === 0) return undefined;
  const { parts, edits } = await openFrom(context, [pivot.source]);
  const lacks: string[] = [];
  for (const key of keys) lacks.push(`(${await context.text(key)}) IS NULL`);
  const dropped = `${await context.text(pivot.source, edits)}\nWHERE ${lacks.join(" OR ")}`;
  const extent = await context.count(dropped);
  if (extent === 0) return undefined;

  const message =
    `PIVOT leaves out ${counted(extent, "row")} with no ${keys.map((key) => context.raw(key)).join(" or no ")}. ` +
    "To keep such rows, give them a key with coalesce.";
  const stored = parts.find((part) => part.stored)?.stored;
  if (!stored) return { message, extent };
  const set = await context.store(`SELECT DISTINCT ${stored.rid} AS rid FROM ${dropped}`);
  return { message, extent, rows: { of: await query.relationOf(stored.relation), set } };
}
