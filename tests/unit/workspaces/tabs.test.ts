import { expect, test } from "vitest";
import { prepareForReload } from "../../../src/app/page-life.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import { setDraft, unsavedDraft } from "../../../src/core/session/state.ts";
import { writeScratch } from "../../../src/features/scratch/scratch.ts";
import {
  createWorkspace,
  deleteWorkspace,
  renameWorkspace,
  restoreWorkspace,
  takeOver,
} from "../../../src/features/workspaces/commands.ts";
import { presenceOf } from "../../../src/storage/catalogue.ts";
import { buildChain, setCells, statesOf } from "../../support/cells.ts";
import { FaultyDatabase } from "../../support/faulty-database.ts";
import { openManager, openSession, reopen, rowsOf, testHost } from "../../support/session.ts";

const namesIn = (session) => session.workspace.nodes.map(({ name }) => name);

test("a second tab is read-only, and follows the first", async () => {
  const first = await openSession();
  const second = await openSession(first.host);
  expect(() => setCells(second, { late: "SELECT 1" })).toThrow(/another tab/);
  await buildChain(first);
  setCells(first, { drawn: "SELECT random()" });
  await runStale(first);
  await first.saver.saved();
  await expect.poll(() => statesOf(second)).toEqual(statesOf(first));
  expect(await rowsOf(second, "drawn")).toEqual(await rowsOf(first, "drawn"));
});

test("taking over, back and forth, loses no edit that was not saved yet", async () => {
  const first = await openSession();
  const second = await openSession(first.host);
  setCells(first, { one: "SELECT 1" });
  await takeOver(second);
  expect(() => setCells(first, { late: "SELECT 1" })).toThrow(/another tab/);
  setCells(second, { two: "SELECT 2" });
  await takeOver(first);
  setCells(first, { three: "SELECT 3" });
  expect(namesIn(await reopen(first))).toEqual(["one", "two", "three"]);
});

test("a tab that cannot save does not hand over", async () => {
  const database = new FaultyDatabase();
  const first = await openSession(testHost({ database }));
  const second = await openSession(first.host);
  database.fails = () => true;
  setCells(first, { one: "SELECT 1" });
  await expect(takeOver(second)).rejects.toThrow(/other tab has work that it cannot save/);
  expect([first.state.value.readOnly, second.state.value.readOnly, namesIn(first)]).toEqual([false, true, ["one"]]);
});

test("even without the lock's help, a tab never writes over another's work", async () => {
  const host = testHost({ locks: { tryAcquire: async () => () => {}, isHeld: async () => false } });
  const [first, second] = [await openSession(host), await openSession(host)];
  setCells(first, { one: "SELECT 1" });
  await first.saver.saved();
  setCells(second, { two: "SELECT 2" });
  await expect(second.saver.saved()).rejects.toMatchObject({ code: "conflict" });
  expect([namesIn(second), namesIn(await reopen(first))]).toEqual([["two"], ["one"]]);
});

test("a scratch query typed before taking over is saved, and the other tab's stays in the history", async () => {
  const first = await openSession();
  const second = await openSession(first.host);
  writeScratch(second, "SELECT 'mine'");
  writeScratch(first, "SELECT 'theirs'");
  expect(unsavedDraft(second.state.value)?.label).toBe("the scratch query");
  await takeOver(second);
  expect(unsavedDraft(second.state.value)).toBeUndefined();
  const { scratch } = (await reopen(second)).workspace;
  expect(scratch).toMatchObject({ sql: "SELECT 'mine'", history: [{ sql: "SELECT 'theirs'" }] });
});

test("a draft holds up a take-over, an update and a change of workspace, until it ends", async () => {
  const manager = await openManager();
  const second = await openSession(manager.host);
  setDraft(manager.session, "field", { label: "the value of rate" });
  await expect(takeOver(second)).rejects.toThrow(/the value of rate is not saved/);
  await expect(createWorkspace(manager, "August")).rejects.toThrow(/the value of rate is not saved/);
  expect(await prepareForReload(manager)).toMatch(/the value of rate/);
  setDraft(manager.session, "field", undefined);
  expect(await prepareForReload(manager)).toBeUndefined();
  await takeOver(second);
  expect(second.state.value.readOnly).toBe(false);
});

test("a read-only tab tells whether the other tab still has the workspace", async () => {
  const first = await openSession();
  const second = await openSession(first.host);
  await second.access.look();
  expect(() => second.assertWritable()).toThrow(/is open in another tab/);
  await first.close();
  await second.access.look();
  expect(() => second.assertWritable()).toThrow(/no longer open in the other tab/);
});

test("a workspace that another tab has deleted comes back only by being restored", async () => {
  const first = await openManager();
  await renameWorkspace(first, "July");
  await first.session.saver.saved();
  const second = await openManager(first.host);
  const { id } = first.session;
  writeScratch(second.session, "SELECT 1");
  await deleteWorkspace(first, id);
  await expect(takeOver(second.session)).rejects.toThrow(/July has been deleted/);
  expect(await presenceOf(first.host.database, id)).toBe("deleted");

  await createWorkspace(first, "July");
  await restoreWorkspace(second, id);
  await second.session.saver.saved();
  expect(second.session.workspace).toMatchObject({ name: "July 2", scratch: { sql: "SELECT 1" } });
  expect(await presenceOf(first.host.database, id)).toBe("present");
});
