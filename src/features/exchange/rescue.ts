import { assetsFor, storable } from "../../core/session/assets.ts";
import { keptFiles } from "../../model/format/needs.ts";
import { allFiles } from "../../model/kinds.ts";
import { saveScratchDraft } from "../scratch/scratch.ts";
import { freeWorkspaceName } from "../workspaces/commands.ts";
import { storeNew, type WorkspaceManager } from "../workspaces/manager.ts";
import { cachesAtHand, filesAtHand } from "./bundle-assets.ts";
import { withFilesAtHand } from "./bundle/missing.ts";

/** Stores all that this tab still has of a workspace that it can no longer save as a new one, and opens that. */
export function saveAsNewWorkspace(manager: WorkspaceManager): Promise<void> {
  return manager.changes.run(async () => {
    const { session, host } = manager;
    await session.cancel();
    const [files, caches] = await session.work({ kind: "export", label: "Saving" }, async ({ signal }) => {
      const wanted = storable(session.state.value);
      const present = allFiles(wanted.workspace);
      const found = await filesAtHand(session, [...present, ...keptFiles(wanted.runs).values()]);
      const contents = withFilesAtHand(wanted, found);
      return [found, await cachesAtHand(session, session.analysis, contents, { withCaches: true, signal })];
    });

    // From here on, an edit would stay behind.
    const { readOnly } = session.state.value;
    session.dispatch({ kind: "status", readOnly: true });
    try {
      const contents = withFilesAtHand(storable(session.state.value), files);
      const workspace = { ...contents.workspace, name: await freeWorkspaceName(manager, contents.workspace.name) };
      await manager.show(await storeNew(host, { ...contents, workspace }, assetsFor(contents, files, caches)));
    } catch (error) {
      session.dispatch({ kind: "status", readOnly });
      throw error;
    }
    saveScratchDraft(manager.session, session);
  });
}
