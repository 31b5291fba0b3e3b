import * as v from "valibot";
import { sameJson } from "../canonical.ts";
import { TableInfoSchema, type TableInfo } from "../table.ts";

/** A packed run leaves out something that the runs before it do not supply. */
export class Lacking extends Error {}

/** `value` without those of `keys` in which it repeats `base`. */
export function withoutRepeats<Value extends object, Key extends keyof Value>(
  value: Value,
  base: Value | undefined,
  keys: readonly Key[],
): Omit<Value, Key> & Partial<Pick<Value, Key>> {
  const rest = { ...value };
  for (const key of keys) if (base && sameJson(value[key], base[key])) Reflect.deleteProperty(rest, key);
  return rest;
}

export function supplied<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new Lacking();
  return value;
}

export const PackedTableSchema = v.partial(TableInfoSchema, ["columns"]);
type PackedTable = v.InferOutput<typeof PackedTableSchema>;

export function packTable(table: TableInfo, base: TableInfo | undefined): PackedTable {
  return withoutRepeats(table, base, ["columns"]);
}

export function unpackTable({ version, columns, ...rest }: PackedTable, base: TableInfo | undefined): TableInfo {
  return { version, columns: supplied(columns ?? base?.columns), ...rest };
}
