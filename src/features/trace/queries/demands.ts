import type { ScratchTables } from "../../../engine/scratch.ts";
import { WHOLE_ROW, type Demand } from "./tracer.ts";

export function sortedColumns(columns: readonly number[]): number[] {
  return columns.length === 0 ? [WHOLE_ROW] : [...new Set(columns)].sort((a, b) => a - b);
}

/** One demand for each set of columns, so that a table which is read along many paths is not traced as many times. */
export async function mergeDemands(
  demands: readonly Demand[],
  scratch: ScratchTables,
  signal: AbortSignal,
): Promise<Demand[]> {
  const byColumns = new Map<string, Demand[]>();
  for (const demand of demands)
    byColumns.set(demand.columns.join(), [...(byColumns.get(demand.columns.join()) ?? []), demand]);
  const merged: Demand[] = [];
  for (const alike of byColumns.values()) {
    merged.push({
      columns: alike[0].columns,
      rows: await scratch.union(
        alike.map(({ rows }) => rows),
        signal,
      ),
    });
  }
  return merged;
}
