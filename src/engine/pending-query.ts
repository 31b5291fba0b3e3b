import type { AsyncDuckDB } from "@duckdb/duckdb-wasm";
import { RecordBatchReader } from "apache-arrow";
import type { ArrowBatch } from "./arrow-rows.ts";

/**
 * As DuckDB-WASM's `send`, read to the end. That waits for the worker three times even for one row, which takes longer
 * than a small query does. Here the first batch, and the empty one that marks the end, are asked for along with the query.
 */
export async function sendQuery(db: AsyncDuckDB, connection: number, sql: string): Promise<ArrowBatch[]> {
  const fetchTwo = (): Promise<(Uint8Array | null)[]> =>
    Promise.all([db.fetchQueryResults(connection), db.fetchQueryResults(connection)]);
  let [schema, batches] = await Promise.all([db.startPendingQuery(connection, sql), fetchTwo()]);
  // A query that is still under way has answered with empty batches, which mark no end.
  if (!schema) batches = [];
  while (!schema) schema = await db.pollPendingQuery(connection);
  while (batches.at(-1)?.length !== 0) batches.push(...(await fetchTwo()));
  return RecordBatchReader.from([schema, ...batches.flatMap((batch) => (batch?.length ? [batch] : []))]).readAll();
}
