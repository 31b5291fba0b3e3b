import type { Engine } from "../../../engine/engine.ts";
import { differsSql } from "../../../engine/row-equality.ts";
import type { ScopeTable } from "../../../engine/scope.ts";
import { columnAt } from "../../../engine/stored-table.ts";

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
  before: ScopeTable,
  after: ScopeTable,
  names: string[],
  signal?: AbortSignal,
): Promise<ChangedValue | undefined> {
  if (names.length === 0) return undefined;
  const pairs = names.map((name) => {
    const [was, is] = [before, after].map(({ columns }) => columns.findIndex((column) => column.name === name));
    const [a, b] = [`a.${columnAt(was)}`, `b.${columnAt(is)}`];
    return { a, b, differs: differsSql(a, before.columns[was].type, b, after.columns[is].type) };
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
