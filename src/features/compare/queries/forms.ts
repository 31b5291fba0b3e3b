import { columnAt } from "../../../engine/stored-table.ts";
import { isNumericType } from "../../../model/table.ts";
import { digitsOf } from "../../../sql/types.ts";
import type { SharedColumn, Side } from "../changes/columns.ts";

const isFloating = (type: string): boolean => type === "DOUBLE" || type === "FLOAT";
const isMoment = (type: string): boolean => /^(DATE|TIMESTAMP(_S|_MS|_NS)?)$/.test(type);

/** Bytes, because a column can carry a collation that shows in neither its values nor its type. */
const spelling = (value: string): string => `encode(${value}::VARCHAR)`;

/** `=` takes -0.0 for 0.0. */
const floating = (value: string): string[] => [value, `(${value} = 0 AND signbit(${value}))`];

function numberForms(value: string, type: string, other: string): string[] {
  if (isFloating(type) || isFloating(other)) {
    // Through text, a number becomes the same DOUBLE that its digits give.
    const double = type === "DOUBLE" ? value : `${value}::VARCHAR::DOUBLE`;
    const losesDigits = isFloating(type)
      ? "false"
      : `(TRY_CAST(${double}::VARCHAR AS ${type}) IS DISTINCT FROM ${value})`;
    return [...floating(double), losesDigits];
  }
  const [own, others] = [type, other].map((each) => digitsOf(each) ?? { whole: Infinity, scale: 0 });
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
    if (isFloating(type)) return floating(value);
    if (isNumericType(type) || isMoment(type) || type === "BOOLEAN") return [value];
    // Two members of a union can be spelled alike.
    return type.includes("UNION(") ? [spelling(value), value] : [spelling(value)];
  }
  if (isNumericType(type) && isNumericType(other)) return numberForms(value, type, other);
  if (isMoment(type) && isMoment(other)) return [`regexp_replace(${value}::VARCHAR, ' 00:00:00$', '')`];
  return [spelling(value)];
}

/** The forms of some columns of one side's table, which is called `alias` in the query. */
export function formsOf(columns: readonly SharedColumn[], side: Side, alias: string): string[] {
  return columns.flatMap((column) => {
    const other = side === "before" ? column.after : column.before;
    return valueForms(`${alias}.${columnAt(column[side].index)}`, column[side].type, other.type);
  });
}

/** A condition that a row of the earlier table and one of the later are equal in `columns`. Never NULL. */
export function equalSql(columns: readonly SharedColumn[], beforeAlias: string, afterAlias: string): string {
  const later = formsOf(columns, "after", afterAlias);
  const tests = formsOf(columns, "before", beforeAlias).map(
    (form, i) => `(${form}) IS NOT DISTINCT FROM (${later[i]})`,
  );
  return `(${tests.join(" AND ") || "true"})`;
}

/** A select list that calls the forms f0, f1…, and those names. No forms at all make one group of every row. */
export function namedForms(forms: readonly string[]): { list: string; names: string } {
  const some = forms.length > 0 ? forms : ["true"];
  return { list: some.map((form, i) => `${form} AS f${i}`).join(", "), names: some.map((_, i) => `f${i}`).join(", ") };
}
