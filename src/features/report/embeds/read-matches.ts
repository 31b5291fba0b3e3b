import { FIRST_PAGE_ROWS, isFirstPageOf } from "../../../core/first-page.ts";
import { openTable, tableInfo } from "../../../core/open-table.ts";
import type { Session } from "../../../core/session/session.ts";
import type { Analysis } from "../../../model/freshness/freshness.ts";
import { matchRows, type Matches, type RowRequest } from "../../../model/report/matching.ts";
import type { TableInfo } from "../../../model/table.ts";
import type { TableNode } from "../../../model/workspace.ts";
import { readMatches } from "./matching-rows.ts";

/** A table never changes, so a keystroke in a report reads only what it newly asks for. */
const answers = new WeakMap<TableInfo, Map<string, Matches>>();
const MOST_ANSWERS = 200;

/** Rows of the node's table as it is in `analysis`. Where its stored first page holds the answer, it needs no engine. */
export async function matchesOf(
  session: Session,
  analysis: Analysis,
  node: TableNode,
  request: RowRequest,
): Promise<Matches> {
  const info = tableInfo(analysis, node);
  const known = answers.get(info) ?? new Map<string, Matches>();
  answers.set(info, known);
  const key = JSON.stringify(request);
  // No signal goes to the engine: an opening is shared with others, and a cancel that it is slow to heed restarts it.
  const matches =
    known.get(key) ??
    (await fromFirstPage(session, info, request)) ??
    (await readMatches(session.host.engine, await openTable(session, analysis, node), request));
  if (known.size >= MOST_ANSWERS) known.clear();
  known.set(key, matches);
  return matches;
}

async function fromFirstPage(session: Session, info: TableInfo, request: RowRequest): Promise<Matches | undefined> {
  const isWhole = info.rowCount <= FIRST_PAGE_ROWS;
  if (!isWhole && (request.tests.length > 0 || request.limit > FIRST_PAGE_ROWS)) return undefined;
  const stored = await session.saver.read(`page/${info.version}`).catch(() => undefined);
  if (!isFirstPageOf(stored, info)) return undefined;
  const matches = matchRows(stored, request);
  return isWhole ? matches : { ...matches, count: info.rowCount };
}
