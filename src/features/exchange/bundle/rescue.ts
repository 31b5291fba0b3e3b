import { assetsFor } from "../../../core/session/assets.ts";
import { saveScratchDraft } from "../../scratch/scratch.ts";
import { freeWorkspaceName } from "../../workspaces/commands.ts";
import { storeNew, type WorkspaceManager } from "../../workspaces/manager.ts";
import { contentsOf, gather, withFilesAtHand } from "./gather.ts";

/** Stores all that this tab still has of a workspace that it can no longer save as a new one, and opens that. */
export function saveAsNewWorkspace(manager: WorkspaceManager): Promise<void> {
  return manager.changes.run(async () => {
    const { session, host } = manager;
    await session.cancel();
    const { files, caches } = await session.snapshot.job({ kind: "export", label: "Saving" }, (snapshot, { signal }) =>
      gather(snapshot, contentsOf(snapshot), true, signal),
    );

    // From here on, an edit would stay behind.
    const { readOnly } = session.state.value;
    session.dispatch({ kind: "status", readOnly: true });
    try {
      const contents = withFilesAtHand(contentsOf(session.snapshot), files);
      const workspace = { ...contents.workspace, name: await freeWorkspaceName(manager, contents.workspace.name) };
      await manager.show(await storeNew(host, { ...contents, workspace }, assetsFor(contents, files, caches)));
    } catch (error) {
      session.dispatch({ kind: "status", readOnly });
      throw error;
    }
    saveScratchDraft(manager.session, session);
  });
}
