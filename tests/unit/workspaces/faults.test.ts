import { expect, test } from "vitest";
import { undo } from "../../../src/core/commands/undo.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import { exportBundle } from "../../../src/features/exchange/bundle/commands.ts";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { replaceFile } from "../../../src/features/sources/next-file/next-file.ts";
import { createWorkspace, openWorkspace } from "../../../src/features/workspaces/commands.ts";
import { clearCaches, storageReport } from "../../../src/features/workspaces/usage.ts";
import { buildChain, INVOICES, setCells, statesOf } from "../../support/cells.ts";
import { FaultyDatabase } from "../../support/faulty-database.ts";
import { idOf, openManager, openSession, reopen, rowsOf, testHost, textFile } from "../../support/session.ts";

/** An import, a run, a new file, another run and a clean-up, each saved. */
const STEPS = [
  (manager) => addFile(manager.session, textFile("invoices.csv", INVOICES)),
  (manager) => setCells(manager.session, { total: "SELECT sum(amount) FROM invoices" }),
  (manager) => runStale(manager.session),
  (manager) =>
    replaceFile(manager.session, idOf(manager.session, "invoices"), textFile("next.csv", `${INVOICES}4,east,9.00\n`)),
  (manager) => runStale(manager.session),
  (manager) => clearCaches(manager),
];

async function viewOf(session) {
  const states = statesOf(session);
  const fresh = Object.keys(states).filter((name) => states[name] === "fresh");
  const rows = await Promise.all(fresh.map((name) => rowsOf(session, name)));
  return { states, rows, runs: session.state.value.runs.length };
}

async function play(database: FaultyDatabase, fails: (commit: number) => boolean) {
  const manager = await openManager(testHost({ database }));
  database.commits = 0;
  database.fails = fails;
  const views = [await viewOf(manager.session)];
  let savedSteps = 0;
  for (const step of STEPS) {
    await Promise.resolve(step(manager)).catch((error) => expect(error.code).toBe("storage-failed"));
    views.push(await viewOf(manager.session));
    await manager.session.saver.saved().catch(() => {});
    if (manager.session.saver.documentIsSaved) savedSteps = views.length - 1;
  }
  await manager.session.close();
  const after = await openSession(testHost({ database: database.sound }));
  return { views, savedSteps, found: await viewOf(after) };
}

test("whichever write fails, or is the last before a crash, the workspace opens as it was after some step", async () => {
  const sound = new FaultyDatabase();
  const { views } = await play(sound, () => false);
  expect(sound.commits).toBeGreaterThan(9);
  for (let failing = 0; failing < sound.commits; failing++) {
    const crashed = await play(new FaultyDatabase(), (commit) => commit >= failing);
    expect(crashed.views, "work in memory goes on").toEqual(views);
    expect(views.slice(crashed.savedSteps, crashed.savedSteps + 2)).toContainEqual(crashed.found);
    const hiccup = await play(new FaultyDatabase(), (commit) => commit === failing);
    expect(hiccup.found).toEqual(views[hiccup.savedSteps]);
    expect(hiccup.savedSteps).toBe(STEPS.length);
  }
});

test("after a failed save the warning stays, export works, and a later save heals it", async () => {
  const database = new FaultyDatabase();
  const session = await openSession(testHost({ database }));
  database.fails = () => true;
  await buildChain(session);
  await expect(session.saver.saved()).rejects.toThrow(/storage/);
  setCells(session, { more: "SELECT 1" });
  expect(session.state.value.save.state).toBe("failed");
  expect((await exportBundle(session)).size).toBeGreaterThan(1000);
  database.fails = () => false;
  await expect.poll(() => session.state.value.save.state, { timeout: 30_000 }).toBe("saved");
  expect(await rowsOf(await reopen(session), "total")).toEqual([["100.75"]]);
});

async function cachesIn(database, id: string) {
  return (await database.keys(`workspace/${id}/cache/`)).length;
}

test("when space runs short, what can be rebuilt goes first, in closed workspaces too", async () => {
  const database = new FaultyDatabase();
  const manager = await openManager(testHost({ database }));
  const july = manager.session.id;
  await buildChain(manager.session);
  setCells(manager.session, { drawn: "SELECT random()", broken: "SELECT 42" });
  await runStale(manager.session);
  setCells(manager.session, { broken: "SELECT nothing" });
  await runStale(manager.session);
  const drawn = await rowsOf(manager.session, "drawn");
  await createWorkspace(manager, "August");

  database.room = (await database.used()) + 100;
  await addFile(manager.session, textFile("large.csv", `n\n${"1234\n".repeat(16_000)}`));
  await manager.session.saver.secured();
  expect([manager.session.state.value.save.state, await cachesIn(database, july)]).toEqual(["saved", 2]);

  await openWorkspace(manager, july);
  expect(await rowsOf(manager.session, "drawn")).toEqual(drawn);
  setCells(manager.session, { check: "FROM total" });
  await runStale(manager.session, { target: idOf(manager.session, "check") });
  expect([await rowsOf(manager.session, "check"), await rowsOf(manager.session, "broken")]).toEqual([
    [["100.75"]],
    [["42"]],
  ]);
});

test("taking back an import that found no room heals the save", async () => {
  const database = new FaultyDatabase();
  const session = await openSession(testHost({ database }));
  database.room = 10;
  await addFile(session, textFile("invoices.csv", INVOICES));
  await expect(session.saver.saved()).rejects.toMatchObject({ code: "storage-full" });
  undo(session);
  await session.saver.saved();
  expect(session.state.value.save.state).toBe("saved");
});

test("clean-up leaves alone a workspace that another tab has open, though both hold the same file", async () => {
  const first = await openManager();
  await buildChain(first.session);
  await first.session.saver.saved();
  const second = await openManager(first.host);
  await createWorkspace(second, "August");
  await buildChain(second.session);
  await second.session.saver.saved();

  const cleared = await clearCaches(second);
  expect([cleared.inUse, cleared.bytes > 0]).toEqual([["My workspace"], true]);
  second.session.edit({ kind: "remove", node: idOf(second.session, "invoices") });
  const { workspaces } = await storageReport(second);
  const bytesOf = (name) => workspaces.find((each) => each.name === name)!.bytes;
  expect([bytesOf("August").caches, bytesOf("My workspace").files]).toEqual([0, INVOICES.length]);
  expect(await cachesIn(first.host.database, first.session.id)).toBe(3);
});
