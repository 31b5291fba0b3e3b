import type { Engine } from "../../../engine/engine.ts";
import { QueryError } from "../../../engine/errors.ts";
import { exactQuery } from "../../../engine/exact.ts";
import { withScope, type Scope } from "../../../engine/scope.ts";
import type { ScratchTables } from "../../../engine/scratch.ts";
import type { StoredTable } from "../../../engine/stored-table.ts";
import type { Column } from "../../../model/table.ts";
import { Unbindable } from "../../../sql/binder/binder.ts";
import { writtenSpan } from "../../../sql/decimals/exact-sql.ts";
import { parse } from "../../../sql/grammar/parse.ts";
import { foldName } from "../../../sql/names.ts";
import { readReferences } from "../../../sql/references/references.ts";
import type { Splice } from "../../../sql/splice.ts";
import type { Span } from "../../../sql/tokens.ts";
import type { Query } from "../../../sql/tree/queries.ts";
import { walk, type SqlNode } from "../../../sql/tree/walk.ts";
import { openBlock, openJoin, ROWLESS_FUNCTIONS } from "./block.ts";
import { TraceContext, Untraceable, type StoredRelation } from "./context.ts";
import { tracePivot, traceUnpivot } from "./reshaping.ts";
import { traceSelect } from "./select.ts";
import { traceEqualRows, traceSetOperation } from "./sets.ts";
import { OTHER_TIES, partsReadBy, readsTies } from "./ties.ts";
import { mergeDemands, sortedColumns, type Contribution, type Demand, type Tracer } from "./tracer.ts";

/** What one cell passes on to its inputs, by their names in the scope. */
export interface QueryTrace {
  demands: Map<string, Demand[]>;
  /** Inputs of which any row may have taken part, in any way. */
  widened: Set<string>;
  doubts: Set<string>;
  marks: Span[];
  contributions: Contribution[];
}

export interface TracedQuery {
  sql: string;
  scope: Scope;
  result: { table: StoredTable; columns: readonly Column[]; isForeign?: boolean };
}

/** Traces rows of a cell's result back to its inputs, one query block at a time. It changes no table but its own. */
export async function traceQuery(
  engine: Engine,
  scratch: ScratchTables,
  { sql, scope, result }: TracedQuery,
  demands: readonly Demand[],
  signal: AbortSignal,
): Promise<QueryTrace> {
  const found: QueryTrace = { demands: new Map(), widened: new Set(), doubts: new Set(), marks: [], contributions: [] };
  const exact = await withScope(engine, scope, (connection) => exactQuery(connection, sql, scope, signal));
  const parsed = parse(exact.sql);
  if (!parsed.ok || readReferences(sql).isRandom) {
    for (const { name } of scope.tables) found.widened.add(name);
    if (scope.tables.length > 0) found.doubts.add(parsed.ok ? "randomness" : "syntax that Whence cannot take apart");
    return found;
  }

  return withScope(engine, scope, async (connection) => {
    const context = new TraceContext(connection, scope, scratch, exact.sql, parsed.query, signal);
    const waiting = new Map<StoredRelation, Demand[]>();
    const tracer: Tracer = {
      context,
      demand(relation, rows, columns) {
        const demand = { rows, columns: sortedColumns(columns) };
        if (relation.definition) waiting.set(relation, [...(waiting.get(relation) ?? []), demand]);
        else found.demands.set(relation.name, [...(found.demands.get(relation.name) ?? []), demand]);
      },
      widen(part, cause) {
        const names = inputsReadBy(context, part);
        for (const name of names) found.widened.add(name);
        if (names.length > 0) found.doubts.add(cause);
      },
      doubt: (cause) => found.doubts.add(cause),
      mark(part) {
        const span = writtenSpan(exact, part);
        const isKnown = found.marks.some(({ start, end }) => start === span.start && end === span.end);
        if (!isKnown && span.end > span.start) found.marks.push(span);
      },
      contribute(contribution, rows) {
        const call = writtenSpan(exact, contribution.call);
        const load: Contribution["load"] = (until) =>
          withScope(engine, scope, (later) => scratch.store(later, rows, until));
        if (!found.contributions.some((each) => each.call.start === call.start))
          found.contributions.push({ ...contribution, call, load });
      },
    };

    waiting.set({ ...result, name: "result", table: result.table.data, definition: parsed.query }, [...demands]);
    while (waiting.size > 0) {
      // A part reads only what ends before it does, so the last one has all its demands.
      const [[relation, due]] = [...waiting].sort(([a], [b]) => (b.definition?.end ?? 0) - (a.definition?.end ?? 0));
      waiting.delete(relation);
      for (const demand of await mergeDemands(due, scratch, signal)) await traceOrWiden(tracer, relation, demand);
    }
    return found;
  });
}

async function traceOrWiden(tracer: Tracer, relation: StoredRelation, demand: Demand): Promise<void> {
  const { definition } = relation;
  if (!definition) return;
  try {
    await traceDefinition(tracer, relation, definition, demand);
  } catch (error) {
    if (error instanceof Untraceable || error instanceof Unbindable) tracer.widen(definition, error.message);
    else if (error instanceof QueryError)
      tracer.widen(definition, `a form that could not be taken apart (${error.message.split("\n")[0]})`);
    else throw error;
  }
}

/** These find their rows by value in stored tables, so those tables have to be the ones that gave the result. */
const MATCHED_BY_VALUE = ["set-operation", "subquery", "table-query", "pivot", "unpivot"];

async function checkTies(context: TraceContext, body: SqlNode, result: StoredRelation, query?: Query): Promise<void> {
  // A pivoted table has just been made from them.
  if (!query || !readsTies(context, body)) return;
  const pins: Splice[] = [];
  for (const side of body.kind === "set-operation" ? [body.left, body.right] : []) {
    const pinned = await context.pin(side);
    if (pinned) pins.push(pinned);
  }
  const isCut = Boolean(query.limit ?? query.offset);
  if (!(await context.gives(await context.text(body, pins), result.table, isCut))) throw new Untraceable(OTHER_TIES);
}

async function traceDefinition(
  tracer: Tracer,
  result: StoredRelation,
  definition: NonNullable<StoredRelation["definition"]>,
  demand: Demand,
): Promise<void> {
  const { context } = tracer;
  const query = definition.kind === "query" ? definition : undefined;
  const body = definition.kind === "query" || definition.kind === "pivoted-table" ? definition.body : definition;
  if (MATCHED_BY_VALUE.includes(body.kind)) await checkTies(context, body, result, query);
  switch (body.kind) {
    case "select": {
      const block = await openBlock(context, { select: body, query, width: result.columns.length });
      return traceSelect(tracer, block, result, demand);
    }
    case "parenthesized-table":
      return traceSelect(tracer, await openJoin(context, body, result.columns.length), result, demand);
    case "set-operation":
      return traceSetOperation(tracer, body, result, demand);
    case "subquery":
      return traceEqualRows(tracer, await context.materialise(body.query), result, demand);
    case "table-query":
      return traceEqualRows(tracer, await context.relationOf(body.table), result, demand);
    case "pivot":
      return tracePivot(tracer, body, result, demand);
    case "unpivot":
      return traceUnpivot(tracer, body, result, demand);
    case "cte":
      return tracer.widen(body, "recursion");
    case "describe":
      return tracer.widen(body, body.form.toUpperCase());
    case "values":
      return tracer.widen(body, "a subquery inside VALUES");
  }
}

function inputsReadBy(context: TraceContext, part: SqlNode): string[] {
  const names = new Set<string>();
  let readsAny = false;
  for (const each of partsReadBy(context, part)) {
    walk(each, (node) => {
      readsAny ||= node.kind === "function-table" && !ROWLESS_FUNCTIONS.includes(foldName(node.call.name.value));
      if (node.kind === "named-table" && !context.binder.ctes.of(node)) names.add(foldName(node.name.value));
    });
  }
  return context.inputs.map(({ name }) => name).filter((name) => readsAny || names.has(foldName(name)));
}
