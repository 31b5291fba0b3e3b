import { ESLint } from "eslint";
import { expect, test } from "vitest";

const eslint = new ESLint();

async function rulesBrokenBy(file: string, code: string) {
  const [{ messages }] = await eslint.lintText(code, { filePath: file });
  return messages.map((message) => message.ruleId);
}

test.each([
  ["src/sql/a.ts", 'import "../model/a.ts";'],
  ["src/files/csv/a.ts", 'export * from "../../engine/a.ts";'],
  ["src/storage/a.ts", 'await import("../sql/a.ts");'],
  ["src/model/a.ts", 'export type A = import("../ui/a.ts").A;'],
  ["src/ui/a.ts", 'new Worker(new URL("../files/worker.ts", import.meta.url));'],
  ["src/ui/grid/A.svelte", '<script lang="ts">import "../../engine/a.ts";</script>'],
  ["src/core/a.ts", 'import "svelte/store";'],
  ["src/core/a.ts", 'import "@duckdb/duckdb-wasm";'],
  ["src/ui/a.ts", 'import "idb-keyval";'],
])("%s may not have %s", async (file, code) => {
  expect(await rulesBrokenBy(file, code)).toEqual(["whence/import-direction"]);
});

test.each([
  ["src/model/a.ts", 'import "../sql/a.ts";'],
  ["src/ui/grid/a.ts", 'import "../files/a.ts"; import "svelte";'],
  ["src/app/a.ts", 'import "../engine/a.ts"; import "svelte";'],
])("%s may have %s", async (file, code) => {
  expect(await rulesBrokenBy(file, code)).toEqual([]);
});

test.each([
  ["src/core/a.ts", "./session/a.ts", "core/* → core/session/ → core/*"],
  ["src/core/session/deep/a.ts", "../../run/a.ts", "core/session/ → core/run/ → core/session/"],
  ["src/features/trace/a.ts", "../explain/queries/a.ts", "features/trace/ → features/explain/ → features/trace/"],
  ["src/ui/base/a.ts", "../shell/a.ts", "ui/base/ → ui/shell/ → ui/base/"],
])("%s closes a circle by importing %s", async (filePath, target, route) => {
  const [{ messages }] = await eslint.lintText(`import "${target}";`, { filePath });
  expect(messages.map(({ message }) => message)).toEqual([`Folders may not import each other: ${route}.`]);
});

test("source needs return types, and nothing may use any", async () => {
  const code = "export function f(a: any) { return a; }";
  expect(await rulesBrokenBy("tests/a.ts", code)).toEqual(["@typescript-eslint/no-explicit-any"]);
  expect(await rulesBrokenBy("src/sql/a.ts", code)).toContain("@typescript-eslint/explicit-function-return-type");
});
