import type { Value } from "../model/table.ts";
import { Connection } from "./connection.ts";
import { EngineWorker, type Driver, type Instance } from "./worker.ts";

/** A locked-down DuckDB. It starts when first needed, and again after it has died, with all its tables gone. */
export class Engine {
  readonly #driver: Driver;
  /** The engine whose worker does the work: this one, unless it is `inBackground`. */
  #main: Engine = this;
  readonly #watchers = new Set<() => void>();
  #running: EngineWorker | undefined;
  #generation = 0;
  #callsUnderWay = 0;

  constructor(driver: Driver) {
    this.#driver = driver;
  }

  /** The same engine, for queries that nobody waits for. `watchCalls` does not hear of them. */
  inBackground(): Engine {
    const background = new Engine(this.#driver);
    background.#main = this;
    return background;
  }

  /** Calls the listener just before each call, until the returned function is called. */
  watchCalls(listener: () => void): () => void {
    this.#watchers.add(listener);
    return () => void this.#watchers.delete(listener);
  }

  /** Counts the workers that have stopped. A table belongs to the generation that made it. */
  get generation(): number {
    return this.#main.#generation;
  }

  /** True from a query that ran out of memory until the next restart, which alone gives that memory back. */
  get isSwollen(): boolean {
    return this.#running?.ranOutOfMemory ?? false;
  }

  get isIdle(): boolean {
    return this.#callsUnderWay === 0;
  }

  /** Open connections, and calls on files. */
  get callsUnderWay(): number {
    return this.#callsUnderWay;
  }

  #current(): EngineWorker {
    return (this.#running ??= new EngineWorker(this.#driver, () => {
      this.#running = undefined;
      this.#generation++;
    }));
  }

  async start(): Promise<void> {
    await this.#current().ready;
  }

  stop(cause = "it was closed"): void {
    this.#running?.stop(cause);
  }

  /** TEMP views and variables made in `work` are seen by nothing else, and end with it. */
  withConnection<T>(work: (connection: Connection) => Promise<T>): Promise<T> {
    return this.#call(async (running, { db }) => {
      const raw = await running.connect(db);
      try {
        return await work(new Connection(running, raw, this.#main !== this));
      } finally {
        // The worker takes messages in order, so nothing needs to wait for this one.
        if (running === this.#main.#running) raw.close().catch(() => undefined);
      }
    });
  }

  /** As `Connection.query`, on a connection of its own. */
  query(sql: string, signal?: AbortSignal): Promise<Value[][]> {
    return this.withConnection((connection) => connection.query(sql, signal));
  }

  /**
   * For a query of Whence's own over short tables, where opening a connection and optimizing would take half of the time.
   * All of these share a connection, so a person's SQL never comes here.
   */
  quickQuery(sql: string): Promise<Value[][]> {
    return this.#call(async (running, { db }) => new Connection(running, await running.plainConnection(db)).query(sql));
  }

  withFiles<T>(work: (instance: Instance) => Promise<T>): Promise<T> {
    return this.#call((running, instance) => running.watch(work(instance)));
  }

  async #call<T>(work: (running: EngineWorker, instance: Instance) => Promise<T>): Promise<T> {
    for (const watcher of this.#watchers) watcher();
    const running = this.#main.#current();
    this.#main.#callsUnderWay++;
    try {
      return await work(running, await running.ready);
    } finally {
      this.#main.#callsUnderWay--;
    }
  }
}
