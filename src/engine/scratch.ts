import type { Connection } from "./connection.ts";
import type { Engine } from "./engine.ts";
import { scratchName } from "./stored-table.ts";

/** Some rows of a stored table. `table` suits a FROM clause, with one column, `rid`: their rowids, each once, in no order. */
export interface RowSet {
  table: string;
  count: number;
  /** Columns whose values may be all that tells these rows from the others, as a group's keys do. */
  likelyKey?: readonly number[];
  /** A table whose one row has the same set as `bits`, with a bit for each rowid up to `highest`. */
  bits?: { table: string; highest: number };
}

/** Rows of a table, without the cost of listing them where they are all meant. */
export type Rows = RowSet | "all";

/** The tables that one inquiry makes in the engine, so that they can all be dropped. */
export class ScratchTables {
  readonly #engine: Engine;
  readonly #names: string[] = [];

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** A name for a table that the caller creates. */
  name(): string {
    const name = scratchName();
    this.#names.push(name);
    return name;
  }

  has(name: string): boolean {
    return this.#names.includes(name);
  }

  async store(on: Connection | Engine, query: string, signal: AbortSignal): Promise<RowSet> {
    const table = this.name();
    const created = await on.query(`CREATE TABLE ${table} AS FROM (\n${query}\n)`, signal);
    return { table, count: Number(created[0]?.[0]) };
  }

  async union(sets: readonly Rows[], signal: AbortSignal): Promise<Rows> {
    const listed = [...new Set(sets)].filter((rows) => rows !== "all");
    if (sets.includes("all")) return "all";
    if (listed.length === 1) return listed[0];
    return this.store(this.#engine, listed.map(({ table }) => `FROM ${table}`).join(" UNION "), signal);
  }

  /** Frees some ahead of the others. Even one row of a wide table takes tens of megabytes. */
  async drop(...sets: RowSet[]): Promise<void> {
    await this.#engine.query(sets.map(({ table }) => `DROP TABLE ${table};`).join(""));
  }

  async release(): Promise<void> {
    const drops = this.#names.splice(0).map((name) => `DROP TABLE IF EXISTS ${name};`);
    if (drops.length > 0) await this.#engine.query(drops.join("")).catch(() => undefined);
  }
}

/** A table's chosen rows, ready for a FROM clause. */
export function chosenSql(table: string, rows: Rows): string {
  return rows === "all" ? table : `(FROM ${table} WHERE rowid IN (SELECT rid FROM ${rows.table}))`;
}

/** A value as it is compared with that of another run. The order of adding moves a floating-point sum's last digits. */
export function roundedSql(value: string, type: string): string {
  return type === "DOUBLE" ? `printf('%.11e', ${value})` : value;
}

/** A join condition under which NULL equals NULL. */
export function sameValuesSql(pairs: readonly (readonly [string, string])[]): string {
  return pairs.map(([a, b]) => `${a} IS NOT DISTINCT FROM ${b}`).join(" AND ") || "true";
}

/**
 * A condition that `place` is among the `rid`s of `rows`, none of which is above `highest`. It holds on this connection.
 * It tests a bit for each row, which is several times faster than a join once the rows are many.
 */
export async function among(
  on: Pick<Connection, "query">,
  place: string,
  rows: Pick<RowSet, "table" | "bits">,
  highest: number,
): Promise<string> {
  const query =
    rows.bits?.highest === highest
      ? `SELECT bits FROM ${rows.bits.table}`
      : `SELECT bitstring_agg(rid, 0, ${highest}) FROM ${rows.table}`;
  // As a subquery, the bits would be copied along with the rows that pass.
  const bits = scratchName();
  await on.query(`SET VARIABLE ${bits} = (${query})`);
  return `get_bit(getvariable('${bits}'), (${place})::INTEGER) = 1`;
}

/** One literal holds them all, since DuckDB is slow to bind a list of thousands. */
export function numbersSql(numbers: Iterable<number>): string {
  return `unnest(string_split('${[...numbers].join()}', ','))::BIGINT`;
}
