import { expect, test } from "vitest";
import { readPage } from "../../../src/core/rows.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import { Engine } from "../../../src/engine/engine.ts";
import { buildChain, setCells, statesOf } from "../../support/cells.ts";
import { idOf, openSession, reopen, rowsOf } from "../../support/session.ts";

async function keysOf(session, kind: string): Promise<string[]> {
  return (await session.host.database.keys("")).filter((key) => key.includes(`/${kind}/`));
}

async function closeAndSpoil(session, spoil: (key: string) => [string, unknown][]) {
  await session.saver.saved();
  await session.close();
  const keys = [...(await keysOf(session, "cache")), ...(await keysOf(session, "page"))];
  await session.host.database.commit({ deletes: keys, puts: keys.flatMap(spoil) });
  return openSession(session.host);
}

test("results and staleness outlive the tab, and first rows need no engine", async () => {
  const first = await openSession();
  await buildChain(first);
  setCells(first, { total: "SELECT count(*) FROM northern" });
  await first.saver.saved();
  await first.close();
  const session = await openSession({
    ...first.host,
    engine: new Engine(() => Promise.reject(new Error("no engine"))),
  });
  expect(statesOf(session)).toEqual({ invoices: "fresh", northern: "fresh", total: "stale" });
  expect(await rowsOf(session, "total")).toEqual([["100.75"]]);
  expect(session.state.value.runs).toEqual(first.state.value.runs);
});

test("a cache table keeps its types, its order and its collation", async () => {
  let session = await openSession();
  setCells(session, {
    mixed: `SELECT (i * 7919) % 5000 AS n, i / 3 AS third, [i] AS list, {due: DATE '2030-01-01' + i::INT} AS nested,
      i::HUGEINT * 10000000000000000000 AS huge, 'a' COLLATE NOCASE AS letter, 'x'::ENUM('x', 'y') AS choice FROM range(5000) t(i)`,
  });
  await runStale(session);
  const before = await readPage(session.snapshot, idOf(session, "mixed"), 4000, 1000);
  session = await reopen(session);
  expect(await readPage(session.snapshot, idOf(session, "mixed"), 4000, 1000)).toEqual(before);
  expect(
    session.tables.find(session.state.value.outcomes[idOf(session, "mixed")].result!.table.version)?.data,
  ).toContain(".");
  setCells(session, { matches: "SELECT count(*) FROM mixed WHERE letter = 'A'" });
  await runStale(session);
  expect(await rowsOf(session, "matches")).toEqual([["5000"]]);
});

test.each([
  ["missing", () => []],
  ["unreadable", (key) => [[key, new Blob([new Uint8Array(70_000).fill(7)])]]],
])("a cache table that is %s is rebuilt and stored again, with nothing going stale", async (_, spoil) => {
  const first = await openSession();
  await buildChain(first);
  const session = await closeAndSpoil(first, spoil as never);
  expect(await rowsOf(session, "total")).toEqual([["100.75"]]);
  expect((await runStale(session)).ran).toEqual([]);
  await session.saver.saved();
  expect(await keysOf(session, "cache")).toHaveLength(3);
});

test("a random cell whose table is gone is stale, and so is what was made from it", async () => {
  const first = await openSession();
  setCells(first, { drawn: "SELECT random() AS x", below: "FROM drawn" });
  await runStale(first);
  const session = await closeAndSpoil(first, () => []);
  expect(statesOf(session)).toEqual({ drawn: "stale", below: "stale" });
  await runStale(session);
  expect(await rowsOf(session, "below")).toEqual(await rowsOf(session, "drawn"));
});

test("storage holds only what the workspace still needs", async () => {
  const session = await openSession();
  await buildChain(session);
  await session.saver.saved();
  for (const sql of ["FROM invoices", "FROM invoices LIMIT 1"]) {
    setCells(session, { northern: sql });
    await runStale(session);
    await session.saver.saved();
    // The three tables, and the previous one of each cell.
    expect(await keysOf(session, "cache")).toHaveLength(5);
  }
  expect(await keysOf(session, "file")).toHaveLength(1);
});

test("work is saved without being asked, and says so only then", async () => {
  const session = await openSession();
  await buildChain(session);
  expect(session.state.value.save.state).toBe("saving");
  await expect.poll(() => session.state.value.save.state, { timeout: 30_000 }).toBe("saved");
  expect(await keysOf(session, "cache")).toHaveLength(3);
});
