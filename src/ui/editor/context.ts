import type { Session } from "../../core/session/session.ts";
import type { NodeId } from "../../model/workspace.ts";
import { IS_APPLE } from "../base/keys.ts";

/** What an editor knows of the workspace around it. */
export interface EditorContext {
  readonly session: Session;
  /** Absent for a query outside the lineage. */
  readonly cell: NodeId | undefined;
  goTo(id: NodeId): void;
}

export const MODIFIER = IS_APPLE ? "⌘" : "Ctrl";

/** Help is optional. Where the engine cannot give it, a run says why. */
export function withoutHelp(): undefined {
  return undefined;
}
