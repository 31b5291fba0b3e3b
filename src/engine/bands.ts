import type { Value } from "../model/table.ts";

/** DuckDB sets aside room for 2,048 values at each step of each expression, however few rows there are. */
export const MOST_EXPRESSIONS = 128;
/** Each count(DISTINCT) has a hash table of its own, which starts at about 2 MB. */
export const MOST_DISTINCT_COUNTS = 16;

/** Neighbouring items, `size` at a time, so that a query on a wide table can take a few of its columns. */
export function bandsOf<Item>(items: readonly Item[], size = MOST_EXPRESSIONS): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

/** The rows of a query that is asked for one band of its select list at a time. It must give them in one order. */
export async function selectInBands(
  items: readonly string[],
  select: (list: string) => Promise<Value[][]>,
  size?: number,
): Promise<Value[][]> {
  const rows: Value[][] = [];
  for (const band of bandsOf(items, size)) {
    for (const [at, values] of (await select(band.join(", "))).entries()) (rows[at] ??= []).push(...values);
  }
  return rows;
}
