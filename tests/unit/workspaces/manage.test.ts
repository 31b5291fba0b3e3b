import { expect, test } from "vitest";
import { eraseExpired } from "../../../src/features/workspaces/deleted.ts";
import {
  createWorkspace,
  deleteWorkspace,
  duplicateWorkspace,
  eraseWorkspace,
  openWorkspace,
  renameWorkspace,
  restoreWorkspace,
} from "../../../src/features/workspaces/manage.ts";
import { buildChain, setCells, statesOf } from "../../support/cells.ts";
import { openDesk, rowsOf, testHost } from "../../support/session.ts";

const namesOn = (desk) => desk.state.value.workspaces.map(({ name }) => name).sort();

test("switching saves the workspace that is left", async () => {
  const desk = await openDesk();
  const first = desk.session.id;
  await buildChain(desk.session);
  await createWorkspace(desk, "August");
  expect(desk.session.workspace.nodes).toEqual([]);
  await openWorkspace(desk, first);
  expect(await rowsOf(desk.session, "total")).toEqual([["100.75"]]);
});

test("a duplicate stands alone once its original is deleted", async () => {
  const desk = await openDesk();
  const original = desk.session.id;
  await renameWorkspace(desk, "July");
  await buildChain(desk.session);
  await duplicateWorkspace(desk);
  await deleteWorkspace(desk, original);
  await eraseWorkspace(desk, original);
  expect(namesOn(desk)).toEqual(["July copy"]);
  expect((await desk.host.database.keys("")).filter((key) => key.includes(original))).toEqual([]);
  expect(statesOf(desk.session).total).toBe("fresh");
  expect(await rowsOf(desk.session, "invoices")).toHaveLength(3);
});

test("deleting the only workspace leaves an empty one", async () => {
  const desk = await openDesk();
  setCells(desk.session, { one: "SELECT 1" });
  await deleteWorkspace(desk, desk.session.id);
  expect([namesOn(desk), desk.session.workspace.nodes]).toEqual([["My workspace"], []]);
});

test("a name that is taken or empty is refused", async () => {
  const desk = await openDesk();
  await expect(createWorkspace(desk, "MY WORKSPACE")).rejects.toMatchObject({ code: "name-taken" });
  await expect(renameWorkspace(desk, " ")).rejects.toMatchObject({ code: "bad-name" });
  expect(namesOn(desk)).toEqual(["My workspace"]);
});

test("a deleted workspace comes back whole, under a free name", async () => {
  const desk = await openDesk();
  const { id } = desk.session;
  await buildChain(desk.session);
  await deleteWorkspace(desk, id);
  await restoreWorkspace(desk, id);
  expect(namesOn(desk)).toEqual(["My workspace", "My workspace 2"]);
  expect(await rowsOf(desk.session, "total")).toEqual([["100.75"]]);
  await expect(eraseWorkspace(desk, desk.state.value.workspaces.find((each) => each.id !== id)!.id)).rejects.toThrow(
    /not erased/,
  );
});

test("a deleted workspace is erased after 30 days, and not before", async () => {
  let now = new Date("2031-01-01T12:00:00Z");
  const host = testHost({ now: () => now });
  const desk = await openDesk(host);
  const { id } = desk.session;
  await deleteWorkspace(desk, id);
  const isStored = async () => (await host.database.keys("")).some((key) => key.includes(id));
  now = new Date("2031-01-31T11:59:00Z");
  await eraseExpired(host);
  expect(await isStored()).toBe(true);
  now = new Date("2031-01-31T12:01:00Z");
  await openDesk(host);
  await expect.poll(isStored).toBe(false);
});
