import type { Engine } from "../../engine/engine.ts";
import { columnAt, type StoredTable } from "../../engine/stored-table.ts";
import type { Column } from "../../model/table.ts";

export interface SourceTable {
  table: StoredTable;
  columns: readonly Column[];
}

export interface ChangedValue {
  column: string;
  /** The file's place in the source, from 0, and its own row number. */
  file: number;
  row: number;
  was: string | null;
  is: string | null;
}

/** The first value of the named columns in `before` that the row in the same place of `after` does not have. */
export async function firstChangedValue(
  engine: Engine,
  before: SourceTable,
  after: SourceTable,
  names: string[],
  signal?: AbortSignal,
): Promise<ChangedValue | undefined> {
  if (names.length === 0) return undefined;
  const pairs = names.map((name) => {
    const [was, is] = [before, after].map(({ columns }) => columns.findIndex((column) => column.name === name));
    // Through text, a DECIMAL becomes the same DOUBLE that its digits give.
    const cast = after.columns[is].type === "DOUBLE" ? "::VARCHAR::DOUBLE" : "";
    const [a, b] = [`a.${columnAt(was)}`, `b.${columnAt(is)}`];
    return { a, b, differs: `${a}${cast} IS DISTINCT FROM ${b}` };
  });
  const firstOf = (pick: (pair: (typeof pairs)[number], index: number) => string): string =>
    `CASE ${pairs.map((pair, index) => `WHEN ${pair.differs} THEN ${pick(pair, index)}`).join(" ")} END`;
  const [found] = await engine.query(
    `SELECT ${firstOf((_, index) => String(index))} AS changed, o.file, o.file_row,
       ${firstOf(({ a }) => `${a}::VARCHAR`)}, ${firstOf(({ b }) => `${b}::VARCHAR`)}
     FROM ${before.table.data} a POSITIONAL JOIN ${before.table.origins} o POSITIONAL JOIN ${after.table.data} b
     WHERE o.file IS NOT NULL AND changed IS NOT NULL LIMIT 1`,
    signal,
  );
  if (!found) return undefined;
  const [index, file, row, was, is] = found;
  return { column: names[Number(index)], file: Number(file), row: Number(row), was, is };
}
