import { wantedAssets } from "../../core/session/assets.ts";
import { checkName, freeName } from "../../model/naming.ts";
import { Refusal } from "../../model/refusal.ts";
import { foldName } from "../../sql/names.ts";
import { eraseRecords, markDeleted } from "../../storage/catalogue.ts";
import type { AssetKey } from "../../storage/keys.ts";
import { blank, FIRST_WORKSPACE, storeNew, withClosed, type WorkspaceEntry, type WorkspaceManager } from "./manager.ts";
import { takeOver } from "./take-over.ts";

export async function findWorkspace(manager: WorkspaceManager, name: string): Promise<WorkspaceEntry | undefined> {
  return (await manager.refresh()).find((entry) => foldName(entry.name) === foldName(name));
}

export async function freeWorkspaceName(manager: WorkspaceManager, wanted: string): Promise<string> {
  const names = (await manager.refresh()).map(({ name }) => name);
  return freeName(names, wanted, " ");
}

async function checkWorkspaceName(manager: WorkspaceManager, name: string, owner?: string): Promise<void> {
  checkName(name);
  const holder = await findWorkspace(manager, name);
  if (holder && holder.id !== owner) {
    throw new Refusal("name-taken", `There is already a workspace called ${holder.name}. Choose another name.`);
  }
}

async function getWorkspace(manager: WorkspaceManager, id: string): Promise<WorkspaceEntry> {
  const entry = (await manager.refresh()).find((each) => each.id === id);
  if (!entry) throw new Refusal("unknown-workspace", "That workspace has been deleted.");
  return entry;
}

export function createWorkspace(manager: WorkspaceManager, name: string): Promise<void> {
  return manager.changes.run(async () => {
    await checkWorkspaceName(manager, name);
    await manager.settle();
    await manager.show(await storeNew(manager.host, blank(manager.host, name)));
  });
}

export function openWorkspace(manager: WorkspaceManager, id: string): Promise<void> {
  return manager.changes.run(async () => {
    if (id === manager.session.id) return;
    const entry = await getWorkspace(manager, id);
    await manager.settle();
    await manager.show(entry);
  });
}

/** Renames the open workspace. */
export function renameWorkspace(manager: WorkspaceManager, name: string): Promise<void> {
  return manager.changes.run(async () => {
    await checkWorkspaceName(manager, name, manager.session.id);
    manager.session.edit({ kind: "rename-workspace", name });
    await manager.refresh();
  });
}

/** Copies the open workspace, with its results and history, and opens the copy. */
export function duplicateWorkspace(manager: WorkspaceManager): Promise<void> {
  return manager.changes.run(async () => {
    await manager.settle();
    const { session, host } = manager;
    const contents = session.state.value;
    const assets = new Map<AssetKey, unknown>();
    for (const asset of wantedAssets(contents)) {
      const value = await session.saver.read(asset);
      if (value !== undefined) assets.set(asset, value);
    }
    const name = await freeWorkspaceName(manager, `${contents.workspace.name} copy`);
    const workspace = { ...contents.workspace, name, createdAt: host.now().toISOString() };
    await manager.show(await storeNew(host, { ...contents, workspace }, assets));
  });
}

/** It can be restored for 30 days. Deleting the open workspace opens another first, or a new one. */
export function deleteWorkspace(manager: WorkspaceManager, id: string): Promise<void> {
  return manager.changes.run(async () => {
    const { host } = manager;
    await getWorkspace(manager, id);
    if (id === manager.session.id) {
      manager.session.assertWritable();
      await manager.settle();
      const other = manager.state.value.workspaces.find((entry) => entry.id !== id);
      await manager.show(other ?? (await storeNew(host, blank(host, FIRST_WORKSPACE))));
    }
    await withClosed(host, id, () => markDeleted(host.database, id, host.now()));
    await manager.refresh();
  });
}

/** Opens a deleted workspace again. It gets a number if its name has been taken meanwhile. */
export function restoreWorkspace(manager: WorkspaceManager, id: string): Promise<void> {
  return manager.changes.run(async () => {
    // A read-only tab can still be showing it.
    const isShown = id === manager.session.id;
    if (!isShown) await manager.settle();
    let name = "";
    await withClosed(manager.host, id, async (entry) => {
      name = entry.deletedAt ? await freeWorkspaceName(manager, entry.name) : entry.name;
      await markDeleted(manager.host.database, id, undefined);
    });
    if (isShown) await takeOver(manager.session);
    else await manager.show(await getWorkspace(manager, id));
    if (name !== manager.session.workspace.name) manager.session.edit({ kind: "rename-workspace", name });
    await manager.refresh();
  });
}

/** Removes a deleted workspace for good. */
export function eraseWorkspace({ host, changes }: WorkspaceManager, id: string): Promise<void> {
  return changes.run(() =>
    withClosed(host, id, async ({ name, deletedAt }) => {
      if (!deletedAt) throw new Refusal("not-deleted", `${name} has been restored, so it is not erased.`);
      await eraseRecords(host.database, id);
    }),
  );
}
