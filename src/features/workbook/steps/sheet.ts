import type { Value } from "../../../model/table.ts";
import { outgoingRows, type Outgoing } from "../../tables/save/outgoing.ts";
import type { BookCells } from "./cells.ts";
import type { Followed, Step } from "./follow.ts";
import { changeWords, linkWords, rangesWords } from "./wording.ts";

const COLUMNS = [
  "File",
  "Sheet",
  "Cells",
  "First cell",
  "Formula",
  "With its values",
  "Result",
  "Takes",
  "Only deciding",
  "Notes",
];
/** So that a list fits in a cell. */
const MOST_RANGES = 200;

function rowOf(step: Step): Value[] {
  const { cells, pivot, deciders, linked } = step;
  const named = (each: Pick<BookCells, "sheet" | "ranges">): string =>
    `${each.sheet}!${rangesWords(each, MOST_RANGES)}`;
  const taken = [step, ...linked].flatMap(({ steps, typed }) => [...steps.map((each) => each.cells), ...typed]);
  const inFile = (each: BookCells): string => (each.file.sha256 === cells.file.sha256 ? "" : `[${each.file.name}]`);
  const notes = [
    cells.isHidden ? "Its sheet is hidden." : "",
    ...step.wider.map((why) => `Wider: ${why}`),
    ...linked.flatMap((link) => [linkWords(link), ...link.ends, changeWords(link)]),
  ];
  return [
    cells.file.name,
    cells.sheet,
    rangesWords(cells, MOST_RANGES),
    step.first.ref,
    pivot?.join("\n") ?? step.formula,
    pivot ? null : step.filled.map(({ text, value }) => value ?? text).join(""),
    step.value,
    taken.map((each) => inFile(each) + named(each)).join("\n"),
    [...deciders.cells, ...deciders.ranges].slice(0, MOST_RANGES).map(named).join("\n"),
    notes.filter(Boolean).join("\n"),
  ];
}

/** A row for each step, all as text. There is no sheet where there are no steps. */
export function stepsSheets(all: readonly Followed[]): Outgoing[] {
  const rows = all.flatMap(({ steps }) => steps.map(rowOf));
  const columns = COLUMNS.map((name) => ({ name, type: "VARCHAR" }));
  return rows.length > 0 ? [outgoingRows("Formula steps", columns, rows)] : [];
}
