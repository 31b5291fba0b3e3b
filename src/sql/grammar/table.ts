import { wordSet } from "../keywords.ts";
import type { Join, NamedTable, Table } from "../tree/tables.ts";
import type { Name } from "../tree/walk.ts";
import { readAlias, readColumnNames, readPrefixAlias } from "./aliases.ts";
import { readCall } from "./call.ts";
import type { Cursor } from "./cursor.ts";
import { readExpression } from "./expression.ts";
import { readPivotSuffix } from "./pivot.ts";
import { readSubquery, readValues } from "./query.ts";
import { readSample } from "./sample.ts";

const JOIN_WORDS = wordSet("join natural asof inner left right full cross positional semi anti");

export function readTable(cursor: Cursor): Table {
  return cursor.nested(() => readJoins(cursor, readSingleTable(cursor)));
}

export function readTableName(cursor: Cursor): NamedTable {
  return namedTable(cursor, cursor.name());
}

function namedTable(cursor: Cursor, first: Name): NamedTable {
  const qualifiers: Name[] = [];
  let name = first;
  while (cursor.accept(".")) {
    qualifiers.push(name);
    name = cursor.label();
  }
  return { kind: "named-table", qualifiers, name, ...cursor.since(first.start) };
}

function readJoins(cursor: Cursor, first: Table): Table {
  let table = first;
  for (;;) {
    const body = readPivotSuffix(cursor, table);
    if (body) table = { kind: "pivoted-table", body, alias: readAlias(cursor, "table"), ...cursor.since(table.start) };
    else if (JOIN_WORDS.has(cursor.peek().key)) table = readJoin(cursor, table);
    else return table;
  }
}

function readJoin(cursor: Cursor, left: Table): Join {
  const isNatural = cursor.accept("natural");
  const isAsof = cursor.accept("asof");
  const type = cursor.acceptOne("inner", "left", "right", "full", "cross", "positional", "semi", "anti") ?? "inner";
  cursor.accept("outer");
  cursor.expect("join");
  const join = { kind: "join", type, isNatural, isAsof, left } as const;
  if (isNatural || type === "cross" || type === "positional") {
    return { ...join, right: readSingleTable(cursor), ...cursor.since(left.start) };
  }
  // Until its condition comes, further joins belong to the right side: `a JOIN b JOIN c ON … ON …`.
  const right = readTable(cursor);
  const condition =
    cursor.expectOne("on", "using") === "on" ? { on: readExpression(cursor) } : { using: readColumnNames(cursor) };
  return { ...join, right, ...condition, ...cursor.since(left.start) };
}

function readSingleTable(cursor: Cursor): Table {
  const start = cursor.start;
  const prefix = readPrefixAlias(cursor);
  const table = readBareTable(cursor);
  const alias = prefix ?? readAlias(cursor, "table");
  return { ...table, alias, sample: readSample(cursor, "tablesample"), ...cursor.since(start) };
}

function readBareTable(cursor: Cursor): Exclude<Table, Join> {
  const start = cursor.start;
  const isLateral = cursor.accept("lateral");
  if (cursor.atSubquery() || cursor.at("values", "(")) {
    const body = cursor.at("(") ? readSubquery(cursor) : readValues(cursor);
    return { kind: "derived-table", body, isLateral, ...cursor.since(start) };
  }
  if (cursor.at("("))
    return { kind: "parenthesized-table", table: cursor.inParentheses(readTable), ...cursor.since(start) };
  cursor.accept("only");
  const table = namedTable(cursor, cursor.peek(1).key === "(" ? cursor.label() : cursor.name());
  if (!cursor.at("(")) return table;
  const call = readCall(cursor, table.start, table.name);
  const hasOrdinality = cursor.accept("with", "ordinality");
  return { kind: "function-table", call, isLateral, hasOrdinality, ...cursor.since(start) };
}
