import workerUrl from "@duckdb/duckdb-wasm/dist/duckdb-browser-eh.worker.js?url";
import wasmUrl from "@duckdb/duckdb-wasm/dist/duckdb-eh.wasm?url";
import { boundWorker } from "../core/bound-worker.ts";
import type { Instance } from "../engine/worker.ts";
import { newId } from "../model/ids.ts";

/**
 * No event tells of a worker that has ended, but the browser then frees its lock. And DuckDB reports a wasm file that
 * does not load only by a rejection that nothing handles.
 */
function signsOfDeath(lock: string): string {
  return `{
    const life = new Promise((end) => (self.endLife = end));
    navigator.locks.request(${JSON.stringify(lock)}, () => life).catch(() => {});
    addEventListener("unhandledrejection", (event) => {
      event.preventDefault();
      reportError(event.reason);
    });
  }`;
}

/**
 * DuckDB exports 61,000 C++ names that only extensions use. Linking them slows each start, and what it leaves on the
 * heap slows each garbage collection.
 */
const WITHOUT_CPP_EXPORTS = `{
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = async (source, imports) => {
    const { module, instance } = await instantiateStreaming(source, imports);
    const names = Object.keys(instance.exports).filter((name) => !name.startsWith("_Z"));
    return { module, instance: { exports: Object.fromEntries(names.map((name) => [name, instance.exports[name]])) } };
  };
}`;

async function whenFreed(lock: string, then: () => void): Promise<void> {
  const { held = [] } = await navigator.locks.query();
  if (held.some(({ name }) => name === lock)) await navigator.locks.request(lock, then);
}

export async function browserDriver(onDeath: (cause: string) => void): Promise<Instance> {
  const lock = `whence/engine/${newId()}`;
  const worker = boundWorker(workerUrl, "classic", signsOfDeath(lock) + WITHOUT_CPP_EXPORTS);
  const die = (cause: string): void => {
    worker.terminate();
    onDeath(cause);
  };
  worker.addEventListener("error", (event) => {
    event.preventDefault();
    die(event.message?.replace(/^(Uncaught )?(\w*Error: )?/, "") || "its worker failed");
  });
  try {
    const instance = await instantiate(worker);
    whenFreed(lock, () => die("the browser ended it")).catch(() => undefined);
    return instance;
  } catch (error) {
    worker.terminate();
    throw error;
  }
}

async function instantiate(worker: Worker): Promise<Instance> {
  const { AsyncDuckDB, DuckDBDataProtocol, VoidLogger } = await import("@duckdb/duckdb-wasm");
  const db = new AsyncDuckDB(new VoidLogger(), worker);
  await db.instantiate(new URL(wasmUrl, document.baseURI).href);
  return {
    db,
    directory: "/whence/",
    mount: (path, blob) => db.registerFileHandle(path, blob, DuckDBDataProtocol.BROWSER_FILEREADER, true),
    remove: async (path) => void (await db.dropFile(path)),
    terminate: async () => worker.terminate(),
  };
}
