import type { TaskControl } from "../../core/jobs.ts";
import { storedFiles, withReadingOf, type ReadingJob } from "../../core/reading-job.ts";
import { checkSource } from "../../core/run/run-checks.ts";
import type { Session } from "../../core/session/session.ts";
import { loadPlanned } from "../../core/source-table.ts";
import { restatedId } from "../../files/plan/overlap.ts";
import type { SourcePlan } from "../../files/reading.ts";
import { fileLabels } from "../../model/file-names.ts";
import { freeName } from "../../model/naming.ts";
import { ORIGIN_FIELDS, type OriginField } from "../../model/origin-columns.ts";
import { choiceText, questionKey, withAnswer } from "../../model/question.ts";
import type { SourceFile } from "../../model/recipe.ts";
import { Refusal } from "../../model/refusal.ts";
import { asFileSource, getNode, type NodeId, type Source } from "../../model/workspace.ts";
import { checkReaders } from "./column-readers.ts";

/** A plan that a preview has made already, and the reading that has its rows. */
export interface TriedPlan {
  plan: SourcePlan;
  withRows(control: TaskControl, job: (job: ReadingJob) => Promise<void>): Promise<void>;
}

export interface RereadOptions {
  evenIfCellsBreak?: boolean;
  tried?: TriedPlan;
}

/**
 * Builds the source again from stored files, as `change` lists them, in one edit. Refuses with the code
 * "missing-column" where a cell reads a column that would go, unless `evenIfCellsBreak`.
 */
export async function reread(
  session: Session,
  id: NodeId,
  change: (source: Source) => Pick<Source, "files" | "recipe">,
  { evenIfCellsBreak = false, tried }: RereadOptions = {},
): Promise<void> {
  const present = (): Source => asFileSource(getNode(session.workspace, id));
  session.assertWritable();
  await session.work({ kind: "import", label: `Reading ${present().name} again` }, (control) => {
    const source = present();
    const { files, recipe } = change(source);
    async function load(job: ReadingJob): Promise<void> {
      const plan = tried?.plan ?? (await job.reading.plan(await storedFiles(session.snapshot, files), recipe));
      if (!evenIfCellsBreak) await checkReaders(session.snapshot, source, plan.table);
      await loadPlanned(session.snapshot, job, plan.table);
      session.edit({ kind: "replace", node: { ...source, ...plan } });
      await checkSource(session, id, control);
    }
    return tried ? tried.withRows(control, load) : withReadingOf(session.snapshot, files, control, load);
  });
}

/** The source with just these of its files, and the columns that they have. */
function withOnly(source: Source, files: SourceFile[]): Source {
  const columns = source.recipe.columns.filter((_, at) => files.some((file) => file.columns?.[at] !== null));
  return { ...source, files, recipe: { ...source.recipe, columns, sheet: files[files.length - 1].sheet } };
}

/** Takes the rows of one file, with all its sheets, out of a source. */
export function removeFile(session: Session, id: NodeId, sha256: string): Promise<void> {
  return reread(session, id, (source) => {
    const files = source.files.filter((file) => file.sha256 !== sha256);
    if (files.length === source.files.length) {
      throw new Refusal("unknown-file", `That file is no longer in ${source.name}.`);
    }
    if (files.length === 0) {
      throw new Refusal("last-file", `${source.name} has no other file. Replace this one, or delete the source.`);
    }
    return withOnly(source, files);
  });
}

/** Adds a column that says where each row came from, or takes it away. */
export function setOriginColumn(session: Session, id: NodeId, field: OriginField, isWanted: boolean): Promise<void> {
  return reread(session, id, (source) => {
    const { [field]: present, ...recipe } = source.recipe;
    const taken = source.table.columns.map(({ name }) => name);
    const name = present ?? freeName(taken, ORIGIN_FIELDS[field].usualName);
    return { ...source, recipe: isWanted ? { ...recipe, [field]: name } : recipe };
  });
}

/** Reads the source again by one of a question's choices, as one edit. The choice is given by its value or its words. */
export function answerQuestion(session: Session, id: NodeId, key: string, wanted: string): Promise<void> {
  return reread(session, id, (source) => {
    const question = source.questions.find((each) => questionKey(each) === key);
    if (!question) throw new Refusal("unknown-question", `${source.name} has no such question, or no longer has it.`);
    const choice = question.choices.find((each) => [each.value, each.label, choiceText(each)].includes(wanted));
    if (!choice) {
      const choices = question.choices.map(({ label }) => `“${label}”`).join(", ");
      throw new Refusal("unknown-choice", `“${wanted}” is not one of the choices, which are ${choices}.`);
    }
    // A file that is replaced leaves the source, and the question goes with it.
    const labels = fileLabels(source.files);
    const others = source.files.filter((_, at) => question.id !== restatedId([labels[at]]));
    if (choice.value === "replace" && others.length < source.files.length) return withOnly(source, others);
    return withAnswer(source, question, choice.value);
  });
}
