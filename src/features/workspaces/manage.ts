import { wantedAssets } from "../../core/session/assets.ts";
import { checkName, freeName } from "../../model/naming.ts";
import { Refusal } from "../../model/refusal.ts";
import { foldName } from "../../sql/names.ts";
import { eraseRecords, markDeleted } from "../../storage/catalogue.ts";
import type { AssetKey } from "../../storage/keys.ts";
import { withClosed } from "./deleted.ts";
import { blank, FIRST_WORKSPACE, storeNew, type Desk, type WorkspaceEntry } from "./desk.ts";
import { takeOver } from "./take-over.ts";

export async function findWorkspace(desk: Desk, name: string): Promise<WorkspaceEntry | undefined> {
  return (await desk.refresh()).find((entry) => foldName(entry.name) === foldName(name));
}

export async function freeWorkspaceName(desk: Desk, wanted: string): Promise<string> {
  const names = (await desk.refresh()).map(({ name }) => name);
  return freeName(names, wanted, " ");
}

async function checkWorkspaceName(desk: Desk, name: string, owner?: string): Promise<void> {
  checkName(name);
  const holder = await findWorkspace(desk, name);
  if (holder && holder.id !== owner) {
    throw new Refusal("name-taken", `There is already a workspace called ${holder.name}. Choose another name.`);
  }
}

async function getWorkspace(desk: Desk, id: string): Promise<WorkspaceEntry> {
  const entry = (await desk.refresh()).find((each) => each.id === id);
  if (!entry) throw new Refusal("unknown-workspace", "That workspace has been deleted.");
  return entry;
}

export function createWorkspace(desk: Desk, name: string): Promise<void> {
  return desk.changes.run(async () => {
    await checkWorkspaceName(desk, name);
    await desk.settle();
    await desk.show(await storeNew(desk.host, blank(desk.host, name)));
  });
}

export function openWorkspace(desk: Desk, id: string): Promise<void> {
  return desk.changes.run(async () => {
    if (id === desk.session.id) return;
    const entry = await getWorkspace(desk, id);
    await desk.settle();
    await desk.show(entry);
  });
}

/** Renames the open workspace. */
export function renameWorkspace(desk: Desk, name: string): Promise<void> {
  return desk.changes.run(async () => {
    await checkWorkspaceName(desk, name, desk.session.id);
    desk.session.edit({ kind: "rename-workspace", name });
    await desk.refresh();
  });
}

/** Copies the open workspace, with its results and history, and opens the copy. */
export function duplicateWorkspace(desk: Desk): Promise<void> {
  return desk.changes.run(async () => {
    await desk.settle();
    const { session, host } = desk;
    const contents = session.state.value;
    const assets = new Map<AssetKey, unknown>();
    for (const asset of wantedAssets(contents)) {
      const value = await session.saver.read(asset);
      if (value !== undefined) assets.set(asset, value);
    }
    const name = await freeWorkspaceName(desk, `${contents.workspace.name} copy`);
    const workspace = { ...contents.workspace, name, createdAt: host.now().toISOString() };
    await desk.show(await storeNew(host, { ...contents, workspace }, assets));
  });
}

/** It can be restored for 30 days. Deleting the open workspace opens another first, or a new one. */
export function deleteWorkspace(desk: Desk, id: string): Promise<void> {
  return desk.changes.run(async () => {
    const { host } = desk;
    await getWorkspace(desk, id);
    if (id === desk.session.id) {
      desk.session.assertWritable();
      await desk.settle();
      const other = desk.state.value.workspaces.find((entry) => entry.id !== id);
      await desk.show(other ?? (await storeNew(host, blank(host, FIRST_WORKSPACE))));
    }
    await withClosed(host, id, () => markDeleted(host.database, id, host.now()));
    await desk.refresh();
  });
}

/** Opens a deleted workspace again. It gets a number if its name has been taken meanwhile. */
export function restoreWorkspace(desk: Desk, id: string): Promise<void> {
  return desk.changes.run(async () => {
    // A read-only tab can still be showing it.
    const isShown = id === desk.session.id;
    if (!isShown) await desk.settle();
    let name = "";
    await withClosed(desk.host, id, async (entry) => {
      name = entry.deletedAt ? await freeWorkspaceName(desk, entry.name) : entry.name;
      await markDeleted(desk.host.database, id, undefined);
    });
    if (isShown) await takeOver(desk.session);
    else await desk.show(await getWorkspace(desk, id));
    if (name !== desk.session.workspace.name) desk.session.edit({ kind: "rename-workspace", name });
    await desk.refresh();
  });
}

/** Removes a deleted workspace for good. */
export function eraseWorkspace({ host, changes }: Desk, id: string): Promise<void> {
  return changes.run(() =>
    withClosed(host, id, async ({ name, deletedAt }) => {
      if (!deletedAt) throw new Refusal("not-deleted", `${name} has been restored, so it is not erased.`);
      await eraseRecords(host.database, id);
    }),
  );
}
