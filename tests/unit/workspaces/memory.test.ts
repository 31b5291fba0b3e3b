import { afterAll, expect, test } from "vitest";
import { readPage } from "../../../src/core/rows.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import type { Snapshot } from "../../../src/core/snapshot.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { traceValue } from "../../../src/features/trace/trace.ts";
import { viewableNode } from "../../../src/core/viewable.ts";
import { Engine } from "../../../src/engine/engine.ts";
import { memoryUse } from "../../../src/engine/memory-use.ts";
import { readRows } from "../../../src/engine/stored-table.ts";
import { addCheck } from "../../../src/features/checks/edit-checks.ts";
import { runScratch } from "../../../src/features/scratch/scratch.ts";
import { setCells, statesOf } from "../../support/cells.ts";
import { interceptingDriver } from "../../support/engine.ts";
import { FaultyDatabase } from "../../support/faulty-database.ts";
import { idOf, openSession, reopen, rowsOf, testHost, textFile } from "../../support/session.ts";

const engine = new Engine(
  interceptingDriver((sql) => sql.replace("SET lock_configuration", "SET memory_limit = '64MiB'; $&")),
);
afterAll(() => engine.stop());

const ROWS = 200_000;
const STEPS = 10;
const TOTAL = String((ROWS * (ROWS - 1)) / 2 + ROWS * STEPS);

/** Ten tables of 10 MB, each made from the last. Half of each is noise, which no file makes smaller. */
async function openChain(host = testHost({ engine })): Promise<Session> {
  const session = await openSession(host);
  await addFile(session, textFile("seed.csv", "region,start\nnorth,1\n"));
  const rest = "hash(n, 1) AS a, hash(n, 2) AS b, hash(n, 3) AS c, 0::HUGEINT AS d";
  setCells(session, { step_1: `SELECT range + start AS n, ${rest} FROM seed, range(${ROWS})` });
  for (let i = 2; i <= STEPS; i++)
    setCells(session, { [`step_${i}`]: `SELECT n + 1 AS n, ${rest} FROM step_${i - 1}` });
  setCells(session, { total: `SELECT sum(n) FROM step_${STEPS}` });
  return session;
}

async function expectEveryStep(snapshot: Snapshot) {
  for (let i = STEPS; i >= 1; i--) {
    const { rows } = await readPage(snapshot, idOf(snapshot, `step_${i}`), ROWS - 1, 1);
    expect(rows[0][0]).toBe(String(ROWS - 1 + i));
  }
  expect(await rowsOf(snapshot, "total")).toEqual([[TOTAL]]);
}

async function expectTraceToSeed(session: Session) {
  const trace = await traceValue(session.snapshot, { node: idOf(session, `step_${STEPS}`), row: 7, column: 0 });
  expect(trace.cells).toHaveLength(STEPS);
  expect(trace.sources.map(({ rows }) => rows.count)).toEqual([1]);
  await trace.release();
}

test("tables that together pass the engine's memory run, and are read and traced, also after reopening", async () => {
  let session = await openChain();
  expect((await runStale(session)).failed).toEqual([]);
  expect(engine.isSwollen).toBe(false);
  await expectEveryStep(session.snapshot);
  await expectTraceToSeed(session);

  session = await reopen(session);
  await expectEveryStep(session.snapshot);
  await expectTraceToSeed(session);
  setCells(session, { step_2: "SELECT n + 2 AS n, a, b, c, d FROM step_1" });
  expect((await runStale(session)).failed).toEqual([]);
  expect(await rowsOf(session, "total")).toEqual([[String(Number(TOTAL) + ROWS)]]);

  const past = session.snapshot.openPast(session.state.value.runs[0].id);
  await expectEveryStep(past.snapshot);
  await past.close();
  await session.close();
  expect((await memoryUse(engine)).all).toBe(0);
});

test("they also run with no room in storage, and a random result is kept", async () => {
  const database = new FaultyDatabase();
  database.room = 1000;
  const session = await openChain(testHost({ engine, database }));
  setCells(session, { drawn: `SELECT random() AS x FROM range(${8 * ROWS})` });
  await runStale(session, { target: idOf(session, "drawn") });
  const drawn = await readPage(session.snapshot, idOf(session, "drawn"), ROWS, 5);

  expect((await runStale(session)).failed).toEqual([]);
  await expectEveryStep(session.snapshot);
  expect(session.tables.placeOf(viewableNode(session.snapshot, idOf(session, "drawn")).info.version)).toBe("file");
  expect(session.state.value.save.state).toBe("failed");

  database.room = Infinity;
  const reopened = await reopen(session);
  expect(await readPage(reopened.snapshot, idOf(reopened, "drawn"), ROWS, 5)).toEqual(drawn);
});

test("they are all rebuilt on demand after the caches were cleared", async () => {
  const first = await openChain();
  await runStale(first);
  await first.saver.saved();
  await first.saver.clearCaches();
  await first.close();
  const session = await openSession(first.host);
  await expectEveryStep(session.snapshot);
  expect(new Set(Object.values(statesOf(session)))).toEqual(new Set(["fresh"]));
});

test("a cell that fits only in an empty engine runs, and whoever holds a table that left can still read it", async () => {
  const session = await openSession(testHost({ engine }));
  setCells(session, { kept: "SELECT range AS n FROM range(1_500_000)" });
  await runStale(session);
  const kept = await viewableNode(session.snapshot, idOf(session, "kept")).open();

  setCells(session, { large: "SELECT range AS n FROM range(5_800_000)" });
  expect((await runStale(session)).failed).toEqual([]);
  expect(engine.isSwollen).toBe(true);
  expect(await readRows(engine, kept, 1, { offset: 1_499_999, limit: 1 })).toEqual([["1499999"]]);
});

test("a scratch query and a check that fit only in an empty engine run too", async () => {
  const large = "SELECT range AS n FROM range(5_800_000)";
  const crowded = async () => {
    const session = await openSession(testHost({ engine }));
    setCells(session, { kept: "SELECT range AS n FROM range(1_500_000)" });
    await runStale(session);
    return session;
  };
  const first = await crowded();
  const result = await runScratch(first, large);
  expect(result.viewable.info.rowCount).toBe(5_800_000);
  await result.free();
  await first.close();

  const second = await crowded();
  await addCheck(second, idOf(second, "kept"), { kind: "query", title: "None", sql: large }, "warn");
  expect(second.state.value.runs.at(-1)?.checks).toMatchObject([{ outcome: "failed", count: 5_800_000 }]);
});

test("a cell that cannot fit fails, and leaves nothing behind", async () => {
  const session = await openSession(testHost({ engine }));
  setCells(session, { vast: "FROM range(20_000_000)" });
  expect((await runStale(session)).failed).toMatchObject([{ message: expect.stringContaining("out of memory") }]);
  expect(await engine.query("SELECT schema_name FROM duckdb_schemas() WHERE NOT internal")).toEqual([]);
});

test("a cancelled query keeps no table in memory that is dropped after it", async () => {
  await engine.query("CREATE TABLE dropped AS FROM range(1_000_000)");
  const endless = "SELECT count(*) FROM range(1e12::BIGINT) WHERE hash(range) = (SELECT max(range) FROM dropped)";
  await expect(engine.query(endless, AbortSignal.timeout(200))).rejects.toMatchObject({ code: "cancelled" });
  await engine.query("DROP TABLE dropped");
  expect((await memoryUse(engine)).all).toBe(0);
});
