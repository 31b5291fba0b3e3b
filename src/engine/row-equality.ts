import { isFloatType, isNumericType, type Column } from "../model/table.ts";
import { precisionOf } from "../sql/types.ts";
import { Engine } from "./engine.ts";
import { columnAt, isShort, type StoredTable } from "./stored-table.ts";

const isMoment = (type: string): boolean => /^(DATE|TIMESTAMP(_S|_MS|_NS)?)$/.test(type);
const isPlain = (type: string): boolean => isNumericType(type) || isMoment(type) || type === "BOOLEAN";

/** Bytes, because a column can carry a collation that shows in neither its values nor its type. */
const spelling = (value: string): string => `encode(${value}::VARCHAR)`;

/** `=` takes -0.0 for 0.0. */
const floating = (value: string): string[] => [value, `(${value} = 0 AND signbit(${value}))`];

function numberForms(value: string, type: string, other: string): string[] {
  if (isFloatType(type) || isFloatType(other)) {
    // Through text, a number becomes the same DOUBLE that its digits give.
    const double = type === "DOUBLE" ? value : `${value}::VARCHAR::DOUBLE`;
    const losesDigits = isFloatType(type)
      ? "false"
      : `(TRY_CAST(${double}::VARCHAR AS ${type}) IS DISTINCT FROM ${value})`;
    return [...floating(double), losesDigits];
  }
  const [own, others] = [type, other].map((each) => precisionOf(each) ?? { whole: Infinity, scale: 0 });
  const scale = Math.max(own.scale, others.scale);
  const width = Math.max(own.whole, others.whole) + scale;
  if (width <= 38) return [`${value}::DECIMAL(${width},${scale})`];
  const digits = own.scale > 0 ? `rtrim(rtrim(${value}::VARCHAR, '0'), '.')` : `${value}::VARCHAR`;
  // A DECIMAL with no whole digits is spelled without its leading zero.
  return [`regexp_replace(${digits}, '^(-?)0', '\\1')`];
}

/**
 * Expressions that are all "not distinct" from those of a value of type `other` just where the two values are equal.
 * No cast in them loses anything, so they serve for joining, grouping and hashing alike.
 */
export function valueForms(value: string, type: string, other: string = type): string[] {
  if (type === other) {
    if (isFloatType(type)) return floating(value);
    if (isPlain(type)) return [value];
    // `=` takes one month for thirty days, and two members of a union can be spelled alike.
    return type === "VARCHAR" ? [spelling(value)] : [spelling(value), value];
  }
  if (isNumericType(type) && isNumericType(other)) return numberForms(value, type, other);
  if (isMoment(type) && isMoment(other)) return [`regexp_replace(${value}::VARCHAR, ' 00:00:00$', '')`];
  return [spelling(value)];
}

/** A condition that two values differ. Never NULL. */
export function differsSql(a: string, aType: string, b: string, bType: string = aType): string {
  const others = valueForms(b, bType, aType);
  const tests = valueForms(a, aType, bType).map((form, i) => `(${form}) IS DISTINCT FROM (${others[i]})`);
  return `(${tests.join(" OR ")})`;
}

/** Two tables of the same columns. */
export interface TablePair {
  tables: [StoredTable, StoredTable];
  columns: readonly Column[];
}

function anyDifference(columns: readonly Column[], isChosen: (type: string) => boolean = () => true): string {
  const tests = columns.flatMap(({ type }, i) =>
    isChosen(type) ? `WHEN ${differsSql(`a.${columnAt(i)}`, type, `b.${columnAt(i)}`)} THEN true` : [],
  );
  return tests.length > 0 ? `CASE ${tests.join(" ")} END` : "";
}

/**
 * Whether two tables of this length hold the same rows in the same order. They are compared row by row, since a hash
 * that is folded over a table misses ordinary edits.
 */
export async function sameRows(
  engine: Engine,
  { tables: [a, b], columns }: TablePair,
  rowCount: number,
  signal?: AbortSignal,
): Promise<boolean> {
  const atOnce = isShort({ columns, rowCount });
  // Text takes several times as long to compare as a number, and it is mostly a number that has changed.
  const passes = atOnce ? [undefined] : [isPlain, (type: string): boolean => !isPlain(type)];
  for (const differs of passes.map((isChosen) => anyDifference(columns, isChosen)).filter(Boolean)) {
    const sql = `SELECT 1 FROM ${a.data} a POSITIONAL JOIN ${b.data} b WHERE ${differs} LIMIT 1`;
    const found = await (atOnce ? engine.quickQuery(sql) : engine.query(sql, signal));
    if (found.length > 0) return false;
  }
  return true;
}

/** Whether each row is recorded as coming from the same row of the same file. A cell's table has no such record. */
export async function sameOrigins(engine: Engine, [a, b]: TablePair["tables"], signal: AbortSignal): Promise<boolean> {
  if (!a.origins || !b.origins) return true;
  const found = await engine.query(
    `SELECT 1 FROM ${a.origins} a POSITIONAL JOIN ${b.origins} b
     WHERE a.file IS DISTINCT FROM b.file OR a.file_row IS DISTINCT FROM b.file_row LIMIT 1`,
    signal,
  );
  return found.length === 0;
}
