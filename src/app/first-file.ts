import { warmUp } from "../engine/warm-up.ts";
import type { WorkspaceManager } from "../features/workspaces/manager.ts";

/** Loads and compiles what an empty workspace's first file will need, while the person looks for that file. */
export async function prepareFirstFile({ host }: WorkspaceManager): Promise<void> {
  await Promise.all([import("../ui/bring-in/intake.ts"), warmUp(host.engine)]);
}
