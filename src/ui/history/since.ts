import { inPresentNames } from "../../model/edits/present-names.ts";
import { changesBetween, type Change } from "../../model/history/changes.ts";
import { Refusal } from "../../model/refusal.ts";
import { findNode, type Cell, type Node, type NodeId, type Workspace } from "../../model/workspace.ts";

const WORDS: Record<Change["kind"], string> = {
  added: "Added since",
  gone: "Deleted since",
  sql: "Edited since",
  files: "Other files now",
  recipe: "Other import settings now",
  parameter: "Another value now",
};

/** For each node of a past run that is not the same today, how it differs. */
export function changesSince(then: Workspace, now: Workspace): Map<NodeId, string> {
  const words = new Map<NodeId, string>();
  for (const { node, kind } of changesBetween(then, now)) if (!words.has(node)) words.set(node, WORDS[kind]);
  for (const node of then.nodes) {
    const present = findNode(now, node.id);
    if (present && !words.has(node.id) && isReworded(node, present, then, now)) words.set(node.id, WORDS.sql);
  }
  return words;
}

/** A comment or a report's text changes no result, and a person may still want it back. */
function isReworded(old: Node, present: Node, then: Workspace, now: Workspace): boolean {
  if (old.kind === "report" && present.kind === "report") return old.text !== present.text;
  if (old.kind !== "cell" || present.kind !== "cell") return false;
  return old.sql !== present.sql && sqlToday(old, then, now) !== present.sql;
}

function sqlToday(old: Cell, then: Workspace, now: Workspace): string | undefined {
  try {
    return inPresentNames(old, then, now, old.name);
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
