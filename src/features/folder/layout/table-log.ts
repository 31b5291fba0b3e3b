import * as v from "valibot";
import { canonical } from "../../../model/canonical.ts";
import { applyChanges, contentsOf } from "../../../model/typed/changes.ts";
import { replay } from "../../../model/typed/undone.ts";
import {
  MOST_TYPED_ROWS,
  TypedColumnTypeSchema,
  TypedSchema,
  type Change,
  type LogEntry,
  type TypedContents,
} from "../../../model/typed-table.ts";
import type { TypedSource } from "../../../model/workspace.ts";
import { Malformed } from "./image.ts";

export const StartSchema = v.object({
  columns: v.array(v.object({ name: v.string(), type: TypedColumnTypeSchema })),
  rows: TypedSchema.entries.rows,
});

function inverse(change: Change): Change[] {
  switch (change.kind) {
    case "set":
      return [{ ...change, before: change.after, after: change.before }];
    case "rename-column":
    case "retype-column":
      return [{ ...change, before: change.after, after: change.before }];
    case "insert-rows":
      return [{ ...change, kind: "delete-rows" }];
    case "delete-rows":
      return [{ ...change, kind: "insert-rows" }];
    case "add-column":
      return [{ ...change, kind: "remove-column", values: [] }];
    case "remove-column": {
      const { at, column, values } = change;
      const sets = values.map((after, row): Change => ({ kind: "set", row, column: column.name, before: null, after }));
      return [{ kind: "add-column", at, column }, ...sets];
    }
  }
}

/** Undefined where the changes do not fit the table, as those of a received or a merged log may not. */
function after(table: TypedContents, changes: readonly Change[]): TypedContents | undefined {
  try {
    const { columns, rows } = applyChanges(table, changes);
    const fits = rows.length <= 2 * MOST_TYPED_ROWS && rows.every(({ length }) => length === columns.length);
    return fits && v.is(StartSchema, { columns, rows }) ? { columns, rows } : undefined;
  } catch {
    return undefined;
  }
}

function standingChanges(log: readonly LogEntry[]): Change[] {
  return replay(log).standing.flatMap(({ changes }) => changes);
}

/** The table as it began, and then a line for each entry. So any checkout can tell what was edited by hand since. */
export function logText(source: TypedSource): string {
  const { log } = source.typed;
  const start = after(contentsOf(source), standingChanges(log).reverse().flatMap(inverse));
  return [...(start ? [start] : []), ...log].map((line) => `${canonical(line)}\n`).join("");
}

/** `end` is the table that the log leads to. */
export function readLog(text: string): { log: LogEntry[]; end?: TypedContents } {
  const log: LogEntry[] = [];
  let start: TypedContents | undefined;
  for (const [at, line] of text.split("\n").entries()) {
    // A merge is meant to keep both sides' lines, also where git was not told so.
    if (/^\s*$|^([<=>])\1{6}/.test(line)) continue;
    try {
      const value: unknown = JSON.parse(line);
      if (v.is(StartSchema, value)) start ??= v.parse(StartSchema, value);
      else log.push(v.parse(TypedSchema.entries.log.item, value));
    } catch {
      throw new Malformed("is not an entry of a table's log", at + 1);
    }
  }
  return { log, end: start && after(start, standingChanges(log)) };
}
