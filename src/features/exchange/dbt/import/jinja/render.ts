import type { Span } from "../../../../../sql/tokens.ts";
import { interpret, type Env, type Functions } from "./expressions.ts";
import { hasTags, parseTemplate, type Syntax, type SyntaxOf } from "./syntax.ts";
import { cannotUse, checkLength, isTruthy, itemsOf, Relation, toStr, Unsupported, type Datum } from "./values.ts";

/** What one `{{ … }}` wrote. */
export interface Written extends Span {
  syntax: Syntax;
  value: Datum;
}

export interface Rendered {
  text: string;
  /** Only the calls and the relations, which are all that a reader of dbt needs to find again. */
  written: Written[];
}

/** Shared by a project's templates, so that many slow ones cannot add up to a hang. */
export interface Budget {
  steps: number;
}

const STEPS_PER_TEMPLATE = 300_000;
/** Stands for a relation until its name is known. */
const RELATION = "relation";

export function newBudget(): Budget {
  return { steps: 10 * STEPS_PER_TEMPLATE };
}

/**
 * `@huggingface/jinja` only parses. Its own evaluator renders an unknown name as nothing, which would silently give
 * other SQL, prints values as JavaScript does, and cannot be stopped in a long loop.
 */
export function render(template: string, functions: Functions, budget: Budget): Rendered {
  const output: Rendered = { text: "", written: [] };
  if (!hasTags(template)) return { ...output, text: template };
  let spent = 0;
  const spend = (steps: number): void => {
    spent += steps;
    budget.steps -= steps;
    // Small templates go on working after large ones have used the budget up.
    if (spent > (budget.steps > 0 ? STEPS_PER_TEMPLATE : 5_000))
      throw new Unsupported("its template takes too many steps");
  };
  try {
    run(parseTemplate(template), { names: new Map(), functions, spend }, output);
  } catch (error) {
    // Firefox has a class of its own for a full stack.
    const isTooDeep = error instanceof RangeError || (error instanceof Error && error.name === "InternalError");
    throw isTooDeep ? new Unsupported("its template is nested too deeply") : error;
  }
  return output;
}

type Jump = "Break" | "Continue" | undefined;

function run(body: Syntax[], scope: Env, output: Rendered): Jump {
  for (const node of body) {
    scope.spend(1);
    if (node.type === "Break" || node.type === "Continue") return node.type;
    if (node.type === "If") {
      const jump = run(isTruthy(interpret(node.test, scope)) ? node.body : node.alternate, scope, output);
      if (jump) return jump;
    } else if (node.type === "For") loop(node, scope, output);
    else if (node.type === "Set")
      assign(node.assignee, node.value ? interpret(node.value, scope) : capture(node.body, scope), scope);
    else if (node.type !== "SelectExpression") write(node, scope, output);
    else if (isTruthy(interpret(node.test, scope))) write(node.lhs, scope, output);
  }
  return undefined;
}

function write(syntax: Syntax, scope: Env, output: Rendered): void {
  if (syntax.type === "Comment") return;
  const value = interpret(syntax, scope);
  const start = output.text.length;
  output.text += value instanceof Relation ? RELATION : toStr(value);
  checkLength(output.text.length);
  if (value instanceof Relation || syntax.type === "CallExpression") {
    output.written.push({ start, end: output.text.length, syntax, value });
  }
}

function inner(scope: Env): Env {
  return { ...scope, names: new Map(), outer: scope };
}

function capture(body: Syntax[], scope: Env): string {
  const captured: Rendered = { text: "", written: [] };
  run(body, inner(scope), captured);
  if (captured.written.some(({ value }) => value instanceof Relation)) cannotUse("ref() or source() in a set block");
  return captured.text;
}

function assign(target: Syntax, value: Datum, scope: Env): void {
  if (target.type === "Identifier") return void scope.names.set(target.value, value);
  if (target.type !== "TupleLiteral") return cannotUse("set on an attribute");
  const items = itemsOf(value);
  if (items.length !== target.value.length) return cannotUse("more or fewer names than there are values");
  target.value.forEach((part, index) => assign(part, items[index], scope));
}

function loop({ loopvar, iterable, body, defaultBlock }: SyntaxOf<"For">, scope: Env, output: Rendered): void {
  // Each turn has its own names, so that what it sets is gone by the next.
  const turnWith = (item: Datum): Env => {
    const turn = inner(scope);
    scope.spend(10);
    assign(loopvar, item, turn);
    return turn;
  };
  const [list, test] = iterable.type === "SelectExpression" ? [iterable.lhs, iterable.test] : [iterable];
  const all = itemsOf(interpret(list, scope));
  const before = all.length;
  const items = all.filter((item) => !test || isTruthy(interpret(test, turnWith(item))));
  const { length } = items;
  if (length === 0) run(defaultBlock, inner(scope), output);
  for (const [index, item] of items.entries()) {
    const turn = turnWith(item);
    const counts = { index: index + 1, index0: index, revindex: length - index, revindex0: length - index - 1, length };
    const state = new Map<string, Datum>(Object.entries(counts).map(([name, count]) => [name, BigInt(count)]));
    turn.names.set("loop", state.set("first", index === 0).set("last", index === length - 1));
    const jump = run(body, turn, output);
    if (all.length !== before) cannotUse("a loop that changes its own list");
    if (jump && defaultBlock.length > 0) cannotUse("break or continue in a loop with an else");
    if (jump === "Break") return;
  }
}
