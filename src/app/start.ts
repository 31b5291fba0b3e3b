import { mount } from "svelte";
import { followFolder } from "../features/folder/follow.ts";
import { WorkspaceManager } from "../features/workspaces/manager.ts";
import { messageOf } from "../model/refusal.ts";
import { firstScreen, holdFirstScreen } from "../ui/base/first-screen.ts";
import { attempt } from "../ui/base/messages.svelte.ts";
import Root from "./Root.svelte";
import { browserHost } from "./browser-host.ts";
import { prepareReading } from "./file-reader.ts";
import { followCautions, followPageLife, prepareForReload, reclaimMemory } from "./page-life.ts";
import type { Trouble } from "./recovery/page.ts";
import type { Whence } from "./scripting/api.ts";
import { createWhence } from "./scripting/whence.ts";
import type { Updater } from "./update/updater.ts";

/** A script that has work for the engine gives it sooner. */
const IDLE_MS = 500;

function prepareIfEmpty(manager: WorkspaceManager): void {
  const { workspace, state } = manager.session;
  if (workspace.nodes.length > 0 || state.value.task) return;
  // Whatever fails here is reported once it is needed.
  import("./first-file.ts").then(({ prepareFirstFile }) => prepareFirstFile(manager)).catch(() => undefined);
}

/** Opens the workspace and shows it. `onCrash` hears of a screen that cannot be drawn, now or later. */
export async function start(
  target: HTMLElement,
  updater: Updater,
  onCrash: (trouble: Trouble) => void,
): Promise<Whence> {
  const manager = await WorkspaceManager.open(await browserHost(), followFolder);
  updater.prepare = () => prepareForReload(manager);
  followPageLife(manager);
  reclaimMemory(manager);

  let rejectReady: (error: unknown) => void;
  const crashed = new Promise<never>((_, reject) => (rejectReady = reject));
  async function oncrash(error: unknown): Promise<void> {
    rejectReady(error);
    const { session } = manager;
    await session.saver.saveDocument().catch(() => undefined);
    onCrash({
      cause: `Whence could not show ${session.workspace.name}: ${messageOf(error)}`,
      database: manager.host.database,
      unsaved: session.saver.documentIsSaved ? undefined : { id: session.id, workspace: session.workspace },
    });
  }
  target.replaceChildren();
  const release = holdFirstScreen();
  mount(Root, { target, props: { manager, updater, oncrash } });
  release();

  const whence = createWhence(firstScreen.then(() => manager));
  void attempt(async () => {
    await whence.ready;
    prepareReading();
    setTimeout(prepareIfEmpty, IDLE_MS, manager);
  });
  void attempt(() => firstScreen.then(() => followCautions(manager)));
  return { ...whence, ready: Promise.race([crashed, whence.ready]) };
}
