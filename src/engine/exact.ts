import { asWritten, exactSql, type ExactSql } from "../sql/decimals/exact-sql.ts";
import { Inexact } from "../sql/decimals/site.ts";
import type { Connection } from "./connection.ts";
import { isObjection, QueryError } from "./errors.ts";
import type { Scope } from "./scope.ts";

/**
 * The query as it must run on this connection, which has its scope. Whoever runs a person's SQL passes it through here,
 * or DuckDB may round its decimals. `query` must have passed `checkSingleQuery`.
 */
export async function exactQuery(
  connection: Connection,
  query: string,
  scope: Scope,
  signal?: AbortSignal,
): Promise<ExactSql> {
  if (scope.asWritten) return asWritten(query);
  async function bind(probe: string): Promise<string | undefined> {
    try {
      // DESCRIBE does not take a dynamic PIVOT.
      await connection.query(`SELECT 1 FROM (\n${probe}\n) LIMIT 0`, signal);
      return undefined;
    } catch (error) {
      if (isObjection(error)) return error.message;
      throw error;
    }
  }
  try {
    return await exactSql(query, bind);
  } catch (error) {
    if (!(error instanceof Inexact)) throw error;
    const refusal = new QueryError("inexact", error.message);
    refusal.offset = error.offset;
    throw refusal;
  }
}
