import type { ChartSpec, ValueFormat } from "../../model/annotations.ts";
import type { Analysis, Status } from "../../model/freshness/freshness.ts";
import type { ChartData } from "../../model/report/chart-data.ts";
import { formatCount, type Tone } from "../../model/report/format-number.ts";
import type { Column, Value } from "../../model/table.ts";
import type { NodeId } from "../../model/workspace.ts";
import type { Span } from "../../sql/tokens.ts";
import type { ShownSplit } from "../breakdown/shown-split.ts";
import type { Split, SplitRequest } from "../breakdown/split.ts";
import type { Waterfall } from "../explain/steps/waterfall.ts";

/** A longer table shows this many rows, and says so. */
export const MAX_TABLE_ROWS = 500;

export interface ShownNode {
  id: NodeId;
  name: string;
  status: Status;
}

/** `text` is `value` in its format. */
export interface ShownValue {
  value: Value;
  text: string;
  tone?: Tone;
}

export interface ShownColumn extends Column {
  /** Its place in the node's table. */
  index: number;
  label: string;
  isNumeric: boolean;
  /** The one that its values are shown in, which may be the default. */
  format: ValueFormat | undefined;
}

export interface ShownRow {
  rowid: number;
  values: ShownValue[];
  /**
   * Present where the row is set as one. It need not be the sum of the rows above: net profit is a total too.
   * In a row that a ROLLUP adds, the text of a key's NULL is "Total" or empty.
   */
  role?: "subtotal" | "total";
}

export interface ShownFigure extends ShownValue {
  kind: "value";
  node: ShownNode;
  rowid: number;
  column: ShownColumn;
}

export interface ShownParameter extends ShownValue {
  kind: "parameter";
  node: ShownNode;
  column: ShownColumn;
}

export interface ShownTable {
  kind: "table";
  node: ShownNode;
  columns: ShownColumn[];
  rows: ShownRow[];
  /** A last row that the report adds: its heading, and a sum for each column that has one. */
  total?: { label: string; sums: (ShownValue | undefined)[] };
  /** What a reader must be told of the total, or of why it is missing. */
  totalNote?: string;
  /** All the rows that meet the conditions, of which `rows` are the first. */
  rowCount: number;
  /** True where `MAX_TABLE_ROWS`, and not the author, ended the table. */
  isTooLong: boolean;
}

export interface ShownChart {
  kind: "chart";
  node: ShownNode;
  chart: ChartSpec;
  data: ChartData;
}

export interface ShownBridge {
  kind: "bridge";
  node: ShownNode;
  /** Its rowid and its column's place. Absent where only the earlier run had the row. */
  figure?: { row: number; column: number };
  /** The id of the earlier run. */
  run: string;
  /** The earlier run, to follow the word "since". */
  since: string;
  /** What the last bar is called. */
  until: string;
  sentence: string;
  /** None for a value that is not a number. */
  waterfall: Waterfall | undefined;
  doubts: string[];
}

export interface ShownParts extends Pick<Split, "by" | "dimensions"> {
  kind: "breakdown" | "difference";
  node: ShownNode;
  /** The node of the first value of a difference, where that is another. */
  against?: ShownNode;
  sentence: string;
  split: ShownSplit;
  /** What was asked, with the column that was chosen. A row is a rowid, and a column a place. */
  question: { figures: { node: NodeId; row: number; column: number }[]; request: SplitRequest };
}

export interface NotShown {
  kind: "error";
  message: string;
  /** Nothing is wrong with it: it waits until a person asks for it. */
  waits?: true;
  /** The received run whose SQL it waits to be allowed. */
  run?: string;
}

export type Shown = ShownFigure | ShownParameter | ShownTable | ShownChart | ShownBridge | ShownParts | NotShown;

export interface ReportError {
  span: Span;
  source: string;
  message: string;
}

/** What a report's embeds stand for, all read from one `analysis`. */
export interface ResolvedReport {
  analysis: Analysis;
  /** By the embed's text, braces included, so that it still serves while the prose around it is being typed. */
  shown: ReadonlyMap<string, Shown>;
  /** In the order of the text. */
  errors: ReportError[];
  /** Every source, cell and parameter that the report names, once each. */
  nodes: ShownNode[];
  /** Those of `nodes` that are stale, failed or blocked. */
  notFresh: ShownNode[];
}

/** Where a figure stands in its node: a rowid, or the name of an added total, and its column's place. */
export interface FigurePlace {
  row: number | string;
  column: number;
}

/** In a table's column `at`. Without a rowid it is the added total, which differs between two tables of one node. */
export function placeIn(
  { rows, rowCount, columns, total }: ShownTable,
  rowid: number | undefined,
  at: number,
): FigurePlace {
  const row = rowid ?? `${total?.sums[at]?.value} over ${rowCount} from ${rows.map((each) => each.rowid).join()}`;
  return { row, column: columns[at].index };
}

/** What a reader must be told beside the values of a node that is not fresh. */
export function statusNote({ name, status }: ShownNode): string | undefined {
  if (status.state === "fresh") return undefined;
  return `${name} ${status.state === "failed" ? "has failed" : `is ${status.state}`}. ${status.reason}`;
}

/** What a reader must be told where a table has no rows, or shows only some. */
export function rowsNote(table: ShownTable): string | undefined {
  return [shareNote(table), table.totalNote].filter(Boolean).join(" ") || undefined;
}

function shareNote({ rows, rowCount, isTooLong }: ShownTable): string | undefined {
  if (rowCount === 0) return "No rows.";
  if (rows.length === rowCount) return undefined;
  const share = `${rows.length === 1 ? "first" : `first ${formatCount(rows.length)}`} of ${formatCount(rowCount)} rows`;
  return isTooLong ? `Only the ${share} are shown: a report's table holds no more.` : `The ${share}.`;
}
