import fc from "fast-check";
import type { SourcePlan } from "../../../src/files/reading.ts";
import { openQuestions } from "../../../src/model/question.ts";
import { fileOf, workbookFile } from "../../support/sources.ts";

const HEADER = ["id", "day", "item", "amount"];
const pad = (number: number) => String(number).padStart(2, "0");
const nameOf = (month: number) => `sales_${2020 + Math.floor(month / 12)}-${pad((month % 12) + 1)}`;
const rowsFor = (month: number, count = 6) =>
  Array.from({ length: count }, (_, i) => [
    String(month * count + i + 1),
    `${pad(13 + (i % 15))}/${pad((month % 12) + 1)}/2026`,
    `item ${i % 3}`,
    `${month * 7 + i}.25`,
  ]);
const csv = (name: string, rows: string[][]) =>
  fileOf(rows.map((row) => `${row.map((text) => `"${text}"`).join()}\n`).join(""), `${name}.csv`);
export const monthFile = (month: number, count?: number) => csv(nameOf(month), [HEADER, ...rowsFor(month, count)]);

type Rows = string[][];
const inColumn = (at: number, change: (text: string, row: number) => string) => (rows: Rows) =>
  rows.map((row, index) => (index === 0 ? row : row.with(at, change(row[at], index))));

export const QUIRKS: Record<string, (rows: Rows, month: number) => Rows> = {
  widerAmounts: inColumn(3, (text) => `${text}5`),
  wholeAmounts: inColumn(3, (text) => text.slice(0, -3)),
  decimalComma: inColumn(3, (text) => text.replace(".", ",")),
  thousands: inColumn(3, (_, row) => `${row}.500`),
  euros: inColumn(3, (text) => `€${text}`),
  dollars: inColumn(3, (text) => `$${text}`),
  credits: inColumn(3, (text, row) => `${text} ${row % 2 ? "Cr" : "Dr"}`),
  gaps: inColumn(3, (text, row) => (row === 2 ? "N/A" : text)),
  errors: inColumn(3, (text, row) => (row === 2 ? "#REF!" : text)),
  stray: inColumn(3, (text, row) => (row === 2 ? "ask Ann" : text)),
  noItems: inColumn(2, () => ""),
  eitherOrder: inColumn(1, (text, row) => pad(row) + text.slice(2)),
  monthFirst: inColumn(1, (text) => text.replace(/^(..)\/(..)/, "$2/$1")),
  shortYears: inColumn(1, (text) => text.replace("2026", "26")),
  lastCentury: inColumn(1, (text) => text.replace("2026", "95")),
  serials: inColumn(1, (_, row) => String(46_200 + row)),
  offsets: inColumn(1, (_, row) => `2026-07-1${row}T12:00:00+02:00`),
  lateOffsets: inColumn(1, (_, row) => `2026-07-1${row}T00:30:00+02:00`),
  newColumn: (rows) => rows.map((row, at) => [...row, at ? `note ${at}` : "note"]),
  lostColumn: (rows) => rows.map((row) => row.toSpliced(2, 1)),
  renamed: (rows) => rows.with(0, HEADER.with(2, "product")),
  reordered: (rows) => rows.map((row) => row.toReversed()),
  titled: (rows) => [["Sales"], [], ...rows],
  closing: (rows, month) => [...rows, ["", "", "Closing balance", `${month}.00`]],
  runsIntoLast: (rows, month) => [...rows, ...rowsFor(month - 1).slice(2)],
  repeatsOne: (rows) => [...rows, rowsFor(0)[0], rowsFor(0)[0]],
  repeatsLast: (rows, month) => [...rows, ...rowsFor(month - 1)],
  empty: (rows) => rows.slice(0, 1),
};

export function fileFor(month: number, quirk: string | undefined, kind: string, restates: boolean) {
  const rows = (QUIRKS[quirk ?? ""] ?? ((same) => same))([HEADER, ...rowsFor(month)], month);
  const name = restates ? `${nameOf(month - 1)} v2` : nameOf(month);
  if (kind === "csv") return csv(name, rows);
  const cellOf = (text: string) => (/^\d+\.\d\d$/.test(text) ? { value: Number(text), format: kind } : text);
  return workbookFile([{ name: "Data", rows: rows.map((row) => row.map(cellOf)) }], `${name}.xlsx`);
}

/** A source keeps to a few habits, so that most months are like an earlier one. */
export function histories(quirks: string[], events: string[]) {
  const month = fc.record({
    quirk: fc.constantFrom(0, 0, 0, 1, 2, 2),
    kind: fc.constantFrom(0, 0, 0, 1),
    event: fc.constantFrom(...events),
  });
  return fc.record({
    quirks: fc.array(fc.constantFrom(...quirks), { minLength: 2, maxLength: 2 }),
    kinds: fc.constantFrom(["csv"], ["csv"], ["csv"], ["csv"], ["0.00", "csv"], ['"€"0.00', '"$"0.00']),
    choice: fc.nat(2),
    months: fc.array(month, { minLength: 7, maxLength: 7 }),
  });
}

/** What must not depend on how the plan was come by. */
export function outlineOf({ files, recipe, notices, questions, table }: SourcePlan) {
  return {
    table: { ...table, manners: undefined },
    files,
    recipe,
    questions: openQuestions({ questions }),
    // Those of a spelling compare with the recipe of their day, and an append leaves them as they were.
    notices: notices
      .filter(({ code }) => !code.startsWith("spelling-"))
      .map(({ code, message, file }) => `${code} ${file} ${message}`)
      .sort(),
  };
}
