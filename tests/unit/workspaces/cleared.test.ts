import { expect, test } from "vitest";
import { runStale } from "../../../src/core/run/source-run.ts";
import { replaceFile } from "../../../src/features/sources/replace.ts";
import { takeOver } from "../../../src/features/workspaces/take-over.ts";
import type { Desk } from "../../../src/features/workspaces/desk.ts";
import { createWorkspace } from "../../../src/features/workspaces/manage.ts";
import { saveAsNewWorkspace } from "../../../src/features/exchange/rescue.ts";
import { buildChain, INVOICES, setCells, statesOf } from "../../support/cells.ts";
import { FaultyDatabase } from "../../support/faulty-database.ts";
import { idOf, openDesk, reopen, rowsOf, testHost, textFile } from "../../support/session.ts";

async function savedDesk(database = new FaultyDatabase()) {
  const desk = await openDesk(testHost({ database }));
  await buildChain(desk.session);
  setCells(desk.session, { drawn: "SELECT random() FROM range(300)" });
  await runStale(desk.session);
  await desk.session.saver.saved();
  return desk;
}

async function clear({ host: { database } }: Desk) {
  await database.commit({ puts: [], deletes: await database.keys("") });
}

test("cleared storage is noticed without an edit, and the workspace cannot be left behind", async () => {
  const desk = await savedDesk();
  await clear(desk);
  await desk.session.access.look();
  expect(desk.session.state.value.save).toMatchObject({ state: "failed", isFinal: true });
  await expect(createWorkspace(desk, "August")).rejects.toThrow(/storage has been cleared/);
  expect(await desk.host.database.keys("")).toEqual([]);
});

test("what is left is saved as a new workspace, which runs again once it has its file", async () => {
  const desk = await savedDesk();
  const drawn = await rowsOf(desk.session, "drawn");
  await clear(desk);
  setCells(desk.session, { later: "SELECT 1" });
  await saveAsNewWorkspace(desk);

  const session = await reopen(desk.session);
  expect(session.workspace.name).toBe("My workspace");
  expect(statesOf(session)).toMatchObject({ invoices: "blocked", total: "blocked", drawn: "fresh", later: "stale" });
  expect(await rowsOf(session, "drawn")).toEqual(drawn);
  await replaceFile(session, idOf(session, "invoices"), textFile("invoices.csv", INVOICES));
  await runStale(session);
  expect(await rowsOf(session, "total")).toEqual([["100.75"]]);
});

test("if that fails too, the tab works on, and can try again", async () => {
  const database = new FaultyDatabase();
  const desk = await savedDesk(database);
  await clear(desk);
  database.fails = () => true;
  await expect(saveAsNewWorkspace(desk)).rejects.toMatchObject({ code: "storage-failed" });
  setCells(desk.session, { later: "SELECT 1" });
  database.fails = () => false;
  await saveAsNewWorkspace(desk);
  expect(statesOf(await reopen(desk.session))).toHaveProperty("later");
});

test("a read-only tab has the same way out", async () => {
  const first = await savedDesk();
  const second = await openDesk(first.host);
  await clear(first);
  await expect(takeOver(second.session)).rejects.toThrow(/no longer in the browser's storage/);
  await saveAsNewWorkspace(second);
  expect(second.session.state.value.readOnly).toBe(false);
  expect(statesOf(second.session)).toMatchObject({ total: "blocked", drawn: "stale" });
});
