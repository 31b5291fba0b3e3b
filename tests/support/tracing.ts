import { expect } from "vitest";
import { readPage } from "../../src/core/rows.ts";
import { runStale } from "../../src/core/run/source-run.ts";
import type { Session } from "../../src/core/session/session.ts";
import { traceToFiles } from "../../src/features/trace/to-files.ts";
import { setCells } from "./cells.ts";
import { idOf } from "./session.ts";

/** Runs the cells, and traces one value of the last: the first whose row has the values in `where`. */
export async function traced(
  session: Session,
  cells: Record<string, string>,
  column: string,
  where: Record<string, string | null> = {},
) {
  setCells(session, cells);
  const id = idOf(session, Object.keys(cells).at(-1)!);
  expect((await runStale(session, { target: id })).failed, JSON.stringify(cells)).toEqual([]);
  const { columns, rows } = await readPage(session.snapshot, id, 0, 1000);
  const valueIn = (row: unknown[], name: string) => row[columns.findIndex((each) => each.name === name)];
  const row = rows.findIndex((each) => Object.entries(where).every(([name, value]) => valueIn(each, name) === value));
  const { exact, files } = await traceToFiles(session.snapshot, id, row, column);
  return { exact, rows: Object.fromEntries(files.map((file) => [file.source, file.rows])) };
}
