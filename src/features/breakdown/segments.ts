import type { Engine } from "../../engine/engine.ts";
import { columnAt } from "../../engine/stored-table.ts";
import { plus, type Digits } from "../../model/digits.ts";
import { spellingsOf } from "../../model/report/matching.ts";
import type { Value } from "../../model/table.ts";
import { quoteText } from "../../sql/names.ts";
import type { StatisticTerm } from "../trace/contributions/terms.ts";
import { amountOf, toNumber } from "./amounts.ts";
import { typeOf, type Dimensions } from "./dimensions.ts";
import type { Reach, TermColumn, TermTable } from "./term-table.ts";

/** The rows of one side that have one value of a column, or that lack the column. */
export interface Segment {
  key: Value;
  lacking?: string;
  amount: Digits;
  /** The sum of the rows' sizes, and of their squares, by which a change is told from noise. */
  size: number;
  squares: number;
}

/** By `segmentId`. */
export type Segments = Map<string, Segment>;

/** Keeps the rows with this value, or else those of the table that is `lacking` the column. */
export interface Filter {
  column: TermColumn;
  key?: Value;
  lacking?: string;
}

/** A counted value whose rows lie in more than one segment. */
export const SEVERAL = "several";

export function segmentId({ key, lacking }: Pick<Segment, "key" | "lacking">): string {
  return lacking !== undefined ? `lacks ${lacking}` : key === null ? "null" : `is ${key}`;
}

export function addSegment(segments: Segments, segment: Segment): void {
  const id = segmentId(segment);
  const known = segments.get(id);
  const { amount, size, squares } = segment;
  segments.set(
    id,
    known
      ? { ...known, amount: plus(known.amount, amount), size: known.size + size, squares: known.squares + squares }
      : segment,
  );
}

export function wholeSegment(key: Value, amount: Digits, lacking?: string): Segment {
  const size = Math.abs(toNumber(amount));
  return { key, lacking, amount, size, squares: size * size };
}

function lackingName({ term, relation }: TermTable): string {
  return term.role === "rounding" || term.role === "constant" ? term.role : relation.owner.node.name;
}

/** Groups by each key in turn, and with `hasWhole` by none. It gives the key's name as `grouped_by`, and its value as `key`. */
function groupedSql(keys: readonly string[], hasWhole: boolean, aggregates: string, from: string): string {
  const names = keys.map((key) => `CASE WHEN grouping(${key}) = 0 THEN '${key}' END`);
  const values = keys.map((key) => `${key}::VARCHAR`);
  const sets = [...keys, ...(hasWhole ? [""] : [])].map((key) => `(${key})`);
  return `SELECT coalesce(${[...names, "''"]}) AS grouped_by, coalesce(${[...values, "NULL::VARCHAR"]}) AS key, ${aggregates}
    ${from} GROUP BY GROUPING SETS (${sets}) HAVING count(*) > 0`;
}

/** Reads terms' rows in segments. A column of undefined stands for no split: all rows are the one segment of NULL. */
export class SegmentReader {
  readonly #engine: Engine;
  readonly #dimensions: Dimensions;
  readonly #signal: AbortSignal;

  constructor(engine: Engine, dimensions: Dimensions, signal: AbortSignal) {
    this.#engine = engine;
    this.#dimensions = dimensions;
    this.#signal = signal;
  }

  query(sql: string): Promise<Value[][]> {
    return this.#engine.query(sql, this.#signal);
  }

  pair(table: TermTable, column: TermColumn | undefined): TermColumn | undefined {
    return column && this.#dimensions.pair(table, column);
  }

  keyOf(table: TermTable, column: TermColumn | undefined): (value: Value) => Value {
    return this.#dimensions.keyOf(table, column);
  }

  /** `FROM … WHERE …` for the rows that pass, with these of the table's own columns. Undefined where none can. */
  from(
    table: TermTable,
    filters: readonly Filter[],
    columns: readonly TermColumn[],
    rids: readonly Reach[] = [],
  ): string | undefined {
    const [tests, read] = [["true"], [...columns]];
    for (const { column, key, lacking } of filters) {
      const own = this.pair(table, column);
      if (lacking === undefined ? !own : own || lacking !== lackingName(table)) return undefined;
      if (!own) continue;
      read.push(own);
      const spellings = spellingsOf(key ?? null, typeOf(own)).flatMap((text) => (text === null ? [] : quoteText(text)));
      tests.push(spellings.length > 0 ? `${own.alias}::VARCHAR IN (${spellings})` : `${own.alias} IS NULL`);
    }
    return `FROM ${table.sql(read, rids)} WHERE ${tests.join(" AND ")}`;
  }

  /** The segments of each column, in one pass over the rows. */
  async sums(
    table: TermTable,
    filters: readonly Filter[],
    columns: readonly (TermColumn | undefined)[],
  ): Promise<Segment[][]> {
    const paired = columns.map((column) => this.pair(table, column));
    const own = [...new Set(paired.filter((column) => column !== undefined))];
    // A short table's columns are looked up once for each of its rows, and not for each of the term's.
    const isLookedUp = ({ relation }: TermColumn): boolean =>
      relation !== table.relation && this.#dimensions.isShort(relation);
    const direct = own.filter((column) => !isLookedUp(column));
    const lookups = [...new Set(own.filter(isLookedUp).map(({ reach }) => reach))];
    const from = this.from(table, filters, direct, lookups);
    if (!from) return columns.map(() => []);

    const sum = table.term.type === "DOUBLE" ? "fsum" : "sum";
    const keys = [...direct.map(({ alias }) => alias), ...lookups.map((_, i) => `rid${i}`)];
    const sums = groupedSql(
      keys,
      paired.includes(undefined),
      `${sum}(amount) AS amount, sum(size) AS size, sum(size * size) AS squares`,
      `FROM (SELECT *, abs(amount::DOUBLE) AS size ${from})`,
    );
    const selects = lookups.map((reach, i) => {
      const its = own.filter((column) => column.reach === reach);
      const values = its.map(({ index, alias }) => `s.${columnAt(index)} AS ${alias}`);
      const rows = `FROM (SELECT amount, size, squares, ${values} FROM (FROM sums WHERE grouped_by = 'rid${i}')
        LEFT JOIN ${reach.relation.table} s ON s.rowid = TRY_CAST(key AS BIGINT))`;
      return groupedSql(
        its.map(({ alias }) => alias),
        false,
        `${sum}(amount), sum(size), sum(squares)`,
        rows,
      );
    });
    const rows = await this.query(
      `WITH sums AS MATERIALIZED (${sums}) SELECT COLUMNS(*)::VARCHAR
      FROM (${["FROM sums WHERE NOT starts_with(grouped_by, 'rid')", ...selects].join(" UNION ALL ")})`,
    );
    return paired.map((column, i) => {
      const lacking = columns[i] && !column ? lackingName(table) : undefined;
      const keyOf = this.keyOf(table, columns[i]);
      return rows
        .filter(([found]) => found === (column?.alias ?? ""))
        .map(([, key, amount, size, squares]) => ({
          key: keyOf(key),
          lacking,
          amount: amountOf(amount),
          size: Number(size),
          squares: Number(squares),
        }));
    });
  }

  /** A query for `amount`, `key` and `lacking` of the members of an aggregate. Undefined where none can pass. */
  members(tables: readonly TermTable[], filters: readonly Filter[], column?: TermColumn): string | undefined {
    const selects = tables.flatMap((table) => {
      const own = this.pair(table, column);
      const from = this.from(table, filters, own ? [own] : []);
      const lacking = column && !own ? quoteText(lackingName(table)) : "NULL";
      return from
        ? `SELECT amount, ${own?.alias ?? "NULL"}::VARCHAR AS key, ${lacking}::VARCHAR AS lacking ${from}`
        : [];
    });
    return selects.join(" UNION ALL ") || undefined;
  }

  /** Each counted value belongs to the one segment that has all its rows, so that the counts add up. */
  async distinctCounts(
    tables: readonly TermTable[],
    filters: readonly Filter[],
    column?: TermColumn,
  ): Promise<Segment[]> {
    const members = this.members(tables, filters, column);
    if (!members) return [];
    const rows = await this.query(
      `SELECT if(is_one, key, NULL), if(is_one, lacking, '${SEVERAL}'), count(*) FROM (
        SELECT count(*) = 1 AS is_one, first(key) AS key, first(lacking) AS lacking FROM (SELECT DISTINCT * FROM (${members})) GROUP BY amount)
      GROUP BY ALL`,
    );
    const keyOf = this.keyOf(tables[0], column);
    return rows.map(([key, lacking, count]) => ({
      ...wholeSegment(keyOf(key), amountOf(count), lacking ?? undefined),
      squares: Number(count),
    }));
  }

  /** The aggregate for each segment alone. */
  async statistics(
    { sql }: StatisticTerm,
    tables: readonly TermTable[],
    filters: readonly Filter[],
    column?: TermColumn,
  ): Promise<(Pick<Segment, "key" | "lacking"> & { value: Value })[]> {
    const members = this.members(tables, filters, column);
    if (!members) return [];
    const rows = await this.query(
      `SELECT key, lacking, (${sql})::VARCHAR FROM (${members}) GROUP BY key, lacking ORDER BY key`,
    );
    const keyOf = this.keyOf(tables[0], column);
    return rows.map(([key, lacking, value]) => ({ key: keyOf(key), lacking: lacking ?? undefined, value }));
  }
}
