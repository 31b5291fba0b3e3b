import type { Expression, Operation } from "../tree/expressions.ts";
import type { Name } from "../tree/walk.ts";
import type { Cursor } from "./cursor.ts";
import { readOperand } from "./operand.ts";

/** How tightly operators bind, loosest first. */
const Level = {
  lambda: 1,
  or: 2,
  and: 3,
  not: 4,
  is: 5,
  compare: 6,
  match: 7,
  other: 8,
  add: 9,
  multiply: 10,
  power: 11,
  zone: 12,
  sign: 13,
};

const MATCHES = ["between", "in", "like", "ilike", "glob", "similar to"].flatMap((word) => [word, `not ${word}`]);
const TESTS = ["null", "true", "false", "unknown", "distinct from"].flatMap((word) => [`is ${word}`, `is not ${word}`]);
const OPERATORS_BY_LEVEL: [number, string[]][] = [
  [Level.lambda, ["->"]],
  [Level.or, ["or"]],
  [Level.and, ["and"]],
  [Level.is, [...TESTS, "isnull", "notnull", "not null"]],
  [Level.compare, ["=", "==", "<>", "!=", "<", ">", "<=", ">="]],
  [Level.match, MATCHES],
  [Level.add, ["+", "-"]],
  [Level.multiply, ["*", "/", "//", "%"]],
  [Level.power, ["^", "**"]],
  [Level.zone, ["at time zone", "collate"]],
];
const OPERATORS = OPERATORS_BY_LEVEL.flatMap(([level, names]) =>
  names.map((name) => ({ level, keys: name.split(" ") })),
);
const POSTFIX = /(null|true|false|unknown|^!)$/;

export function readExpression(cursor: Cursor): Expression {
  return readAbove(cursor, 0);
}

/** For `position(a IN b)` and `PIVOT … ON a IN (…)`, where IN is no operator. */
export function readExpressionBeforeIn(cursor: Cursor): Expression {
  return readAbove(cursor, 0, "in");
}

export function operation(cursor: Cursor, start: number, operator: string, ...operands: Expression[]): Operation {
  return { kind: "operation", operator, operands, ...cursor.since(start) };
}

function readAbove(cursor: Cursor, floor: number, stopAt?: string): Expression {
  return cursor.nested(() => {
    let left = readPrefixed(cursor);
    for (
      let next = peekOperator(cursor);
      next && next.level > floor && next.keys[0] !== stopAt;
      next = peekOperator(cursor)
    ) {
      cursor.expect(...next.keys);
      left = readRest(cursor, left, next.keys.join(" "), next.level);
    }
    return left;
  });
}

function peekOperator(cursor: Cursor): { level: number; keys: string[] } | undefined {
  const { key, kind } = cursor.peek();
  // The percent sign of `LIMIT 10%`.
  if (key === "%" && (cursor.peek(1).text === "" || [")", "offset"].includes(cursor.peek(1).key))) return undefined;
  if (kind === "punctuation") return undefined;
  const known = OPERATORS.find(({ keys }) => keys[0] === key && cursor.at(...keys));
  return known ?? (kind === "operator" ? { level: Level.other, keys: [key] } : undefined);
}

function readPrefixed(cursor: Cursor): Expression {
  const { start, key, kind } = cursor.peek();
  if (key !== "not" && (kind !== "operator" || key === "*")) return readOperand(cursor);
  cursor.expect(key);
  const level = key === "not" ? Level.not : key === "-" || key === "+" ? Level.sign : Level.other;
  return operation(cursor, start, key, readAbove(cursor, level));
}

function readRest(cursor: Cursor, left: Expression, operator: string, level: number): Expression {
  if (POSTFIX.test(operator)) return operation(cursor, left.start, operator, left);
  if (operator === "collate") {
    do cursor.label();
    while (cursor.accept("."));
    return operation(cursor, left.start, operator, left);
  }
  const parameters = operator === "->" ? lambdaParameters(left) : undefined;
  if (parameters) return { kind: "lambda", parameters, body: readExpression(cursor), ...cursor.since(left.start) };

  const isBetween = operator.endsWith("between");
  if (isBetween) cursor.acceptOne("symmetric", "asymmetric");
  const isIn = operator === "in" || operator === "not in";
  const operands = [left, isIn ? readOperand(cursor) : readAbove(cursor, isBetween ? Level.not : level)];
  // A chain of AND or OR is one node, as in DuckDB, which so takes thousands of them.
  if ((operator === "and" || operator === "or") && left.kind === "operation" && left.operator === operator) {
    left.operands.push(operands[1]);
    return { ...left, ...cursor.since(left.start) };
  }
  if (isBetween) cursor.expect("and");
  if (isBetween || (level === Level.match && cursor.accept("escape"))) operands.push(readAbove(cursor, level));
  return operation(cursor, left.start, operator, ...operands);
}

function lambdaParameters(left: Expression): Name[] | undefined {
  const items = left.kind === "row" ? left.items : [left.kind === "parenthesized" ? left.expression : left];
  const names = items.flatMap((item) => (item.kind === "column" && item.parts.length === 1 ? item.parts : []));
  return names.length === items.length ? names : undefined;
}
