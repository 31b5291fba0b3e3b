import type { WorkspaceManager } from "../../features/workspaces/manager.ts";

const CHECK_MS = 1000;

/** Restarts an engine that has run out of memory, as soon as it holds no table that storage lacks. */
export function reclaimMemory(manager: WorkspaceManager): void {
  const { engine } = manager.host;
  const isDue = (): boolean => engine.isSwollen && engine.isIdle && !manager.session.state.value.task;
  async function reclaim(): Promise<void> {
    await manager.session.saver.secured();
    if (isDue()) engine.stop("it had run out of memory");
  }
  setInterval(() => {
    if (isDue() && manager.session.state.value.save.state !== "failed") reclaim().catch(() => undefined);
  }, CHECK_MS);
}
