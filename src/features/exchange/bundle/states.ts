import * as v from "valibot";
import type { Host } from "../../../core/host.ts";
import { differencesOf } from "../../../model/edits/differences.ts";
import { referencesOf } from "../../../model/graph/references.ts";
import { newId } from "../../../model/ids.ts";
import { mapPaced } from "../../../model/pace.ts";
import { identityOf, nodesOfKind, WorkspaceSchema, type Workspace } from "../../../model/workspace.ts";
import { keepState, readExchanges, readState } from "../../../storage/exchanges.ts";
import { recordKey } from "../../../storage/keys.ts";
import type { WorkspaceEntry, WorkspaceManager } from "../../workspaces/manager.ts";

/** Remembers what is about to be sent, and gives the bundle's `states`. With nothing changed, they are the last one's. */
export async function statesToSend(host: Host, id: string, workspace: Workspace): Promise<string[]> {
  const { database } = host;
  const { states, kept } = await readExchanges(database, id);
  const last = kept.find(({ state, role }) => state === states[0] && role !== "accepted");
  const then = last && (await readState(database, id, last.state));
  // Comparing would parse every stored cell in one task.
  if (then) await mapPaced(nodesOfKind(then, "cell"), referencesOf);
  if (then && differencesOf(then, then, workspace).length === 0) return states;
  return keepState(database, id, { states: [newId()], copy: workspace, role: "sent", now: host.now() });
}

const IdentifiedSchema = v.object({ workspace: v.pick(WorkspaceSchema, ["identity", "createdAt"]) });

/** The workspaces here that `copy` is a copy of, the open one first. */
export async function homesOf(manager: WorkspaceManager, copy: Workspace): Promise<WorkspaceEntry[]> {
  const { session, host } = manager;
  const homes: WorkspaceEntry[] = [];
  for (const entry of await manager.refresh()) {
    const isOpen = entry.id === session.id;
    const document = isOpen ? session.state.value : await host.database.get(recordKey(entry.id, "document"));
    if (!v.is(IdentifiedSchema, document) || identityOf(document.workspace) !== identityOf(copy)) continue;
    homes.splice(isOpen ? 0 : homes.length, 0, entry);
  }
  return homes;
}
