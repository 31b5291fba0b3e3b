import fc from "fast-check";
import * as v from "valibot";
import { expect, test, vi } from "vitest";
import { openLineageEvents } from "../../../src/features/exchange/openlineage/export.ts";
import { pinRun } from "../../../src/features/history/pins.ts";
import { setCell } from "../../../src/core/commands/nodes.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { wantedAssets } from "../../../src/core/session/assets.ts";
import { asRecordOnly } from "../../../src/model/history/kept.ts";
import { PackedRunSchema, packRuns, unpackRuns } from "../../../src/model/history/packing.ts";
import { checkRoomForPins, retained, RETENTION } from "../../../src/model/history/retention.ts";
import { listWorkspaces } from "../../../src/storage/catalogue.ts";
import { WorkspaceStore } from "../../../src/storage/workspace-store.ts";
import { storageFixture } from "../../fixtures/read.ts";
import { idOf, openSession, reopen } from "../../support/session.ts";
import { firstMonth, nextMonth, storedKeys } from "./month.ts";

const runsOf = (session: Session) => session.state.value.runs;
const idsOf = (runs: readonly { id: string }[]) => runs.map(({ id }) => id);
const bytesOf = (runs) => JSON.stringify(packRuns(runs)).length;

async function oddments() {
  const database = await storageFixture(1);
  const { id } = (await listWorkspaces(database)).find(({ name }) => name === "Oddments")!;
  const load = async () => {
    const store = new WorkspaceStore(database, id);
    return { store, contents: await store.load("Oddments") };
  };
  return { load, ...(await load()) };
}

test("SQL, columns and rules that stay the same are stored once, however often they run", async () => {
  const session = await openSession();
  await firstMonth(session);
  setCell(session, "long", "SELECT amount AS lengthy_name FROM orders WHERE 'lengthy text' <> ''");
  const rule = { kind: "query", title: "Lengthy title", sql: "FROM long WHERE false" } as const;
  const checks = [{ id: "own", rule, severity: "warn" } as const];
  session.edit({ kind: "annotate", node: idOf(session, "long"), changes: { checks } });
  await runStale(session);
  const mentions = () => JSON.stringify(packRuns(runsOf(session))).match(/lengthy/gi)!.length;
  const once = mentions();
  for (let month = 0; month < 3; month++) await nextMonth(session, month);
  expect(runsOf(session).at(-1)).toMatchObject({ cells: [{}, { name: "long" }], checks: [{ rule }] });
  expect(mentions()).toBe(once);
});

test("any choice of runs, kept or not, is unpacked as it was packed, and stored as it is", async () => {
  const { contents } = await oddments();
  const fates = fc.array(fc.constantFrom("kept", "record", "gone"), { minLength: contents.runs.length });
  await fc.assert(
    fc.asyncProperty(fates, async (fate) => {
      const { store, contents: all, load } = await oddments();
      await store.save(all, new Map(), wantedAssets(all), new Date());
      const runs = all.runs.flatMap((run, at) => ({ kept: run, record: asRecordOnly(run), gone: [] })[fate[at]]);
      const sent = v.parse(v.array(PackedRunSchema), JSON.parse(JSON.stringify(packRuns(runs))));
      expect(unpackRuns(sent)).toEqual(runs);
      await store.save({ ...all, runs }, new Map(), new Set(), new Date());
      expect((await load()).contents.runs).toEqual(runs);
    }),
    { seed: 5, numRuns: 12 },
  );
});

test("the runs of format 1 all open, and take less room from the first save on", async () => {
  const { store, contents, load } = await oddments();
  await store.save(contents, new Map(), wantedAssets(contents), new Date());
  expect((await load()).contents.runs).toEqual(contents.runs);
  const records = contents.runs.map(asRecordOnly);
  expect(bytesOf(records)).toBeLessThan(JSON.stringify(records).length);
  expect(unpackRuns(packRuns(records).slice(2))).toBeUndefined();
});

test("old records go, but not a pinned run, the maker of a result, or what later ones need of the sources", async () => {
  let session = await openSession();
  const july = await firstMonth(session);
  pinRun(session, july, "July");
  setCell(session, "constant", "SELECT 1");
  const maker = (await runStale(session)).id;
  await nextMonth(session, 20);
  const later: string[] = [];
  for (let round = 0; round < 4; round++) {
    setCell(session, "total", `SELECT sum(amount) + ${round} AS total FROM orders`);
    later.push((await runStale(session)).id);
  }
  const readings = async () =>
    (await openLineageEvents(session.snapshot)).events
      .filter(({ job, eventType }) => job.name === "orders" && eventType === "COMPLETE")
      .map(({ inputs }) => inputs);
  const before = await readings();
  const records = runsOf(session).map((run) => (run.pin ? run : asRecordOnly(run)));
  for (const most of [3, 2]) {
    const runs = most === 3 ? records : runsOf(session);
    session.dispatch({ kind: "runs", runs: retained(runs, session.workspace, { ...RETENTION, records: most }) });
    session = await reopen(session);
  }
  expect(idsOf(runsOf(session))).toEqual([july, maker, ...later.slice(-2)]);
  expect(runsOf(session).map(({ goneBefore }) => goneBefore)).toEqual([undefined, undefined, 3, undefined]);
  expect(await storedKeys(session, "run")).toHaveLength(4);
  expect(await readings()).toEqual(before);
  expect(before).toHaveLength(2);
});

test("a run lets the oldest record go, and writes only a few", async () => {
  const session = await openSession();
  await firstMonth(session);
  const [first] = runsOf(session);
  const copies = Array.from({ length: RETENTION.records + 10 }, (_, at) => ({ ...asRecordOnly(first), id: `r${at}` }));
  session.dispatch({ kind: "runs", runs: [...copies, first] });
  await session.saver.saveDocument();
  const commit = vi.spyOn(session.host.database, "commit");
  await nextMonth(session, 20);
  await session.saver.saveDocument();
  expect(runsOf(session)[0]).toMatchObject({ id: "r10", goneBefore: 10 });
  expect(await storedKeys(session, "run")).toHaveLength(RETENTION.records + 2);
  const written = commit.mock.calls.flatMap(([{ puts }]) => puts.filter(([key]) => key.includes("/run/")));
  expect(written.length).toBeLessThan(6);
});

test("SQL that is long and new in every run cannot outgrow a backup, nor can pins", async () => {
  const session = await openSession();
  const ids: string[] = [];
  for (let round = 0; round < 6; round++) {
    setCell(session, "long", `SELECT ${round} /* ${"x".repeat(10_000)} */`);
    ids.push((await runStale(session)).id);
  }
  pinRun(session, ids[0], "First");
  const runs = retained(runsOf(session), session.workspace, { ...RETENTION, allBytes: 70_000 });
  expect(idsOf(runs)).toEqual([ids[0], ...ids.slice(-2)]);
  expect(bytesOf(runs)).toBeLessThan(70_000);
  const records = runsOf(session).map(asRecordOnly);
  expect(idsOf(retained(records, session.workspace, { ...RETENTION, recordBytes: 25_000 }))).toEqual(ids.slice(-2));

  expect(() => checkRoomForPins(runs, { ...RETENTION, pins: 1, pinnedBytes: 30_000 })).not.toThrow();
  expect(() => checkRoomForPins(runs, { ...RETENTION, pins: 0 })).toThrow("Unpin another run");
  expect(() => checkRoomForPins(runs, { ...RETENTION, pinnedBytes: 15_000 })).toThrow("Unpin another run");
});
