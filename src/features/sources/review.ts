import type { TaskControl } from "../../core/jobs.ts";
import { withReadingOf, type ReadingJob } from "../../core/reading-job.ts";
import { compareWithEarlier } from "../../core/run/compare.ts";
import type { Session } from "../../core/session/session.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { loadPlanned, planAgain } from "../../core/source-table.ts";
import type { SourcePlan } from "../../files/reading.ts";
import type { Question } from "../../model/question.ts";
import { trustIn } from "../../model/received.ts";
import { sameColumns } from "../../model/table.ts";
import { findNode, nodesOfKind, type Source } from "../../model/workspace.ts";

const OTHER_VALUES: Question = {
  id: "stored:values",
  message: "An earlier version of Whence read these files, and this one gets other values from them.",
  choices: [{ value: "today", label: "Read them the new way" }],
};

async function givesStoredTable(
  snapshot: Snapshot,
  job: ReadingJob,
  source: Source,
  { table }: SourcePlan,
): Promise<boolean> {
  // A sender's table may differ from the files in any way, which its mark already says.
  if (!trustIn(source.table).isProof) return true;
  if (table.rowCount !== source.table.rowCount || !sameColumns(table.columns, source.table.columns)) return false;
  await loadPlanned(snapshot, job, table);
  const loaded = snapshot.tables.find(table.version);
  return (
    !loaded ||
    (await compareWithEarlier(snapshot, source.table, { ...table, table: loaded }, job.signal)) !== "different"
  );
}

async function review(session: Session, job: ReadingJob, source: Source): Promise<void> {
  const plan = await planAgain(session.snapshot, job, source);
  const isSame = await givesStoredTable(session.snapshot, job, source, plan);
  const present = findNode(session.workspace, source.id);
  if (present?.kind !== "source" || present.table !== source.table) return;
  const files = present.files.map((file, index) => ({ ...file, pinned: plan.files[index].pinned }));
  const { notices, questions } = isSame ? plan : { ...present, questions: [OTHER_VALUES] };
  // Not a step for undo, since nobody took it.
  session.assertWritable();
  const node = { ...present, files, notices, questions, unreviewed: undefined };
  session.dispatch({ kind: "edit", edit: { kind: "replace", node }, step: "none" });
}

/**
 * Reads the files of each source that an earlier format stored, once, for the questions that they raise today. Its
 * table stays as it is. What is cancelled, or cannot be read now, is tried again when the workspace next opens.
 */
export async function reviewStoredSources(session: Session, control: TaskControl): Promise<void> {
  for (const source of nodesOfKind(session.workspace, "source").filter(({ unreviewed }) => unreviewed)) {
    await withReadingOf(session.snapshot, source.files, control, (job) => review(session, job, source)).catch(
      () => undefined,
    );
  }
}
