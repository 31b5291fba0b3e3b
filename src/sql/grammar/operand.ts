import { RESERVED_WORDS } from "../keywords.ts";
import { foldName } from "../names.ts";
import { isName, isWordOrQuoted } from "../token-list.ts";
import type { Branch, Case, Expression, Literal } from "../tree/expressions.ts";
import type { Name } from "../tree/walk.ts";
import { readName } from "./aliases.ts";
import { readCall } from "./call.ts";
import { readList, readMap, readParenthesized, readStruct, readSubscript } from "./collections.ts";
import type { Cursor } from "./cursor.ts";
import { operation, readExpression } from "./expression.ts";
import { readSubquery } from "./query.ts";
import { readColumns, readStar } from "./star.ts";
import { atTypedLiteral, readCast, readInterval, readType } from "./types.ts";

const FUNCTION_SCHEMAS = ["main", "system", "pg_catalog"];

/** A value with whatever binds tighter than any operator: casts, subscripts, fields and method calls. */
export function readOperand(cursor: Cursor): Expression {
  let operand = readPrimary(cursor);
  for (;;) {
    const start = operand.start;
    if (cursor.accept("::"))
      operand = { kind: "cast", operand, type: readType(cursor), isTry: false, ...cursor.since(start) };
    else if (cursor.accept("[")) operand = readSubscript(cursor, operand);
    else if (cursor.accept(".")) {
      const name = cursor.label();
      operand = cursor.at("(")
        ? readCall(cursor, start, name, operand)
        : { kind: "field", operand, name, ...cursor.since(start) };
    } else return operand;
  }
}

function readPrimary(cursor: Cursor): Expression {
  const literal = readLiteral(cursor);
  if (literal) return literal;
  const start = cursor.start;
  if (cursor.atSubquery()) return readSubquery(cursor);
  if (cursor.at("(")) return readParenthesized(cursor);
  if (cursor.at("[") || cursor.at("array", "[")) return readList(cursor);
  if (cursor.at("{")) return readStruct(cursor);
  if (cursor.at("map", "{")) return readMap(cursor);
  if (cursor.at("columns", "(") || cursor.at("*", "columns", "(")) return readColumns(cursor);
  if (cursor.at("*")) return readStar(cursor, start, []);
  if (cursor.at("case")) return readCase(cursor);
  if (cursor.at("cast", "(") || cursor.at("try_cast", "(")) return readCast(cursor);
  if (cursor.accept("#")) return { kind: "position", position: Number(cursor.next().value), ...cursor.since(start) };
  if (cursor.accept("lambda")) {
    const parameters = cursor.list(readName);
    cursor.expect(":");
    return { kind: "lambda", parameters, body: readExpression(cursor), ...cursor.since(start) };
  }
  const quantifier = cursor.peek(1).key === "(" && cursor.acceptOne("exists", "array", "any", "some", "all");
  if (quantifier)
    return operation(cursor, start, quantifier, cursor.atSubquery() ? readSubquery(cursor) : readParenthesized(cursor));
  return readInterval(cursor) ?? readNamed(cursor);
}

function readLiteral(cursor: Cursor): Literal | undefined {
  const { kind, key, value, start } = cursor.peek();
  const literal = (type: Literal["type"], text: string): Literal => ({
    kind: "literal",
    type,
    value: text,
    ...cursor.since(start),
  });
  if (cursor.acceptOne("true", "false", "null")) return literal(key === "null" ? "null" : "boolean", key);
  if (kind !== "string" && kind !== "number" && !/^[$?]/.test(key)) return undefined;
  cursor.next();
  return literal(kind === "string" || kind === "number" ? kind : "placeholder", value);
}

function readNamed(cursor: Cursor): Expression {
  const first = cursor.peek();
  const start = first.start;
  const isCall = isWordOrQuoted(first) && !RESERVED_WORDS.has(first.key) && cursor.peek(1).key === "(";
  if (!isCall && !isName(first)) cursor.fail("a value");
  if (atTypedLiteral(cursor)) {
    return { kind: "cast", type: readType(cursor), operand: readPrimary(cursor), isTry: false, ...cursor.since(start) };
  }
  const parts: Name[] = [];
  do {
    if (cursor.at("*")) return readStar(cursor, start, parts);
    const name = cursor.label();
    if (cursor.at("(")) return readCall(cursor, start, name, receiverOf(parts));
    parts.push(name);
  } while (cursor.accept("."));
  return { kind: "column", parts, ...cursor.since(start) };
}

function receiverOf(parts: Name[]): Expression | undefined {
  const [first, last] = [parts.at(0), parts.at(-1)];
  if (!first || !last || parts.every((part) => FUNCTION_SCHEMAS.includes(foldName(part.value)))) return undefined;
  return { kind: "column", parts, start: first.start, end: last.end };
}

function readCase(cursor: Cursor): Case {
  const start = cursor.start;
  cursor.expect("case");
  const operand = cursor.at("when") ? undefined : readExpression(cursor);
  const branches: Branch[] = [];
  do branches.push(readBranch(cursor));
  while (cursor.at("when"));
  const otherwise = cursor.accept("else") ? readExpression(cursor) : undefined;
  cursor.expect("end");
  return { kind: "case", operand, branches, otherwise, ...cursor.since(start) };
}

function readBranch(cursor: Cursor): Branch {
  const start = cursor.start;
  cursor.expect("when");
  const when = readExpression(cursor);
  cursor.expect("then");
  return { kind: "branch", when, result: readExpression(cursor), ...cursor.since(start) };
}
