import { Refusal } from "../../model/refusal.ts";
import type { Session } from "./session.ts";
import type { Draft, SessionState } from "./state.ts";

/** With no draft, ends the one under this key. */
export function setDraft(session: Session, key: string, draft: Draft | undefined): void {
  session.dispatch({ kind: "draft", key, draft });
}

/** A draft that closing the workspace would lose. */
export function unsavedDraft({ drafts }: Pick<SessionState, "drafts">): Draft | undefined {
  return [...drafts.values()].find(({ text }) => text?.trim() !== "");
}

export function assertNoDraft({ state }: Session): void {
  const draft = unsavedDraft(state.value);
  if (draft) throw new Refusal("unsaved-draft", `An edit of ${draft.label} is not saved. Finish or discard it first.`);
}
