import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { Worker } from "node:worker_threads";
import type { Driver } from "../../src/engine/driver.ts";
import { Engine } from "../../src/engine/engine.ts";

const require = createRequire(import.meta.url);
const { AsyncDuckDB, VoidLogger } = require("@duckdb/duckdb-wasm") as typeof import("@duckdb/duckdb-wasm");

// The worker expects a web worker's globals, and logs every failed query.
const BOOT = `
  const { parentPort, workerData } = require("node:worker_threads");
  globalThis.postMessage = (message, transfer) => parentPort.postMessage(message, transfer);
  console.log = console.error = console.warn = () => {};
  require(workerData);
  parentPort.on("message", (data) => globalThis.onmessage({ data }));`;

/** DuckDB-WASM's Node build. It cannot attach a Blob, so its files lie in a temporary folder. */
export const nodeDriver: Driver = async (onDeath) => {
  const directory = `${fs.mkdtempSync(path.join(os.tmpdir(), "whence-engine-"))}/`;
  const workerData = require.resolve("@duckdb/duckdb-wasm/dist/duckdb-node-eh.worker.cjs");
  const thread = new Worker(BOOT, { eval: true, workerData, execArgv: [] });
  thread.on("error", (error) => onDeath(error.message));
  const db = new AsyncDuckDB(new VoidLogger(), {
    addEventListener: (type, listener) => type === "message" && thread.on(type, (data) => listener({ data })),
    postMessage: (message, transfer) => thread.postMessage(message, transfer),
  } as never);
  await db.instantiate(require.resolve("@duckdb/duckdb-wasm/dist/duckdb-eh.wasm"));
  return {
    db,
    directory,
    mount: async (location, blob) => db.registerFileBuffer(location, new Uint8Array(await blob.arrayBuffer())),
    async remove(location) {
      await db.dropFile(location);
      fs.rmSync(location, { force: true });
    },
    async terminate() {
      fs.rmSync(directory, { recursive: true, force: true });
      await thread.terminate();
    },
  };
};

/** A real engine with external access off. End it with `engine.stop()`. */
export async function startEngine(): Promise<Engine> {
  const engine = new Engine(nodeDriver);
  await engine.start();
  return engine;
}

/** The same, but for each statement passing through `change`, which may also just watch them. */
export function interceptingDriver(change: (sql: string) => string): Driver {
  return async (onDeath) => {
    const instance = await nodeDriver(onDeath);
    const { db } = instance;
    const [run, start] = [db.runQuery.bind(db), db.startPendingQuery.bind(db)];
    db.runQuery = (connection, sql) => run(connection, change(sql));
    db.startPendingQuery = (connection, sql, stream) => start(connection, change(sql), stream);
    return instance;
  };
}
