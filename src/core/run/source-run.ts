import { allChecks } from "../../model/checks/list.ts";
import { localClock } from "../../model/clock.ts";
import { heldUp, statusOf, type Analysis } from "../../model/freshness/freshness.ts";
import { summariseRun, type CheckRun, type RunSummary, type SourceRun } from "../../model/history/runs.ts";
import { SourceLog } from "../../model/history/source-records.ts";
import { newId } from "../../model/ids.ts";
import { getNode, type Cell, type NodeId } from "../../model/workspace.ts";
import type { TaskControl } from "../jobs.ts";
import type { Session } from "../session/session.ts";
import { CheckRound, type CheckChoice } from "./check-round.ts";
import { recordEnd, recordRun } from "./record.ts";
import { runCell } from "./run-cell.ts";
import { nodesInReach, waitingCells, type RunRequest } from "./run-plan.ts";

/** Source Run: runs what is stale or failed, in dependency order, and its checks. A cell that fails is listed in the summary. */
export async function runStale(session: Session, request: RunRequest = {}): Promise<RunSummary> {
  session.assertWritable();
  return session.work({ kind: "run", label: "Running", signal: request.signal }, async (control) => {
    // The tables of deleted nodes would crowd out those of this run.
    await session.dropUnusedTables();
    return runCells(session, request, control);
  });
}

/** A Source Run, inside a job that has its turn already. */
export async function runCells(session: Session, request: RunRequest, control: TaskControl): Promise<RunSummary> {
  const { signal } = control;
  session.assertWritable();
  session.tick();
  const now = session.host.now();
  let run: SourceRun = {
    id: newId(),
    startedAt: now.toISOString(),
    clock: localClock(now),
    endedAt: null,
    target: request.target === undefined ? null : getNode(session.workspace, request.target).name,
    from: request.from === undefined ? undefined : getNode(session.workspace, request.from).name,
    cells: [],
    blocked: [],
    cancelled: false,
  };
  const sources = new SourceLog(session.state.value.runs);
  // The record grows with the run, so that a saved result never lacks the run that made it.
  const record = (changes: Partial<SourceRun>): void => {
    run = { ...run, ...changes, ...sources.news };
    recordRun(session, run);
  };

  const tried = new Set<NodeId>();
  const round = new CheckRound(session, run.clock, control);
  const recordCheck = (check: CheckRun): void => record({ checks: [...(run.checks ?? []), check] });
  while (!signal.aborted) {
    sources.note(session.workspace);
    const { analysis } = session;
    const waiting = waitingCells(analysis, request).filter(({ id }) => !tried.has(id));
    // Checks come first, so that a blocking one has its say before any cell below it.
    const check = allChecks(session.workspace).length > 0 && round.next(checksDue(analysis, request, run, waiting));
    if (check) {
      await round.evaluate(check, recordCheck);
      continue;
    }
    const cell = waiting.find((each) => isReady(analysis, each));
    if (!cell) break;
    showProgress(control, cell, waiting, tried.size);
    const cellRun = await runCell(session, cell, run.clock, signal, request.everything);
    if (cellRun === "again") continue;
    tried.add(cell.id);
    record({ cells: [...run.cells, cellRun] });
  }

  const { analysis } = session;
  const blocked = waitingCells(analysis, request).filter(({ id }) => statusOf(analysis, id).state === "blocked");
  run = {
    ...run,
    endedAt: session.host.now().toISOString(),
    blocked: blocked.map(({ name }) => name),
    cancelled: signal.aborted,
  };
  recordEnd(session, run);
  return summariseRun(run);
}

/** A member of a cycle, or a cell that cannot run, is ready to be recorded as failed. */
function isReady(analysis: Analysis, { id }: Cell): boolean {
  const status = statusOf(analysis, id);
  return (status.state === "failed" && status.why !== "error") || heldUp(analysis, id) === undefined;
}

/** Those that read something in the run's reach and wait for none of its cells. A node that was built has all evaluated. */
function checksDue(analysis: Analysis, request: RunRequest, { cells }: SourceRun, waiting: Cell[]): CheckChoice {
  const reach = new Set(nodesInReach(analysis, request));
  const toCome = new Set(waiting.map(({ id }) => id));
  const built = new Set(cells.filter(({ outcome }) => outcome.kind === "succeeded").map(({ node }) => node));
  return ({ node }, reads) => {
    if (!reads.some((id) => reach.has(id)) || reads.some((id) => toCome.has(id))) return "skip";
    return request.everything || built.has(node.id) ? "always" : "if-due";
  };
}

function showProgress({ report }: TaskControl, cell: Cell, waiting: Cell[], done: number): void {
  const total = done + waiting.length;
  report({
    label: `Running ${cell.name} (${done + 1} of ${total})`,
    fraction: done / total,
    running: cell.id,
    queued: waiting.filter((each) => each !== cell).map(({ id }) => id),
  });
}
