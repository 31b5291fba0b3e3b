import type { RecipeColumn } from "../../../model/recipe.ts";
import { FIRST_SHORT_YEAR, inUtc, readMoment, type DateReading } from "../../values/moment.ts";
import { readNumber, type DecimalMark } from "../../values/number.ts";
import { noticeAt, withConventions, type ColumnPart } from "../column/part.ts";
import type { TypeFamily } from "../column/profile.ts";
import { AS_TEXT, askAbout, findCell, surveyOf, type Settle } from "./ask.ts";
import { settleCurrencies } from "./currencies.ts";
import { settleErrors } from "./faults.ts";

/** Bringing a time into UTC can move it to another day, and so across a month's end. */
const settleOffsets: Settle = (column, parts) => {
  const shifted = parts.filter((part) => surveyOf(part)?.hasOffset);
  const first = findCell(shifted, ({ table, way }, cell) => readMoment(table.grid, cell, way as DateReading)?.offset);
  if (!first) return parts;
  const moved = findCell(shifted, ({ table, way }, cell) => {
    const moment = readMoment(table.grid, cell, way as DateReading);
    return moment && inUtc(moment).days !== moment.days;
  });
  const answer = askAbout(column, moved ?? first, {
    kind: "offset",
    word: (place) =>
      `${column.name} has times with an offset${moved ? `, and ${place} is on another day in UTC` : `, first ${place}`}. Which clock counts?`,
    choices: [{ value: "utc", label: "UTC" }, { value: "written", label: "The clock as written" }, AS_TEXT],
    formerly: "text",
    presumed: !moved && !first.part.recorded,
  });
  if (answer === "text") return undefined;
  return parts.map((part) => withConventions(part, { dropsOffset: answer === "written" }));
};

/** In each, 00 is the year 2000, so that all have the same leap days. */
const FIRST_YEARS = [FIRST_SHORT_YEAR, 2000, 1950, 1901];
const PIVOT = FIRST_SHORT_YEAR % 100;
/** A column that ends before 60 holds maturities more often than a history that stops in the 1950s. */
const SURELY_PAST = 60;

const settleCentury: Settle = (column, parts) => {
  const dated = parts.filter((part) => surveyOf(part)?.shortYears.size);
  const years = dated.flatMap((part) => [...(surveyOf(part)?.shortYears ?? [])]);
  const [least, most] = [Math.min(...years), Math.max(...years)];
  const isInDoubt = most >= PIVOT && (least < PIVOT || most < SURELY_PAST);
  const place = findCell(dated, ({ table, way }, cell) => {
    const year = readMoment(table.grid, cell, way as DateReading)?.shortYear;
    return year !== undefined && (!isInDoubt || year >= PIVOT);
  });
  if (!place) return parts;
  const answer = askAbout(column, place, {
    kind: "century",
    word: (place) => `${column.name} has years of two digits, such as ${place}. Which years do they stand for?`,
    choices: FIRST_YEARS.map((year) => ({ value: String(year), label: `${year} to ${year + 99}` })),
    formerly: String(FIRST_SHORT_YEAR),
    presumed: !isInDoubt,
  });
  return parts.map((part) => withConventions(part, { firstYear: Number(answer) }));
};

const DEBITS = { value: "Dr", label: "Dr, as on a bank statement" };
const CREDITS = { value: "Cr", label: "Cr, as in a ledger" };

/** One answer serves the whole source, since a statement's movements and balances follow one convention. */
const settleDebitAndCredit: Settle = (column, parts) => {
  const marked = parts.filter((part) => surveyOf(part)?.hasSides);
  const place = findCell(marked, ({ table, way }, cell) => readNumber(table.grid, cell, way as DecimalMark)?.side);
  if (!place) return parts;
  const word = (place: string): string =>
    `${column.name} has amounts marked Dr or Cr, first ${place}. Which are negative? Unmarked amounts stay as written.`;
  const { message, row } = noticeAt(place.part, column.name, place.index, "", word);
  const answer = place.part.ask({
    id: "negative:Dr or Cr",
    holds: "recipe",
    formerly: "text",
    column: column.name,
    row,
    message,
    choices: [DEBITS, CREDITS, { value: "text", label: "Keep them as text" }],
  });
  return answer === "text"
    ? undefined
    : parts.map((part) => withConventions(part, { negativeDebits: answer === "Dr" }));
};

const DOUBTS: Partial<Record<TypeFamily, Settle[]>> = {
  number: [settleDebitAndCredit, settleCurrencies, settleErrors],
  moment: [settleOffsets, settleCentury],
};

/** Asks what the values mean, now that their spelling is known. Undefined where an answer keeps the column as text. */
export function settleDoubts(
  column: RecipeColumn,
  parts: ColumnPart[],
  family: TypeFamily | undefined,
): ColumnPart[] | undefined {
  const doubts = (family && DOUBTS[family]) ?? [];
  return doubts.reduce<ColumnPart[] | undefined>((settled, settle) => settled && settle(column, settled), parts);
}
