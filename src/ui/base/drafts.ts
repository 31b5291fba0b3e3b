import { untrack } from "svelte";
import type { Attachment } from "svelte/attachments";
import { on } from "svelte/events";
import type { Session } from "../../core/session/session.ts";
import { setDraft } from "../../core/session/state.ts";
import { newId } from "../../model/ids.ts";

function draftSwitch(session: Session, label: string): (isOn: boolean) => void {
  const key = newId();
  return (isOn) => untrack(() => setDraft(session, key, isOn ? { label } : undefined));
}

/** Counts as unsaved work for as long as it is attached. `label` is as "the value of rate". */
export function heldDraft(session: Session, label: string): Attachment {
  return () => {
    const turn = draftSwitch(session, label);
    turn(true);
    return () => turn(false);
  };
}

/** For a field that hands its text over only on Enter or on leaving: text other than `taken` counts as unsaved work. */
export function draftField(
  session: Session,
  label: string,
  taken: string,
): Attachment<HTMLInputElement | HTMLTextAreaElement> {
  return (field) => {
    const turn = draftSwitch(session, label);
    const compare = (): void => turn(field.value.trim() !== taken.trim());
    // Escape puts the text back with no input event.
    const stops = [on(field, "input", compare), on(field, "keyup", compare), on(field, "blur", () => turn(false))];
    return () => {
      for (const stop of stops) stop();
      turn(false);
    };
  };
}
