import { Refusal } from "../../model/refusal.ts";
import { attempt, messages } from "../base/messages.svelte.ts";
import type { Incoming } from "../sources/intake.ts";

// Only Chromium has this, so TypeScript's DOM library leaves it out.
type LaunchedWindow = Window & {
  launchQueue?: { setConsumer(consume: (launch: { files: readonly FileSystemFileHandle[] }) => void): void };
};
type Taker = (files: Incoming[]) => Promise<void>;

let taker: Taker | undefined;
/** A desktop may launch once for each file, and a file may ask a question, so launches take turns. */
let turn: Promise<unknown> = Promise.resolve();

/** Hands `take` the files that the desktop opens with the installed app, in place of any earlier taker. */
export function followLaunches(take: Taker): void {
  const isListening = taker !== undefined;
  taker = take;
  if (isListening) return;
  // Chromium can queue the last launch again for a reloaded page, and hands the queue over during `setConsumer`.
  let isRepeat = wasReloaded();
  (window as LaunchedWindow).launchQueue?.setConsumer(({ files }) => {
    if (!isRepeat) turn = turn.then(() => attempt(() => messages.batch(() => open(files))));
  });
  isRepeat = false;
}

function wasReloaded(): boolean {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return navigation?.type === "reload";
}

async function open(handles: readonly FileSystemFileHandle[]): Promise<void> {
  const files: Incoming[] = [];
  for (const handle of handles) await attempt(async () => files.push(await read(handle)));
  if (files.length > 0) await taker?.(files);
}

async function read(handle: FileSystemFileHandle): Promise<Incoming> {
  const file = await handle.getFile().catch(() => {
    throw new Refusal(
      "unreadable-file",
      `${handle.name} could not be read: it has moved, or the browser was refused it. Drop it on this page instead.`,
    );
  });
  return { file, handle: Promise.resolve(handle) };
}
