import { canonical } from "../../model/canonical.ts";
import { differencesOf } from "../../model/edits/differences.ts";
import { applyEdit, type Edit } from "../../model/edits/edit.ts";
import { merged } from "../../model/edits/merge.ts";
import { sameContent } from "../../model/origins.ts";
import { findNode, isTyped, type TypedSource, type Workspace } from "../../model/workspace.ts";
import { asShared, keyOf, phraseOf } from "./conflicts.ts";
import type { Agreement } from "./link-records.ts";

/**
 * A merge goes by rows alone. Where only the folder has added to a table's log, the table takes that log as it is, or
 * two browsers would keep writing their own over each other's.
 */
function withTheirLogs(
  result: Workspace,
  copies: [base: Workspace, mine: Workspace, theirs: Workspace],
): TypedSource[] {
  return result.nodes.filter(isTyped).flatMap((node) => {
    const [was, own, other] = copies.map((copy) => findNode(copy, node.id));
    if (!isTyped(was) || !isTyped(own) || !isTyped(other) || !sameContent(node, other)) return [];
    const [wasLog, ownLog, otherLog, log] = [was, own, other, node].map(({ typed }) => canonical(typed.log));
    return ownLog === wasLog && log !== otherLog ? { ...node, typed: { ...node.typed, log: other.typed.log } } : [];
  });
}

/** What the folder has changed since the agreement: one edit, its phrases, and the keys of all conflicts from now on. */
export function incoming(
  mine: Workspace,
  agreement: Agreement,
  theirs: Workspace,
  label: string,
): { edit: Edit; changes: string[]; conflicts: string[] } {
  const base = agreement.image.workspace;
  const differences = differencesOf(base, asShared(mine, agreement), theirs).filter(
    (each) => keyOf(each) !== "/name" || mine.name !== agreement.alias,
  );
  const taken = differences.filter(({ isConflict }) => !isConflict);
  const merge: Edit = { kind: "merge", from: mine, to: merged(mine, theirs, taken, base), label };
  const logged = withTheirLogs(applyEdit(mine, merge), [base, mine, theirs]);
  const untold = logged.filter(({ id }) => !taken.some((each) => keyOf(each) === `${id}/content`));
  return {
    edit: { kind: "several", edits: [merge, ...logged.map((node): Edit => ({ kind: "replace", node }))], label },
    changes: [
      ...taken.map((each) => phraseOf(each, mine, theirs)),
      ...untold.map(({ name }) => `changed the log of ${name}`),
    ],
    conflicts: [...new Set([...agreement.conflicts, ...differences.filter(({ isConflict }) => isConflict).map(keyOf)])],
  };
}
