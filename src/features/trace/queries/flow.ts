import { lookUp, sameName, type Frame, type LeafColumn } from "../../../sql/binder/columns.ts";
import { isAggregateCall } from "../../../sql/binder/functions.ts";
import type { Output } from "../../../sql/binder/outputs.ts";
import type { Call, Expression } from "../../../sql/tree/expressions.ts";
import type { Subquery } from "../../../sql/tree/queries.ts";
import { childrenOf, walk, type SqlNode } from "../../../sql/tree/walk.ts";
import type { Block } from "./block.ts";
import { Untraceable } from "./lab.ts";

/** A call, and what COLUMNS() stands for inside it. */
export interface Use {
  call: Call;
  starred: LeafColumn[];
}

/** What a value is computed from, as far as the nearest aggregate, window or subquery. */
export interface Flow {
  columns: LeafColumn[];
  aggregates: Use[];
  windows: Use[];
  subqueries: Subquery[];
  /** Whether the row counts as such, as in `count(*)`, so that no column narrows it. */
  whole: boolean;
}

const DECIDERS = ["in", "not in", "exists", "any", "all", "some"];

export function emptyFlow(whole = false): Flow {
  return { columns: [], aggregates: [], windows: [], subqueries: [], whole };
}

export function mergeFlows(flows: readonly Flow[]): Flow {
  return {
    columns: flows.flatMap(({ columns }) => columns),
    aggregates: flows.flatMap(({ aggregates }) => aggregates),
    windows: flows.flatMap(({ windows }) => windows),
    subqueries: [...new Set(flows.flatMap(({ subqueries }) => subqueries))],
    whole: flows.some(({ whole }) => whole),
  };
}

export function flowOfOutput(block: Block, { expressions, starred }: Output): Flow {
  const flow = flowOf(block, expressions, starred);
  return expressions.length === 0 ? mergeFlows([flow, flowOf(block, [], [], starred)]) : flow;
}

/** The values that an aggregate or a window takes from each row. */
export function argumentsOf({ receiver, arguments: given, withinGroup }: Call): Expression[] {
  const ordered = withinGroup?.items.flatMap(({ expression }) => expression ?? []);
  return ordered ?? (receiver ? [receiver, ...given] : given);
}

export function flowOf(
  block: Block,
  expressions: readonly Expression[],
  starredAtFirst: LeafColumn[] = [],
  copied: LeafColumn[] = [],
): Flow {
  const flow = emptyFlow();
  const seen = new Set<unknown>();

  function take(columns: LeafColumn[]): void {
    for (const column of columns) {
      const part = block.parts.find(({ leaf }) => leaf === column.leaf);
      if (!part || part.stored || part.lateral) flow.columns.push(column);
      else if (!seen.has(part)) {
        // A table function or a row of VALUES gives what its arguments give.
        seen.add(part);
        for (const child of childrenOf(part.leaf)) visit(child, [], []);
      }
    }
  }

  function name(parts: string[], at: number): void {
    const own = lookUp(block.frame, parts);
    if (own) return take(own);
    const aliased = block.outputs.findLast(
      ({ item }) => sameName(item?.alias?.name.value, parts[0]) && !(item && item.start <= at && at < item.end),
    );
    if (aliased && !seen.has(aliased)) {
      seen.add(aliased);
      if (aliased.expressions.length === 0) take(aliased.starred);
      for (const expression of aliased.expressions) visit(expression, aliased.starred, []);
    }
    for (let frame: Frame | undefined = block.frame.outer; frame && !aliased; frame = frame.outer) {
      const outer = lookUp(frame, parts);
      if (outer) return take(outer);
    }
  }

  function visit(node: SqlNode, starred: LeafColumn[], bound: string[]): void {
    if (node.kind === "column") {
      const parts = node.parts.map(({ value }) => value);
      if (!bound.some((parameter) => sameName(parameter, parts[0]))) name(parts, node.start);
    } else if (node.kind === "columns" || node.kind === "star") take(starred);
    else if (node.kind === "position")
      take(
        block.frame.leaves
          .flatMap(({ leaf, columns }) => columns.map((_, index) => ({ leaf, index })))
          .slice(node.position - 1, node.position),
      );
    else if (node.kind === "subquery") flow.subqueries.push(node);
    else if (node.kind === "call" && node.over) flow.windows.push({ call: node, starred });
    else if (node.kind === "call" && isAggregateCall(node)) flow.aggregates.push({ call: node, starred });
    else {
      const isScope = node.kind === "lambda" || node.kind === "comprehension";
      const inner = isScope ? [...bound, ...node.parameters.map(({ value }) => value)] : bound;
      const decider = node.kind === "operation" && DECIDERS.includes(node.operator) ? node.operands.at(-1) : undefined;
      for (const child of childrenOf(node)) {
        if (child === decider && child.kind === "subquery") continue;
        visit(child, starred, node.kind === "comprehension" && child === node.source ? bound : inner);
      }
    }
  }

  take(copied);
  for (const expression of expressions) visit(expression, starredAtFirst, []);
  return flow;
}

/** What an aggregate takes from each row. One that takes no column, as `count(*)`, takes the row whole. */
export function flowInto(block: Block, { call, starred }: Use): Flow {
  const flow = flowOf(
    block,
    argumentsOf(call).filter(({ kind }) => kind !== "star"),
    starred,
  );
  const isEmpty = [flow.columns, flow.aggregates, flow.subqueries].every(({ length }) => length === 0);
  return { ...flow, whole: isEmpty };
}

/** Whether the SELECT gives one row for each group. */
export function isGrouped({ select, query }: Pick<Block, "select" | "query">): boolean {
  let found = select.groupBy !== undefined || select.having !== undefined;
  for (const clause of [select.list, select.qualify, select.windows, query?.orderBy]) {
    if (!clause) continue;
    walk(clause, (node, ancestors) => {
      found ||= node.kind === "call" && isAggregateCall(node) && !ancestors.some(({ kind }) => kind === "subquery");
    });
  }
  return found;
}

export function refuseColumnsIn(node: SqlNode): void {
  walk(node, ({ kind }) => {
    if (kind === "columns") throw new Untraceable("COLUMNS() in a FILTER or a window's keys");
  });
}
