import type { AsyncDuckDB, AsyncDuckDBConnection } from "@duckdb/duckdb-wasm";
import { messageOf } from "../model/refusal.ts";
import { engineStopped, engineUnavailable, readQueryError, stackOverflow } from "./errors.ts";
import type { sendQuery } from "./pending-query.ts";
import { clockMacrosSql, lockdownSql, tableGuardSql } from "./setup.ts";

/** The life of one worker. DuckDB-WASM never settles a call to a dead worker, so every call goes through `watch`. */
export class EngineWorker {
  readonly ready: Promise<Instance>;
  /** WebAssembly's memory never shrinks, so after this the worker holds its gigabytes until it ends. */
  ranOutOfMemory = false;
  /** There once the worker is ready. It needs Arrow, which the first screen does without. */
  sendQuery!: typeof sendQuery;
  readonly #waiting = new Set<(error: Error) => void>();
  readonly #onStop: () => void;
  #instance: Instance | undefined;
  #spare: Promise<AsyncDuckDBConnection> | undefined;
  #plain: Promise<AsyncDuckDBConnection> | undefined;
  #cause: string | undefined;

  constructor(driver: Driver, onStop: () => void) {
    this.#onStop = onStop;
    this.ready = this.watch(this.#start(driver)).catch((error: unknown) => {
      const cause = this.#cause ?? messageOf(error);
      this.stop(cause);
      throw engineUnavailable(cause);
    });
    this.ready.catch(() => undefined);
  }

  async #start(driver: Driver): Promise<Instance> {
    const instance = await driver((cause) => this.stop(cause));
    this.#instance = instance;
    if (this.#cause !== undefined) await instance.terminate();
    this.sendQuery = (await import("./pending-query.ts")).sendQuery;
    // Without direct IO a detached file stays locked.
    await instance.db.open({ useDirectIO: true, query: { queryPollingInterval: 25 } });
    const connection = await instance.db.connect();
    await connection.query(lockdownSql(instance.directory));
    await connection.query(clockMacrosSql() + tableGuardSql());
    await connection.close();
    return instance;
  }

  /** A connection that nothing has used. The next one is opened ahead, so that no call waits a round trip for its own. */
  connect(db: AsyncDuckDB): Promise<AsyncDuckDBConnection> {
    // A spare that failed says nothing about this call.
    const taken = this.#spare?.catch(() => db.connect()) ?? db.connect();
    this.#spare = db.connect();
    this.#spare.catch(() => undefined);
    return this.watch(taken);
  }

  /** The one connection that stays open, with the optimizer off. */
  plainConnection(db: AsyncDuckDB): Promise<AsyncDuckDBConnection> {
    async function open(): Promise<AsyncDuckDBConnection> {
      const connection = await db.connect();
      await connection.query("PRAGMA disable_optimizer");
      return connection;
    }
    this.#plain ??= this.watch(open()).catch((error: unknown) => {
      this.#plain = undefined;
      throw error;
    });
    return this.#plain;
  }

  watch<T>(call: Promise<T>, statement = ""): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#cause !== undefined) reject(engineStopped(this.#cause));
      this.#waiting.add(reject);
      call
        .then(resolve, (error: unknown) => {
          const failure = readQueryError(error, statement);
          if (failure?.code === "out-of-memory") this.ranOutOfMemory = true;
          if (failure) return reject(failure);
          const overflow = stackOverflow(messageOf(error), statement);
          if (overflow) reject(overflow);
          this.stop(messageOf(error));
        })
        .finally(() => this.#waiting.delete(reject));
    });
  }

  stop(cause: string): void {
    if (this.#cause !== undefined) return;
    this.#cause = cause;
    this.#onStop();
    for (const reject of this.#waiting) reject(engineStopped(cause));
    this.#instance?.terminate().catch(() => undefined);
  }
}

/** One DuckDB worker, instantiated but not yet opened, with what differs between a browser and Node. */
export interface Instance {
  db: AsyncDuckDB;
  /** The only place where the engine may touch files. It ends in a slash. */
  directory: string;
  /** Makes a Blob readable at `path`. */
  mount(path: string, blob: Blob): Promise<void>;
  remove(path: string): Promise<void>;
  terminate(): Promise<void>;
}

/** Starts a worker, and calls `onDeath` if it later stops by itself. */
export type Driver = (onDeath: (cause: string) => void) => Promise<Instance>;
