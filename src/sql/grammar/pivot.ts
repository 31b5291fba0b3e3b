import type { Pivot, PivotKey, Table, Unpivot } from "../tree/tables.ts";
import type { Name } from "../tree/walk.ts";
import { readName } from "./aliases.ts";
import type { Cursor } from "./cursor.ts";
import { readExpressionBeforeIn } from "./expression.ts";
import { readSubquery } from "./query.ts";
import { readGroupBy, readItem } from "./select.ts";
import { readTable } from "./table.ts";

export function readPivotQuery(cursor: Cursor, start: number): Pivot {
  return {
    kind: "pivot",
    source: readTable(cursor),
    on: cursor.accept("on") ? cursor.list(readPivotKey) : [],
    using: cursor.accept("using") ? cursor.list(readItem) : [],
    groupBy: readGroupBy(cursor),
    ...cursor.since(start),
  };
}

export function readUnpivotQuery(cursor: Cursor, start: number): Unpivot {
  const source = readTable(cursor);
  cursor.expect("on");
  const on = cursor.list(readItem);
  const nameColumns = cursor.accept("into", "name") ? [cursor.name()] : [];
  let valueColumns: Name[] = [];
  if (cursor.acceptOne("value", "values"))
    valueColumns = cursor.at("(") ? cursor.oneOrList(readName) : cursor.list(readName);
  return { kind: "unpivot", source, on, nameColumns, valueColumns, includesNulls: false, ...cursor.since(start) };
}

/** The standard form, which follows a table. */
export function readPivotSuffix(cursor: Cursor, source: Table): Pivot | Unpivot | undefined {
  if (cursor.accept("pivot", "(")) return readStandardPivot(cursor, source);
  if (!cursor.accept("unpivot")) return undefined;
  const includesNulls = cursor.acceptOne("include nulls", "exclude nulls") === "include nulls";
  cursor.expect("(");
  const valueColumns = cursor.oneOrList(readName);
  cursor.expect("for");
  const nameColumns = cursor.oneOrList(readName);
  cursor.expect("in");
  const on = cursor.oneOrList(readItem);
  cursor.expect(")");
  return { kind: "unpivot", source, on, nameColumns, valueColumns, includesNulls, ...cursor.since(source.start) };
}

function readStandardPivot(cursor: Cursor, source: Table): Pivot {
  const using = cursor.list(readItem);
  cursor.expect("for");
  const on: PivotKey[] = [];
  do on.push(readPivotKey(cursor));
  while (!cursor.atListEnd());
  const groupBy = readGroupBy(cursor);
  cursor.expect(")");
  return { kind: "pivot", source, on, using, groupBy, ...cursor.since(source.start) };
}

function readPivotKey(cursor: Cursor): PivotKey {
  const expression = readExpressionBeforeIn(cursor);
  const choices = cursor.accept("in") ? readChoices(cursor) : {};
  return { kind: "pivot-key", expression, ...choices, ...cursor.since(expression.start) };
}

function readChoices(cursor: Cursor): Pick<PivotKey, "values" | "subquery" | "enumName"> {
  if (cursor.atSubquery()) return { subquery: readSubquery(cursor) };
  return cursor.at("(") ? { values: cursor.oneOrList(readItem) } : { enumName: cursor.name() };
}
