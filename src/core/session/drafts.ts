import { Refusal } from "../../model/refusal.ts";
import type { Session } from "./session.ts";
import type { Draft, SessionState } from "./state.ts";

/** With no draft, ends the one under this key. */
export function setDraft({ state }: Session, key: string, draft: Draft | undefined): void {
  if (!draft && !state.value.drafts.has(key)) return;
  const drafts = new Map(state.value.drafts);
  if (draft) drafts.set(key, draft);
  else drafts.delete(key);
  state.update({ drafts });
}

/** A draft that closing the workspace would lose. */
export function unsavedDraft({ drafts }: Pick<SessionState, "drafts">): Draft | undefined {
  return [...drafts.values()].find(({ text }) => text?.trim() !== "");
}

export function assertNoDraft({ state }: Session): void {
  const draft = unsavedDraft(state.value);
  if (draft) throw new Refusal("unsaved-draft", `An edit of ${draft.label} is not saved. Finish or discard it first.`);
}
