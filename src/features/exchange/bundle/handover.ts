import { withReading } from "../../../core/reading-job.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { columnLetters } from "../../../files/grid/cells.ts";
import type { Inventory } from "../../../files/reading.ts";
import { sameJson } from "../../../model/canonical.ts";
import { keptFiles } from "../../../model/format/needs.ts";
import type { Analysis } from "../../../model/freshness/freshness.ts";
import type { SourceRun } from "../../../model/history/runs.ts";
import { allFiles } from "../../../model/kinds.ts";
import type { Question } from "../../../model/question.ts";
import type { SourceFile } from "../../../model/recipe.ts";
import { holdsEarlierForm } from "../../../model/typed/present-log.ts";
import { findNode, isTyped, nodesOfKind, type Node, type NodeId, type Workspace } from "../../../model/workspace.ts";
import { filesAtHand } from "./gather.ts";
import type { Bundle } from "./manifest.ts";
import { withoutHistory } from "./without-history.ts";

/** What a person should know of a workbook before it leaves. */
export interface WorkbookFacts extends Pick<Inventory, "unread" | "extras"> {
  name: string;
  /** By the source's name for the column, or by letter where no source has it. */
  hiddenColumns: { sheet: string; name: string }[];
}

/** What only a backup holds, and the hidden columns, which a handover holds too. */
export interface Differences extends HistoryOnly {
  workbooks: WorkbookFacts[];
}

/** Each workbook once, with all the sheets that sources read from it. */
function workbooksOf(workspace: Workspace): { file: SourceFile; sheets: string[] }[] {
  const workbooks = new Map<string, { file: SourceFile; sheets: string[] }>();
  for (const file of allFiles(workspace)) {
    if (file.sheet === null) continue;
    const known = workbooks.get(file.sha256) ?? { file, sheets: [] };
    workbooks.set(file.sha256, { ...known, sheets: [...new Set([...known.sheets, file.sheet])] });
  }
  return [...workbooks.values()];
}

export function holdsUnread({ unread, extras }: Pick<Inventory, "unread" | "extras">): boolean {
  return unread.length + extras.length > 0;
}

function columnName(
  workspace: Workspace,
  sha256: string,
  { sheet, column }: Inventory["hiddenColumns"][number],
): string {
  for (const { files, recipe } of nodesOfKind(workspace, "source")) {
    const at = files.find((file) => file.sha256 === sha256 && file.sheet === sheet)?.columns?.indexOf(column) ?? -1;
    if (recipe.columns[at]) return recipe.columns[at].name;
  }
  return `column ${columnLetters(column)}`;
}

/** It takes no turn, so that it answers during a run too. */
export async function differencesOf(snapshot: Snapshot, signal?: AbortSignal): Promise<Differences> {
  const { analysis, workspace, runs } = snapshot;
  const workbooks: WorkbookFacts[] = [];
  for (const { file, sheets } of workbooksOf(workspace)) {
    const blob = (await filesAtHand(snapshot, [file])).get(file.sha256);
    if (!blob) continue;
    const survey = await withReading(snapshot, { signal }, ({ reading }) => reading.survey(blob, file.name, sheets));
    const hiddenColumns = survey.hiddenColumns.map((each) => ({
      sheet: each.sheet,
      name: columnName(workspace, file.sha256, each),
    }));
    workbooks.push({ ...survey, name: file.name, hiddenColumns });
  }
  return { ...historyOnly(analysis, runs), workbooks };
}

/** Puts a copy of the sheets that are read in place of each workbook that holds more. The others stay as they are. */
export async function withWorkbooksTrimmed(snapshot: Snapshot, bundle: Bundle, signal: AbortSignal): Promise<Bundle> {
  const { workspace } = bundle.contents;
  const copies = new Map<string, { blob: Blob; sha256: string }>();
  for (const { file, sheets } of workbooksOf(workspace)) {
    const blob = bundle.files.get(file.sha256);
    if (!blob) continue;
    await withReading(snapshot, { signal }, async ({ reading }) => {
      if (!holdsUnread(await reading.survey(blob, file.name, sheets))) return;
      copies.set(file.sha256, await reading.trim(blob, file.name, sheets));
    });
  }

  function trimmed(file: SourceFile): SourceFile {
    const copy = copies.get(file.sha256);
    if (!copy) return file;
    return { ...file, sha256: copy.sha256, size: copy.blob.size, trimmedFrom: file.trimmedFrom ?? file.sha256 };
  }
  function aboutCopy(question: Question): Question {
    const copy = copies.get(question.onlyFor ?? "");
    return copy ? { ...question, onlyFor: copy.sha256 } : question;
  }
  const nodes = workspace.nodes.map((node): Node =>
    node.kind === "source"
      ? { ...node, files: node.files.map(trimmed), questions: node.questions.map(aboutCopy) }
      : node,
  );
  // Only what a source has: the files that are left of one that waits have not been looked into.
  const files = new Map<string, Blob>();
  for (const { sha256 } of allFiles(workspace)) {
    const { blob, sha256: key } = copies.get(sha256) ?? { blob: bundle.files.get(sha256), sha256 };
    if (blob) files.set(key, blob);
  }
  return { ...bundle, contents: { ...bundle.contents, workspace: { ...workspace, nodes } }, files };
}

/** What a bundle holds only with its history. All but the files are given by name. */
export interface HistoryOnly {
  /** Replaced or removed. */
  files: SourceFile[];
  deleted: string[];
  /** What history also holds in an earlier form: its SQL, value, text, settings, typed values or result. */
  changed: string[];
  pins: string[];
}

/** The nodes of which the run holds something that the workspace does not, under their names then. */
function departures(run: SourceRun, workspace: Workspace): { node: NodeId; name: string }[] {
  const { cells, checks = [], changes = [], snapshot } = run;
  const sqlOf = (id: NodeId): string | undefined => {
    const node = findNode(workspace, id);
    return node?.kind === "cell" ? node.sql : undefined;
  };
  const nodes = snapshot?.workspace.nodes.filter((node) => !sameJson(node, findNode(workspace, node.id))) ?? [];
  return [
    ...cells.filter(({ node, sql }) => sql !== sqlOf(node)),
    ...checks.filter(({ node }) => !findNode(workspace, node)),
    ...changes.filter(({ kind, node }) => kind !== "added" || !findNode(workspace, node)),
    ...nodes.map(({ id, name }) => ({ node: id, name })),
  ];
}

function historyOnly(analysis: Analysis, runs: readonly SourceRun[]): HistoryOnly {
  const { workspace, outcomes } = analysis;
  const files = keptFiles(runs);
  for (const { sha256 } of allFiles(workspace)) files.delete(sha256);

  const names = new Map(runs.flatMap((run) => departures(run, workspace)).map(({ node, name }) => [node, name]));
  const present = withoutHistory(analysis).outcomes;
  const changed = workspace.nodes.filter(
    (node) =>
      names.has(node.id) ||
      outcomes[node.id]?.result !== present[node.id]?.result ||
      (isTyped(node) && holdsEarlierForm(node.typed)),
  );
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
