import { tableOf } from "../../../src/model/kinds.ts";
import { expect, test } from "vitest";
import { setParameter } from "../../../src/core/commands/nodes.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { headline, verificationText } from "../../../src/features/verify/as-text.ts";
import { verify } from "../../../src/features/verify/verify.ts";
import { exportBundle, openBundle } from "../../../src/features/exchange/bundle/commands.ts";
import { fingerprintOf } from "../../../src/model/graph/references.ts";
import { getByName, nodesOfKind } from "../../../src/model/workspace.ts";
import { recordKey } from "../../../src/storage/keys.ts";
import { altered, entriesOf, nodeIn, withCachesOf } from "../../support/bundle.ts";
import { buildChain, INVOICES, setCells } from "../../support/cells.ts";
import { openManager, openSession, reopen, rowsOf, testHost, textFile } from "../../support/session.ts";

const ALL_SAME = { invoices: "same", northern: "same", total: "same" };

async function chain(cells: Record<string, string> = {}, host = testHost()) {
  const session = await openSession(host);
  await buildChain(session);
  setCells(session, cells);
  await runStale(session);
  return session;
}

async function bundleOf(sql: string, csv = INVOICES) {
  const session = await openSession();
  await addFile(session, textFile("invoices.csv", csv));
  setCells(session, { shown: sql });
  await runStale(session);
  return exportBundle(session);
}

async function received(bundle: File) {
  const manager = await openManager();
  await openBundle(manager, bundle);
  return manager.session;
}

async function whys(session: Session) {
  return Object.fromEntries((await verify(session.snapshot)).results.map(({ name, why }) => [name, why]));
}

function assetOf(session: Session, kind: string, name: string) {
  const table = tableOf(getByName(session.workspace, name), session.analysis.outcomes);
  return recordKey(session.id, `${kind}/${table?.version}`);
}

async function tableCount({ host }: Session) {
  const [[tables, files]] = await host.engine.query(
    "SELECT (SELECT count(*) FROM duckdb_tables()), (SELECT count(*) FROM duckdb_databases())",
  );
  return { tables: Number(tables), files: Number(files) };
}

test("an honest workspace is the same, also read-only and as a bundle, and nothing changes", async () => {
  const first = await chain({
    odd: "SELECT {'a': [1.5]} a, 'A' COLLATE NOCASE b, 'nan'::DOUBLE c, NULL d, 1 AS rowid, 2 AS place",
    none: "FROM invoices WHERE false",
    hidden: "FROM query_table('inv' || 'oices')",
  });
  setParameter(first, "rate", { type: "number", text: "0.2" });
  setCells(first, { taxed: "SELECT total * getvariable('rate') AS tax FROM total" });
  await runStale(first);
  await first.saver.saved();

  for (const session of [first, await openSession(first.host), await received(await exportBundle(first))]) {
    const { workspace, outcomes, runs } = session.state.value;
    const before = [await tableCount(session), await session.host.database.entries("")];
    const verification = await verify(session.snapshot);
    expect(headline(verification)).toBe("All 7 results are the same as stored.");
    expect(verificationText(verification)).toContain('Parameters\nrate: "0.2"');
    expect([await tableCount(session), await session.host.database.entries("")]).toEqual(before);
    expect(session.state.value).toMatchObject({ workspace, outcomes, runs, task: null });
  }
});

test("an altered cache is found, and is not what the cells below are rebuilt from", async () => {
  const sql = "SELECT sum(amount) AS total FROM invoices";
  const [honest, other] = [await bundleOf(sql), await bundleOf(sql, INVOICES.replace("100", "900"))];
  expect(await whys(await received(await withCachesOf(honest, other, ["invoices"])))).toEqual({
    invoices: "values",
    shown: "same",
  });

  const session = await received(await withCachesOf(honest, other, ["invoices", "shown"]));
  const text = verificationText(await verify(session.snapshot));
  expect(text).toContain('Different: invoices. Values differ.\n  Row 1, amount: stored "900.10", rebuilt "100.10"');
  expect(text).toContain('Different: shown. Values differ.\n  Row 1, total: stored "921.00", rebuilt "121.00"');
  expect(await rowsOf(session, "shown")).toEqual([["921.00"]]);
});

test("a cache that moves rows to other lines of the file is found", async () => {
  const sql = "FROM invoices";
  const forged = await withCachesOf(await bundleOf(sql), await bundleOf(sql, `Invoices\n\n${INVOICES}`), ["invoices"]);
  expect(await whys(await received(forged))).toEqual({ invoices: "file-rows", shown: "same" });
});

test.each([
  ["FROM invoices ORDER BY invoice DESC", "FROM invoices", "order", "only their order"],
  ["FROM invoices LIMIT 2", "FROM invoices", "row-count", "has 2 rows, and the rebuilt one 3 rows"],
  ["SELECT 1 AS a", "SELECT 1 AS b", "columns", "Only the stored result has a (INTEGER)"],
  ["SELECT 'A' COLLATE NOCASE AS a", "SELECT 'a' COLLATE NOCASE AS a", "values", "Values differ"],
  ["SELECT unnest([1, 1, 2]) AS a", "SELECT unnest([1, 2, 2]) AS a", "values", "Values differ"],
  ["SELECT 1 AS a", "SELECT CASE WHEN false THEN 1 ELSE error('no')::INT END AS a", "fails", "cannot be rebuilt"],
])("the result of %s, passed off as that of %s, is different", async (ran, claimed, why, words) => {
  const forged = await altered(await bundleOf(ran), async (manifest, entries) => {
    entries["cells/shown.sql"] = (await entriesOf(await bundleOf(claimed)))["cells/shown.sql"];
    const cell = Object.assign(nodeIn(manifest, "shown"), { sql: claimed });
    manifest.outcomes[cell.id].result.evidence.sql = fingerprintOf(manifest.workspace, cell);
  });
  const { results } = await verify((await received(forged)).snapshot);
  expect(results[1]).toMatchObject({ state: "different", why, reason: expect.stringContaining(words) });
});

test("an altered first page is found, although the cache table is right", async () => {
  const session = await reopen(await chain());
  await session.host.database.commit({ puts: [[assetOf(session, "page", "total"), [["999.00"]]]], deletes: [] });
  expect(await rowsOf(session, "total")).toEqual([["999.00"]]);
  expect((await verify(session.snapshot)).results.filter(({ state }) => state !== "same")).toMatchObject([
    { name: "total", why: "first-page", values: [{ row: 1, column: "total", stored: "999.00", rebuilt: "100.75" }] },
  ]);
});

test("a stored table that is gone or unreadable is neither rebuilt nor removed, and those below are still verified", async () => {
  const session = await reopen(await chain({ long: "FROM range(101)", below: "SELECT count(*) AS n FROM long" }));
  const { database } = session.host;
  const deletes = [
    assetOf(session, "cache", "long"),
    assetOf(session, "page", "northern"),
    assetOf(session, "cache", "total"),
  ];
  await database.commit({ puts: [[assetOf(session, "cache", "northern"), new Blob(["no table"])]], deletes });
  const keys = await database.keys("");
  // The first page of total holds all its rows.
  const expected = { ...ALL_SAME, northern: "result-gone", long: "result-gone", below: "same" };
  expect([await whys(session), await whys(session)]).toEqual([expected, expected]);
  expect(await database.keys("")).toEqual(keys);
});

test("a file that is altered or gone is named, and nothing below it is confirmed", async () => {
  const session = await reopen(await chain());
  const key = recordKey(session.id, `file/${nodesOfKind(session.workspace, "source")[0].files[0].sha256}`);
  const below = { northern: "input-not-rebuilt", total: "input-not-rebuilt" };
  await session.host.database.commit({ puts: [[key, new Blob([`${INVOICES}\n`])]], deletes: [] });
  expect(await whys(session)).toEqual({ invoices: "file-altered", ...below });
  await session.host.database.commit({ puts: [], deletes: [key] });
  expect(await whys(session)).toEqual({ invoices: "file-gone", ...below });
});

test("a clock cell is rebuilt on its recorded clock, and randomness or staleness cannot be judged", async () => {
  let now = new Date("2026-07-31T09:30:00");
  const cells = {
    stamped: "SELECT now() AS moment, current_date AS day",
    drawn: "SELECT uuid() AS id FROM invoices",
    copied: "FROM drawn",
    counted: "SELECT count(*) AS n FROM drawn",
  };
  const session = await chain(cells, testHost({ now: () => now }));
  now = new Date("2026-09-01T12:00:00");
  session.tick();
  setCells(session, { northern: "FROM invoices", unrun: "SELECT 1" });
  expect(await whys(session)).toEqual({
    invoices: "same",
    northern: "stale",
    total: "input-not-rebuilt",
    stamped: "same",
    drawn: "not-repeatable",
    copied: "not-repeatable",
    counted: "same",
    unrun: "never-run",
  });
});

test("tables are freed on the way, and a cancel keeps what was settled", async () => {
  const session = await reopen(await chain({ a: "FROM total", b: "FROM a", c: "FROM b" }));
  const before = await tableCount(session);
  const controller = new AbortController();
  let held = Promise.resolve(before);
  const verification = await verify(session.snapshot, {
    signal: controller.signal,
    onresult({ name }) {
      if (name !== "b") return;
      held = tableCount(session);
      controller.abort();
    },
  });
  expect((await held).tables - before.tables).toBeLessThanOrEqual(2);
  expect(headline(verification)).toBe("Cancelled. Of 6 results, 5 are the same and 1 cannot be said.");
  expect(await tableCount(session)).toEqual(before);
});
