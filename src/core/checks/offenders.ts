import { valueForms } from "../../engine/row-equality.ts";
import { columnAt, type StoredTable } from "../../engine/stored-table.ts";
import { listedValueSql } from "../../model/checks/listed-value.ts";
import type { IndexedColumn } from "../../model/checks/reads.ts";
import { comparisonOf } from "../../model/freshness/check-detail.ts";
import type { Column } from "../../model/table.ts";
import { quoteText } from "../../sql/names.ts";
import { digitsSql } from "../../sql/types.ts";

export interface StoredColumn extends IndexedColumn {
  table: StoredTable;
}

/** Like every query in this file, it gives rowids in one column, `rid`. */
export function allRowsSql({ data }: StoredTable): string {
  return `SELECT rowid AS rid FROM ${data}`;
}

export function nullRowsSql({ table, index }: StoredColumn): string {
  return `${allRowsSql(table)} WHERE ${columnAt(index)} IS NULL`;
}

/** Rows are the same where GROUP BY takes them so: NULL equals NULL, and a collation counts. */
export function repeatedRowsSql(columns: readonly StoredColumn[], { together = false } = {}): string {
  const [{ table }] = columns;
  const key = columns.map(({ index }) => columnAt(index)).join(", ");
  const order = together ? ` ORDER BY ${key}, rid` : "";
  return `${allRowsSql(table)} QUALIFY count(*) OVER (PARTITION BY ${key}) > 1${order}`;
}

export function unacceptedRowsSql({ table, index, type }: StoredColumn, values: readonly string[]): string {
  const spell = (value: string): string => listedValueSql(value, type);
  const name = columnAt(index);
  const unlisted = `${spell(name)} NOT IN (${values.map((value) => spell(quoteText(value))).join(", ")})`;
  return `${allRowsSql(table)} WHERE ${name} IS NOT NULL AND ${values.length > 0 ? unlisted : "true"}`;
}

export function unmatchedRowsSql(own: StoredColumn, other: StoredColumn): string {
  const comparison = comparisonOf(own.type, other.type);
  const spell = (alias: string, { index, type }: StoredColumn): string => {
    const value = `${alias}.${columnAt(index)}`;
    if (comparison === "digits") return digitsSql(value);
    return comparison === "values" || type === "VARCHAR" ? value : `${value}::VARCHAR`;
  };
  return `SELECT d.rowid AS rid FROM ${own.table.data} d
    ANTI JOIN ${other.table.data} o ON ${spell("d", own)} = ${spell("o", other)}
    WHERE d.${columnAt(own.index)} IS NOT NULL`;
}

/** The rows of `whole` that equal a row of `part`, which has the same columns. */
export function equalRowsSql(whole: StoredTable, part: StoredTable, columns: readonly Column[]): string {
  const forms = (alias: string): string[] =>
    columns.flatMap(({ type }, i) => valueForms(`${alias}.${columnAt(i)}`, type));
  const others = forms("p");
  const same = forms("d").map((form, i) => `(${form}) IS NOT DISTINCT FROM (${others[i]})`);
  return `SELECT d.rowid AS rid FROM ${whole.data} d SEMI JOIN ${part.data} p ON ${same.join(" AND ")}`;
}
