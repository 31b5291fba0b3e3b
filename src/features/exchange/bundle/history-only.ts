import { keptFiles } from "../../../model/format/needs.ts";
import type { Analysis } from "../../../model/freshness/freshness.ts";
import type { SourceRun } from "../../../model/history/runs.ts";
import { allFiles } from "../../../model/kinds.ts";
import type { SourceFile } from "../../../model/recipe.ts";
import { findNode, type NodeId, type Workspace } from "../../../model/workspace.ts";
import { withoutHistory } from "./without-history.ts";

/** What a bundle holds only with its history. All but the files are given by name. */
export interface HistoryOnly {
  /** Replaced or removed. */
  files: SourceFile[];
  deleted: string[];
  /** What history also holds in an earlier form: its SQL, value, text, settings or result. */
  changed: string[];
  pins: string[];
}

const isSame = (a: unknown, b: unknown): boolean => a === b || JSON.stringify(a) === JSON.stringify(b);

/** The nodes of which the run holds something that the workspace does not, under their names then. */
function departures(run: SourceRun, workspace: Workspace): { node: NodeId; name: string }[] {
  const { cells, checks = [], changes = [], snapshot } = run;
  const sqlOf = (id: NodeId): string | undefined => {
    const node = findNode(workspace, id);
    return node?.kind === "cell" ? node.sql : undefined;
  };
  const nodes = snapshot?.workspace.nodes.filter((node) => !isSame(node, findNode(workspace, node.id))) ?? [];
  return [
    ...cells.filter(({ node, sql }) => sql !== sqlOf(node)),
    ...checks.filter(({ node }) => !findNode(workspace, node)),
    ...changes.filter(({ kind, node }) => kind !== "added" || !findNode(workspace, node)),
    ...nodes.map(({ id, name }) => ({ node: id, name })),
  ];
}

export function historyOnly(analysis: Analysis, runs: readonly SourceRun[]): HistoryOnly {
  const { workspace, outcomes } = analysis;
  const files = keptFiles(runs);
  for (const { sha256 } of allFiles(workspace)) files.delete(sha256);

  const names = new Map(runs.flatMap((run) => departures(run, workspace)).map(({ node, name }) => [node, name]));
  const present = withoutHistory(analysis).outcomes;
  const changed = workspace.nodes.filter(({ id }) => names.has(id) || outcomes[id]?.result !== present[id]?.result);
  const differsIn = (key: "notes" | "plan"): boolean =>
    runs.some(({ snapshot }) => snapshot && hasOtherText(snapshot.workspace[key], workspace[key]));
  return {
    files: [...files.values()],
    deleted: [...new Set([...names].filter(([id]) => !findNode(workspace, id)).map(([, name]) => name))],
    changed: [
      ...changed.map(({ name }) => name),
      ...(differsIn("notes") ? ["the notes"] : []),
      ...(differsIn("plan") ? ["the Plan"] : []),
    ],
    pins: runs.flatMap(({ pin }) => pin ?? []),
  };
}

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return value === "" ? [] : [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(textsIn) : [];
}

function hasOtherText(then: unknown, now: unknown): boolean {
  const texts = new Set(textsIn(now));
  return textsIn(then).some((text) => !texts.has(text));
}
