import type { Step } from "../../model/edits/undo.ts";
import { asTableNode, getNode, type NodeId } from "../../model/workspace.ts";
import type { Session } from "../session/session.ts";

/** The steps that typing made, with the node that was typed on. */
const typed = new WeakMap<Step, NodeId>();

function change(session: Session, node: NodeId, changed: (present: string[]) => string[]): void {
  const limitations = changed(asTableNode(getNode(session.workspace, node)).limitations ?? []);
  session.edit({ kind: "annotate", node, changes: { limitations: limitations.length > 0 ? limitations : undefined } });
}

/** Writes the limitation at this place, or a new one after the last. A spell of typing is one step to undo. */
export function writeLimitation(session: Session, node: NodeId, at: number, text: string): void {
  const before = session.state.value.undo;
  change(session, node, (present) => present.toSpliced(at, 1, text));
  const [last, made] = [before.at(-1), session.state.value.undo.at(-1)];
  if (last && typed.get(last) === node) session.state.update({ undo: before });
  else if (made) typed.set(made, node);
}

export function removeLimitation(session: Session, node: NodeId, at: number): void {
  change(session, node, (present) => present.toSpliced(at, 1));
}
