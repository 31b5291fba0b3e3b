import { expect, test, vi } from "vitest";
import { rerunHere } from "../../../src/core/run/rerun-here.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { attachCacheFile } from "../../../src/engine/cache-file.ts";
import { scratchName } from "../../../src/engine/stored-table.ts";
import { EngineWorker } from "../../../src/engine/worker.ts";
import { exportBundle, openBundle } from "../../../src/features/exchange/bundle/commands.ts";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { replaceFile } from "../../../src/features/sources/next-file/next-file.ts";
import { markOf } from "../../../src/model/received.ts";
import { altered, cachePath, nodeIn, withCachesOf } from "../../support/bundle.ts";
import { buildChain, INVOICES, setCells, statesOf } from "../../support/cells.ts";
import { idOf, openManager, openSession, reopen, rowsOf, testHost, textFile } from "../../support/session.ts";

const ALL_SENT = { invoices: "sender", northern: "sender", total: "sender" };
const ALL_FRESH = { invoices: "fresh", northern: "fresh", total: "fresh" };

function marksOf({ workspace, analysis }: Session) {
  return Object.fromEntries(workspace.nodes.map((node) => [node.name, markOf(node, analysis.outcomes)]));
}

async function sent(csv = INVOICES, cells: Record<string, string> = {}) {
  const session = await openSession();
  await buildChain(session);
  if (csv !== INVOICES) await replaceFile(session, idOf(session, "invoices"), textFile("invoices.csv", csv));
  setCells(session, cells);
  expect((await runStale(session)).failed).toEqual([]);
  return exportBundle(session);
}

/** The files say 100.75 in total, and the named caches are of files that say 900.75. */
async function forged(...names: string[]) {
  return withCachesOf(await sent(), await sent(INVOICES.replace("100", "900")), names);
}

async function received(bundle: File) {
  const manager = await openManager();
  await openBundle(manager, bundle);
  return manager.session;
}

async function databaseFile(sql: string) {
  const { engine } = testHost();
  const name = scratchName();
  const path = await engine.withFiles(async ({ directory }) => `${directory}${name}.duckdb`);
  await engine.query(
    `ATTACH '${path}' AS ${name}; USE ${name}; ${sql}; USE memory; CHECKPOINT ${name}; DETACH ${name}`,
  );
  return engine.withFiles(({ db }) => db.copyFileToBuffer(path));
}

const DATA = "CREATE TABLE data AS SELECT 1 AS c0";

test.each([
  ["CREATE VIEW data AS SELECT 1 AS c0", "a view"],
  [`${DATA}; CREATE MACRO m() AS 1`, "a macro"],
  [`${DATA}; CREATE MACRO m() AS TABLE SELECT 1`, "a macro"],
  [`${DATA}; CREATE SEQUENCE s`, "a sequence"],
  [`${DATA}; CREATE INDEX i ON data ((c0 + 1))`, "an index"],
  [`${DATA}; CREATE TYPE t AS ENUM ('a')`, "a type"],
  [`${DATA}; CREATE SCHEMA s`, "a schema"],
  [`${DATA}; CREATE TABLE more (a INT)`, "other tables"],
  ["CREATE TABLE data (c0 INT CHECK (c0 > 0)); INSERT INTO data VALUES (1)", "a constraint"],
  ["CREATE TABLE data (c0 INT DEFAULT 7); INSERT INTO data VALUES (1)", "a default"],
  ["CREATE TABLE data (c0 INT, c1 INT AS (c0 + 1)); INSERT INTO data VALUES (1)", "a generated column"],
  ["CREATE TABLE data AS FROM (VALUES (0), (1)) t(c0); DELETE FROM data WHERE c0 = 0", "does not match"],
  ["CREATE TABLE data AS SELECT 1 AS c0, 0 AS rowid", "does not match"],
])("a sender's cache file made by %s is refused", async (sql, cause) => {
  const info = { version: "v", columns: [{ name: "a", type: "INTEGER" }], rowCount: 1, received: "sender" as const };
  const file = new Blob([await databaseFile(sql)]);
  await expect(attachCacheFile(testHost().engine, file, info, false)).rejects.toThrow(cause);
});

test("a cache file that is cut short is damaged, and one that DuckDB has shortened is not", async () => {
  const info = { version: "v", columns: [{ name: "a", type: "VARCHAR" }], rowCount: 50_000 };
  const rows = "SELECT md5(range::VARCHAR) AS c0 FROM range(50000)";
  const whole = await databaseFile(
    `CREATE TABLE data AS ${rows}; CREATE TABLE gone AS ${rows}; CHECKPOINT; DROP TABLE gone; CHECKPOINT; CREATE TABLE more (n INT)`,
  );
  const attach = (length: number) =>
    attachCacheFile(testHost().engine, new Blob([whole.slice(0, length)]), info, false);
  for (const length of [0, 5000, 12_288, 12_288 + 2 * 262_144, whole.length / 2])
    await expect(attach(length)).rejects.toMatchObject({ code: "damaged" });
  await (await attach(whole.length)).detach();
});

test("an honest bundle of many types is fresh and marked, also after a restart and sent on, until rerun", async () => {
  const kinds = `SELECT {'a b': [1.5], 'it''s "x"': {'order': 'é'}} a, MAP {'k': [DATE '2026-07-01']} b, 'x'::ENUM('x', 'y'')') c,
    union_value(n := 1) d, [1, 2]::INT[2] e, NULL f, [NULL] g, INTERVAL 1 DAY h, '\\xff'::BLOB i, 'A' COLLATE NOCASE j,
    TIMESTAMPTZ '2026-07-01 00:00:00+00' k, TIMETZ '01:00:00+00' l, 'nan'::DOUBLE m, ['a' COLLATE NOCASE] n, {'é': 1} o`;
  const first = await received(await sent(INVOICES, { kinds, none: "FROM invoices WHERE false" }));
  const session = await reopen(await received(await exportBundle(await reopen(first))));
  expect(await rowsOf(session, "kinds")).toHaveLength(1);
  expect(await rowsOf(session, "none")).toEqual([]);
  expect(marksOf(session)).toEqual({ ...ALL_SENT, kinds: "sender", none: "sender" });
  expect(new Set(Object.values(statesOf(session)))).toEqual(new Set(["fresh"]));

  const ran = ["northern", "total", "kinds", "none"];
  expect(await rerunHere(session)).toMatchObject({ ran, failed: [], differed: [] });
  expect(session.state.value.undo).toEqual([]);
  expect(marksOf(await reopen(session))).toEqual({});
});

test.each(["absent", "a view"])("a result whose cache is %s goes stale, and its SQL does not run", async (cache) => {
  const view = await databaseFile("CREATE VIEW data AS SELECT 1::DECIMAL(38,2) AS c0");
  const bundle = await altered(await sent(), (manifest, entries) => {
    if (cache === "absent") delete entries[cachePath(manifest, "total")];
    else entries[cachePath(manifest, "total")] = view;
  });
  const queries = vi.spyOn(EngineWorker.prototype, "watch");
  const ranTotal = () => queries.mock.calls.some(([, sql]) => sql?.includes("sum(amount)"));
  const session = await received(bundle);
  await expect(rowsOf(session, "total")).rejects.toThrow(/Run/);
  await exportBundle(session);
  expect([statesOf(session), ranTotal()]).toEqual([{ ...ALL_FRESH, total: "stale" }, false]);
  await runStale(session);
  expect(ranTotal()).toBe(true);
  queries.mockRestore();
});

test("a cell run on a received input rests on the sender's data, and leaves the marks below it", async () => {
  const session = await received(await forged("total"));
  await runStale(session, { target: idOf(session, "northern"), force: true });
  expect(marksOf(session)).toEqual({ ...ALL_SENT, northern: "derived" });
  expect(statesOf(session)).toEqual(ALL_FRESH);
  expect(await rowsOf(session, "total")).toEqual([["900.75"]]);
  await runStale(session, { target: idOf(session, "total"), force: true });
  expect(session.analysis.outcomes[idOf(session, "total")].differed).toBe(true);
});

test.each([[["invoices"]], [["northern"]], [["total"]], [["invoices", "northern", "total"]]])(
  "rerunning names the forged tables %j, and gives the files' figures",
  async (names) => {
    const session = await received(await forged(...names));
    expect((await rerunHere(session)).differed.toSorted()).toEqual(names);
    const later = await reopen(session);
    expect([marksOf(later), statesOf(later)]).toEqual([{}, ALL_FRESH]);
    expect([(await rowsOf(later, "invoices"))[0][2], await rowsOf(later, "total")]).toEqual(["100.10", [["100.75"]]]);
  },
);

test("the same file, added or given again here, is read and not taken from the sender's table", async () => {
  const session = await received(await forged("invoices", "northern", "total"));
  expect((await rowsOf(session, "invoices"))[0][2]).toBe("900.10");
  await addFile(session, textFile("invoices.csv", INVOICES), { name: "mine" });
  expect((await rowsOf(session, "mine"))[0][2]).toBe("100.10");
  await replaceFile(session, idOf(session, "invoices"), textFile("invoices.csv", INVOICES));
  await runStale(session);
  expect([marksOf(session), await rowsOf(session, "total")]).toEqual([{}, [["100.75"]]]);
});

test("a collation in a sender's cache hides no difference", async () => {
  const file = await databaseFile("CREATE TABLE data (c0 VARCHAR COLLATE NOCASE); INSERT INTO data VALUES ('PAID')");
  const bundle = await sent(INVOICES, { word: "SELECT 'paid' AS word" });
  const session = await received(await altered(bundle, (m, entries) => (entries[cachePath(m, "word")] = file)));
  expect((await rerunHere(session)).differed).toEqual(["word"]);
});

test("what cannot be rerun here is reported, and stays marked", async () => {
  const bundle = await altered(
    await sent(INVOICES, { sure: "SELECT 1 FROM total WHERE total < 500 OR error('no')" }),
    (m) => {
      nodeIn(m, "invoices").recipe.fileNameColumn = "amount";
    },
  );
  const other = await sent(INVOICES.replace("100", "900"));
  const session = await received(await withCachesOf(bundle, other, ["invoices"]));
  expect((await rerunHere(session)).failed.map(({ name }) => name)).toEqual(["invoices", "sure"]);
  expect(marksOf(session)).toEqual({ invoices: "sender", northern: "derived", total: "derived", sure: "sender" });
  expect(statesOf(session).sure).toBe("failed");
});
