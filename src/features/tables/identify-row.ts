import { openTable, tableInfo } from "../../core/open-table.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { readRows } from "../../engine/stored-table.ts";
import type { TableNode } from "../../model/kinds.ts";
import { grainColumns, labelColumns } from "../../model/labels.ts";
import { Refusal } from "../../model/refusal.ts";
import { spellingsOf } from "../../model/report/matching.ts";
import type { Value } from "../../model/table.ts";
import { isKey, matchesOf } from "./matches.ts";

/**
 * The values that say what this value's row is about, so that it is found after a rerun that moves or changes it.
 * None for the only row. Where no column tells it apart, the refusal ends with `consequence`.
 */
export async function identifyRow(
  snapshot: Snapshot,
  node: TableNode,
  rowid: number,
  columnIndex: number,
  consequence: string,
): Promise<{ column: string; value: Value }[]> {
  const { analysis, engine } = snapshot;

  const { columns, rowCount } = tableInfo(analysis, node);
  if (!columns[columnIndex] || !Number.isInteger(rowid) || rowid < 0 || rowid >= rowCount) {
    throw new Refusal("no-value", `That value is no longer in ${node.name}. Pick it again.`);
  }
  if (rowCount === 1) return [];

  const table = await openTable(snapshot, node);
  const [row] = await readRows(engine, table, columns.length, { offset: rowid, limit: 1 });
  const tellsAllApart = (chosen: number[]): Promise<boolean> => isKey(engine, table, chosen);
  const tellsRowApart = async (chosen: number[]): Promise<boolean> => {
    const tests = chosen.map((column) => ({ column, spellings: spellingsOf(row[column], columns[column].type) }));
    return (await matchesOf(snapshot, node, { tests, columns: [], limit: 0 })).count === 1;
  };

  const grain = grainColumns(node, columns);
  const labels = labelColumns(columns, row, columnIndex);
  // A key of the whole table comes first: what only this row happens to have may belong to another next month.
  const chosen =
    grain.length > 0 && (await tellsRowApart(grain))
      ? grain
      : ((await fewest(labels, tellsAllApart)) ?? (await fewest(labels, tellsRowApart)));
  if (chosen) return chosen.map((index) => ({ column: columns[index].name, value: row[index] }));
  throw new Refusal(
    "row-not-unique",
    `No name, date or id tells this row of ${node.name} from the others, so ${consequence}. ` +
      `Give ${node.name} a column that does, or declare its grain.`,
  );
}

/** Leaves out, from the last to the first, each column that `suffices` can do without. */
async function fewest(all: number[], suffices: (chosen: number[]) => Promise<boolean>): Promise<number[] | undefined> {
  if (all.length === 0 || !(await suffices(all))) return undefined;
  let kept = all;
  for (const column of all.toReversed()) {
    const others = kept.filter((other) => other !== column);
    if (others.length > 0 && (await suffices(others))) kept = others;
  }
  return kept.toSorted((a, b) => a - b);
}
