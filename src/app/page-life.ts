import type { Session } from "../core/session/session.ts";
import { unsavedDraft } from "../core/session/state.ts";
import type { WorkspaceManager } from "../features/workspaces/manager.ts";
import { askToPersist } from "../features/workspaces/usage.ts";
import { isBlank } from "../model/workspace.ts";

const DATE_CHECK_MS = 60_000;
const STORAGE_CHECK_MS = 1000;

/** Saves when the page hides, asks before unsaved work is left, and notices a change of date or of storage. */
export function followPageLife(manager: WorkspaceManager): void {
  const save = (): void => void manager.session.saver.saveDocument().catch(() => undefined);
  addEventListener("pagehide", save);
  document.addEventListener("visibilitychange", () => (document.hidden ? save() : manager.session.tick()));
  addEventListener("beforeunload", (event) => {
    if (!hasWorkToLose(manager.session) && (manager.host.durable || manager.state.value.workspaces.length === 1))
      return;
    save();
    event.preventDefault();
  });
  setInterval(() => manager.session.tick(), DATE_CHECK_MS);
  setInterval(() => manager.session.access.look().catch(() => undefined), STORAGE_CHECK_MS);
  if (manager.host.durable) askOnceThereIsWork(manager);
}

function hasWorkToLose({ state, saver }: Session): boolean {
  const { save, workspace, readOnly, elsewhere } = state.value;
  if (unsavedDraft(state.value)) return true;
  if (save.state === "memory") return !isBlank(workspace);
  return readOnly ? elsewhere === "gone" : save.state === "failed" || !saver.documentIsSaved;
}

/** Some browsers put the question to the person, to whom it means nothing on an empty page. */
function askOnceThereIsWork(manager: WorkspaceManager): void {
  let asked = false;
  let stopWatching: (() => void) | undefined;
  manager.state.subscribe(({ session }) => {
    stopWatching?.();
    stopWatching = session.state.subscribe(({ workspace }) => {
      if (asked || isBlank(workspace)) return;
      asked = true;
      void askToPersist(manager);
    });
  });
}
