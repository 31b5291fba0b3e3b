import { editToBringBack, removalBy, type Removal } from "../session/removal.ts";
import type { Session } from "../session/session.ts";
import { nextStep } from "../session/undo-steps.ts";

/** These two give what the step took out of the workspace, if anything. */
export function undo(session: Session): Removal | undefined {
  return travel(session, "undo");
}

export function redo(session: Session): Removal | undefined {
  return travel(session, "redo");
}

function travel(session: Session, kind: "undo" | "redo"): Removal | undefined {
  session.assertWritable();
  const before = session.state.value;
  const step = nextStep(before[kind]);
  if (!step) return undefined;
  session.dispatch({ kind });
  const { workspace, redo } = session.state.value;
  return kind === "undo" ? redo.at(-1)?.offer : removalBy(step.edits, before.workspace, workspace);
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
  session.dispatch({ kind: "end-offers", removals });
}
