import { foldName } from "../names.ts";
import type { Call, Expression } from "../tree/expressions.ts";
import type { Name } from "../tree/walk.ts";
import { readNamedArgument } from "./collections.ts";
import type { Cursor } from "./cursor.ts";
import { readExpression, readExpressionBeforeIn } from "./expression.ts";
import { readOrderBy } from "./select.ts";
import { readWindow } from "./window.ts";

/** The functions that take keywords between their arguments. */
const SEPARATORS = new Map([
  ["extract", ["from"]],
  ["trim", ["from"]],
  ["substring", ["from", "for"]],
  ["overlay", ["placing", "from", "for"]],
  ["position", ["in"]],
]);

/** Reads from the opening parenthesis on. */
export function readCall(cursor: Cursor, start: number, name: Name, receiver?: Expression): Call {
  return cursor.nested(() => {
    cursor.expect("(");
    const isDistinct = cursor.acceptOne("distinct", "all") === "distinct";
    const inside = {
      arguments: readArguments(cursor, foldName(name.value)),
      orderBy: readOrderBy(cursor),
      nulls: readNullTreatment(cursor),
    };
    cursor.expect(")");
    const withinGroup = cursor.accept("within", "group") ? cursor.inParentheses(readOrderBy) : undefined;
    const filter = cursor.at("filter", "(") ? readFilter(cursor) : undefined;
    cursor.accept("export_state");
    const over = cursor.accept("over") ? readWindow(cursor) : undefined;
    return { kind: "call", name, receiver, isDistinct, ...inside, withinGroup, filter, over, ...cursor.since(start) };
  });
}

function readArguments(cursor: Cursor, name: string): Expression[] {
  const found: Expression[] = [];
  if (name === "trim") {
    cursor.acceptOne("both", "leading", "trailing");
    cursor.accept("from");
  }
  if (name === "extract" && cursor.peek(1).key === "from") {
    found.push({ kind: "literal", type: "string", ...cursor.label() });
    cursor.expect("from");
  }
  while (!cursor.at(")") && !cursor.at("order", "by")) {
    if ([":=", "=>"].includes(cursor.peek(1).key)) found.push(readNamedArgument(cursor));
    else found.push(name === "position" ? readExpressionBeforeIn(cursor) : readExpression(cursor));
    if (!cursor.acceptOne(",", ...(SEPARATORS.get(name) ?? []))) break;
  }
  return found;
}

function readNullTreatment(cursor: Cursor): Call["nulls"] {
  if (cursor.accept("ignore", "nulls")) return "ignore";
  return cursor.accept("respect", "nulls") ? "respect" : undefined;
}

function readFilter(cursor: Cursor): Expression {
  cursor.expect("filter");
  return cursor.inParentheses(() => {
    cursor.accept("where");
    return readExpression(cursor);
  });
}
