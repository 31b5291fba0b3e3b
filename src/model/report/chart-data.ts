import type { ChartSpec, Look, Separators } from "../annotations.ts";
import { isNumericType, isTimeType, type Column, type Value } from "../table.ts";
import { valuesLabel } from "../type-words.ts";
import type { NodeId } from "../workspace.ts";
import type { RowRole } from "./embed.ts";
import { formatCount } from "./format-number.ts";

/** The rows to draw, with all of the node's columns in their own order. `rowids[i]` is the rowid of `rows[i]`. */
export interface ChartData {
  node: NodeId;
  columns: Column[];
  rows: Value[][];
  rowids: number[];
  /** By row, for a waterfall. */
  roles?: (RowRole | undefined)[];
  /** By column. */
  looks?: readonly Look[];
  separators?: Separators;
}

export const MAX_CHART_ROWS = 2000;
/** As many colours as can be told apart. */
export const MAX_CHART_SERIES = 8;

/** As in SQL, a name's case does not matter. -1 where there is no such column. */
export function chartColumnIndex(columns: readonly Column[], name: string): number {
  const exact = columns.findIndex((column) => column.name === name);
  return exact >= 0 ? exact : columns.findIndex((column) => column.name.toLowerCase() === name.toLowerCase());
}

/** Why the chart cannot be drawn, as far as that is known before any row is read. */
export function chartProblem(spec: ChartSpec, columns: readonly Column[], rowCount: number): string | undefined {
  const find = (name: string): Column | undefined => columns[chartColumnIndex(columns, name)];
  const named = [spec.x, ...spec.y, ...(spec.series === undefined ? [] : [spec.series])];
  const missing = named.find((name) => !find(name));
  if (missing !== undefined) return `The chart uses a column “${missing}”, which the table lacks. Choose another.`;

  const values = spec.y.flatMap((name) => find(name) ?? []);
  if (values.length === 0) return "The chart has no values. Choose a column of numbers.";
  const text = values.find(({ type }) => !isNumericType(type));
  if (text)
    return `“${text.name}” holds ${valuesLabel(text.type)}, and a chart's values must be numbers. Choose another column.`;
  const twice = values.find((column, i) => values.indexOf(column) < i);
  if (twice) return `The chart has “${twice.name}” among its values twice. Take one away.`;

  if (spec.type === "waterfall" && (values.length > 1 || spec.series !== undefined))
    return "A waterfall has one column of values, and is not split. Take the others away.";

  const across = find(spec.x)?.type ?? "";
  if (spec.type === "scatter" && !isNumericType(across) && !isTimeType(across)) {
    return `A scatter chart needs numbers or dates across, and “${spec.x}” holds ${across}. Choose another column, or a bar chart.`;
  }
  if (rowCount === 0) return "There are no rows to draw. Check the query and its filters.";
  if (rowCount <= MAX_CHART_ROWS) return undefined;
  const [has, most] = [rowCount, MAX_CHART_ROWS].map(formatCount);
  return `There are ${has} rows, and a chart draws at most ${most}. Group or filter them in a cell, and chart that.`;
}
