import { expect, test } from "vitest";
import { runStale } from "../../../src/core/run/source-run.ts";
import { saveAsNewWorkspace } from "../../../src/features/exchange/bundle/rescue.ts";
import { replaceFile } from "../../../src/features/sources/next-file/next-file.ts";
import { createWorkspace, takeOver } from "../../../src/features/workspaces/commands.ts";
import type { WorkspaceManager } from "../../../src/features/workspaces/manager.ts";
import { buildChain, INVOICES, setCells, statesOf } from "../../support/cells.ts";
import { FaultyDatabase } from "../../support/faulty-database.ts";
import { idOf, openManager, reopen, rowsOf, testHost, textFile } from "../../support/session.ts";

async function savedManager(database = new FaultyDatabase()) {
  const manager = await openManager(testHost({ database }));
  await buildChain(manager.session);
  setCells(manager.session, { drawn: "SELECT random() FROM range(300)" });
  await runStale(manager.session);
  await manager.session.saver.saved();
  return manager;
}

async function clear({ host: { database } }: WorkspaceManager) {
  await database.commit({ puts: [], deletes: await database.keys("") });
}

test("cleared storage is noticed without an edit, and the workspace cannot be left behind", async () => {
  const manager = await savedManager();
  await clear(manager);
  await manager.session.access.look();
  expect(manager.session.state.value.save).toMatchObject({ state: "failed", isFinal: true });
  await expect(createWorkspace(manager, "August")).rejects.toThrow(/storage has been cleared/);
  expect(await manager.host.database.keys("")).toEqual([]);
});

test("what is left is saved as a new workspace, which runs again once it has its file", async () => {
  const manager = await savedManager();
  const drawn = await rowsOf(manager.session, "drawn");
  await clear(manager);
  setCells(manager.session, { later: "SELECT 1" });
  await saveAsNewWorkspace(manager);

  const session = await reopen(manager.session);
  expect(session.workspace.name).toBe("My workspace");
  expect(statesOf(session)).toMatchObject({ invoices: "blocked", total: "blocked", drawn: "fresh", later: "stale" });
  expect(await rowsOf(session, "drawn")).toEqual(drawn);
  await replaceFile(session, idOf(session, "invoices"), textFile("invoices.csv", INVOICES));
  await runStale(session);
  expect(await rowsOf(session, "total")).toEqual([["100.75"]]);
});

test("if that fails too, the tab works on, and can try again", async () => {
  const database = new FaultyDatabase();
  const manager = await savedManager(database);
  await clear(manager);
  database.fails = () => true;
  await expect(saveAsNewWorkspace(manager)).rejects.toMatchObject({ code: "storage-failed" });
  setCells(manager.session, { later: "SELECT 1" });
  database.fails = () => false;
  await saveAsNewWorkspace(manager);
  expect(statesOf(await reopen(manager.session))).toHaveProperty("later");
});

test("a read-only tab has the same way out", async () => {
  const first = await savedManager();
  const second = await openManager(first.host);
  await clear(first);
  await expect(takeOver(second.session)).rejects.toThrow(/no longer in the browser's storage/);
  await saveAsNewWorkspace(second);
  expect(second.session.state.value.readOnly).toBe(false);
  expect(statesOf(second.session)).toMatchObject({ total: "blocked", drawn: "stale" });
});
