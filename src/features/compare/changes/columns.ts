import type { Column } from "../../../model/table.ts";
import { foldName, sameName } from "../../../sql/names.ts";

export type Side = "before" | "after";

export interface PlacedColumn extends Column {
  index: number;
}

/** A column that both tables have, under its later name. */
export interface SharedColumn extends Record<Side, PlacedColumn> {
  name: string;
}

export interface ColumnChanges {
  /** In the later table's order. Rows are compared on these alone. */
  shared: SharedColumn[];
  added: PlacedColumn[];
  gone: PlacedColumn[];
  retyped: SharedColumn[];
  reordered: boolean;
}

/** Columns match by name, as SQL matches them. */
export function compareColumns(before: readonly Column[], after: readonly Column[]): ColumnChanges {
  const [earlier, later] = [before, after].map(
    (columns) => new Map(columns.map((column, index) => [foldName(column.name), { ...column, index }])),
  );
  const shared = [...later].flatMap(([name, column]) => {
    const was = earlier.get(name);
    return was ? [{ name: column.name, before: was, after: column }] : [];
  });
  return {
    shared,
    added: [...later].filter(([name]) => !earlier.has(name)).map(([, column]) => column),
    gone: [...earlier].filter(([name]) => !later.has(name)).map(([, column]) => column),
    retyped: shared.filter((column) => column.before.type !== column.after.type),
    reordered: shared.some((column, i) => i > 0 && column.before.index < shared[i - 1].before.index),
  };
}

export function findShared({ shared }: ColumnChanges, name: string): SharedColumn | undefined {
  return shared.find((column) => sameName(column.name, name));
}
