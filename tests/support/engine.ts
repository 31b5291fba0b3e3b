import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { Worker } from "node:worker_threads";
import { Engine } from "../../src/engine/engine.ts";
import type { Driver } from "../../src/engine/worker.ts";

const require = createRequire(import.meta.url);
const { AsyncDuckDB, VoidLogger } = require("@duckdb/duckdb-wasm") as typeof import("@duckdb/duckdb-wasm");

const WORKER = require.resolve("@duckdb/duckdb-wasm/dist/duckdb-node-eh.worker.cjs");
const WASM = require.resolve("@duckdb/duckdb-wasm/dist/duckdb-eh.wasm");

// The worker expects a web worker's globals, logs every failed query, and compiles whatever file it is pointed at.
const BOOT = `
  const { parentPort, workerData: { script, module, names } } = require("node:worker_threads");
  globalThis.postMessage = (message, transfer) => parentPort.postMessage(message, transfer);
  console.log = console.error = console.warn = () => {};
  WebAssembly.instantiate = async (_bytes, imports) => {
    const { exports } = new WebAssembly.Instance(module, imports);
    return { module, instance: { exports: Object.fromEntries(names.map((name) => [name, exports[name]])) } };
  };
  require(script);
  parentPort.on("message", (data) => globalThis.onmessage({ data }));`;

/**
 * V8 keeps machine code with the module, so engines that share one compile each function once between them.
 * Linking all 75,000 exports takes a second at each start, and only extensions need those that the worker never names.
 */
async function compile() {
  const module = await WebAssembly.compile(fs.readFileSync(WASM));
  const imported = WebAssembly.Module.imports(module).map(({ name }) => name);
  const used = new Set([...imported, ...fs.readFileSync(WORKER, "utf8").split(/[^\w$]+/)]);
  const names = WebAssembly.Module.exports(module).flatMap(({ name }) => (used.has(name) ? [name] : []));
  return { script: WORKER, module, names };
}

let compiled: ReturnType<typeof compile> | undefined;
const living = new Set<(cause: string) => void>();

/** An engine that is used again starts anew, with no tables. */
export function stopEngines() {
  for (const stop of living) stop("its test file ended");
}

/** DuckDB-WASM's Node build. It cannot attach a Blob, so its files lie in a temporary folder. */
export const nodeDriver: Driver = async (onDeath) => {
  const directory = `${fs.mkdtempSync(path.join(os.tmpdir(), "whence-engine-"))}/`;
  const workerData = await (compiled ??= compile());
  const thread = new Worker(BOOT, { eval: true, workerData, execArgv: [] });
  thread.on("error", (error) => onDeath(error.message));
  living.add(onDeath);
  const db = new AsyncDuckDB(new VoidLogger(), {
    addEventListener: (type, listener) => type === "message" && thread.on(type, (data) => listener({ data })),
    postMessage: (message, transfer) => thread.postMessage(message, transfer),
  } as never);
  await db.instantiate(os.devNull);
  return {
    db,
    directory,
    mount: async (location, blob) => db.registerFileBuffer(location, new Uint8Array(await blob.arrayBuffer())),
    async remove(location) {
      await db.dropFile(location);
      fs.rmSync(location, { force: true });
    },
    async terminate() {
      living.delete(onDeath);
      fs.rmSync(directory, { recursive: true, force: true });
      await thread.terminate();
    },
  };
};

/** A real engine with external access off. It ends with the test file. */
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
