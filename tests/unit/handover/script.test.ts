import { expect, test } from "vitest";
import { putCheck } from "../../../src/features/checks/edit-checks.ts";
import { exportScript } from "../../../src/features/exchange/script/export.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import { openSample } from "../../../src/features/sample/sample.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { awkwardWorkspace, UNRUNNABLE } from "../../support/awkward-workspace.ts";
import { buildChain, setCells } from "../../support/cells.ts";
import { expectFreshTables, nativeRows, openNative } from "../../support/native-duckdb.ts";
import { idOf, openManager, openSession, reopen, testHost, textFile } from "../../support/session.ts";

async function runScript(session: Session) {
  const { blob, notCarried } = await exportScript(session.snapshot);
  const [script, native] = [await blob.text(), await openNative()];
  await native.run(script);
  return { native, script, notCarried };
}

test("the script rebuilds every table of the sample, also when it runs twice", async () => {
  const manager = await openManager();
  await openSample(manager);
  const { native, script } = await runScript(manager.session);
  await native.run(script);
  await expectFreshTables(native, manager.session);
});

test("awkward names, text and SQL come through, and what cannot run is listed", async () => {
  const session = await awkwardWorkspace();
  setCells(session, { broken: "SELECT nothing FROM orders" });
  await runStale(session);
  const { native, script, notCarried } = await runScript(session);
  await expectFreshTables(native, session);
  for (const name of [...Object.keys(UNRUNNABLE), "broken", "awaited"])
    expect(notCarried).toContainEqual(expect.stringMatching(`^${name} is left out. .`));
  expect(script).not.toMatch(/[\0\r]/);
});

test("each cell reads the clock that it ran on, and the database keeps its own", async () => {
  let now = new Date(2020, 1, 3, 9);
  const session = await openSession(testHost({ now: () => now }));
  const sql = "SELECT now(), current_date, current_timestamp AS t, today() AS d, age(TIMESTAMP '2019-01-01') AS a";
  setCells(session, { early: sql });
  await runStale(session);
  now = new Date(2020, 1, 3, 11);
  setCells(session, { late: sql });
  await runStale(session);
  now = new Date(2020, 1, 3, 15);
  const { native } = await runScript(session);
  await expectFreshTables(native, session);
  expect(await nativeRows(native, "SELECT hour(t)::INT FROM (FROM early UNION ALL FROM late)")).toEqual([[9], [11]]);
  expect(await nativeRows(native, "SELECT now() > TIMESTAMPTZ '2021-01-01'")).toEqual([[true]]);
});

test("a stale cell is built from its present SQL, and one behind a failed blocking check is not built", async () => {
  const session = await openSession();
  await buildChain(session);
  putCheck(session, idOf(session, "northern"), { id: "few", rule: { kind: "row-count", max: 1 }, severity: "block" });
  await runStale(session);
  setCells(session, { southern: "SELECT amount::VARCHAR, random() < 2 FROM invoices WHERE region = 'south'" });
  const { native, notCarried } = await runScript(session);
  expect(await nativeRows(native, "SHOW TABLES")).toEqual([["invoices"], ["northern"], ["southern"]]);
  expect(await nativeRows(native, "FROM southern")).toEqual([["20.25", true]]);
  expect(notCarried.join("\n")).toMatch(/^total is left out.*\nsouthern is stale.*\nsouthern uses randomness/);
});

test("a large source keeps its order, in statements of bounded size, after reopening", async () => {
  let session = await openSession();
  const lines = Array.from({ length: 130_000 }, (_, i) => `${(i * 7919) % 130_003},${i}.25`);
  await addFile(session, textFile("big.csv", `key,amount\n${lines.join("\n")}`));
  session = await reopen(session);
  const { native, script } = await runScript(session);
  await expectFreshTables(native, session);
  expect(Math.max(...script.split(";\n").map(({ length }) => length))).toBeLessThan(100_000);
});

test("an empty workspace is refused", async () => {
  await expect(exportScript((await openSession()).snapshot)).rejects.toThrow("no source or cell");
});
