import fs from "node:fs";
import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { warmUp } from "../../../src/engine/warm-up.ts";
import { warmUp as warmUpReader } from "../../../src/files/warm-up.ts";
import { startEngine } from "../../support/engine.ts";

test("warming up succeeds, and leaves no table", async () => {
  const engine = await startEngine();
  await warmUpReader();
  await warmUp(engine);
  expect(await engine.query("SELECT count(*) FROM duckdb_tables()")).toEqual([["0"]]);
  expect(await engine.query("SELECT sum(memory_usage_bytes) < 1e6 FROM duckdb_memory()")).toEqual([["true"]]);
});

test("neither DuckDB's module nor its worker asks for the C++ names that the browser leaves unlinked", () => {
  const read = (name: string) =>
    fs.readFileSync(createRequire(import.meta.url).resolve(`@duckdb/duckdb-wasm/dist/${name}`));
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(read("duckdb-eh.wasm")));
  expect(imports.filter(({ name }) => name.startsWith("_Z"))).toEqual([]);
  expect(String(read("duckdb-browser-eh.worker.js")).match(/\b_+Z\w{4,}/g)).toBeNull();
});
