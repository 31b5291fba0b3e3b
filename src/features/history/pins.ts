import type { Session } from "../../core/session/session.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { keptFiles } from "../../model/format/needs.ts";
import { withAllowed } from "../../model/history/allowed.ts";
import { asRecordOnly, getKeptRun, getRun, isKept, isKeptOnlyByPin, pruned } from "../../model/history/kept.ts";
import { checkRoomForPins } from "../../model/history/retention.ts";
import type { SourceRun } from "../../model/history/runs.ts";
import { allFiles } from "../../model/kinds.ts";
import { checkName } from "../../model/naming.ts";
import type { SourceFile } from "../../model/recipe.ts";
import { Refusal } from "../../model/refusal.ts";
import { nodesOfKind, type Workspace } from "../../model/workspace.ts";
import { sameName } from "../../sql/names.ts";
import { hasBridgeFrom, renamePinInReport } from "./since.ts";

/** Keeps a run for good, under a name. A run that is pinned already gets the new name, in the reports' bridges too. */
export function pinRun(session: Session, runId: string, name: string): void {
  session.assertWritable();
  const { runs } = session.state.value;
  const run = getKeptRun(runs, runId);
  checkName(name);
  const holder = runs.find(({ id, pin }) => id !== runId && sameName(pin, name));
  if (holder) throw new Refusal("name-taken", `Another run is pinned as ${holder.pin}. Choose another name.`);
  const withPin = runs.with(runs.indexOf(run), { ...run, pin: name });
  if (run.pin === undefined) checkRoomForPins(withPin);
  session.dispatch({ kind: "runs", runs: withPin });
  for (const { id, text } of nodesOfKind(session.workspace, "report")) {
    session.edit({ kind: "write-report", node: id, text: renamePinInReport(text, run, name) });
  }
}

/** It cannot be undone, so ask `unpinningLoses` first. */
export function unpinRun(session: Session, runId: string): void {
  session.assertWritable();
  const { runs } = session.state.value;
  const run = getRun(runs, runId);
  const { pin, ...unpinned } = run;
  if (pin === undefined) return;
  assertNoBridgeFrom(session.workspace, run);
  session.dispatch({ kind: "runs", runs: pruned(runs.with(runs.indexOf(run), unpinned)) });
}

/** Without its pin the run would lose its files in time, and the bridge could never be worked out again. */
function assertNoBridgeFrom(workspace: Workspace, run: SourceRun): void {
  const report = nodesOfKind(workspace, "report").find(({ text }) => hasBridgeFrom(text, run));
  if (!report || run.pin === undefined) return;
  throw new Refusal(
    "pin-in-use",
    `A bridge in ${report.name} starts from “${run.pin}”, and needs its files. Take the bridge out, and then unpin the run.`,
  );
}

/** From now on, a report may run this received run's SQL. */
export function allowRun(session: Session, runId: string): void {
  session.assertWritable();
  session.dispatch({ kind: "runs", runs: withAllowed(session.state.value.runs, runId) });
}

/** Frees room: every run but the pinned ones and the latest becomes a record. It cannot be undone. */
export function trimHistory(session: Session): void {
  session.assertWritable();
  const { runs } = session.state.value;
  const latest = runs.findLast(isKept);
  session.dispatch({
    kind: "runs",
    runs: runs.map((run) => (run === latest || run.pin !== undefined ? run : asRecordOnly(run))),
  });
}

/** Undefined where the run stays kept without its pin. Else it becomes a record, and these files go with it. */
export function unpinningLoses({ workspace, runs }: Snapshot, runId: string): { files: SourceFile[] } | undefined {
  const run = getRun(runs, runId);
  assertNoBridgeFrom(workspace, run);
  if (!isKeptOnlyByPin(runs, run)) return undefined;
  const lost = keptFiles([run]);
  const present = allFiles(workspace);
  for (const { sha256 } of [...present, ...keptFiles(runs.filter((each) => each !== run)).values()])
    lost.delete(sha256);
  return { files: [...lost.values()] };
}
