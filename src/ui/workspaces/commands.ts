import type { Desk } from "../../features/workspaces/desk.ts";
import {
  deleteWorkspace,
  duplicateWorkspace,
  openWorkspace,
  restoreWorkspace,
} from "../../features/workspaces/manage.ts";
import { Refusal } from "../../model/refusal.ts";
import { attempt, messages } from "../base/messages.svelte.ts";

const TOPIC = "workspace";

export function switchWorkspace(desk: Desk, id: string): Promise<void> {
  return attemptOpening(() => openWorkspace(desk, id));
}

export function bringBackWorkspace(desk: Desk, id: string): Promise<void> {
  return attemptOpening(() => restoreWorkspace(desk, id));
}

export async function copyWorkspace(desk: Desk): Promise<void> {
  await attempt(() => messages.during(`Copying ${desk.session.workspace.name}`, () => duplicateWorkspace(desk)));
}

/** Deletes the open workspace, which opens another. */
export function discardWorkspace(desk: Desk): Promise<void> {
  const { id, workspace } = desk.session;
  return attemptOpening(async () => {
    await deleteWorkspace(desk, id);
    messages.offerUndo(`Deleted the workspace ${workspace.name}.`, () => void bringBackWorkspace(desk, id), TOPIC);
  });
}

async function attemptOpening(open: () => Promise<unknown>): Promise<void> {
  await attempt(async () => {
    try {
      await open();
    } catch (error) {
      if (!(error instanceof Refusal && ["damaged", "newer-format"].includes(error.code))) throw error;
      messages.fail(error.message, TOPIC, true);
    }
  }, TOPIC);
}
