import { openTable, tableInfo } from "../../core/open-table.ts";
import { FIRST_PAGE_ROWS, isFirstPageOf } from "../../core/rows.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import type { TableNode } from "../../model/kinds.ts";
import { matchRows, type Matches, type RowRequest } from "../../model/report/matching.ts";
import type { TableInfo } from "../../model/table.ts";
import { readMatches } from "./matching-rows.ts";

/** A table never changes, so a keystroke in a report reads only what it newly asks for. */
const answers = new WeakMap<TableInfo, Map<string, Matches>>();
const MOST_ANSWERS = 200;

/** Rows of the node's table. Where its stored first page holds the answer, it needs no engine. */
export async function matchesOf(snapshot: Snapshot, node: TableNode, request: RowRequest): Promise<Matches> {
  const info = tableInfo(snapshot.analysis, node);
  const known = answers.get(info) ?? new Map<string, Matches>();
  answers.set(info, known);
  const key = JSON.stringify(request);
  // No signal goes to the engine: an opening is shared with others, and a cancel that it is slow to heed restarts it.
  const matches =
    known.get(key) ??
    (await fromFirstPage(snapshot, info, request)) ??
    (await readMatches(snapshot.engine, await openTable(snapshot, node), request));
  if (known.size >= MOST_ANSWERS) known.clear();
  known.set(key, matches);
  return matches;
}

async function fromFirstPage(snapshot: Snapshot, info: TableInfo, request: RowRequest): Promise<Matches | undefined> {
  const isWhole = info.rowCount <= FIRST_PAGE_ROWS;
  if (!isWhole && (request.tests.length > 0 || request.limit > FIRST_PAGE_ROWS)) return undefined;
  const stored = await snapshot.readAsset(`page/${info.version}`).catch(() => undefined);
  if (!isFirstPageOf(stored, info)) return undefined;
  const matches = matchRows(stored, request);
  return isWhole ? matches : { ...matches, count: info.rowCount };
}
