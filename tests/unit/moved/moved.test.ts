import { expect, test } from "vitest";
import { runStale } from "../../../src/core/run/source-run.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { baselineOf } from "../../../src/features/compare/moved/baseline.ts";
import { findMoved, MOST_MARKS, MOST_UNASKED_VALUES } from "../../../src/features/compare/moved/find-moved.ts";
import { exportBundle, openBundle } from "../../../src/features/exchange/bundle/commands.ts";
import { resolveReport } from "../../../src/features/report/embeds/resolve.ts";
import { movedFigures } from "../../../src/features/report/moved-figures.ts";
import { replaceFile } from "../../../src/features/sources/next-file/next-file.ts";
import { movedWords } from "../../../src/ui/grid/moved-words.ts";
import { buildChain, setCells } from "../../support/cells.ts";
import { idOf, openManager, openSession, reopen, rowsOf, textFile } from "../../support/session.ts";

const RESTATED = "invoice,region,amount\n4,north,7.00\n3,north,0.65\n1,,100.20\n";
const { signal } = new AbortController();

const baseline = (session: Session, name: string) =>
  baselineOf(session.state.value.runs, session.analysis, idOf(session, name))!;
const moved = (session: Session, name: string, isAsked = false) =>
  findMoved(session.snapshot, baseline(session, name), { isAsked, signal });
const words = async (session: Session, name: string, isAsked = false) =>
  movedWords((await moved(session, name, isAsked))!, "since then");

async function restated() {
  const session = await openSession();
  await buildChain(session);
  expect(baseline(session, "total")).toBeUndefined();
  await session.saver.saved();
  await replaceFile(session, idOf(session, "invoices"), textFile("invoices.csv", RESTATED));
  await runStale(session);
  return session;
}

async function edited(before: string, after: string) {
  const session = await openSession();
  for (const sql of [before, after]) {
    setCells(session, { cell: sql });
    await runStale(session);
    await session.saver.saved();
  }
  return session;
}

test("marks follow rows by their key, and outlast a run that leaves the node alone", async () => {
  const session = await restated();
  setCells(session, { other: "SELECT 1" });
  await runStale(session);
  await session.saver.saved();
  const tables = () => session.host.engine.query("SELECT count(*) FROM duckdb_tables()");
  const before = await tables();

  const earlier = new Map([
    [1, "north"],
    [2, "100.10"],
  ]);
  expect((await moved(session, "invoices"))?.marks).toEqual(
    new Map<number, unknown>([
      [0, "added"],
      [2, earlier],
    ]),
  );
  expect(await words(session, "invoices")).toBe("2 values moved, 1 row added, 1 removed since then.");
  expect((await moved(session, "total"))?.marks).toEqual(new Map([[0, new Map([[0, "100.75"]])]]));
  expect(await tables()).toEqual(before);
});

test("after reopening, nothing is opened until it is asked for", async () => {
  const session = await reopen(await restated());
  expect(await moved(session, "total")).toBeUndefined();
  expect(session.tables.find(baseline(session, "total").after.version)).toBeUndefined();
  expect(await words(session, "total", true)).toBe("1 value moved since then.");
});

test("an earlier table that was never stored is built again, but a sender's SQL waits to be asked for", async () => {
  const manager = await openManager();
  for (const sql of ["SELECT 1 AS n", "SELECT 2 AS n"]) {
    setCells(manager.session, { cell: sql });
    await runStale(manager.session);
  }
  const recorded = baseline(manager.session, "cell").run.snapshot.outcomes[idOf(manager.session, "cell")].result!;
  // However busy the machine was.
  recorded.durationMs = 1;
  expect(await words(manager.session, "cell")).toBe("1 value moved since then.");

  await openBundle(manager, await exportBundle(manager.session, { caches: true, history: true }));
  expect(await rowsOf(manager.session, "cell")).toEqual([["2"]]);
  expect(await moved(manager.session, "cell")).toBeUndefined();
  expect(await words(manager.session, "cell", true)).toBe("1 value moved since then.");
});

test("a column is followed by its name, and an earlier NULL is a value", async () => {
  const session = await edited(
    "SELECT 'a' AS k, NULL::INT AS n, 1.5 AS m",
    "SELECT 0 AS extra, 1.50 AS m, 2 AS n, 'a' AS k",
  );
  expect((await moved(session, "cell"))?.marks).toEqual(new Map([[0, new Map([[2, null]])]]));
  expect(await words(session, "cell")).toBe("1 value moved, 1 column added since then.");
});

test("with no key nothing is marked, and another order moves nothing", async () => {
  const grid = (last: number) => `FROM (VALUES (1, 1), (1, 2), (2, 1), (2, ${last})) t(x, y)`;
  const session = await edited(grid(2), grid(3));
  expect((await moved(session, "cell"))?.marks).toBeUndefined();
  expect(await words(session, "cell")).toContain("No key matches the rows, so no values are marked.");
  setCells(session, { cell: `${grid(3)} ORDER BY y DESC` });
  await runStale(session);
  expect(await words(session, "cell")).toBe("No value moved since then.");
});

test("a large table waits to be asked, and too many changes are counted and not marked", async () => {
  const sql = (step: number) =>
    `SELECT range AS id, (range <= ${MOST_MARKS})::INT * ${step} AS n FROM range(${MOST_UNASKED_VALUES / 2 + 1})`;
  const session = await edited(sql(1), sql(2));
  expect(await moved(session, "cell")).toBeUndefined();
  expect(await words(session, "cell", true)).toBe("100,001 values moved since then. That is too many to mark.");
});

test.each([
  [400_000, 400_001],
  [400_000, 1],
])("a few values that go from %i to %i characters wait to be asked too", async (...lengths) => {
  const [before, after] = lengths.map((n) => `SELECT range AS id, repeat('x', ${n}) AS note FROM range(60)`);
  const session = await edited(before, after);
  expect(await moved(session, "cell")).toBeUndefined();
  expect((await moved(session, "cell", true))?.values).toBe(60);
});

test("a report's earlier figure is in its format, and a change that rounding hides is not marked", async () => {
  const session = await edited("SELECT 0.1234 AS rate, 1200.41 AS net", "SELECT 0.25 AS rate, 1200.42 AS net");
  const text = "{{ cell.rate | percent, 1 decimals }} {{ cell.net | 0 decimals }}\n\n{{ table cell }}";
  const resolved = await resolveReport(session.snapshot, text, signal);
  expect(resolved.errors).toEqual([]);
  const figures = movedFigures(text, resolved, baseline(session, "cell"), (await moved(session, "cell"))!.marks!);
  expect(figures.map(({ text, was }) => [was, text])).toEqual([
    ["12.3%", "25.0%"],
    ["0.1234", "0.25"],
    ["1,200.41", "1,200.42"],
  ]);
});

test("single rows that share no column are not the same row", async () => {
  const session = await edited("SELECT 1 AS a", "SELECT 2 AS b");
  expect(await words(session, "cell", true)).toMatch(/^1 row new or changed, 1 gone or changed, 1 column added/);
});
