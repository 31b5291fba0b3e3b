import { afterAll, beforeEach, expect, test, vi } from "vitest";
import { runStale } from "../../../src/core/run/source-run.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { Engine } from "../../../src/engine/engine.ts";
import { setCells, statesOf } from "../../support/cells.ts";
import { interceptingDriver } from "../../support/engine.ts";
import { FaultyDatabase } from "../../support/faulty-database.ts";
import { idOf, openSession, reopen, rowsOf, testHost } from "../../support/session.ts";

const DRAW = "SELECT random() AS r FROM range(300)";
const ATTACHING = /ATTACH.*READ_ONLY/;

let intercept = (sql: string) => sql;
const engine = new Engine(interceptingDriver((sql) => intercept(sql)));
const heal = () => void (intercept = (sql) => sql);
beforeEach(heal);
afterAll(() => engine.stop());

function dieAt(statement: RegExp) {
  intercept = (sql) => (statement.test(sql) && engine.stop("a fault"), sql);
}

/** A workspace that has just been opened, with one stored result. */
async function stored(sql = DRAW) {
  const database = new FaultyDatabase();
  const first = await openSession(testHost({ engine, database }));
  setCells(first, { drawn: sql });
  await runStale(first);
  const rows = await rowsOf(first, "drawn");
  const session = await reopen(first);
  const [key] = await database.keys(`workspace/${session.id}/cache/`);
  return { session, database, rows, key };
}

const drawAgain = (session: Session) => runStale(session, { target: idOf(session, "drawn"), force: true });

async function crashTab(session: Session) {
  await session.close();
  return openSession(session.host);
}

test.each([
  ["the engine dies", () => dieAt(ATTACHING), /engine stopped/],
  ["the engine refuses", () => (intercept = (sql) => (ATTACHING.test(sql) ? "SELECT error('busy')" : sql)), /busy/],
  ["storage fails to read", (database) => vi.spyOn(database, "get").mockRejectedValue(new Error("busy")), /busy/],
])("a random result stays when %s while it is opened", async (_, fault, message) => {
  const { session, database, rows } = await stored();
  fault(database);
  for (let attempt = 0; attempt < 2; attempt++) await expect(rowsOf(session, "drawn")).rejects.toThrow(message);
  heal();
  vi.restoreAllMocks();
  expect(await rowsOf(session, "drawn")).toEqual(rows);
  expect(await rowsOf(await reopen(session), "drawn")).toEqual(rows);
});

test.each([
  ["other bytes", () => new Blob(["x".repeat(70_000)])],
  ["overwritten", (file: Blob) => new Blob([file.slice(0, 13_000), new Uint8Array(file.size - 13_000).fill(7)])],
  ["no file", () => "text"],
])("a damaged file (%s) goes, and its random cell is stale", async (_, damage) => {
  const { session, database, key } = await stored();
  await database.commit({ puts: [[key, damage((await database.get(key)) as Blob)]], deletes: [] });
  await expect(rowsOf(session, "drawn")).rejects.toThrow(/no longer stored/);
  expect([statesOf(session).drawn, await database.get(key)]).toEqual(["stale", undefined]);
});

test("a file that stops the engine every time is replaced, where its table can be rebuilt", async () => {
  const { session, database, rows, key } = await stored("FROM range(300)");
  const file = await database.get(key);
  dieAt(ATTACHING);
  for (let attempt = 0; attempt < 2; attempt++) await expect(rowsOf(session, "drawn")).rejects.toThrow(/stopped/);
  expect(await database.get(key)).toBe(file);
  expect(await rowsOf(session, "drawn")).toEqual(rows);
  await session.saver.saved();
  expect(await database.get(key)).not.toBe(file);
});

test("a random result outlasts an engine that dies later in the same run", async () => {
  const session = await openSession(testHost({ engine }));
  setCells(session, { drawn: DRAW, top: "SELECT max(r) FROM drawn", fatal: "SELECT 'fatal' FROM top" });
  dieAt(/'fatal'/);
  await runStale(session);
  expect(statesOf(session)).toEqual({ drawn: "fresh", top: "fresh", fatal: "failed" });
  const top = await rowsOf(session, "top");
  expect(Math.max(...(await rowsOf(session, "drawn")).map(Number))).toBe(Number(top[0][0]));
});

test.each([
  ["compared with the earlier one", ATTACHING],
  ["written to its file", /BLOCK_SIZE/],
])("the earlier result stays when the engine dies as the new one is %s", async (_, statement) => {
  const { session, rows } = await stored();
  dieAt(statement);
  expect((await drawAgain(session)).failed).toHaveLength(1);
  heal();
  expect(await rowsOf(await reopen(session), "drawn")).toEqual(rows);
});

test("the save that records a random result stores its rows", async () => {
  const { session } = await stored();
  await drawAgain(session);
  const rows = await rowsOf(session, "drawn");
  await session.saver.saveDocument();
  expect(await rowsOf(await crashTab(session), "drawn")).toEqual(rows);
});

test("where the new result finds no room, the earlier one stays in storage, and edits are saved beside it", async () => {
  const { session, database, rows } = await stored();
  database.room = (await database.used()) + 100;
  await drawAgain(session);
  setCells(session, { later: "SELECT 1" });
  await expect(session.saver.saved()).rejects.toMatchObject({ code: "storage-full" });
  expect(await rowsOf(session, "drawn")).not.toEqual(rows);
  const after = await crashTab(session);
  expect([await rowsOf(after, "drawn"), statesOf(after)]).toEqual([rows, { drawn: "fresh", later: "stale" }]);
});
