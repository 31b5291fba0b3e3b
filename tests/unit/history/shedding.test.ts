import { beforeEach, expect, test } from "vitest";
import { setCell } from "../../../src/core/commands/nodes.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { createWhence } from "../../../src/app/scripting/whence.ts";
import { rowDigest } from "../../../src/engine/row-digest.ts";
import { exportBundle } from "../../../src/features/exchange/bundle/commands.ts";
import { pinRun, unpinRun } from "../../../src/features/history/pins.ts";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { appendFile } from "../../../src/features/sources/next-file/next-file.ts";
import { getKeptRun } from "../../../src/model/history/kept.ts";
import { freshTable } from "../../../src/model/history/run-state.ts";
import { entriesOf } from "../../support/bundle.ts";
import { EVERY_TYPE } from "../../support/every-type.ts";
import { idOf, openManager, openSession, reopen, rowsOf, testHost, textFile } from "../../support/session.ts";
import { holdTimeouts } from "../../support/timers.ts";
import { pastOf, storedKeys } from "./month.ts";

// A pause of a few seconds would shed the tables before a test asks for that.
beforeEach(holdTimeouts);

const ROWS = 5100;

function monthFile(month: number) {
  const lines = Array.from({ length: ROWS }, (_, i) => `${month * ROWS + i},${i % 9}.25\n`);
  return textFile(`orders_2026-0${month}.csv`, `id,amount\n${lines.join("")}`);
}

const CELLS = { clean: "FROM orders", total: "SELECT sum(amount) AS total FROM clean" };

/** Three pinned months, whose cache files are all stored and none shed yet, as an earlier Whence left them. */
async function closeMonths(session: Session, cells: Record<string, string> = CELLS) {
  const runs: string[] = [];
  await addFile(session, monthFile(1), { name: "orders" });
  for (const [name, sql] of Object.entries(cells)) setCell(session, name, sql);
  for (const month of [1, 2, 3]) {
    if (month > 1) await appendFile(session, idOf(session, "orders"), monthFile(month));
    runs.push((await runStale(session)).id);
    pinRun(session, runs[month - 1], `Month ${month}`);
    await session.saver.secured();
  }
  return runs;
}

function versionIn(session: Session, run: string, name: string) {
  return freshTable(getKeptRun(session.state.value.runs, run).snapshot, idOf(session, name))?.version;
}

function cachedIn(session: Session, run: string) {
  const tables = session.workspace.nodes.map(({ name }) => name);
  return tables.filter((name) => session.saver.has(`cache/${versionIn(session, run, name)}`));
}

async function withRecords(session: Session, puts: [string, unknown][], deletes: string[] = []) {
  const keyOf = (record: string) => `workspace/${session.id}/${record}`;
  await session.close();
  await session.host.database.commit({
    puts: puts.map(([key, value]) => [keyOf(key), value]),
    deletes: deletes.map(keyOf),
  });
  return openSession(session.host);
}

test("an earlier pin sheds its large tables, and gives the same rows and explanation without them", async () => {
  const manager = await openManager();
  const { session } = manager;
  const [first, second] = await closeMonths(session);
  const explain = () =>
    createWhence(Promise.resolve(manager)).explainChange({ cell: "total", column: "total", since: first });
  const before = { rows: await rowsOf(await pastOf(session, first), "clean"), explained: await explain() };
  expect(cachedIn(session, first)).toEqual(["orders", "clean", "total"]);

  await session.saver.saved();
  expect(cachedIn(session, first)).toEqual(["total"]);
  expect(cachedIn(session, second)).toEqual(["orders", "clean", "total"]);
  expect(await explain()).toEqual(before.explained);
  const reopened = await reopen(session);
  expect(await rowsOf(await pastOf(reopened, first), "clean")).toEqual(before.rows);

  unpinRun(reopened, first);
  await reopened.saver.saved();
  expect(await storedKeys(reopened, "digest")).toHaveLength(6);
});

test("a pin keeps what another order of rows or another draw would change, and what a report shows", async () => {
  const manager = await openManager();
  const { session } = manager;
  await createWhence(Promise.resolve(manager)).setReport("pack", "{{ listed }}");
  const [first] = await closeMonths(session, {
    drawn: "SELECT id, random() AS lot FROM orders",
    below: "FROM drawn",
    dated: "SELECT id, now() AS moment FROM orders",
    numbered: "SELECT id, row_number() OVER () AS place FROM orders",
    floats: "SELECT id, sum(amount::DOUBLE) AS amount FROM orders GROUP BY id",
    listed: "FROM orders",
  });
  const rowsIn = async (each: Session) => {
    const past = await pastOf(each, first);
    return [await rowsOf(past, "below"), await rowsOf(past, "dated")];
  };
  const before = await rowsIn(session);
  await session.saver.saved();
  expect(cachedIn(session, first)).toEqual(["drawn", "numbered", "floats", "listed"]);
  await session.saver.clearCaches();
  expect(cachedIn(session, first)).toEqual(["drawn", "numbered", "floats", "listed"]);
  expect(await rowsIn(await reopen(session))).toEqual(before);
});

test("a pin that has lost a file keeps its tables", async () => {
  let session = await openSession();
  const [first] = await closeMonths(session);
  const [file] = (await pastOf(session, first)).workspace.nodes.flatMap((node) => ("files" in node ? node.files : []));
  session = await withRecords(session, [], [`file/${file.sha256}`]);
  await session.saver.saved();
  expect(cachedIn(session, first)).toEqual(["orders", "clean", "total"]);
});

test("a table that comes out with other values is refused, and the pin's figures stay", async () => {
  let session = await openSession();
  const [first] = await closeMonths(session);
  await session.saver.saved();
  const [file] = (await pastOf(session, first)).workspace.nodes.flatMap((node) => ("files" in node ? node.files : []));
  const altered = new Blob([(await monthFile(1).text()).replace("0.25", "0.26")]);
  session = await withRecords(session, [[`file/${file.sha256}`, altered]]);
  const past = await pastOf(session, first);
  await expect(rowsOf(past, "clean")).rejects.toThrow(/orders cannot be restored as it was.*gives other values/);
  expect(await rowsOf(past, "total")).toEqual([["21666.00"]]);

  const digest = `digest/${versionIn(session, first, "clean")}`;
  session = await withRecords(session, [
    [`file/${file.sha256}`, monthFile(1)],
    [digest, "0"],
  ]);
  await expect(rowsOf(await pastOf(session, first), "clean")).rejects.toThrow(/making it again gives other rows/);
});

test.each([
  ["0.25", ["total"]],
  ["0.26", ["orders", "total"]],
])("a pin from format 1 sheds a table only once rebuilding it has worked (%s)", async (amount, kept) => {
  let session = await openSession();
  const [first] = await closeMonths(session);
  const runs = structuredClone(session.state.value.runs);
  const [file] = getKeptRun(runs, first).snapshot.workspace.nodes.flatMap((node) =>
    "files" in node ? node.files : [],
  );
  file.recorded = true;
  session.dispatch({ kind: "runs", runs });
  await session.saver.saveDocument();
  const readToday = new Blob([(await monthFile(1).text()).replace("0.25", amount)]);
  session = await withRecords(session, [[`file/${file.sha256}`, readToday]]);
  await session.saver.saved();
  expect(cachedIn(session, first)).toEqual(kept);
  const backup = Object.keys(await entriesOf(await exportBundle(session)));
  const isInBackup = (name: string) => backup.includes(`caches/${versionIn(session, first, name)}.duckdb`);
  expect(["orders", "clean", "total"].filter(isInBackup)).toEqual(kept);
});

test("a digest ignores the order of rows and nothing else, and is the same in every release", async () => {
  const { engine } = testHost();
  async function digestOf(rows: string) {
    await engine.query(`CREATE OR REPLACE TABLE digested(c0, c1) AS VALUES ${rows}`);
    const columns = ["a", "b"].map((name) => ({ name, type: "" }));
    return rowDigest(engine, { data: "digested" }, { columns, rowCount: 2 });
  }
  // The upper halves of two MD5 sums, added up outside DuckDB.
  expect(await digestOf("('a', 1.50), (NULL, 2)")).toBe("a58cd81afa6c7447");
  expect(await digestOf("(NULL, 2), ('a', 1.50)")).toBe("a58cd81afa6c7447");
  for (const other of ["('a', 2), (NULL, 1.50)", "('a', 1.50), ('', 2)", "('a1', .50), (NULL, 2)"])
    expect(await digestOf(other)).not.toBe("a58cd81afa6c7447");

  await engine.query(EVERY_TYPE.sql);
  expect(await rowDigest(engine, EVERY_TYPE.table, EVERY_TYPE.shape)).toBe(EVERY_TYPE.digest);
});
