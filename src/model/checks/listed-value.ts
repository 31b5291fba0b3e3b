import { digitsSql } from "../../sql/types.ts";
import { isNumericType } from "../table.ts";

/** The text by which a check compares a column of this type with its accepted values, here and in dbt. */
export function listedValueSql(value: string, type: string): string {
  if (isNumericType(type)) return digitsSql(value);
  if (type === "BOOLEAN") return `lower(${value}::VARCHAR)`;
  return type === "VARCHAR" ? value : `${value}::VARCHAR`;
}
