import { digitsText, readDigits, rounded, type Digits } from "../../model/digits.ts";
import { namesAmounts, namesLabels } from "../../model/labels.ts";
import { valuesLabel } from "../../model/type-words.ts";
import { counted } from "../../model/wording.ts";
import { DAY } from "../grid/sheet.ts";
import { decimalOf } from "../typing/column/column-type.ts";
import type { Converted } from "../typing/column/convert.ts";
import { columnValues, type Decision } from "../typing/decide.ts";
import { spellDuration } from "../values/duration.ts";
import type { Planned } from "./plan.ts";

const ROWS_AT_ONCE = 65_536;
const MOST_COLUMNS_NAMED = 2;

/** What one way of reading gives, in words: by column, and last the count of rows. */
export type Summary = Map<string, string>;
const ROWS = "";

function* valuesOf({ tables }: Pick<Planned, "tables">, decision: Decision): Generator<[Converted, index: number]> {
  for (const table of tables) {
    for (let start = 0; start < table.rows.length; start += ROWS_AT_ONCE) {
      const end = Math.min(table.rows.length, start + ROWS_AT_ONCE);
      const converted = columnValues(decision, table, start, end, false);
      for (let index = 0; index < end - start; index++) {
        if ((converted.validity[index >> 3] >> (index & 7)) & 1) yield [converted, index];
      }
    }
  }
}

export function sumOf(planned: Pick<Planned, "tables">, decision: Decision): Digits | undefined {
  const { type } = decision.column;
  const decimal = decimalOf(type);
  let [units, float] = [0n, 0];
  let view = new DataView(new ArrayBuffer(0));
  for (const [{ data }, index] of valuesOf(planned, decision)) {
    if (view.buffer !== data.buffer) view = new DataView(data.buffer);
    if (type === "DOUBLE") float += view.getFloat64(8 * index, true);
    else if (decimal) units += (view.getBigInt64(16 * index + 8, true) << 64n) + view.getBigUint64(16 * index, true);
    else units += view.getBigInt64(8 * index, true);
  }
  if (type !== "DOUBLE") return { units, scale: decimal?.scale ?? 0 };
  const digits = readDigits(String(float));
  return digits && rounded(digits, 2);
}

function spanOf(planned: Planned, decision: Decision): string {
  let [first, last] = [Infinity, -Infinity];
  for (const [{ data }, index] of valuesOf(planned, decision)) {
    const view = new DataView(data.buffer);
    const isDate = decision.column.type === "DATE";
    const time = isDate ? view.getInt32(4 * index, true) * DAY : Number(view.getBigInt64(8 * index, true) / 1000n);
    [first, last] = [Math.min(first, time), Math.max(last, time)];
  }
  const day = (time: number): string => new Date(time).toISOString().slice(0, 10);
  return first > last ? "is empty" : `runs from ${day(first)} to ${day(last)}`;
}

function describe(planned: Planned, decision: Decision): string {
  const { type } = decision.column;
  if (type === "DATE" || type === "TIMESTAMP") return spanOf(planned, decision);
  if (valuesOf(planned, decision).next().done) return "is empty";
  if (type === "INTERVAL") return `adds up to ${spellDuration(sumOf(planned, decision)?.units ?? 0n)}`;
  const sum = type === "BIGINT" || type === "DOUBLE" || decimalOf(type) ? sumOf(planned, decision) : undefined;
  if (!sum) return type === "VARCHAR" ? "is text" : `holds ${valuesLabel(type)}`;
  return `adds up to ${digitsText(sum).replace(/\d+/, (whole) => BigInt(whole).toLocaleString("en-US"))}`;
}

export function summariseTable(planned: Planned): Summary {
  const { decisions, plan } = planned;
  // Amounts come first: they have decimals more often than ids and counts do, and stand further right.
  const rank = ({ column }: Decision): number =>
    decimalOf(column.type) ? 2 : /BIGINT|DOUBLE/.test(column.type) ? 1 : 0;
  const ranked = decisions.toReversed().sort((a, b) => rank(b) - rank(a));
  const summary: Summary = new Map(ranked.map((each) => [each.column.name, describe(planned, each)]));
  return summary.set(ROWS, counted(plan.table.rowCount, "row"));
}

/**
 * For each of a question's choices, how its table differs from the others'. Where they do not differ, each gets its
 * sum all the same. `column` is the one that the question is about.
 */
export function effectsOf(summaries: Summary[], column: string | undefined): string[] {
  const differs = (name: string): boolean => summaries.some((each) => each.get(name) !== summaries[0].get(name));
  const isSummed = (name: string): boolean => summaries.some((each) => each.get(name)?.startsWith("adds"));
  const all = [...new Set(summaries.flatMap((each) => [...each.keys()]))].filter((name) => name !== ROWS);
  const names = column !== undefined && all.includes(column) ? [column, ...all.filter((name) => name !== column)] : all;
  const isInAll = (name: string): boolean => summaries.every((each) => each.has(name));
  const telling = names.filter(
    (name) => differs(name) && (name === column || isSummed(name) || (!differs(ROWS) && isInAll(name))),
  );
  // The sum of account numbers is given only for want of any other.
  const amountsOf = (some: string[]): string[] => {
    const amounts = some.filter((name) => name === column || !namesLabels(name) || namesAmounts(name));
    return amounts.length > 0 ? amounts : some;
  };
  const named =
    telling.length > 0
      ? amountsOf(telling).slice(0, MOST_COLUMNS_NAMED)
      : amountsOf(names.filter(isSummed)).slice(0, 1);
  return summaries.map((summary) => {
    const sums = named.flatMap((name) => (summary.has(name) ? `${name} ${summary.get(name)}` : []));
    return [...sums, ...(differs(ROWS) || sums.length === 0 ? [summary.get(ROWS)] : [])].join("; ");
  });
}
