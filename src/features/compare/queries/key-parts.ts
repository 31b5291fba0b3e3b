import { bandsOf } from "../../../engine/bands.ts";
import { columnAt } from "../../../engine/stored-table.ts";
import { namesAmounts, namesLabels } from "../../../model/labels.ts";
import { isNumericType } from "../../../model/table.ts";
import { foldName } from "../../../sql/names.ts";
import type { SharedColumn } from "../changes/columns.ts";
import type { EqualRows } from "./equal-rows.ts";
import { SIDES, type Sides } from "./sides.ts";

/** The columns that may be part of a key. No amount is among them. */
export interface KeyParts {
  /** Text, dates, and whole numbers whose name or values say that they tell rows apart. */
  likely: SharedColumn[];
  /** Those, and whole numbers of one length, which may be codes. */
  possible: SharedColumn[];
  /** The whole numbers that could still be amounts, so that their values have to persist. */
  unproven: Set<SharedColumn>;
}

/** Amounts do not stay dense or sorted over this many rows. */
const ROWS_THAT_PROVE = 100;
/** Fewer values can be sorted by chance. */
const ROWS_FOR_ORDER = 8;
const SAMPLE_ROWS = 2048;

const hasFractions = (column: SharedColumn): boolean =>
  SIDES.some((side) => /^(DOUBLE|FLOAT|DECIMAL\(\d+,[1-9]\d*\))$/.test(column[side].type));

export const isLabel = ({ name, after }: SharedColumn): boolean => !isNumericType(after.type) || namesLabels(name);

/** `summed` holds the folded names of the columns that cells below add up. */
export async function findKeyParts(
  sides: Sides,
  { rowCounts }: EqualRows,
  summed: ReadonlySet<string>,
): Promise<KeyParts> {
  const others = sides.columns.shared.filter(
    (column) => !hasFractions(column) && !namesAmounts(column.name) && !summed.has(foldName(column.name)),
  );
  const numbers = others.filter((column) => !isLabel(column));
  const looks: (string | null)[] = [];
  for (const band of bandsOf(numbers)) looks.push(...(await looksOf(sides, band, rowCounts.after)));
  const lookOf = (column: SharedColumn): string | null => (isLabel(column) ? "serial" : looks[numbers.indexOf(column)]);
  return {
    likely: others.filter((column) => lookOf(column) === "serial"),
    possible: others.filter((column) => lookOf(column) !== "amount"),
    unproven: new Set(numbers.filter((column) => lookOf(column) === "code" || rowCounts.after < ROWS_THAT_PROVE)),
  };
}

/** Serial numbers are dense or sorted, and codes have one length. Other whole numbers are amounts. */
async function looksOf(sides: Sides, columns: SharedColumn[], rowCount: number): Promise<(string | null)[]> {
  const names = columns.map(({ after }) => columnAt(after.index));
  const steps = names.map((name) => `${name}, ${name} < lag(${name}) OVER () AS ${name}_fell`);
  const looks = names.map(
    (name) => `CASE
      WHEN min(${name}) < 0 THEN 'amount'
      WHEN coalesce(max(${name}) - min(${name}), 0) < ${2 * rowCount + 16} THEN 'serial'
      WHEN count(${name}) >= ${ROWS_FOR_ORDER} AND NOT bool_or(${name}_fell) THEN 'serial'
      WHEN length(min(${name})::VARCHAR) = length(max(${name})::VARCHAR) THEN 'code'
      ELSE 'amount' END`,
  );
  const sample = `SELECT ${steps.join(", ")} FROM (FROM ${sides.after.table.data} LIMIT ${SAMPLE_ROWS})`;
  return (await sides.query(`SELECT ${looks.join(", ")} FROM (${sample})`))[0];
}
