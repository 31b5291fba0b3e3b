import { openSample } from "../../features/sample/sample.ts";
import { STEP_KINDS, STEP_LABELS } from "../../features/steps/step.ts";
import { workbooksIn } from "../../features/workbook/workbooks.ts";
import { isReadable, isTableNode, tableOf } from "../../model/kinds.ts";
import { isWaiting, readsFiles } from "../../model/origins.ts";
import { findNode } from "../../model/workspace.ts";
import { KEYS } from "../base/keys.ts";
import type { LiveManager, LiveSession } from "../base/live.svelte.ts";
import { overlays } from "../base/overlays.svelte.ts";
import { KIND_LOOKS } from "../base/parts/kinds.ts";
import { createReport } from "../base/reports.ts";
import { route, showComparison, showDetails, showNotebook } from "../base/route.svelte.ts";
import { canRunStale, previewRun, run } from "../base/run.ts";
import type { Selection } from "../base/selection.svelte.ts";
import { chooseTheme, THEMES } from "../base/theme.svelte.ts";
import { step } from "../base/undo.ts";
import { showWorkbook } from "../base/workbook.ts";
import { pickBundle } from "../bring-in/files.ts";
import { hasFolders, leaveFolder, pickFolder } from "../folder/pick.ts";
import { forceRunCell, RUN_KEYS } from "../notebook/commands.ts";
import { notebookCommands } from "../notebook/notebook-commands.ts";
import { pickNewFile } from "../sources/pick-files.ts";
import { copyWorkspace, separatorsCommand, switchWorkspace } from "../workspaces/commands.ts";

export interface Command {
  label: string;
  keys?: string;
  /** Shown beside the label: "Source". */
  note?: string;
  run(): unknown;
}

/** All that can be done just now. What cannot is left out. */
export function commandsOf(liveManager: LiveManager, selection: Selection): Command[] {
  const live = liveManager.open;
  const { session } = live;
  const commands = [
    ...when(canRunStale(live), { label: "Run all that is stale", keys: KEYS.runStale, run: () => run(session) }),
    ...when(live.task !== null, { label: "Cancel what is running", run: () => session.cancel() }),
    ...when(!live.readOnly, { label: "Show what will run…", run: () => previewRun() }),
    { label: "Go to the notebook", run: showNotebook },
    { label: "Go to Transformations", run: () => route.go({ page: "transformations" }) },
    { label: "Go to the Plan", run: () => route.go({ page: "plan" }) },
    { label: "Go to Reports", run: () => route.go({ page: "reports" }) },
    { label: "Go to Closing", note: "Close a period", run: () => route.go({ page: "closing" }) },
    { label: "Go to History", run: () => route.go({ page: "history" }) },
    ...nodeCommands(live, selection),
    ...when(!live.readOnly, { label: "Add report", run: () => createReport(session) }),
    ...notebookCommands(live, selection).map((command) => ({ ...command, run: () => inNotebook(command) })),
    ...when(
      !live.readOnly,
      ...when(!!live.nextUndo, { label: `Undo ${live.nextUndo}`, keys: KEYS.undo, run: () => step(session, "undo") }),
      ...when(!!live.nextRedo, { label: `Redo ${live.nextRedo}`, keys: KEYS.redo, run: () => step(session, "redo") }),
    ),
    ...workbookCommands(live),
    ...workspaceCommands(liveManager),
    ...THEMES.map(({ value, label }) => ({ label: `Theme: ${label}`, run: () => chooseTheme(value) })),
  ];
  // The notebook offers some of the same, which would leave the page on show.
  return commands.filter((command) => command === commands.find(({ label }) => label === command.label));
}

function inNotebook(command: Command): unknown {
  showNotebook();
  return command.run();
}

/** For the node whose page is open, or else the selected one. */
function nodeCommands({ workspace, analysis, session, readOnly }: LiveSession, selection: Selection): Command[] {
  const node = route.address.page === "notebook" ? findNode(workspace, selection.id ?? "") : route.nodeIn(workspace);
  if (!node) return [];
  const { id, name, kind } = node;
  const { page } = KIND_LOOKS[kind];
  return [
    ...when(route.address.page !== "node", {
      label: `Open ${page === "details" ? "details of" : page} ${name}`,
      run: () => showDetails(id),
    }),
    ...when(isTableNode(node), { label: `Checks of ${name}`, run: () => overlays.open("checks", { node: id }) }),
    { label: `Compare ${name} with an earlier run`, run: () => showComparison(id) },
    ...when(
      !readOnly,
      ...when(
        kind === "cell",
        { label: `Run ${name}`, keys: RUN_KEYS, run: () => forceRunCell(session, id) },
        { label: `Run up to ${name}…`, run: () => previewRun({ target: id, force: true }) },
      ),
      isReadable(node)
        ? { label: `Run from ${name}…`, run: () => previewRun({ from: id }) }
        : { label: `Run up to ${name}…`, run: () => previewRun({ target: id }) },
      ...when(isWaiting(node), { label: `Choose a file for ${name}…`, run: () => pickNewFile(session, id, "replace") }),
      ...when(
        readsFiles(node),
        { label: `Replace file of ${name}…`, run: () => pickNewFile(session, id, "replace") },
        { label: `Append file to ${name}…`, run: () => pickNewFile(session, id, "append") },
        { label: `Import settings of ${name}…`, run: () => overlays.open("import", { source: id }) },
      ),
      ...when(
        tableOf(node, analysis.outcomes) !== undefined,
        ...STEP_KINDS.map((step) => ({
          label: `${STEP_LABELS[step]}…`,
          note: name,
          run: () => overlays.open("step", { node: id, kind: step }),
        })),
      ),
      { label: `Delete ${name}…`, run: () => overlays.open("delete-node", { id }) },
    ),
  ];
}

function workbookCommands(live: LiveSession): Command[] {
  const files = workbooksIn(live.workspace);
  return files.map(({ name, sha256 }) => {
    const isNameShared = files.some((other) => other.name === name && other.sha256 !== sha256);
    const label = `Open workbook ${name}${isNameShared ? ` (${sha256.slice(0, 8)})` : ""}`;
    return { label, run: () => showWorkbook(live, sha256) };
  });
}

function workspaceCommands({ manager, open, workspaces }: LiveManager): Command[] {
  return [
    { label: "Save cells as a workbook…", run: () => overlays.open("save-workbook") },
    { label: "Export bundle…", run: () => overlays.open("export") },
    { label: "Other tools (dbt, SQL, OpenLineage)…", run: () => overlays.open("handover") },
    { label: "Open bundle…", run: () => pickBundle(manager) },
    ...when(hasFolders(), { label: "Open a folder…", run: () => pickFolder(manager, "openFrom") }),
    ...when(
      hasFolders() && !open.readOnly,
      open.folder
        ? { label: "Stop keeping in the folder", run: () => leaveFolder(open.session) }
        : { label: "Keep in a folder…", run: () => pickFolder(manager, "keepIn") },
    ),
    { label: "Verify from the original files", run: () => overlays.open("verify") },
    { label: "Open the sample", run: () => openSample(manager) },
    { label: "New workspace…", run: () => overlays.open("workspace", { action: "new" }) },
    { label: "Duplicate workspace", run: () => copyWorkspace(manager) },
    ...when(
      !open.readOnly,
      { label: "Rename workspace…", run: () => overlays.open("workspace", { action: "rename" }) },
      { ...separatorsCommand(open), note: "Separators" },
      { label: "Delete workspace…", run: () => overlays.open("workspace", { action: "delete" }) },
    ),
    ...workspaces
      .filter(({ id }) => id !== open.session.id)
      .map(({ id, name }) => ({
        label: `Switch to ${name}`,
        note: "Workspace",
        run: () => switchWorkspace(manager, id),
      })),
    { label: "Show storage…", run: () => overlays.open("storage") },
  ];
}

function when(isPossible: boolean, ...commands: Command[]): Command[] {
  return isPossible ? commands : [];
}
