import { test } from "@playwright/test";
import { median } from "./rounds.ts";

export const FIGURE = "figure";

export interface Figure {
  work: string;
  unit: "ms" | "MB" | "KB";
  /** One for each round. */
  samples: number[];
  /** With this the figure is a ratio of medians, and `limit` and `aim` are ratios too. */
  beside?: { what: string; samples: number[] };
  /** The most that it should be. */
  limit?: number;
  aim?: number;
}

export const COLUMNS = ["Work", "Median", "Beside", "Median", "Ratio", "Limit", "Aim", "Rounds", "Verdict"];

export function figureRow({ work, unit, samples, beside, limit, aim }: Figure) {
  const amount = (values: number[]) => `${Math.round(median(values)).toLocaleString("en")} ${unit}`;
  const value = median(samples) / (beside ? median(beside.samples) : 1);
  const bound = (most?: number) => (most === undefined ? "" : beside ? String(+most.toFixed(2)) : `${most} ${unit}`);
  const verdict = limit === undefined ? "" : value > limit ? "MISSED" : aim && value <= aim ? "meets the aim" : "holds";
  const other = beside ? [beside.what, amount(beside.samples), value.toFixed(2)] : ["", "", ""];
  return [work, amount(samples), ...other, bound(limit), bound(aim), String(samples.length), verdict];
}

/** Prints a figure with its samples, and keeps it for the table at the end. */
export function record(figure: Figure) {
  const each = (values: number[]) => values.map(Math.round).join(" ");
  const samples = [figure.samples, ...(figure.beside ? [figure.beside.samples] : [])].map(each).join(" / ");
  console.log(`${figureRow(figure).filter(Boolean).join(" | ")} (${samples})`);
  test.info().annotations.push({ type: FIGURE, description: JSON.stringify(figure) });
}
