import { FIRST_SHORT_YEAR, readMoment, type DateReading } from "../../values/moment.ts";
import { withConventions } from "../column/part.ts";
import { askAbout, findCell, surveyOf, type Settle } from "./ask.ts";

/** In each, 00 is the year 2000, so that all have the same leap days. */
const FIRST_YEARS = [FIRST_SHORT_YEAR, 2000, 1950, 1901];
const PIVOT = FIRST_SHORT_YEAR % 100;
/** A column that ends before 60 holds maturities more often than a history that stops in the 1950s. */
const SURELY_PAST = 60;

export const settleCentury: Settle = (column, parts) => {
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
