import type { Field, Grid } from "../grid/grid.ts";
import { Ledger } from "./ledger.ts";
import type { Table } from "./table.ts";

/** A file of records has no table to find: a row that is blank, or is called "Total", is data like any other. */
export function recordTable(grid: Grid, fields: Field[]): Table | null {
  if (fields.length === 0) return null;
  return {
    grid,
    region: { grid, start: 0, end: grid.rowNumbers.length, firstColumn: 1, lastColumn: fields.length },
    columns: fields.map(({ name }, at) => ({ position: at + 1, header: name.trim(), fills: [], mergedAmounts: [] })),
    rows: grid.rowNumbers.map((_, row) => row),
    ledger: new Ledger(grid),
    titles: [],
    header: [],
    bodyStart: 0,
    bounded: true,
    declaredTotalsFrom: Infinity,
    totals: [],
    columnsBeside: [],
  };
}
