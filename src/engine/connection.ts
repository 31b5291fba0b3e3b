import type { AsyncDuckDBConnection } from "@duckdb/duckdb-wasm";
import type { Value } from "../model/table.ts";
import type { TextColumn } from "../model/text-column.ts";
import { rowsOf, textColumnsOf } from "./arrow-rows.ts";
import { cancellation } from "./errors.ts";
import type { EngineWorker } from "./worker.ts";

/** A statement that ignores a cancel for this long is stuck in one step, and only a new worker stops it. */
const PATIENCE_MS = 2500;

export class Connection {
  readonly #running: EngineWorker;
  readonly #raw: AsyncDuckDBConnection;
  readonly #isBackground: boolean;

  constructor(running: EngineWorker, raw: AsyncDuckDBConnection, isBackground = false) {
    this.#isBackground = isBackground;
    this.#running = running;
    this.#raw = raw;
  }

  /**
   * Runs one or more statements, and gives the last one's rows as text. Select only VARCHAR, whole numbers and
   * booleans: through Arrow a DECIMAL loses its point and a date can move a day.
   * With a signal, they can be cancelled and let other connections through while they run.
   */
  async query(sql: string, signal?: AbortSignal): Promise<Value[][]> {
    if (!signal) return rowsOf(await this.#running.watch(this.#raw.query(sql), sql));
    if (signal.aborted) throw cancellation();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const cancel = (): void => {
      this.#raw.cancelSent().catch(() => undefined);
      // Stopping the worker would also end the work that a background query is giving way to.
      if (!this.#isBackground) timer = setTimeout(() => this.#running.stop("a query would not stop"), PATIENCE_MS);
    };
    signal.addEventListener("abort", cancel);
    try {
      const sent = this.#raw.useUnsafe((db, id) => this.#running.sendQuery(db, id, sql));
      return (await this.#running.watch(sent, sql)).flatMap(rowsOf);
    } catch (error) {
      if (!signal.aborted) throw error;
      // Only the next statement ends a cancelled one. Left open, it outlives its connection and keeps in memory every
      // table that is dropped from then on.
      await this.execute("SELECT 1").catch(() => undefined);
      throw cancellation();
    } finally {
      signal.removeEventListener("abort", cancel);
      clearTimeout(timer);
    }
  }

  /** As `query`, for many rows that are all VARCHAR. */
  async queryColumns(sql: string): Promise<TextColumn[]> {
    return textColumnsOf(await this.#running.watch(this.#raw.query(sql), sql));
  }

  /** Runs quick statements whose rows nobody wants. Decoding even an empty answer takes as long as such a statement. */
  async execute(sql: string): Promise<void> {
    await this.#running.watch(
      this.#raw.useUnsafe((db, id) => db.runQuery(id, sql)),
      sql,
    );
  }

  /** Loads an Arrow IPC stream into a table, whose name may have a schema. The bytes are handed over to the worker. */
  insertArrow(stream: Uint8Array, table: string, options: { create: boolean }): Promise<void> {
    const [name, schema] = table.split(".").reverse();
    return this.#running.watch(this.#raw.insertArrowFromIPCStream(stream, { name, schema, ...options }));
  }
}
