import type { Column, Columns, Star } from "../tree/expressions.ts";
import type { Name } from "../tree/walk.ts";
import type { Cursor } from "./cursor.ts";
import { readExpression } from "./expression.ts";
import { readItem } from "./select.ts";

export function readStar(cursor: Cursor, start: number, qualifiers: Name[]): Star {
  cursor.expect("*");
  const excludes =
    cursor.accept("exclude") || (cursor.at("except", "(") && !cursor.atSubquery(1) && cursor.accept("except"));
  return {
    kind: "star",
    qualifiers,
    exclude: excludes ? cursor.oneOrList(readColumn) : [],
    replace: cursor.accept("replace") ? cursor.oneOrList(readItem) : [],
    rename: cursor.accept("rename") ? cursor.oneOrList(readItem) : [],
    ...cursor.since(start),
  };
}

export function readColumns(cursor: Cursor): Columns {
  const start = cursor.start;
  const isUnpacked = cursor.accept("*");
  cursor.expect("columns");
  return { kind: "columns", isUnpacked, selector: cursor.inParentheses(readExpression), ...cursor.since(start) };
}

function readColumn(cursor: Cursor): Column {
  const start = cursor.start;
  const parts = [cursor.name()];
  while (cursor.accept(".")) parts.push(cursor.label());
  return { kind: "column", parts, ...cursor.since(start) };
}
