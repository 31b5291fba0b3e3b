import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { putCheck } from "../../../src/features/checks/edit-checks.ts";
import { exportDbt } from "../../../src/features/exchange/dbt/export/export.ts";
import { exportScript } from "../../../src/features/exchange/script/export.ts";
import { accountForRows } from "../../../src/features/follow/account.ts";
import { traceValue } from "../../../src/features/trace/trace.ts";
import { createWhence } from "../../../src/app/scripting/whence.ts";
import { analyse } from "../../../src/model/freshness/analyse.ts";
import { getByName } from "../../../src/model/workspace.ts";
import { listWorkspaces } from "../../../src/storage/catalogue.ts";
import { WorkspaceStore } from "../../../src/storage/workspace-store.ts";
import { parse } from "../../../src/sql/grammar/parse.ts";
import { sitesIn } from "../../../src/sql/decimals/sites.ts";
import { mayRound } from "../../../src/sql/decimals/may-round.ts";
import { storageIn } from "../../fixtures/read.ts";
import { statesOf } from "../../support/cells.ts";
import { expectSameTable, nativeRows, openNative } from "../../support/native-duckdb.ts";
import { idOf, openManager, rowsOf, testHost, textFile } from "../../support/session.ts";

const BOTH = "SELECT 'fees' AS kind, sum(amount) AS v FROM fees UNION ALL SELECT 'sales', sum(amount) FROM sales";

async function sums() {
  const manager = await openManager();
  const whence = createWhence(Promise.resolve(manager));
  await whence.addFile(textFile("fees.csv", "id,amount\n1,10.5\n2,20\n"));
  await whence.addFile(textFile("sales.csv", "id,amount\n1,100.26\n2,200.18\n"));
  await whence.setCell("both_sums", BOTH);
  await whence.setCell("total", "SELECT greatest(sum(v), (SELECT sum(amount) FROM fees)) AS v FROM both_sums");
  await whence.setCell(
    "wide",
    "SELECT greatest(fees, (SELECT sum(amount) FROM fees) * 0.001) FROM (PIVOT both_sums ON kind USING sum(v))",
  );
  await whence.run();
  return { whence, session: manager.session };
}

test("the script gives the same cents on a native DuckDB, also for cells that have not run", async () => {
  const { whence, session } = await sums();
  await whence.setCell("fee_sum", "SELECT sum(amount) AS v FROM fees");
  await whence.setCell("unrun", "FROM fee_sum UNION ALL FROM total");
  const native = await openNative();
  await native.run(await (await exportScript(session.snapshot)).blob.text());
  await whence.run();
  expect(await rowsOf(session, "unrun")).toEqual([["30.50"], ["330.94"]]);
  for (const name of ["both_sums", "total", "wide", "unrun"]) await expectSameTable(native, name, session, name);
});

test("so do a dbt project's models and tests", async () => {
  const { session } = await sums();
  const rule = { kind: "query", title: "odd", sql: "SELECT sum(amount) FROM fees EXCEPT SELECT 30.54" } as const;
  putCheck(session, idOf(session, "fees"), { id: "odd", severity: "warn", rule });
  const files = Object.entries(unzipSync(new Uint8Array(await (await exportDbt(session.snapshot)).blob.arrayBuffer())));
  const rendered = (path: RegExp) =>
    strFromU8(files.find(([name]) => path.test(name))![1])
      .replace(/\{\{ source\('files', '(\w+)'\) \}\}/g, "$1")
      .replace(/\{\{ config.*\}\}/, "");
  const native = await openNative();
  await native.run(await (await exportScript(session.snapshot)).blob.text());
  await expectSameTable(native, `(${rendered(/models\/both_sums/)})`, session, "both_sums");
  expect((await nativeRows(native, rendered(/tests\/.*odd/))).map(String)).toEqual(["30.50"]);
});

test("a trace, a follow and a bridge are exact through the casts", async () => {
  const { whence, session } = await sums();
  const trace = await whence.trace("both_sums", 1, "v");
  expect(trace).toMatchObject({ exact: true, files: [{ source: "sales" }] });
  await whence.setCell("odd", `FROM (${BOTH}) WHERE v = 300.44;`);
  const [{ id: since }] = await whence.runs();
  await whence.run();
  expect(await whence.trace("odd", 0, "v")).toMatchObject({ exact: true, files: [{ source: "sales" }] });
  const { cells, release } = await traceValue(session.snapshot, { node: idOf(session, "odd"), row: 0, column: 1 });
  const { marks, node, contributions } = cells[0];
  expect(marks.map(({ start, end }) => node.sql.slice(start, end))).toContain("sum(amount)");
  expect(contributions.map(({ call }) => call.start)).toEqual([node.sql.lastIndexOf("sum(amount)")]);
  await release();
  const account = await accountForRows(session.snapshot, node.id);
  const steps = account.blocks.flatMap(({ stages }) => stages);
  expect(steps.flatMap(({ span }) => (span ? node.sql.slice(span.start, span.end) : []))).toEqual(["v = 300.44"]);
  await account.release();
  expect(await whence.follow({ source: "sales", fileRow: 2 }, "odd")).toMatchObject({ reaches: true });

  await whence.replaceFile("sales", textFile("sales.csv", "id,amount\n1,100.27\n2,200.18\n3,0.02\n"));
  await whence.run();
  const { parts } = await whence.explainChange({ cell: "total", column: "v", where: {}, since });
  expect(parts.map(({ amount }) => amount).sort()).toEqual(["0.01", "0.02"]);
});

test("of format 1's results, those that may have lost decimals are stale, and its past stays as it was", async () => {
  // Format 1 wrote this, with 330.9 for the total. It has no cache file but the random cell's.
  const database = await storageIn(new URL("../../fixtures/format-1.rounded.json.gz", import.meta.url));
  const [{ id }] = await listWorkspaces(database);
  const { workspace, outcomes } = await new WorkspaceStore(database, id).load("It");
  const { statuses } = analyse(workspace, outcomes, "2026-07-31");
  expect(statuses.get(getByName(workspace, "both_sums").id)).toMatchObject({ state: "stale", why: "rounded" });

  const manager = await openManager(testHost({ database }));
  const { session } = manager;
  const whence = createWhence(Promise.resolve(manager));
  const stale = Object.entries(statesOf(session)).flatMap(([name, state]) => (state === "fresh" ? [] : name));
  expect(stale).toEqual(["both_sums", "total"]);
  expect(session.analysis.outcomes[idOf(session, "fees")].checks?.map(({ check }) => check)).toEqual(["plain"]);

  const june = session.state.value.runs.find(({ pin }) => pin === "June")!.id;
  expect((await whence.run()).ran).toEqual(["both_sums", "total"]);
  expect(await rowsOf(session, "total")).toEqual([["330.94"]]);

  const past = session.snapshot.openPast(june);
  expect(await rowsOf(past.snapshot, "total")).toEqual([["330.9"]]);
  await past.close();
  const { parts } = await whence.explainChange({ cell: "total", column: "v", where: {}, since: june });
  expect(parts).toMatchObject([{ cause: "rerun", amount: "0.04", changes: [{ cause: "rerun" }] }]);
});

test("ordinary SQL costs no question to the engine", () => {
  for (const sql of [
    "SELECT coalesce(sum(a), 0), CASE WHEN a > 1.5 THEN 'high' ELSE b END, a || ' ' || b FROM t WHERE c IN (1, 2.5)",
    "FROM (VALUES (1, 'a', 0.5), (2, 'b', 0.25)) JOIN t USING (a)",
  ]) {
    const parsed = parse(sql);
    expect(parsed.ok && sitesIn(parsed.query)).toEqual([]);
    expect(mayRound(sql, { columns: [{ name: "a", type: "DECIMAL(38,1)" }], parameters: [] })).toBe(false);
  }
});
