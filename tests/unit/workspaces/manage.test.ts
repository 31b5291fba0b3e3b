import { expect, test } from "vitest";
import {
  createWorkspace,
  deleteWorkspace,
  duplicateWorkspace,
  eraseWorkspace,
  openWorkspace,
  renameWorkspace,
  restoreWorkspace,
} from "../../../src/features/workspaces/commands.ts";
import { eraseExpired } from "../../../src/features/workspaces/manager.ts";
import { buildChain, setCells, statesOf } from "../../support/cells.ts";
import { openManager, rowsOf, testHost } from "../../support/session.ts";

const namesOn = (manager) => manager.state.value.workspaces.map(({ name }) => name).sort();

test("switching saves the workspace that is left", async () => {
  const manager = await openManager();
  const first = manager.session.id;
  await buildChain(manager.session);
  await createWorkspace(manager, "August");
  expect(manager.session.workspace.nodes).toEqual([]);
  await openWorkspace(manager, first);
  expect(await rowsOf(manager.session, "total")).toEqual([["100.75"]]);
});

test("a duplicate stands alone once its original is deleted", async () => {
  const manager = await openManager();
  const original = manager.session.id;
  await renameWorkspace(manager, "July");
  await buildChain(manager.session);
  await duplicateWorkspace(manager);
  await deleteWorkspace(manager, original);
  await eraseWorkspace(manager, original);
  expect(namesOn(manager)).toEqual(["July copy"]);
  expect((await manager.host.database.keys("")).filter((key) => key.includes(original))).toEqual([]);
  expect(statesOf(manager.session).total).toBe("fresh");
  expect(await rowsOf(manager.session, "invoices")).toHaveLength(3);
});

test("deleting the only workspace leaves an empty one", async () => {
  const manager = await openManager();
  setCells(manager.session, { one: "SELECT 1" });
  await deleteWorkspace(manager, manager.session.id);
  expect([namesOn(manager), manager.session.workspace.nodes]).toEqual([["My workspace"], []]);
});

test("a name that is taken or empty is refused", async () => {
  const manager = await openManager();
  await expect(createWorkspace(manager, "MY WORKSPACE")).rejects.toMatchObject({ code: "name-taken" });
  await expect(renameWorkspace(manager, " ")).rejects.toMatchObject({ code: "bad-name" });
  expect(namesOn(manager)).toEqual(["My workspace"]);
});

test("a deleted workspace comes back whole, under a free name", async () => {
  const manager = await openManager();
  const { id } = manager.session;
  await buildChain(manager.session);
  await deleteWorkspace(manager, id);
  await restoreWorkspace(manager, id);
  expect(namesOn(manager)).toEqual(["My workspace", "My workspace 2"]);
  expect(await rowsOf(manager.session, "total")).toEqual([["100.75"]]);
  await expect(
    eraseWorkspace(manager, manager.state.value.workspaces.find((each) => each.id !== id)!.id),
  ).rejects.toThrow(/not erased/);
});

test("a deleted workspace is erased after 30 days, and not before", async () => {
  let now = new Date("2031-01-01T12:00:00Z");
  const host = testHost({ now: () => now });
  const manager = await openManager(host);
  const { id } = manager.session;
  await deleteWorkspace(manager, id);
  const isStored = async () => (await host.database.keys("")).some((key) => key.includes(id));
  now = new Date("2031-01-31T11:59:00Z");
  await eraseExpired(host);
  expect(await isStored()).toBe(true);
  now = new Date("2031-01-31T12:01:00Z");
  await openManager(host);
  await expect.poll(isStored).toBe(false);
});
