import { listSome } from "../../model/wording.ts";
import { quote } from "../grid/grid.ts";
import type { Ask } from "./asking.ts";
import { headerKey } from "./region.ts";
import type { BodyRows, RowKind } from "./row-kinds.ts";

const GROUNDS = {
  "adds-up": ["It equals the sum of the rows beside it.", "Each equals the sum of the rows beside it."],
  "looks-like": [
    "It looks like one, but the rows beside it do not add up to it.",
    "They look like totals, but the rows beside them do not add up to them.",
  ],
  difference: ["It is the difference of two totals above it.", "Each is the difference of two totals above it."],
};
export type Grounds = keyof typeof GROUNDS;

const monthName = new Intl.DateTimeFormat("en", { month: "long", timeZone: "UTC" });
const MONTHS = Array.from({ length: 12 }, (_, month) => monthName.format(Date.UTC(2000, month)));
const PERIOD = new RegExp(`\\d+|\\b(?:${MONTHS.flatMap((name) => [name, name.slice(0, 3)]).join("|")})\\b`, "gi");

/** `row 5 ("Closing balance")`, or `rows 5 ("North"), 9 and 14`. */
function named([first, ...others]: number[], label: string): string {
  const rows = listSome([`${first}${label && ` (${quote(label)})`}`, ...others.map(String)]);
  return `${others.length > 0 ? "rows" : "row"} ${rows}`;
}

function choices<Value extends string>(value: Value, count: number): { value: Value | "data"; label: string }[] {
  const them = count > 1 ? "them" : "it";
  return [
    { value, label: `Leave ${them} out` },
    { value: "data", label: `Keep ${them}` },
  ];
}

/** The answer about one row holds for its label in any period, and that about several for their kind. */
export function askIfTotals(ask: Ask, body: BodyRows, kind: RowKind, indexes: number[], grounds: Grounds): boolean {
  const sorted = indexes.toSorted((a, b) => a - b);
  const numbers = sorted.map((index) => body.grid.rowNumbers[body.rows[index]]);
  const label = body.labelOf(sorted[0]);
  const isOne = numbers.length === 1;
  const name = isOne ? headerKey(label.replace(PERIOD, " ")) : "";
  const rows = named(numbers, label);
  const answer = ask({
    id: `total:${name || `${kind.key}, ${grounds}`}`,
    holds: "recipe",
    formerly: "data",
    row: numbers[0],
    message: isOne ? `Is ${rows} a total? ${GROUNDS[grounds][0]}` : `Are ${rows} totals? ${GROUNDS[grounds][1]}`,
    choices: choices("total", numbers.length),
  });
  return answer === "total";
}

/** `numbers` are the file's own for the rows, and `label` is the first one's. */
export function askIfNotes(ask: Ask, numbers: number[], label: string): boolean {
  const rows = named(numbers, label);
  const answer = ask({
    id: "note:amounts below the table",
    holds: "recipe",
    formerly: "note",
    row: numbers[0],
    message:
      numbers.length === 1
        ? `Is ${rows} a note? It stands below the table, but holds an amount.`
        : `Are ${rows} notes? They stand below the table, but hold amounts.`,
    choices: choices("note", numbers.length),
  });
  return answer === "note";
}
