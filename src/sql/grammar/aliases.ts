import { isName } from "../token-list.ts";
import type { Alias, Name } from "../tree/walk.ts";
import type { Cursor } from "./cursor.ts";

export function readName(cursor: Cursor): Name {
  return cursor.name();
}

/** `(a, b)`, where one follows. */
export function readColumnNames(cursor: Cursor): Name[] {
  return cursor.accept("(") ? cursor.listUntil(")", readName) : [];
}

export function readPrefixAlias(cursor: Cursor): Alias | undefined {
  if (cursor.peek(1).key !== ":") return undefined;
  const name = cursor.name();
  cursor.expect(":");
  return { name, columns: [], isPrefix: true, ...cursor.since(name.start) };
}

export function readAlias(cursor: Cursor, of: "column" | "table"): Alias | undefined {
  const start = cursor.start;
  if (!cursor.accept("as") && !isName(cursor.peek())) return undefined;
  const name = cursor.label();
  return { name, columns: of === "table" ? readColumnNames(cursor) : [], isPrefix: false, ...cursor.since(start) };
}
