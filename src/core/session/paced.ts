import type { ReadableStore } from "../store.ts";
import type { SessionState } from "./state.ts";

/** A redraw takes longer the more nodes there are, and this keeps it to about a twentieth of a run. */
function pauseMs({ workspace }: SessionState): number {
  return Math.min(1000, 150 + 2 * workspace.nodes.length);
}

/**
 * As `Store.subscribe`, but a run's progress arrives only after a pause, since a small cell takes less time
 * to run than the screen takes to draw. All else arrives at once, and brings the progress with it.
 */
export function subscribePaced(
  store: ReadableStore<SessionState>,
  listener: (state: SessionState) => void,
): () => void {
  let told = store.value;
  let timer: ReturnType<typeof setTimeout> | undefined;
  function tell(): void {
    clearTimeout(timer);
    timer = undefined;
    listener((told = store.value));
  }
  const unsubscribe = store.subscribe((now) => {
    if (now !== told && isProgress(told, now)) timer ??= setTimeout(tell, pauseMs(now));
    else tell();
  });
  return () => {
    unsubscribe();
    clearTimeout(timer);
  };
}

function isProgress(told: SessionState, now: SessionState): boolean {
  if (told.task?.kind !== "run" || now.task?.kind !== "run") return false;
  if (told.workspace !== now.workspace || told.readOnly !== now.readOnly || told.drafts !== now.drafts) return false;
  // Each result starts a save, but how one ended is news.
  if (told.save !== now.save && now.save.state !== "saving") return false;
  // A grid must not stay to ask for the rows of a result that is lost.
  return now.workspace.nodes.every(({ id }) => now.outcomes[id]?.result || !told.outcomes[id]?.result);
}
