import type { Session } from "../../core/session/session.ts";
import { AS_STORED, type ViewSettings } from "../../features/view/settings.ts";
import type { NodeId } from "../../model/workspace.ts";

/** What outlasts a rerun, and a card's going off screen. It is never saved. */
export interface GridMemory {
  settings: ViewSettings;
  /** By column name. */
  widths: Map<string, number>;
}

const memories = new WeakMap<Session, Map<NodeId, GridMemory>>();

export function blankMemory(): GridMemory {
  return { settings: AS_STORED, widths: new Map() };
}

export function memoryOf(session: Session, node: NodeId): GridMemory {
  const byNode = memories.get(session) ?? new Map<NodeId, GridMemory>();
  const memory = byNode.get(node) ?? blankMemory();
  memories.set(session, byNode.set(node, memory));
  return memory;
}
