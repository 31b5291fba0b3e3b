import { allDigests } from "../../../core/pin-digests.ts";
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
    const assets = await session.snapshot.job({ kind: "export", label: "Saving" }, async (snapshot, { signal }) => ({
      ...(await gather(snapshot, contentsOf(snapshot), true, signal)),
      digests: await allDigests(snapshot, snapshot.runs, signal),
    }));

    // From here on, an edit would stay behind.
    const { readOnly } = session.state.value;
    session.dispatch({ kind: "status", readOnly: true });
    try {
      const contents = withFilesAtHand(contentsOf(session.snapshot), assets.files);
      const workspace = { ...contents.workspace, name: await freeWorkspaceName(manager, contents.workspace.name) };
      await manager.show(await storeNew(host, { ...contents, workspace }, assetsFor(contents, assets)));
    } catch (error) {
      session.dispatch({ kind: "status", readOnly });
      throw error;
    }
    saveScratchDraft(manager.session, session);
  });
}
