import type { Step } from "../../model/edits/undo.ts";
import type { Contents } from "../../model/format/format.ts";
import type { NodeId } from "../../model/workspace.ts";

/**
 * "memory": the browser gives no storage, so the work ends with the page.
 * `isFinal`: what is stored is gone or is another tab's, so that only a new workspace can take the work.
 */
export type SaveStatus =
  | { state: "saved" }
  | { state: "saving" }
  | { state: "memory" }
  | { state: "failed"; message: string; isFinal: boolean };

/** What has become of a workspace that this tab cannot write. "gone": it was erased, or storage was cleared. */
export type Elsewhere = "open" | "closed" | "deleted" | "gone";

/** What a person has entered in a field or form, and the workspace does not hold yet. */
export interface Draft {
  /** "the value of rate" */
  label: string;
  /** Present where the draft outlasts its field. */
  text?: string;
}

/** A long job that a person can watch and cancel: an import, a Source Run, an export. */
export interface Task {
  kind: "import" | "run" | "export" | "trace" | "explain" | "compare" | "verify";
  /** "Reading orders.xlsx" */
  label: string;
  /** From 0 to 1; null where it is not known. */
  fraction: number | null;
  /** In a Source Run, the cell that the engine is on, and those still to come. */
  running?: NodeId;
  queued?: readonly NodeId[];
}

export interface SessionState extends Contents {
  /** The local date. A cell that reads the clock goes stale when it changes. */
  today: string;
  task: Task | null;
  save: SaveStatus;
  /** True unless this tab holds the workspace's lock. */
  readOnly: boolean;
  /** It counts only while the tab is read-only. */
  elsewhere: Elsewhere;
  /** By a key of each field's own. */
  drafts: ReadonlyMap<string, Draft>;
  /** The next step is the last. */
  undo: readonly Step[];
  redo: readonly Step[];
}
