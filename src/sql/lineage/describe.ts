import type { CteFinder } from "../binder/ctes.ts";
import { parse } from "../grammar/parse.ts";
import { spliceTokens, type Splice } from "../splice.ts";
import { contains, hasPivot, type Span } from "../tokens.ts";
import type { Cte, Query } from "../tree/queries.ts";
import type { Pivot, PivotKey } from "../tree/tables.ts";
import { walk } from "../tree/walk.ts";
import type { Names } from "./columns/names.ts";
import type { Relation } from "./dependencies.ts";
import type { InputColumn } from "./flow.ts";

export type Described = readonly { name: string; type: string }[];

/** The engine, as the judge of a query's columns. Undefined means that the query does not bind. */
export interface Judge {
  /** On empty stand-ins. */
  describe: (sql: string) => Promise<Described | undefined>;
  /** On the real inputs, which a dynamic PIVOT needs. */
  describeOnRows?: (sql: string) => Promise<Described | undefined>;
  /** The columns that the query gave when it ran. */
  recorded?: Described;
}

/** The state of one query's reading. */
export interface Reading {
  sql: string;
  inputs: readonly { name: string; columns: Described }[];
  judge: Judge;
  findCte: CteFinder;
  ctes: Map<Cte, Relation>;
  /** For each dynamic PIVOT read so far, a plain query of the same columns. */
  standIns: Map<Pivot, Splice>;
  named: Map<string, InputColumn>;
  hasGaps: boolean;
}

export type Quote = (span: Span) => string;

/** Puts a part of the query back among what it needs in order to bind. */
export interface Surrounding {
  isCorrelation: boolean;
  wrap: (inner: string, quote: Quote, at: Span) => string;
}

/** Where in the query the reader stands. */
export interface Place {
  reading: Reading;
  /** Innermost first. */
  surroundings: readonly Surrounding[];
  outer?: Names;
  /** Handed down, since the parts of a query hold queries in turn. */
  readQuery: (query: Query, place: Place) => Promise<Relation>;
}

export function isDynamic({ values }: PivotKey): boolean {
  return !values;
}

export function dynamicPivotCount(sql: string): number {
  if (!hasPivot(sql)) return 0;
  const parsed = parse(sql);
  if (!parsed.ok) return Infinity;
  let count = 0;
  walk(parsed.query, (node) => {
    if (node.kind === "pivot" && node.on.some(isDynamic)) count++;
  });
  return count;
}

export function quoteWithStandIns({ sql, standIns }: Reading, span: Span): string {
  const inside = [...standIns.values()].filter((edit) => contains(span, edit));
  const outermost = inside.filter((edit) => !inside.some((other) => other !== edit && contains(other, edit)));
  return spliceTokens(
    sql.slice(span.start, span.end),
    outermost.map(({ start, end, text }) => ({ start: start - span.start, end: end - span.start, text })),
  );
}

/** Binding a dynamic PIVOT would run its input, so none is sent. */
export async function describeSafely({ describe }: Judge, sql: string): Promise<Described | undefined> {
  return dynamicPivotCount(sql) > 0 ? undefined : describe(sql);
}

/** The columns of the query that `write` gives, were it to stand at `at`. */
export async function describeAt(
  { reading, surroundings }: Place,
  at: Span,
  write: (quote: Quote) => string,
  isOnRows = false,
): Promise<Described | undefined> {
  const quote: Quote = (span) =>
    isOnRows ? reading.sql.slice(span.start, span.end) : quoteWithStandIns(reading, span);
  const closed = surroundings.filter(({ isCorrelation }) => !isCorrelation);
  // Most subqueries bind on their own, and the engine refuses some nestings of LATERAL.
  for (const around of closed.length < surroundings.length ? [closed, surroundings] : [closed]) {
    const sql = around.reduce((inner, { wrap }) => wrap(inner, quote, at), write(quote));
    const columns = await (isOnRows ? reading.judge.describeOnRows?.(sql) : describeSafely(reading.judge, sql));
    if (columns) return columns;
  }
  return undefined;
}

/** The place of a subquery that can see `names`. */
export function placeWithin(names: Names): Place {
  const { place, space } = names;
  const alias = `whence_inner_${place.surroundings.length}`;
  const wrap: Surrounding["wrap"] = (inner, quote) =>
    `SELECT ${alias}.* FROM ${[...space.written.map(quote), `LATERAL (\n${inner}\n) AS ${alias}`].join(", ")}`;
  const added = space.written.length > 0 ? [{ isCorrelation: true, wrap }] : [];
  return { ...place, outer: names, surroundings: [...added, ...place.surroundings] };
}
