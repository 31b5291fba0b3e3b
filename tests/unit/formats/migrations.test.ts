import { expect, test, vi } from "vitest";
import { exportBundle, openBundle } from "../../../src/features/exchange/bundle/commands.ts";
import { openWorkspace } from "../../../src/features/workspaces/commands.ts";
import { wantedAssets } from "../../../src/core/session/assets.ts";
import { FORMAT } from "../../../src/model/format/format.ts";
import { MIGRATIONS } from "../../../src/model/format/migrations.ts";
import { listWorkspaces } from "../../../src/storage/catalogue.ts";
import { recordKey } from "../../../src/storage/keys.ts";
import { WorkspaceStore } from "../../../src/storage/workspace-store.ts";
import { bundleFixture, storageFixture } from "../../fixtures/read.ts";
import { altered } from "../../support/bundle.ts";
import { openManager, rowsOf, testHost } from "../../support/session.ts";

// Two more formats, whose migrations each leave a trace in the document and in every run.
vi.mock("../../../src/model/format/migrations.ts", async (original) => {
  const step = (trace: string) =>
    vi.fn(({ workspace, runs, ...rest }) => ({
      ...rest,
      workspace: { ...workspace, createdAt: workspace.createdAt + trace },
      runs: runs.map((run) => ({ ...run, startedAt: run.startedAt + trace })),
    }));
  return { MIGRATIONS: [...(await original<{ MIGRATIONS: [] }>()).MIGRATIONS, step(" a"), step(" b")] };
});

const MIGRATED = ["2026-07-31T12:00:00.000Z a b", "2026-07-31T12:00:00.000Z a b"];
const traces = ({ workspace, runs }) => [workspace.createdAt, runs[0].startedAt];
const fail = () => {
  throw new Error("it failed");
};

async function stored() {
  const database = await storageFixture(1);
  const { id } = (await listWorkspaces(database)).find(({ name }) => name === "July")!;
  const records = async () => JSON.stringify(await database.entries(`head/${id}`, recordKey(id, "")));
  return { database, id, records };
}

test("stored records stay as they were until the migrated ones commit, and are migrated once", async () => {
  const { database, id, records } = await stored();
  const original = await records();
  const store = new WorkspaceStore(database, id);

  vi.mocked(MIGRATIONS.at(-1)!).mockImplementationOnce(fail);
  await expect(store.load("July")).rejects.toThrow(`could not be brought from format 1 to ${FORMAT}`);
  const contents = await store.load("July");
  expect(traces(contents)).toEqual(MIGRATED);
  const save = () => store.save(contents, new Map(), wantedAssets(contents), new Date());
  const commits = vi.spyOn(database, "commit").mockImplementationOnce(fail);
  await expect(save()).rejects.toThrow("it failed");
  expect(await records()).toBe(original);

  await save();
  expect(commits).toHaveBeenCalledTimes(2);
  expect(await database.get(recordKey(id, "document"))).toMatchObject({ format: FORMAT });
  expect(traces(await new WorkspaceStore(database, id).load("July"))).toEqual(MIGRATED);
});

test("a bundle takes the same migrations, once, and stores nothing where one fails", async () => {
  const manager = await openManager();
  const before = await manager.host.database.keys("");
  vi.mocked(MIGRATIONS.at(-1)!).mockImplementationOnce(fail);
  await expect(openBundle(manager, bundleFixture(1))).rejects.toThrow("could not be brought from format 1");
  expect(await manager.host.database.keys("")).toEqual(before);

  await openBundle(manager, bundleFixture(1));
  await openBundle(manager, await exportBundle(manager.session));
  expect(traces(manager.session.state.value)).toEqual(MIGRATED);
  expect(await rowsOf(manager.session, "total")).toEqual([["201.50"]]);
});

test("a newer format is refused, in storage and in a bundle, and is never overwritten", async () => {
  const { database, id, records } = await stored();
  const manager = await openManager(testHost({ database }));
  await openBundle(manager, bundleFixture(1));
  await database.commit({ puts: [[recordKey(id, "document"), { format: FORMAT + 1, other: "shape" }]], deletes: [] });
  const newer = await records();

  const refusal = { code: "newer-format" };
  await expect(openWorkspace(manager, id)).rejects.toMatchObject(refusal);
  const bundle = await altered(bundleFixture(1), (manifest) => (manifest.format = FORMAT + 1));
  await expect(openBundle(manager, bundle)).rejects.toMatchObject(refusal);
  const store = new WorkspaceStore(database, id);
  await expect(store.load("July")).rejects.toMatchObject(refusal);
  await expect(store.save(manager.session.state.value, new Map(), new Set(), new Date())).rejects.toThrow();
  await manager.session.saver.saved();
  expect(await records()).toBe(newer);
});
