import { setCell, setParameter } from "../../core/commands/nodes.ts";
import { readPage } from "../../core/rows.ts";
import { rerunHere } from "../../core/run/rerun-here.ts";
import { runStale } from "../../core/run/source-run.ts";
import type { Session } from "../../core/session/session.ts";
import type { SessionState } from "../../core/session/state.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import type { Imported as ImportedSource } from "../../core/source-table.ts";
import type { ExportedFile } from "../../features/exchange/shared/left-out.ts";
import { createWorkspace, findWorkspace, openWorkspace } from "../../features/workspaces/commands.ts";
import type { WorkspaceManager } from "../../features/workspaces/manager.ts";
import { statusOf } from "../../model/freshness/freshness.ts";
import { summariseRun } from "../../model/history/runs.ts";
import { choiceText, openQuestions, questionKey } from "../../model/question.ts";
import { markOf } from "../../model/received.ts";
import { mapPaced } from "../../model/pace.ts";
import { checkReportLength } from "../../model/report/limit.ts";
import { Refusal } from "../../model/refusal.ts";
import { valueEdits } from "../../model/typed/log.ts";
import {
  asKind,
  asTyped,
  findByName,
  getByName,
  getNode,
  newReport,
  type NodeId,
  type Source,
} from "../../model/workspace.ts";
import type { Exported, Imported, NodeInfo, RunSummary, Whence } from "./api.ts";
import {
  appendOptions,
  bundleOptions,
  file,
  fileRow,
  followOptions,
  files,
  importOptions,
  openLineageOptions,
  pageOptions,
  parameter,
  project,
  references,
  replaceOptions,
  reportOptions,
  text,
} from "./arguments.ts";
import { CallOrder } from "./call-order.ts";

const loadBundles = (): Promise<typeof import("../../features/exchange/bundle/commands.ts")> =>
  import("../../features/exchange/bundle/commands.ts");
const loadSources = (): Promise<typeof import("./sources.ts")> => import("./sources.ts");

export function createWhence(opening: Promise<WorkspaceManager>): Whence {
  const order = new CallOrder();
  const onManager = <T>(call: (manager: WorkspaceManager) => T | Promise<T>): Promise<T> =>
    order.change(() => opening.then(call));
  const change = <T>(call: (session: Session) => T | Promise<T>): Promise<T> =>
    onManager((manager) => call(manager.session));
  const read = <T>(call: (snapshot: Snapshot) => T | Promise<T>): Promise<T> =>
    order.read(async () => call((await opening).session.snapshot.latest()));
  /** It only reads, but is a long job, and so takes its turn among the changes. */
  const job = <T>(call: (snapshot: Snapshot) => Promise<T>): Promise<T> => change((session) => call(session.snapshot));
  const exporting = (load: () => Promise<(snapshot: Snapshot) => Promise<ExportedFile>>): Promise<Exported> =>
    job(async (snapshot) => exported(await (await load())(snapshot)));
  // A cancel also reaches the runs that still wait their turn.
  let runs = new AbortController();

  return {
    ready: opening.then((manager) => manager.host.engine.start()),
    newWorkspace: (name) => onManager((manager) => createWorkspace(manager, text(name, "name"))),
    openWorkspace: (name) =>
      onManager(async (manager) => {
        const entry = await findWorkspace(manager, text(name, "name"));
        if (!entry) throw new Refusal("unknown-workspace", `There is no workspace called ${name}.`);
        await openWorkspace(manager, entry.id);
      }),
    saved: () => change((session) => session.saver.saved()),
    exportBundle: (options) =>
      change(async (session) => (await loadBundles()).exportBundle(session, bundleOptions(options))),
    openBundle(bundle) {
      const { signal } = runs;
      return onManager(async (manager) => (await loadBundles()).openBundle(manager, file(bundle), { signal }));
    },
    keepInFolder: (folder, options) =>
      onManager(async (manager) => (await import("./folder.ts")).keepForScript(manager, folder, options)),
    openFolder: (folder) => onManager(async (manager) => (await import("./folder.ts")).openForScript(manager, folder)),
    importDbt: (files) =>
      onManager(async (manager) =>
        (await import("../../features/exchange/dbt/import/import.ts")).importDbt(manager, project(files)),
      ),

    addFile: (added, options) =>
      change(async (session) => {
        const [given, settings] = [file(added), importOptions(options)];
        const { addFile, addFiles } = await loadSources();
        const isStacked = settings.stack && settings.sheet === undefined;
        return (await (isStacked ? addFiles(session, [given], settings) : addFile(session, given, settings))).map(
          imported,
        );
      }),
    addFiles: (added) =>
      change(async (session) => (await (await loadSources()).addFiles(session, files(added))).map(imported)),
    replaceFile: (source, next, options) =>
      change(async (session) => {
        const { hashOfFile, replaceFile } = await loadSources();
        const { only, sheet } = replaceOptions(options);
        const node = sourceOf(session, source);
        const hash = only === undefined ? undefined : hashOfFile(node, only);
        return replaceFile(session, node.id, file(next), { only: hash, sheets: sheetFor(next, sheet) });
      }).then(imported),
    appendFile: (source, next, options) =>
      change(async (session) => {
        const { appendFile } = await loadSources();
        const sheets = sheetFor(next, appendOptions(options).sheet);
        return appendFile(session, idOf(session, source), file(next), { sheets });
      }).then(imported),
    questions: (source) =>
      read((snapshot) =>
        openQuestions(sourceOf(snapshot, source)).map((question) => ({
          id: questionKey(question),
          message: question.message,
          choices: question.choices.map(choiceText),
        })),
      ),
    answer: (source, id, choice) =>
      change(async (session) =>
        (await loadSources()).answerQuestion(session, idOf(session, source), text(id, "id"), text(choice, "choice")),
      ),
    setTable: (name, table, options) =>
      change(async (session) => (await import("./typed.ts")).setTableForScript(session, name, table, options)),
    edits: (name) => read((snapshot) => valueEdits(asTyped(sourceOf(snapshot, name)).typed.log)),
    readCells: (workbook, sheet, refs) =>
      read(async (snapshot) =>
        (await loadSources()).readCells(snapshot, file(workbook), text(sheet, "sheet"), references(refs)),
      ),

    setCell: (name, sql) => change((session) => void setCell(session, text(name, "name"), text(sql, "SQL"))),
    setParameter: (name, value) =>
      change((session) => void setParameter(session, text(name, "name"), parameter(value))),
    rename: (from, to) =>
      change((session) => session.edit({ kind: "rename", node: idOf(session, from), name: text(to, "new name") })),
    remove: (name) => change((session) => session.edit({ kind: "remove", node: idOf(session, name) })),
    run(target) {
      const { signal } = runs;
      return order.longChange(async () => {
        const { session } = await opening;
        return runStale(session, { target: target === undefined ? undefined : idOf(session, target), signal });
      });
    },
    rerunHere() {
      const { signal } = runs;
      return order.longChange(async () => rerunHere((await opening).session, signal));
    },
    verify() {
      const { signal } = runs;
      return order.longChange(async () => {
        const { verify } = await import("../../features/verify/verify.ts");
        const { results, cancelled } = await verify((await opening).session.snapshot, { signal });
        return {
          results: results.map(({ name, state, why, reason, values }) => ({ name, state, why, reason, values })),
          checks: results.flatMap(({ name: node, checks }) =>
            checks.map(({ description, state, why, reason, stored, rebuilt }) => {
              return { node, description, state, why, reason, stored, rebuilt };
            }),
          ),
          cancelled,
        };
      });
    },
    async cancel() {
      runs.abort();
      runs = new AbortController();
      await (await opening).session.cancel();
    },
    runs: () => order.read(async () => pastRuns((await opening).session.state.value)),
    nodes: () => read(describeNodes),
    rows: (name, page) =>
      read((snapshot) => {
        const { offset, limit } = pageOptions(page);
        return readPage(snapshot, idOf(snapshot, name), offset, limit);
      }),

    columnLineage: (cell) =>
      read(async (snapshot) => {
        const { columnLineage } = await import("../../features/lineage/column-lineage.ts");
        const flows = await columnLineage(snapshot, idOf(snapshot, cell));
        // A script may change what it is given.
        return structuredClone(flows.map(({ column, from, kind, indirect }) => ({ column, from, kind, indirect })));
      }),
    trace: (cell, rowIndex, column) =>
      job(async (snapshot) => {
        const { traceToFiles } = await import("../../features/trace/to-files.ts");
        return traceToFiles(snapshot, idOf(snapshot, cell), rowIndex, text(column, "column"));
      }),
    traceSheet: (source, cell) =>
      read(async (snapshot) =>
        (await import("./trace-sheet.ts")).traceSheetForScript(snapshot, sourceOf(snapshot, source), cell),
      ),
    follow: (from, target, options) =>
      job(async (snapshot) => {
        const { follow } = await import("../../features/follow/follow.ts");
        const row = fileRow(from);
        return follow(
          snapshot,
          { ...row, source: idOf(snapshot, row.source) },
          idOf(snapshot, target),
          followOptions(options).column,
        );
      }),
    explainChange: (question) =>
      job(async (snapshot) => (await import("./explain.ts")).explainForScript(snapshot, question)),
    auditFormulas: (source) =>
      read(async (snapshot) =>
        (await import("./audit-formulas.ts")).auditForScript(snapshot, sourceOf(snapshot, source)),
      ),
    cautions: (cell) =>
      job(async (snapshot) => (await import("./cautions.ts")).cautionsForScript(snapshot, idOf(snapshot, cell))),
    breakDown: (figure, options) =>
      job(async (snapshot) => (await import("./break-down.ts")).breakDownForScript(snapshot, figure, options)),
    explainDifference: (question) =>
      job(async (snapshot) => (await import("./break-down.ts")).differenceForScript(snapshot, question)),

    setColumnFormat: (node, column, look) =>
      change(async (session) =>
        (await import("./looks.ts")).setLookForScript(session, idOf(session, node), column, look),
      ),
    setReport: (name, written) => change((session) => setReport(session, text(name, "name"), text(written, "text"))),
    exportReport: (name, options) =>
      job(async (snapshot) => {
        const { exportReport } = await import("../../features/report/export/export-report.ts");
        const { backing, ...others } = reportOptions(options);
        const chosen = { ...others, ...(backing && { backing: { without: [] } }) };
        return (await exportReport(snapshot, idOf(snapshot, name), chosen)).file;
      }),

    exportDbt: () => exporting(async () => (await import("../../features/exchange/dbt/export/export.ts")).exportDbt),
    exportScript: () => exporting(async () => (await import("../../features/exchange/script/export.ts")).exportScript),
    exportOpenLineage: (options) =>
      job(async (snapshot) => {
        const { openLineageEvents } = await import("../../features/exchange/openlineage/export.ts");
        const { events } = await openLineageEvents(snapshot, openLineageOptions(options).namespace);
        // Events share their facets, which a structured clone would keep.
        return mapPaced(events, (event): object => JSON.parse(JSON.stringify(event)));
      }),
  };
}

function setReport(session: Session, name: string, written: string): void {
  const existing = findByName(session.workspace, name);
  checkReportLength(existing?.kind === "report" ? existing.text.length : 0, written.length);
  if (existing?.kind === "report") session.edit({ kind: "write-report", node: existing.id, text: written });
  else session.edit({ kind: "add", nodes: [newReport(name, written)] });
}

function sheetFor(workbook: File, sheet: string | undefined): Map<File, string> {
  return new Map(sheet === undefined ? [] : [[workbook, sheet]]);
}

function sourceOf({ workspace }: Pick<Snapshot, "workspace">, name: string): Source {
  return asKind(getByName(workspace, text(name, "source")), "source");
}

function idOf({ workspace }: Pick<Snapshot, "workspace">, name: string): NodeId {
  return getByName(workspace, text(name, "name")).id;
}

// Scripts come to rely on every field that they can see, so each answer names its fields and passes on no others.

export function imported({ source, rowCount, notices }: ImportedSource): Imported {
  return { source, rowCount, notices: notices.map(({ code, message }) => ({ code, message })) };
}

export function exported({ blob, fileName, notCarried }: ExportedFile): Exported {
  return { file: new File([blob], fileName, { type: blob.type }), notCarried };
}

export function describeNodes({ analysis, workspace }: Snapshot): NodeInfo[] {
  return workspace.nodes.map((node) => {
    const status = statusOf(analysis, node.id);
    const received = markOf(node, analysis.outcomes);
    return {
      name: node.name,
      kind: node.kind,
      state: status.state,
      ...(status.state === "fresh" ? {} : { reason: status.reason }),
      inputs: (analysis.graph.inputs.get(node.id) ?? []).map((id) => getNode(workspace, id).name),
      ...(node.kind === "cell" ? { sql: node.sql } : {}),
      ...(received && { received }),
    };
  });
}

export function pastRuns({ runs, task }: SessionState): RunSummary[] {
  const isGoing = task?.kind === "run" && runs.at(-1)?.endedAt === null;
  return (isGoing ? runs.slice(0, -1) : runs).filter(({ checksOnly }) => !checksOnly).map(summariseRun);
}
