import { unsavedDraft } from "../../core/session/state.ts";
import type { WorkspaceManager } from "../../features/workspaces/manager.ts";
import { isBlank } from "../../model/workspace.ts";

/** Saves the open workspace. Gives the reason where reloading this tab would still lose something. */
export async function prepareForReload(manager: WorkspaceManager): Promise<string | undefined> {
  const isSecured =
    !manager.session.state.value.task &&
    (await manager.session.saver.secured().then(
      () => true,
      () => false,
    ));
  const { workspace, state, saver } = manager.session;
  const { task } = state.value;
  const tab = `The tab with ${workspace.name}`;
  if (task) return `${tab} is busy: ${task.label}.`;
  const draft = unsavedDraft(state.value);
  if (draft) return `${tab} has an unsaved edit of ${draft.label}.`;
  if (manager.changes.busy) return `${tab} is opening a workspace.`;
  if (!manager.host.durable && !isBlank(workspace)) return `${tab} works in memory. Export it, and close the tab.`;
  return isSecured && saver.documentIsSaved ? undefined : `${tab} has changes that are not saved.`;
}
