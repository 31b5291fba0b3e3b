import { applyHelper, isMethod, memberOf, passesTest, range } from "./library.ts";
import { COMPARISONS, operate } from "./operators.ts";
import type { Syntax, SyntaxOf } from "./syntax.ts";
import { asInteger, asText, cannotUse, isNumber, isTruthy, isTuple, itemsOf, tuple, type Datum } from "./values.ts";

export interface Arguments {
  positional: Datum[];
  named: Map<string, Datum>;
}

/** What a template may call. Arguments come unevaluated, so that a function can pass over those it has no use for. */
export type DbtFunction = (args: Syntax[], scope: Env) => Datum;
export type Functions = ReadonlyMap<string, DbtFunction>;

export interface Env {
  names: Map<string, Datum>;
  outer?: Env;
  functions: Functions;
  /** Throws once the template has done too much. */
  spend: (steps: number) => void;
}

const CONSTANTS = new Map(
  Object.entries({ true: true, True: true, false: false, False: false, none: null, None: null }),
);

function lookUp(name: string, scope: Env | undefined): Datum | undefined {
  if (!scope) return CONSTANTS.get(name);
  return scope.names.has(name) ? scope.names.get(name) : lookUp(name, scope.outer);
}

export function evaluateArguments(args: Syntax[], scope: Env): Arguments {
  const found: Arguments = { positional: [], named: new Map() };
  for (const argument of args) {
    if (argument.type === "KeywordArgumentExpression")
      found.named.set(argument.key.value, interpret(argument.value, scope));
    else found.positional.push(interpret(argument, scope));
  }
  return found;
}

/** Whatever is not known to mean the same as in dbt throws `Unsupported`. Nothing is ever undefined. */
export function interpret(node: Syntax, scope: Env): Datum {
  const value = valueOf(node, scope);
  // Whatever takes this value works in proportion to its size.
  const size = Array.isArray(value) || typeof value === "string" ? value.length : value instanceof Map ? value.size : 0;
  scope.spend(1 + size / 8);
  return value;
}

function valueOf(node: Syntax, scope: Env): Datum {
  const of = (part: Syntax): Datum => interpret(part, scope);
  switch (node.type) {
    case "StringLiteral":
    case "FloatLiteral":
      return node.value;
    case "IntegerLiteral":
      return Number.isSafeInteger(node.value) ? BigInt(node.value) : cannotUse("a whole number of over 15 digits");
    case "ArrayLiteral":
      return node.value.map(of);
    case "TupleLiteral":
      return tuple(node.value.map(of));
    case "ObjectLiteral":
      return new Map([...node.value].map(([key, value]) => [asText(of(key)), of(value)]));
    case "Identifier": {
      const value = lookUp(node.value, scope);
      return value === undefined ? cannotUse(`${node.value}, which only dbt knows`) : value;
    }
    case "MemberExpression":
      return member(node, scope);
    case "CallExpression":
      return call(node, scope);
    case "BinaryExpression":
      return binary(node, scope);
    case "UnaryExpression": {
      const value = of(node.argument);
      if (node.operator.value === "not") return !isTruthy(value);
      if (!isNumber(value)) return cannotUse("a sign on something other than a number");
      return node.operator.value === "-" ? -value : value;
    }
    case "FilterExpression": {
      const [name, args] =
        node.filter.type === "CallExpression" ? [node.filter.callee, node.filter.args] : [node.filter, []];
      return applyHelper("filter", dottedName(name), of(node.operand), args.map(of));
    }
    case "TestExpression":
      return passesTest(node.test.value, of(node.operand)) !== node.negate;
    case "Ternary":
      return of(isTruthy(of(node.condition)) ? node.trueExpr : node.falseExpr);
    case "KeywordArgumentExpression":
      return cannotUse(`the named argument ${node.key.value}`);
    default:
      return cannotUse(node.type === "Macro" ? "a macro of its own" : "Jinja beyond set, for and if");
  }
}

function binary({ operator: { value: operator }, left, right }: SyntaxOf<"BinaryExpression">, scope: Env): Datum {
  // The library reads `a == b == c` from the left, where Python compares each pair.
  if (left.type === "BinaryExpression" && [operator, left.operator.value].every((one) => COMPARISONS.includes(one))) {
    return cannotUse("a chain of comparisons");
  }
  const first = interpret(left, scope);
  if (operator !== "and" && operator !== "or") return operate(operator, first, interpret(right, scope));
  return isTruthy(first) === (operator === "or") ? first : interpret(right, scope);
}

function member(node: SyntaxOf<"MemberExpression">, scope: Env): Datum {
  const { object, property, computed } = node;
  if (object.type === "Identifier" && lookUp(object.value, scope) === undefined) {
    return cannotUse(`${dottedName(node)}, which only dbt knows`);
  }
  const whole = interpret(object, scope);
  if (!computed && property.type === "Identifier") {
    // After a dot, Python's own attributes come before a mapping's keys.
    const isAttribute = isMethod(property.value) || ["copy", "pop", "update", "clear"].includes(property.value);
    return isAttribute ? cannotUse(`the attribute ${property.value}`) : memberOf(whole, property.value);
  }
  if (property.type !== "SliceExpression") return memberOf(whole, interpret(property, scope));
  if (property.step) return cannotUse("a slice with a step");
  const [start, stop] = [property.start, property.stop].map((end) => end && Number(asInteger(interpret(end, scope))));
  const part = itemsOf(whole).slice(start, stop);
  if (typeof whole === "string") return part.map(asText).join("");
  return Array.isArray(whole) && isTuple(whole) ? tuple(part) : part;
}

function call({ callee, args }: SyntaxOf<"CallExpression">, scope: Env): Datum {
  const name = dottedName(callee);
  const values = (): Datum[] => args.map((argument) => interpret(argument, scope));
  const [head] = name.split(".");
  if (head !== "" && lookUp(head, scope) === undefined) {
    if (name === "range") return range(values());
    return (scope.functions.get(name) ?? cannotUse(`the macro ${name}`))(args, scope);
  }
  if (callee.type !== "MemberExpression" || callee.computed) return cannotUse(`${name} as a function`);
  return applyHelper("method", dottedName(callee.property), interpret(callee.object, scope), values());
}

/** `dbt_utils.star`. A part that is no plain name is empty. */
export function dottedName(node: Syntax): string {
  if (node.type === "Identifier") return node.value;
  if (node.type !== "MemberExpression") return "";
  return `${dottedName(node.object)}.${node.computed ? "" : dottedName(node.property)}`;
}
