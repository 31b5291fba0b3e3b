import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { addCell } from "../../../src/core/commands/nodes.ts";
import { redo, undo } from "../../../src/core/commands/undo.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import { importDbt } from "../../../src/features/exchange/dbt/import/import.ts";
import { recognise } from "../../../src/features/exchange/recognise.ts";
import { isBlank } from "../../../src/model/workspace.ts";
import { openManager, reopen, rowsOf, textFile } from "../../support/session.ts";
import { inspect, workbookFile } from "../../support/sources.ts";
import { SHOP } from "./shop.ts";

const shop = (changes: Record<string, string> = {}) =>
  new Map(Object.entries({ ...SHOP, ...changes }).map(([path, text]) => [path, new Blob([text])]));

const zipped = (name: string) =>
  new File(
    [zipSync(Object.fromEntries(Object.entries(SHOP).map(([path, text]) => [`shop/${path}`, strToU8(text)])))],
    name,
  );

test("a project comes in as one step, and runs as far as it can when asked", async () => {
  const manager = await openManager();
  const account = await importDbt(manager, shop());
  expect(account).toMatchObject({
    counts: { source: 2, cell: 3, check: 2, parameter: 1, report: 1 },
    waiting: ["customers"],
    cannotRun: [{ name: "keyed" }],
  });
  const { workspace, runs } = manager.session.state.value;
  expect(runs).toEqual([]);
  expect(workspace.notes[0].text).toContain("at_least_one");

  undo(manager.session);
  expect(isBlank(manager.session.workspace)).toBe(true);
  redo(manager.session);
  expect(manager.session.workspace).toEqual(workspace);

  const session = await reopen(manager.session);
  expect(await runStale(session)).toMatchObject({
    ran: ["big_orders"],
    failed: [{ name: "keyed" }],
    blocked: ["named"],
  });
  expect((await inspect(session, "orders")).types).toEqual(["BIGINT", "VARCHAR", "DECIMAL(12,3)", "VARCHAR"]);
  expect(await rowsOf(session, "big_orders")).toEqual([
    ["1", "1010", "10.500", "a"],
    ["3", null, "14.500", "Total"],
  ]);
});

test("work that is open stays as it is, and the project gets a workspace of its own", async () => {
  const manager = await openManager();
  addCell(manager.session, { name: "mine", sql: "FROM orders" });
  expect((await importDbt(manager, zipped("shop.zip"))).workspace).toBe("shop");
  expect((await importDbt(manager, shop())).workspace).toBe("shop 2");
  expect(manager.session.workspace.nodes.map(({ name }) => name)).not.toContain("mine");
});

test("a declared type never turns a value into NULL, and a seed may have no rows", async () => {
  const manager = await openManager();
  const seeds = { "seeds/orders.csv": "id,amount\n1,2\n2,unknown\n", "seeds/none.csv": "id,name\n" };
  const { notCarried } = await importDbt(manager, shop(seeds));
  expect(notCarried.join()).toContain("amount in seeds/orders.csv has values that its declared type");
  expect((await rowsOf(manager.session, "orders"))[1]).toEqual(["2", "unknown"]);
  expect(await inspect(manager.session, "none")).toMatchObject({ names: ["id", "name"], rows: [] });
});

test.each([
  [{ "models/schema.yml": "models: [" }, "schema.yml"],
  [{ "seeds/orders.csv": "%PDF-1.7\n\0\0\0\x01\x02" }, "orders.csv"],
])("a bad file is named, and nothing changes", async (changes, named) => {
  const manager = await openManager();
  addCell(manager.session);
  const { workspace } = manager.session;
  await expect(importDbt(manager, shop(changes))).rejects.toThrow(named);
  expect(manager.session.workspace).toBe(workspace);
  expect(await manager.refresh()).toHaveLength(1);
});

test("a project is told from data by its content", async () => {
  const manifest = '{"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v12.json"}}';
  const files = [
    zipped("download"),
    textFile("prod.json", manifest),
    textFile("manifest.json", '{"rows": [{"id": 1}]}'),
    workbookFile([{ name: "Data", rows: [["id"], [1]] }], "book.zip"),
  ];
  expect(await Promise.all(files.map(recognise))).toEqual(["dbt", "dbt", "data", "data"]);
});
