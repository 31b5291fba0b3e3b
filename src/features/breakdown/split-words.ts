import type { NumberFormat } from "../../model/annotations.ts";
import { isolate } from "../../model/bidi.ts";
import { periodIn } from "../../model/period.ts";
import type { Figure } from "../tables/figure.ts";
import { capitalised, labelOfRow, labelOfValue, spaced, subjectOf } from "../waterfall/subject.ts";
import type { Narrowing } from "./split.ts";

/** What a split's figures are called. */
export interface SplitWords {
  /** "Revenue". Empty where two figures measure different things, as actual and budget do. */
  label: string;
  /** Of two figures: "June" and "July". */
  sides: readonly string[];
  /** Stands for "from June to July", where the sides would not read so. */
  span?: string;
  format?: NumberFormat;
}

/** `name` is that of the figure's node, and `label` that of its column. */
export type NamedFigure = Pick<Figure, "column" | "where"> & { name: string; label?: string };

export function wordsOf(figures: readonly NamedFigure[]): SplitWords {
  const [first, second] = figures;
  if (!second) return { label: subjectOf(first), sides: [] };
  const entries = (where: Figure["where"], areShared: boolean): Figure["where"] =>
    Object.fromEntries(
      Object.entries(where).filter(([name]) => (first.where[name] === second.where[name]) === areShared),
    );
  const rows = figures.map(({ where }) => labelOfRow(entries(where, false)));
  const isOneLabel = first.label === second.label;
  // The months of a pivot are its columns, and its row says what is measured.
  const isAcross =
    first.name === second.name && rows.every((row) => !row) && figures.every(({ column }) => periodIn(column));
  const measured = capitalised(labelOfRow(first.where));
  if (isAcross && measured && first.column !== second.column)
    return { label: measured, sides: figures.map(({ column }) => spaced(column)) };
  if (first.column !== second.column)
    return {
      label: "",
      sides: figures.map((figure) => subjectOf(isOneLabel ? { ...figure, label: undefined } : figure)),
    };
  const label = subjectOf({
    column: first.column,
    label: isOneLabel ? first.label : undefined,
    where: entries(first.where, true),
  });
  if (first.name === second.name) return { label, sides: rows.map((row, i) => row || ["one row", "the other"][i]) };
  if (rows.every((row) => !row)) return { label, sides: figures.map(({ name }) => name) };
  return { label: "", sides: figures.map((figure) => `${subjectOf(figure)} in ${figure.name}`) };
}

/** As against a piece of SQL, which keeps its spelling. */
export function isName(term: string): boolean {
  return /^[\p{L}\p{N}_ ]+$/u.test(term);
}

const OF_NO_ROWS: Record<string, string | undefined> = {
  rounding: "rounding",
  constant: "a constant",
  several: "values in several parts",
};

/** "West", "refunds", or "refunds (no product)" */
export function labelOfNarrowing(step: Narrowing): string {
  if ("term" in step) return isolate(isName(step.term) ? spaced(step.term) : step.term);
  if ("key" in step)
    return step.key?.trim() === "" ? `empty ${spaced(step.column)}` : labelOfValue(step.column, step.key);
  return Object.hasOwn(OF_NO_ROWS, step.lacking)
    ? `${OF_NO_ROWS[step.lacking]}`
    : `${isolate(step.lacking)} (no ${spaced(step.column)})`;
}
