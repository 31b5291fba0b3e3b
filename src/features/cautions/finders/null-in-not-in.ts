import { columnAt } from "../../../engine/stored-table.ts";
import { counted } from "../../../model/wording.ts";
import type { Expression } from "../../../sql/tree/expressions.ts";
import type { Subquery } from "../../../sql/tree/queries.ts";
import { nodesOf, withoutBrackets, type SqlNode } from "../../../sql/tree/walk.ts";
import type { OpenQuery, Relation, Relations } from "../../trace/contributions/relations.ts";
import { mapSelect } from "../../trace/contributions/row-map.ts";
import { shapeOf } from "../../trace/contributions/shapes.ts";
import { flowOfOutput } from "../../trace/queries/flow.ts";
import { LineageColumns } from "../../trace/queries/probe.ts";
import { nameOfRelation, unlessUntraceable, type Finder, type Finding, type Found } from "./finding.ts";
import { isNull, syntaxOf } from "./syntax.ts";

export const nullInNotIn: Finder = {
  readsAbove: true,
  applies: (_, cell) => syntaxOf(cell).flatMap(excludedBy).length > 0,

  async find(relations, result) {
    const query = await relations.queryOf(result);
    if (!query) return [];
    const findings: Finding[] = [];
    for (const [place, list] of nodesOf(query.root).flatMap(excludedBy).entries()) {
      const found =
        list.kind === "subquery"
          ? await unlessUntraceable(nullsOf(relations, query, list))
          : { message: "NOT IN is never true here, since its list holds NULL. Take the NULL out of the list." };
      if (found) findings.push({ ...found, subject: String(place) });
    }
    return findings;
  },
};

/** The list of `x NOT IN list` or of `NOT (x IN list)`, where it is a subquery or has NULL written in it. */
function excludedBy(node: SqlNode): Expression[] {
  if (node.kind !== "operation") return [];
  const [test, operator] = node.operator === "not" ? [withoutBrackets(node.operands[0]), "in"] : [node, "not in"];
  if (test.kind !== "operation" || test.operator !== operator) return [];
  const list = withoutBrackets(test.operands[1]);
  return list.kind === "subquery" || (list.kind === "row" ? list.items : [list]).some(isNull) ? [list] : [];
}

async function nullsOf(relations: Relations, query: OpenQuery, subquery: Subquery): Promise<Found | undefined> {
  const { context } = query;
  const list = await query.relationOf(await context.materialise(subquery.query));
  const set = await context.store(`SELECT rowid AS rid FROM ${list.table} WHERE ${columnAt(0)} IS NULL`);
  if (set.count === 0) return undefined;
  const own = { of: list, set, marked: [0] };
  const rows = (await unlessUntraceable(rowsBehind(relations, list, set.table))) ?? own;
  const where = `${counted(rows.set.count, "row")} of ${nameOfRelation(rows.of)}`;
  const message =
    `NOT IN is never true here, since ${list.columns[0].name} is NULL in ${where}. ` +
    "Leave those out of its subquery, or use NOT EXISTS.";
  return { message, rows };
}

/** A list of NULLs tells nothing, so the rows that they come from are shown where they can be found. */
async function rowsBehind(relations: Relations, list: Relation, nulls: string): Promise<Finding["rows"]> {
  const shape = await shapeOf(relations, list);
  if (shape.kind !== "rows") return undefined;
  const { query, block } = shape;
  const { columns } = flowOfOutput(block, block.outputs[0]);
  const { stored, leaf } = block.parts.at(0) ?? {};
  if (block.parts.length > 1 || !stored) return undefined;
  const probe = new LineageColumns();
  const rid = probe.add(stored.rid);
  const map = await mapSelect(query.context, list, block, probe);
  const set = await query.context.store(`SELECT DISTINCT ${rid} AS rid FROM ${map} WHERE rowid IN (FROM ${nulls})`);
  const marked = columns.filter(({ table }) => table === leaf).map(({ index }) => index);
  return { of: await query.relationOf(stored.relation), set, marked };
}
