import { readNumber, type DecimalMark } from "../../values/number.ts";
import { noticeAt, withConventions } from "../column/part.ts";
import { findCell, surveyOf, type Settle } from "./ask.ts";

const DEBITS = { value: "Dr", label: "Dr, as on a bank statement" };
const CREDITS = { value: "Cr", label: "Cr, as in a ledger" };

/** One answer serves the whole source, since a statement's movements and balances follow one convention. */
export const settleDebitAndCredit: Settle = (column, parts) => {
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
