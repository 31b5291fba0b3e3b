import { assetsFor } from "../../../core/session/assets.ts";
import type { Session } from "../../../core/session/session.ts";
import { cancellation } from "../../../engine/errors.ts";
import { newId } from "../../../model/ids.ts";
import { isBlank } from "../../../model/workspace.ts";
import { sameName } from "../../../sql/names.ts";
import { eraseRecords } from "../../../storage/catalogue.ts";
import { keepState } from "../../../storage/exchanges.ts";
import { noteArrival } from "../../workspaces/arrival.ts";
import { findWorkspace, freeWorkspaceName } from "../../workspaces/commands.ts";
import { FIRST_WORKSPACE, storeNew, type WorkspaceManager } from "../../workspaces/manager.ts";
import { readBundle, type OpenOptions, type ReadBundle } from "./read.ts";
import { receive } from "./receive.ts";

/** A bundle that has passed its checks, with its tables marked as the sender's. Nothing is stored yet. */
export async function arrive(file: File, options: OpenOptions): Promise<ReadBundle> {
  const sent = await readBundle(file, file.name, options).catch((error: unknown) => {
    throw options.signal?.aborted ? cancellation() : error;
  });
  if (options.signal?.aborted) throw cancellation();
  return { ...sent, ...receive(sent.contents, sent.caches, sent.digests) };
}

/** The workspace that Whence starts with, in which nothing has been done. */
function isUntouched({ state, workspace }: Session): boolean {
  const { readOnly, folder, runs, undo, redo } = state.value;
  const traces = [runs, undo, redo, workspace.scratch.sql, workspace.scratch.history];
  const isEmpty = isBlank(workspace) && traces.every(({ length }) => length === 0);
  return workspace.name === FIRST_WORKSPACE && isEmpty && !readOnly && !folder;
}

export interface Opening {
  /** It gets an identity of its own, since the workspace itself is here. */
  isCopy: boolean;
  /** It follows the name where that is taken, and before any number. */
  remark?: string;
  signal?: AbortSignal;
}

/** Opens it as a new workspace. Call it in a turn of `manager.changes`. */
export async function openAsNew(
  manager: WorkspaceManager,
  { contents, states, habits, ...assets }: ReadBundle,
  { isCopy, remark, signal }: Opening,
): Promise<void> {
  const { host, session: leaving } = manager;
  await manager.settle();
  const own = contents.workspace.name;
  const givesWay = !isCopy && sameName(own, leaving.workspace.name) && isUntouched(leaving);
  const wanted = remark && (isCopy || (await findWorkspace(manager, own))) ? `${own} (${remark})` : own;
  const name = givesWay ? own : await freeWorkspaceName(manager, wanted);
  if (signal?.aborted) throw cancellation();

  const workspace = { ...contents.workspace, name, ...(isCopy && { identity: newId() }) };
  const entry = await storeNew(host, { ...contents, workspace }, assetsFor(contents, assets));
  await noteArrival({ host, id: entry.id, workspace }, habits);
  if (!isCopy && states.length > 0) {
    // Without it, a review says that the starting point is unknown.
    const kept = { states, copy: workspace, role: "opened", now: host.now() } as const;
    await keepState(host.database, entry.id, kept).catch(() => undefined);
  }
  await manager.show(entry);
  if (!givesWay || !isBlank(leaving.workspace)) return;
  await eraseRecords(host.database, leaving.id);
  await manager.refresh();
}
