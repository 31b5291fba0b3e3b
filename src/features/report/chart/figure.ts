import type { NumberFormat } from "../../../model/number-format.ts";

/** One value of one row. Its numbers are floats and only place it; its words come from the value's digits. */
export interface Mark {
  /** The rowid and the column's index. Absent for a mark that is no table's value. */
  origin?: { row: number; column: number };
  /** On a scale of numbers or time, the position. Otherwise the index of its place. */
  at: number;
  series: number;
  /** A bar spans `from` to `to`, and a point lies at `to`. */
  from: number;
  to: number;
  /** "€1,200.50" */
  text: string;
  /** "North, revenue: €1,200.50" */
  label: string;
}

/** A distinct value across the chart. */
export interface Place {
  at: number;
  name: string;
}

/** A chart with all that concerns its data settled, so that only laying it out is left. */
export interface Figure {
  /** Bars of one place stand side by side, and those of a stack in one column. */
  shape: "bars" | "stack" | "line" | "area" | "dots";
  scale: "places" | "integer" | "number" | "time";
  title: string;
  subtitle?: string;
  places: Place[];
  /** Whether the places follow a sequence, so that a reader can do without some of their names. */
  isSequence: boolean;
  series: string[];
  marks: Mark[];
  /** Where a series has a row whose value cannot be drawn, so that its line breaks. */
  gaps: Pick<Mark, "at" | "series">[];
  format?: NumberFormat;
  /** Sentences under the chart. */
  notes: string[];
}
