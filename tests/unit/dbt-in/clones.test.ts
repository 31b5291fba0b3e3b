import { expect, test, vi } from "vitest";
import { readDbtProject } from "../../../src/features/exchange/dbt/import/read.ts";
import { filesOf, type Texts } from "../../support/dbt-shop.ts";

const read = (texts: Texts) => readDbtProject(filesOf({ "dbt_project.yml": "name: p", ...texts }));

test.each([
  [`"{{ var('load', false) }}"`, "raw", true],
  [`"{{ var('load', false) }}"`, "other", false],
  ["false", "raw", false],
])("a seed with enabled: %s in the schema %s fills its source table: %s", async (enabled, schema, isFilled) => {
  const { tables, notCarried } = await read({
    "dbt_project.yml": `name: p\nseeds: {+enabled: ${enabled}, +schema: ${schema}, +column_types: {a: text}}`,
    "seeds/t.csv": "a\n1\n",
    "models/s.yml": "sources: [{name: shop, schema: raw, tables: [{name: t}]}]",
  });
  expect(tables.map(({ data }) => data?.files[0].path)).toEqual([isFilled ? "seeds/t.csv" : undefined]);
  expect(tables[0].columns.map(({ type }) => type)).toEqual(isFilled ? ["VARCHAR"] : []);
  expect(notCarried).toEqual([expect.stringContaining(isFilled ? "may be only samples" : "left out: seed t")]);
});

test.each([
  ["error", "unique"],
  ["warn", "query"],
])("beside a not_null of severity %s, unique is a %s check, so NULLs block only as in dbt", async (severity, kind) => {
  const { checks } = await read({
    "seeds/t.csv": "a\n1\n",
    "seeds/t.yml": `seeds: [{name: t, columns: [{name: a, tests: [unique, {not_null: {severity: ${severity}}}]}]}]`,
  });
  expect(checks[0]).toMatchObject({ rule: { kind }, severity: "block" });
});

test("a target-path may come from an environment variable's default", async () => {
  const texts = {
    "dbt_project.yml": `name: p\ntarget-path: "{{ env_var('OUT', 'built') }}"`,
    "models/m.sql": "select 1",
  };
  await expect(read({ ...texts, "built/manifest.json": "{" })).rejects.toThrow("built/manifest.json");
});

test("the page gets a turn after each slow template, while settings are read too", async () => {
  // The test before may have left a turn open, so this clock must not run behind the real one.
  let now = performance.now();
  const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += 1000));
  const messages = vi.spyOn(MessagePort.prototype, "close");
  await read(Object.fromEntries([1, 2, 3].map((n) => [`models/m${n}.sql`, "{{ config(tags='a') }} select 1"])));
  const turns = messages.mock.calls.length;
  clock.mockRestore();
  messages.mockRestore();
  expect(turns).toBeGreaterThanOrEqual(6);
});
