import * as v from "valibot";

/** Ids and versions end up in storage keys and bundle paths, so they hold nothing that needs escaping. */
export const IdSchema = v.pipe(v.string(), v.regex(/^[0-9a-zA-Z][0-9a-zA-Z_-]{0,127}$/));
export const Sha256Schema = v.pipe(v.string(), v.regex(/^[0-9a-f]{64}$/));
export const CountSchema = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

const ColumnSchema = v.object({ name: v.string(), type: v.string() });
export type Column = v.InferOutput<typeof ColumnSchema>;

/** One unchanging table. Equal versions mean equal rows in equal order. */
export const TableInfoSchema = v.object({
  version: IdSchema,
  columns: v.array(ColumnSchema),
  rowCount: CountSchema,
  /** Present where the rows came in a bundle ("sender"), or were computed here from rows that did ("derived"). */
  received: v.optional(v.picklist(["sender", "derived"])),
});
export type TableInfo = v.InferOutput<typeof TableInfoSchema>;

export const SourceTableSchema = v.object({
  ...TableInfoSchema.entries,
  /** Hashes of the ways in which its files write each column. A file with no other way can be appended by itself. */
  manners: v.optional(v.array(v.string())),
});
export type SourceTable = v.InferOutput<typeof SourceTableSchema>;

/** A value as DuckDB's CAST(value AS VARCHAR) spells it, or null. */
export type Value = string | null;

export interface Page {
  columns: Column[];
  rows: Value[][];
  rowCount: number;
}

export function sameColumns(a: readonly Column[], b: readonly Column[]): boolean {
  return a.length === b.length && a.every((column, i) => column.name === b[i]?.name && column.type === b[i].type);
}

export function isNumericType(type: string): boolean {
  return /^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\(\d+,\d+\))$/.test(type);
}

export function isFloatType(type: string): boolean {
  return type === "DOUBLE" || type === "FLOAT";
}

export function isTimeType(type: string): boolean {
  return /^(DATE|TIMESTAMP(_S|_MS|_NS| WITH TIME ZONE)?)$/.test(type);
}

export function valueCount({ rowCount, columns }: { rowCount: number; columns: readonly Column[] }): number {
  return rowCount * columns.length;
}
