import type { Desk } from "../../features/workspaces/desk.ts";

const CHECK_MS = 1000;

/** Restarts an engine that has run out of memory, as soon as it holds no table that storage lacks. */
export function reclaimMemory(desk: Desk): void {
  const { engine } = desk.host;
  const isDue = (): boolean => engine.isSwollen && engine.isIdle && !desk.session.state.value.task;
  async function reclaim(): Promise<void> {
    await desk.session.saver.secured();
    if (isDue()) engine.stop("it had run out of memory");
  }
  setInterval(() => {
    if (isDue() && desk.session.state.value.save.state !== "failed") reclaim().catch(() => undefined);
  }, CHECK_MS);
}
