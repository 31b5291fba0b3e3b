import type { Edit } from "../../model/edits/edit.ts";
import { asTableNode } from "../../model/kinds.ts";
import { getNode, type NodeId } from "../../model/workspace.ts";
import type { Session } from "../session/session.ts";
import type { UndoStep } from "../session/undo-steps.ts";

/** The steps that typing made, with the node that was typed on. */
const typed = new WeakMap<UndoStep, NodeId>();

function editOf(session: Session, node: NodeId, changed: (present: string[]) => string[]): Edit {
  const limitations = changed(asTableNode(getNode(session.workspace, node)).limitations ?? []);
  return { kind: "annotate", node, changes: { limitations: limitations.length > 0 ? limitations : undefined } };
}

/** Writes the limitation at this place, or a new one after the last. A spell of typing is one step to undo. */
export function writeLimitation(session: Session, node: NodeId, at: number, text: string): void {
  session.assertWritable();
  const last = session.state.value.undo.at(-1);
  const edit = editOf(session, node, (present) => present.toSpliced(at, 1, text));
  session.dispatch({ kind: "edit", edit, step: last && typed.get(last) === node ? "joined" : undefined });
  const made = session.state.value.undo.at(-1);
  if (made) typed.set(made, node);
}

export function removeLimitation(session: Session, node: NodeId, at: number): void {
  session.edit(editOf(session, node, (present) => present.toSpliced(at, 1)));
}
