import { AGGREGATES } from "../binder/functions.ts";
import { wordSet } from "../keywords.ts";
import { foldName } from "../names.ts";
import type { Call, Expression, WindowSpec } from "../tree/expressions.ts";
import { childrenOf, type Name, type SqlNode } from "../tree/walk.ts";
import { findSlot, gap, noteNamed, resolve, type Names } from "./columns/names.ts";
import { isStarLike, repeaterIn, selectedBy } from "./columns/stars.ts";
import { computed, deciding, merged, NOTHING, strandsOf, type Strand } from "./dependencies.ts";
import { placeWithin } from "./describe.ts";

const TAKE_LAMBDAS =
  wordSet(`list_transform array_transform list_apply array_apply apply list_filter array_filter filter
  list_reduce array_reduce reduce`);
const MULTIPLIERS = wordSet("unnest unlist generate_subscripts regexp_split_to_table");

export function valuesOf(names: readonly Name[]): string[] {
  return names.map(({ value }) => value);
}

export function unwrapped(expression: Expression): Expression {
  return expression.kind === "parenthesized" ? unwrapped(expression.expression) : expression;
}

/** What an expression's value depends on. */
export async function evaluate(node: SqlNode, names: Names): Promise<Strand> {
  const { reading } = names.place;
  switch (node.kind) {
    case "column":
      return resolve(names, valuesOf(node.parts));
    case "position":
      return noteNamed(reading, names.space.slots[node.position - 1]?.strand ?? gap(reading));
    case "parenthesized":
      return evaluate(node.expression, names);
    case "columns":
      if (!node.isUnpacked && names.expanding) return names.expanding;
      return computed((await selectedBy(node.selector, names, evaluate)).map(({ strand }) => strand));
    case "star":
      return gap(reading);
    case "call":
      return evaluateCall(node, names);
    case "lambda":
      // Outside the functions that take one, the arrow reads from JSON.
      return computed([resolve(names, valuesOf(node.parameters)), await evaluate(node.body, names)]);
    case "comprehension": {
      const inside = await evaluateAll([node.body, node.condition], withParameters(names, node.parameters));
      return computed([await evaluate(node.source, names), ...inside]);
    }
    case "subquery": {
      const relation = await names.place.readQuery(node.query, placeWithin(names));
      return merged([...strandsOf(relation), relation.rows]);
    }
    case "operation": {
      const [operand] = node.operands;
      if (!node.operator.endsWith("exists") || operand.kind !== "subquery") break;
      return merged([(await names.place.readQuery(operand.query, placeWithin(names))).rows], "computed");
    }
    default:
  }
  return computed(await evaluateAll(childrenOf(node), names));
}

export async function evaluateAll(nodes: readonly (SqlNode | undefined)[], names: Names): Promise<Strand[]> {
  const strands: Strand[] = [];
  for (const node of nodes) if (node) strands.push(await evaluate(node, names));
  return strands;
}

/** One value for each column of a star or COLUMNS(), named after it. Any other expression gives one, with no name. */
export async function expand(expression: Expression, names: Names): Promise<{ name?: string; strand: Strand }[]> {
  if (isStarLike(expression)) return selectedBy(expression, names, evaluate);
  const repeater = repeaterIn(expression);
  if (!repeater) return [{ strand: await evaluate(expression, names) }];
  const values = [];
  for (const { name, strand } of await selectedBy(repeater.selector, names, evaluate)) {
    values.push({ name, strand: await evaluate(expression, { ...names, expanding: strand }) });
  }
  return values;
}

function withParameters(names: Names, parameters: Name[]): Names {
  return { ...names, parameters: [...(names.parameters ?? []), ...valuesOf(parameters).map(foldName)] };
}

async function evaluateCall(call: Call, around: Names): Promise<Strand> {
  const name = foldName(call.name.value);
  const aggregates = AGGREGATES.has(name);
  if (around.skipsAggregates && (aggregates || call.over)) return NOTHING;
  const names = aggregates && !call.over ? { ...around, prefersAliases: false } : around;
  const operands = [...(call.receiver ? [call.receiver] : []), ...call.arguments];
  const values = await evaluateAll([call.withinGroup], names);
  for (const [index, operand] of operands.entries()) {
    const inner = unwrapped(operand);
    if (inner.kind === "star" && name === "count") continue;
    const isLambda = inner.kind === "lambda" && index > 0 && TAKE_LAMBDAS.has(name);
    values.push(
      await (isLambda ? evaluate(inner.body, withParameters(names, inner.parameters)) : evaluate(inner, names)),
    );
  }
  const multiplies = MULTIPLIERS.has(name);
  if (multiplies && !spreadsStruct(operands, names)) names.multipliers.push(deciding("join", values));
  const decided = [
    deciding("filter", await evaluateAll([call.filter], names)),
    deciding("order", await evaluateAll([call.orderBy], names)),
    deciding("window", await evaluateAll(windowsOf(call.over, names), names)),
  ];
  const varies = call.over !== undefined || multiplies || operands.length === 0;
  return merged([computed(values), ...decided], aggregates ? "aggregated" : varies ? "computed" : "constant");
}

/** A window, and the named ones on which it builds. */
function windowsOf(over: WindowSpec | undefined, { windows }: Names): WindowSpec[] {
  const chain = new Set(over ? [over] : []);
  for (const { base } of chain) {
    const named = base && windows?.definitions.find(({ name }) => foldName(name.value) === foldName(base.value));
    if (named) chain.add(named.window);
  }
  return [...chain];
}

/** UNNEST makes columns of a struct, and no rows. */
function spreadsStruct([operand, ...options]: Expression[], { space }: Names): boolean {
  if (!operand || options.length > 0) return false;
  if (operand.kind !== "column") return operand.kind === "struct";
  const parts = valuesOf(operand.parts);
  const slot = findSlot(space, parts);
  return foldName(slot?.name ?? "") === foldName(parts[parts.length - 1]) && /^STRUCT\(.*\)$/s.test(slot?.type ?? "");
}
