import { applyEdit } from "../../model/edits/edit.ts";
import { editToBringBack, removalBy, type Removal } from "../../model/edits/removal.ts";
import { inverseOf, nextStep, withoutOffers, type Step } from "../../model/edits/undo.ts";
import type { Session } from "../session/session.ts";

/** These two give what the step took out of the workspace, if anything. */
export function undo(session: Session): Removal | undefined {
  return travel(session, "undo", "redo");
}

export function redo(session: Session): Removal | undefined {
  return travel(session, "redo", "undo");
}

function travel(session: Session, from: "undo" | "redo", to: "undo" | "redo"): Removal | undefined {
  session.assertWritable();
  const state = session.state.value;
  const step = nextStep(state[from]);
  if (!step) return undefined;
  let { workspace } = state;
  const back: Step = { label: step.label, edits: [] };
  for (const edit of step.edits) {
    const before = workspace;
    workspace = applyEdit(before, edit);
    back.edits.unshift(...inverseOf(before, edit, workspace));
  }
  const removal = removalBy(step.edits, state.workspace, workspace);
  if (to === "redo") back.offer = removal;
  session.state.update({ workspace, [from]: state[from].slice(0, -1), [to]: [...state[to], back] });
  return removal;
}

/** Puts back what an undo removed, as a new step. Gives the names that had to change, since theirs were taken. */
export function bringBack(session: Session, removal: Removal): { from: string; to: string }[] {
  if (!session.state.value.redo.some(({ offer }) => offer === removal)) return [];
  const edit = editToBringBack(removal, session.workspace);
  session.edit(edit);
  endOffers(session, [removal]);
  const names = new Map(removal.from.nodes.map(({ id, name }) => [id, name]));
  const added = edit.kind === "add" ? edit.nodes : [];
  return added.map(({ id, name }) => ({ from: names.get(id) ?? name, to: name })).filter(({ from, to }) => from !== to);
}

export function endOffers(session: Session, removals: readonly Removal[]): void {
  session.state.update({ redo: withoutOffers(session.state.value.redo, removals) });
}
