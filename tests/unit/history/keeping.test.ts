import { expect, test, vi } from "vitest";
import { setCell } from "../../../src/core/commands/nodes.ts";
import { undo } from "../../../src/core/commands/undo.ts";
import { runChecks } from "../../../src/core/run/run-checks.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { pinRun, trimHistory, unpinningLoses, unpinRun } from "../../../src/features/history/pins.ts";
import { replaceFile } from "../../../src/features/sources/next-file/next-file.ts";
import { duplicateWorkspace } from "../../../src/features/workspaces/commands.ts";
import { costOf, storageReport } from "../../../src/features/workspaces/usage.ts";
import { isKept } from "../../../src/model/history/kept.ts";
import { newCell } from "../../../src/model/workspace.ts";
import { FaultyDatabase } from "../../support/faulty-database.ts";
import { idOf, openManager, openSession, reopen, rowsOf, testHost, textFile } from "../../support/session.ts";
import { firstMonth, nextMonth, ordersFile, pastOf, storedKeys } from "./month.ts";

const keptIds = (session: Session) => session.state.value.runs.filter(isKept).map(({ id }) => id);

const historyCost = ({ state, saver }: Session) => costOf(state.value, (asset) => saver.read(asset));

test("over 50 rounds, storage holds a pinned run and the latest 20, and no more", { timeout: 120_000 }, async () => {
  let session = await openSession();
  const july = await firstMonth(session);
  pinRun(session, july, "July close");
  expect(unpinningLoses(session.snapshot, july)).toBeUndefined();
  await session.saver.saved();
  const rounds: string[] = [];
  for (let round = 0; round < 50; round++) {
    rounds.push(await nextMonth(session, 100 + round));
    // Reopening ends undo, which also holds files.
    if (round % 10 === 9) session = await reopen(session);
    else await session.saver.saved();
  }
  setCell(session, "spare", "SELECT 1");
  session = await reopen(session);

  expect(keptIds(session)).toEqual([july, ...rounds.slice(-20)]);
  expect(await storedKeys(session, "run")).toHaveLength(51);
  expect(await storedKeys(session, "file")).toHaveLength(21);
  // Two tables each: now, before, and pinned.
  expect(await storedKeys(session, "cache")).toHaveLength(6);
  expect(await storedKeys(session, "page")).toHaveLength(6);
  await expect(async () => session.snapshot.openPast(rounds[29])).rejects.toMatchObject({ code: "run-not-kept" });
  expect(() => pinRun(session, rounds[29], "Late")).toThrow(/no longer kept/);

  await session.saver.clearCaches();
  expect(await storedKeys(session, "cache")).toEqual([]);
  expect(await rowsOf(await pastOf(session, rounds[30]), "total")).toEqual([["135"]]);
  expect(await rowsOf(await pastOf(session, july), "orders")).toHaveLength(2);

  expect(unpinningLoses(session.snapshot, july)?.files).toMatchObject([{ name: "orders.csv" }]);
  unpinRun(session, july);
  const commit = vi.spyOn(session.host.database, "commit");
  await session.saver.saveDocument();
  expect(commit).toHaveBeenCalledOnce();
  expect(await storedKeys(session, "file")).toHaveLength(20);
  session = await reopen(session);
  expect(keptIds(session)).toEqual(rounds.slice(-20));
  expect(await rowsOf(await pastOf(session, rounds[30]), "total")).toEqual([["135"]]);
});

test("runs that changed nothing, and checks by themselves, push no history out", async () => {
  const session = await openSession();
  const july = await firstMonth(session);
  const quiet: string[] = [];
  for (let round = 0; round < 25; round++) {
    const checks = [{ id: "size", rule: { kind: "row-count", max: round }, severity: "warn" } as const];
    session.edit({ kind: "annotate", node: idOf(session, "orders"), changes: { checks } });
    await runChecks(session);
    quiet.push((await runStale(session, { from: idOf(session, "total") })).id);
  }
  expect(session.state.value.runs).toHaveLength(51);
  expect(keptIds(session)).toEqual([july, ...quiet.slice(-20)]);
});

test("a pin made during a run stays, and its name must be free", async () => {
  const session = await openSession();
  const july = await firstMonth(session);
  setCell(session, "a", "SELECT 1");
  setCell(session, "b", "SELECT 2");
  const stop = session.state.subscribe(({ runs }) => {
    if (runs.length < 2) return;
    stop();
    pinRun(session, july, "July close");
  });
  const august = (await runStale(session)).id;
  expect(session.state.value.runs.map(({ pin }) => pin)).toEqual(["July close", undefined]);
  expect(() => pinRun(session, august, "july CLOSE")).toThrow(/Another run is pinned/);
  expect(() => pinRun(session, august, " ")).toThrow(/empty/);
});

test("a snapshot stores only what differs from the one before, and typing rewrites none", async () => {
  let session = await openSession();
  const cells = Array.from({ length: 30 }, (_, at) => newCell(`c${at}`, `SELECT 'unchanging ${at}'`));
  session.edit({ kind: "add", nodes: cells });
  for (let round = 0; round < 22; round++) {
    setCell(session, "edited", `SELECT ${round}`);
    await runStale(session);
    await session.saver.saveDocument();
  }
  const { runs } = session.state.value;
  await session.close();
  session = await openSession(session.host);
  expect(session.state.value.runs).toEqual(runs);
  const stored = await session.host.database.entries(`workspace/${session.id}/run/`);
  const holding = stored.filter(([, run]) => JSON.stringify(run).includes("unchanging 7"));
  // The record of the run that ran it, and the oldest snapshot.
  expect(holding).toHaveLength(2);
  expect((await historyCost(session)).bytes.records).toBeLessThan(JSON.stringify(stored).length);

  const commit = vi.spyOn(session.host.database, "commit");
  setCell(session, "edited", "SELECT 'typing'");
  await session.saver.saveDocument();
  expect(commit.mock.calls[0][0].puts.filter(([key]) => key.includes("/run/"))).toEqual([]);
});

test("history's cost is what only it keeps, goes into a copy, and can be given up", async () => {
  const manager = await openManager();
  const july = await firstMonth(manager.session);
  await manager.session.saver.saved();
  expect((await historyCost(manager.session)).bytes).toMatchObject({ files: 0, caches: 0 });
  await nextMonth(manager.session, 20);
  await duplicateWorkspace(manager);

  const { session } = manager;
  const cost = await historyCost(session);
  expect(cost).toMatchObject({ keptRuns: 2, pinnedRuns: 0, bytes: { files: ordersFile(10).size } });
  expect(cost.bytes.caches).toBeGreaterThan(0);
  expect((await storageReport(manager)).workspaces.map(({ history }) => history?.bytes.files)).toEqual([
    cost.bytes.files,
    cost.bytes.files,
  ]);
  expect(await rowsOf(await pastOf(session, july), "total")).toEqual([["15"]]);

  trimHistory(session);
  await session.saver.saved();
  expect(await historyCost(session)).toMatchObject({ keptRuns: 1, bytes: { files: 0, caches: 0 } });
  expect(await storedKeys(session, "file")).toHaveLength(1);
});

test("taking back a file that found no room heals the save, though a run has read it", async () => {
  const database = new FaultyDatabase();
  const session = await openSession(testHost({ database }));
  const july = await firstMonth(session);
  await session.saver.saveDocument();
  database.room = 100;
  await replaceFile(session, idOf(session, "orders"), textFile("big.csv", `id,amount\n${"1,1\n".repeat(100)}`));
  await runStale(session);
  await expect(session.saver.saveDocument()).rejects.toMatchObject({ code: "storage-full" });
  expect(keptIds(session)).toHaveLength(2);

  undo(session);
  await session.saver.saveDocument();
  expect(keptIds(session)).toEqual([july]);
});

test("a second tab opens the first one's history, and a later save does not move it", async () => {
  const first = await openSession();
  const july = await firstMonth(first);
  await first.saver.saved();
  const second = await openSession(first.host);
  const past = await pastOf(second, july);
  await nextMonth(first, 20);
  await first.saver.saved();
  await expect.poll(() => keptIds(second)).toHaveLength(2);
  expect(await rowsOf(past, "total")).toEqual([["15"]]);
  expect(() => pinRun(second, july, "July")).toThrow(/another tab/);
});
