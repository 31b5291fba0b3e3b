import { wordSet } from "../keywords.ts";
import { foldName } from "../names.ts";
import type { Span } from "../tokens.ts";
import type { Call, Expression, Operation } from "../tree/expressions.ts";
import type { Subquery } from "../tree/queries.ts";
import { childrenOf, type SqlNode } from "../tree/walk.ts";
import { spellType, type SqlType } from "../types.ts";
import { castQuery, castValue, differs, Inexact, rowOf, type CastEdit, type Site } from "./site.ts";
import { common, decidedBy, finerBy, widen, type WideningRule } from "./widen.ts";

/** Their arguments, or the elements of those, become one type. */
const MERGING = wordSet(`
  coalesce ifnull greatest least list_value list_pack array_value list_concat list_cat array_concat array_cat concat
  list_append array_append list_prepend array_prepend array_push_back array_push_front list_contains list_has
  array_contains array_has contains list_position list_indexof array_position array_indexof list_has_any list_has_all
  array_has_any array_has_all list_intersect array_intersect map_concat`);
const LIST_OPERATORS = ["||", "&&", "@>", "<@"];
const COMPARISON = /^(==?|<>|!=|[<>]=?|(not )?(in|between)|is (not )?distinct from)$/;

const firstDecides = decidedBy((operand) => operand === 0);

export function valueSites(node: SqlNode): Site[] {
  switch (node.kind) {
    case "case": {
      const results = [...node.branches.map(({ result }) => result), ...(node.otherwise ? [node.otherwise] : [])];
      const tests = node.operand ? compared([node.operand, ...node.branches.map(({ when }) => when)]) : [];
      return [...merged(results), ...tests];
    }
    case "list":
      return merged(node.items);
    case "map":
      return [...merged(node.entries.map(({ key }) => key)), ...merged(node.entries.map(({ value }) => value))];
    case "values":
      return node.rows[0].items.flatMap((_, i) => merged(node.rows.flatMap(({ items }) => items[i] ?? [])));
    case "call":
      return callSites(node);
    case "operation":
      return operationSites(node);
    default:
      return [];
  }
}

function callSites(call: Call): Site[] {
  const name = foldName(call.name.value);
  // The `main` of `main.coalesce(a, b)` is no argument.
  const isSchema = call.receiver?.kind === "column" && /^(main|system)$/i.test(call.receiver.parts[0].value);
  const all = [...(call.receiver && !isSchema ? [call.receiver] : []), ...call.arguments];
  const [first, second, third] = all.map((each) => (each.kind === "named-argument" ? each.value : each));
  if (!first) return [];
  if (MERGING.has(name)) return merged(all);
  switch (name) {
    case "if":
      return third ? merged([second, third]) : [];
    case "nullif":
      return compared(all);
    case "lag":
    case "lead":
    case "list_resize":
    case "array_resize":
      return third && !isWhole(third) ? [site([first, third], firstDecides)] : [];
    case "median":
      return [site([first], finerBy(1))];
    case "mad":
      return [site([first], finerBy(2))];
    case "quantile_cont":
    case "percentile_cont": {
      const ordered = (call.withinGroup ?? call.orderBy)?.items[0].expression;
      const [value, fraction] = ordered && !second ? [ordered, first] : [first, second];
      return fraction ? [site([value], finerBy(placesOf(fraction)))] : [];
    }
    case "list_reduce":
    case "array_reduce":
    case "reduce":
      return second?.kind === "lambda"
        ? [...(third ? merged([first, third]) : []), reduction(second.parameters[0], second.body)]
        : [];
    default:
      return [];
  }
}

/** A computed fraction is taken to be a percentile, to a hundredth of one. */
function placesOf(fraction: Expression): number {
  if (fraction.kind === "list") return Math.max(0, ...fraction.items.map(placesOf));
  return fraction.kind === "literal" ? (fraction.value.split(".")[1] ?? "").length : 4;
}

function operationSites({ operator, operands }: Operation): Site[] {
  if (LIST_OPERATORS.includes(operator)) return merged(operands);
  if (!COMPARISON.test(operator)) return [];
  const [left, right] = operands;
  const isQuantified = right.kind === "operation" && ["any", "all", "some"].includes(right.operator);
  if (!isQuantified && !operator.endsWith("in")) return compared(operands);
  const set = isQuantified ? right.operands[0] : right;
  if (!isQuantified && set.kind === "row") return compared([left, ...set.items]);
  const inner = bare(set);
  if (inner.kind === "subquery") return [membership(left, inner)];
  return !isQuantified && set.kind === "parenthesized" ? compared([left, inner]) : merged([left, set]);
}

export function bare(expression: Expression): Expression {
  return expression.kind === "parenthesized" ? bare(expression.expression) : expression;
}

/** The digits of text such as '10.54', which takes the type of the number beside it. */
function quotedFraction(expression: Expression): string | undefined {
  const value = bare(expression);
  const isQuoted = value.kind === "literal" && value.type === "string";
  return isQuoted ? /^\s*[-+]?(\d*\.\d*[1-9])0*\s*$/.exec(value.value)?.[1] : undefined;
}

function literalIn(expression: Expression): string | undefined {
  const value = bare(expression);
  if (value.kind === "operation" && value.operands.length === 1 && /^[-+]$/.test(value.operator)) {
    return literalIn(value.operands[0]);
  }
  return value.kind === "literal" && value.type !== "string" ? value.value : undefined;
}

/** NULL or a short whole number, which can neither be cut nor cut another. */
function isWhole(expression: Expression): boolean {
  return /^(\d{1,18}|[a-z]+)$/i.test(literalIn(expression) ?? "");
}

function isText(expression: Expression): boolean {
  const value = bare(expression);
  if (value.kind === "literal") return value.type === "string" && !/^[\s\d.+[{-]+$/.test(value.value.trim());
  if (value.kind === "list") return value.items.some(isText);
  return value.kind === "operation" && value.operator === "||" && value.operands.some(isText);
}

export function merged(operands: Expression[]): Site[] {
  if (operands.some(isText)) return [];
  if (operands.some(quotedFraction)) return besideQuoted(operands);
  const open = operands.filter((each) => !isWhole(each));
  const areShortNumbers = open.every((each) => /^\d{0,18}\.\d{0,18}$/.test(literalIn(each) ?? ""));
  return areShortNumbers || (open.length < 2 && !open.some(unpacks)) ? [] : [site(open, common)];
}

/** Comparing plain numbers keeps every digit. Comparing rows or lists of them does not. */
function compared(operands: Expression[]): Site[] {
  if (operands.some(quotedFraction)) return besideQuoted(operands);
  return operands.some((each) => ["row", "list", "struct"].includes(bare(each).kind)) ? merged(operands) : [];
}

function besideQuoted(operands: Expression[]): Site[] {
  if (operands.every((each) => bare(each).kind === "literal" && literalIn(each) === undefined)) return [];
  return [
    site(
      operands,
      decidedBy((i) => !quotedFraction(operands[i])),
    ),
  ];
}

function unpacks(node: SqlNode): boolean {
  return node.kind === "columns" ? node.isUnpacked : node.kind === "call" && foldName(node.name.value) === "unpack";
}

/** Whether `COLUMNS` makes several values of it. */
function expands(node: SqlNode): boolean {
  if (node.kind === "columns" || unpacks(node)) return true;
  return node.kind !== "subquery" && childrenOf(node).some((child) => !unpacks(child) && expands(child));
}

function site(operands: Expression[], rule: WideningRule): Site {
  const isSeveral = operands.map(expands);
  return {
    nodes: operands,
    risk: rule === common ? "common" : "any-fraction",
    probe(ask, text) {
      const asked = operands.map((operand, i) => {
        if (isSeveral[i]) return unpacks(operand) ? `row(${text(operand)})` : `row(UNPACK(${text(operand)}))`;
        return quotedFraction(operand) ?? text(operand);
      });
      return { start: operands[0].start, end: operands[0].end, text: ask(asked) };
    },
    casts(types) {
      const spread = types.map((type, i) =>
        isSeveral[i] && type.kind === "struct" ? type.fields.map((field) => field.type) : [type],
      );
      const widened = widen(spread.flat(), rule);
      return operands.flatMap((operand, i) => castAll(operand, spread[i], widened.splice(0, spread[i].length)));
    },
  };
}

/** One cast has to serve all the values that an operand stands for. */
function castAll(operand: Expression, from: SqlType[], to: SqlType[]): CastEdit[] {
  const target = to.find((type, i) => differs(type, from[i]));
  if (!target) return [];
  const fits = (type: SqlType): boolean =>
    type.kind === "exact" && target.kind === "exact" ? type.scale <= target.scale : !differs(type, target);
  if (!to.every(fits)) {
    throw new Inexact("These COLUMNS have different types, and some would lose decimals. Name each.", operand.start);
  }
  if (!unpacks(operand)) return [castValue(operand, target)];
  if (operand.kind === "call") return [castValue(operand.arguments[0], target)];
  const { start, end } = operand;
  return [{ start, end, skip: 1, before: " UNPACK(CAST(", after: ` AS ${spellType(target)}))` }];
}

function membership(value: Expression, { query }: Subquery): Site {
  const item = bare(value);
  return {
    nodes: [value, query],
    risk: "common",
    probe: (ask, text) => ({ start: value.start, end: value.end, text: ask([text(value), rowOf(text(query))]) }),
    casts([own, row]) {
      if (row.kind !== "struct") return [];
      const isSingle = row.fields.length === 1;
      const [left, right] = widen([own, isSingle ? row.fields[0].type : row], common);
      const listed = castQuery(query, row, isSingle ? { ...row, fields: [{ ...row.fields[0], type: right }] } : right);
      // A row is compared field by field, which a cast around it would end.
      if (item.kind === "row" && own.kind === "struct" && left.kind === "struct") {
        const casts = item.items.flatMap((each, i) => castAll(each, [own.fields[i].type], [left.fields[i].type]));
        return [...casts, ...listed];
      }
      return [...castAll(value, [own], [left]), ...listed];
    },
  };
}

function reduction(total: Span, body: Expression): Site {
  return {
    nodes: [body],
    risk: "any-fraction",
    probe: (ask, text) => ({ start: body.start, end: body.end, text: ask([text(total), text(body)]) }),
    casts(types) {
      if (!differs(widen(types, firstDecides)[0], types[0])) return [];
      throw new Inexact(
        `list_reduce would round each step to ${spellType(types[0])}. Round the step yourself, or cast the list to DOUBLE[].`,
        body.start,
      );
    },
  };
}
