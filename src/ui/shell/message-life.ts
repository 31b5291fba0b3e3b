import type { Session } from "../../core/session/session.ts";
import type { WorkspaceManager } from "../../features/workspaces/manager.ts";
import { findNode, isKind, nodesOfKind } from "../../model/workspace.ts";
import { messages } from "../base/messages.svelte.ts";
import { watchRemovals } from "../base/undo.ts";

/** Takes messages away as their causes go, and all of them when another workspace opens. Gives the function that stops it. */
export function tendMessages(manager: WorkspaceManager): () => void {
  let open: Session | undefined;
  let stops: (() => void)[] = [];
  const leave = (): void => stops.forEach((stop) => stop());
  const unsubscribe = manager.state.subscribe(({ session }) => {
    if (session === open) return;
    leave();
    if (open) messages.withdrawKinds("error", "report", "undoable", "linked", "removed");
    open = session;
    stops = [watchCauses(session), watchRemovals(session)];
  });
  return () => {
    unsubscribe();
    leave();
  };
}

function watchCauses({ state }: Session): () => void {
  let before = state.value;
  return state.subscribe((now) => {
    // Typing is no step, so an error that arrives between two keystrokes stays to be read.
    if (now.undo.at(-1) !== before.undo.at(-1) && !now.readOnly) messages.withdrawKinds("error");
    if (before.readOnly && !now.readOnly) messages.withdrawKinds("error");
    if (now.workspace.nodes !== before.workspace.nodes) {
      for (const { id, files } of nodesOfKind(before.workspace, "source")) {
        const source = findNode(now.workspace, id);
        if (!isKind(source, "source") || source.files !== files) messages.withdraw(`source/${id}`);
      }
    }
    before = now;
  });
}
