import type { Column, Value } from "../model/table.ts";
import { asWritten } from "../sql/decimals/exact-sql.ts";
import { checkSingleQuery } from "../sql/statements/single-query.ts";
import { hasPivot } from "../sql/tokens.ts";
import { Engine } from "./engine.ts";
import { isObjection, QueryError } from "./errors.ts";
import { exactQuery } from "./exact.ts";
import { withScope, type Scope, type ScopeTable } from "./scope.ts";
import { columnAt, describeColumns, scratchName } from "./stored-table.ts";

export type BindResult = { ok: true; columns: Column[] } | { ok: false; fault: QueryError };

/** A query's columns, or undefined where it does not bind. It computes no row, except to find a dynamic PIVOT's keys. */
export type Probe = (sql: string) => Promise<Column[] | undefined>;

const OPENING = "FROM (\n";

/** An empty table with these columns. Undefined for none, and for types that are not types, as a bundle may hold. */
export function standIn(columns: readonly Column[] | undefined): ScopeTable | undefined {
  if (!columns) return undefined;
  const values = columns.map(({ type }, index) => `CAST(NULL AS ${type}) AS ${columnAt(index)}`);
  const checked = checkSingleQuery(`SELECT ${values.join(", ") || "NULL"} WHERE false`);
  return checked.ok ? { table: { data: `(\n${checked.query}\n)` }, columns } : undefined;
}

/** A query's columns or its fault, with no row computed. `query` must have passed `checkSingleQuery`. */
export function bindQuery(engine: Engine, query: string, scope: Scope): Promise<BindResult> {
  return withScope(engine, scope, async (connection): Promise<BindResult> => {
    let exact = asWritten(query);
    let queryStart = 0;
    try {
      exact = await exactQuery(connection, query, scope);
      let subject = `${OPENING}${exact.sql}\n)`;
      // DESCRIBE on its own does not take a dynamic PIVOT.
      if (hasPivot(query)) {
        const empty = scratchName();
        await connection.query(`CREATE TEMP TABLE ${empty} AS ${subject} LIMIT 0`);
        subject = empty;
      }
      const columns = await storedColumns((sql) => {
        queryStart = sql.indexOf(subject) + OPENING.length;
        return connection.query(sql);
      }, subject);
      return { ok: true, columns };
    } catch (fault) {
      if (!isObjection(fault)) throw fault;
      if (fault.offset !== undefined) fault.offset = exact.written(Math.max(0, fault.offset - queryStart));
      return { ok: false, fault };
    }
  });
}

/** Lends `work` a probe that asks the engine only once about each text. */
export function withProbe<T>(engine: Engine, scope: Scope, work: (probe: Probe) => Promise<T>): Promise<T> {
  return withScope(engine, scope, (connection) => {
    const answers = new Map<string, Column[] | undefined>();
    async function ask(sql: string): Promise<Column[] | undefined> {
      const checked = checkSingleQuery(sql);
      if (!checked.ok) return undefined;
      return storedColumns((text) => connection.query(text), `${OPENING}${checked.query}\n)`).catch(
        (error: unknown) => {
          if (isObjection(error)) return undefined;
          throw error;
        },
      );
    }
    return work(async (sql) => {
      if (!answers.has(sql)) answers.set(sql, await ask(sql));
      return answers.get(sql);
    });
  });
}

/** A stored table holds a bare NULL as an INTEGER. */
async function storedColumns(query: (sql: string) => Promise<Value[][]>, subject: string): Promise<Column[]> {
  const columns = await describeColumns(query, subject);
  return columns.map(({ name, type }) => ({ name, type: type.replaceAll('"NULL"', "INTEGER") }));
}
