import { isTyped, type Workspace } from "../../model/workspace.ts";
import type { Reminder } from "../../storage/side-records.ts";
import { isSample } from "../sample/offer.ts";

const WEEK_MS = 7 * 24 * 60 * 60 * 1000;

export interface Circumstances {
  /** "opened" says nothing new of the work, while "changed" and "pinned" have just happened. */
  event: "opened" | "changed" | "pinned";
  now: string;
  changedAt: string;
  copiedAt?: string;
  last?: Reminder;
}

/** A file that was only dropped is still where it came from, so it is no work to lose. */
export function holdsRealWork(workspace: Workspace): boolean {
  return (
    !isSample(workspace) &&
    workspace.nodes.some((node) => (node.kind === "cell" ? node.sql.trim() : node.kind === "report" || isTyped(node)))
  );
}

/** Why a copy outside the browser should be offered now, if it should. */
export function reasonToRemind({
  event,
  now,
  changedAt,
  copiedAt,
  last,
}: Circumstances): Reminder["reason"] | undefined {
  if (copiedAt && changedAt <= copiedAt) return undefined;
  const unheeded = last && last.at > (copiedAt ?? "") ? last : undefined;
  const quietSince = unheeded?.at ?? copiedAt;
  const isWeekOver = Date.parse(now) - Date.parse(quietSince ?? changedAt) >= WEEK_MS;
  if (event === "pinned" && (unheeded?.reason !== "pin" || isWeekOver)) return "pin";
  if (isWeekOver) return "week";
  return event === "changed" && !quietSince ? "first-work" : undefined;
}
