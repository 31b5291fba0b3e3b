import type { ReadingJob } from "../../../core/reading-job.ts";
import type { Session } from "../../../core/session/session.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { importedOf, loadPlanned, type Imported } from "../../../core/source-table.ts";
import { cancellation } from "../../../engine/errors.ts";
import type { FileCopy, Reading } from "../../../files/reading.ts";
import { inOrderOfNames } from "../../../model/file-names.ts";
import { newId } from "../../../model/ids.ts";
import { checkNodeName, freeName } from "../../../model/naming.ts";
import { ORIGIN_FIELDS } from "../../../model/origin-columns.ts";
import { newRecipe } from "../../../model/recipe.ts";
import { Refusal } from "../../../model/refusal.ts";
import type { Source } from "../../../model/workspace.ts";
import { fileToRead, readingJob } from "../importing.ts";
import { nameFromFiles, tidyName } from "../source-name.ts";
import { firstOverrides, forTable, laterTables, nothingToRead, tableName, type AddOptions } from "./add.ts";
import { filesIn, groupByLayout, type SheetTable } from "./layouts.ts";

export interface SeveralOptions extends Omit<AddOptions, "sheet" | "unlessFamiliar"> {
  /** A workbook's sheets of one layout make one source. */
  stack?: boolean;
}

function readingAll<T>(snapshot: Snapshot, files: File[], job: (job: ReadingJob) => Promise<T>): Promise<T> {
  return readingJob(snapshot, files.length === 1 ? files[0].name : `${files.length} files`, job);
}

async function piecesOf(
  snapshot: Snapshot,
  reading: Reading,
  file: File,
  options: SeveralOptions,
): Promise<SheetTable[]> {
  const copy: FileCopy = await reading.copy(file, file.name);
  const pieces: SheetTable[] = [];
  for (const sheet of copy.sheets?.filter(({ hidden }) => !hidden).map(({ name }) => name) ?? [null]) {
    const toRead = fileToRead(snapshot, file, copy, sheet);
    const headers = await reading.headers(toRead, newRecipe(sheet, firstOverrides(file, options)));
    if (headers) pieces.push({ file, toRead, headers });
  }
  if (pieces.length === 0) throw nothingToRead(file.name, copy);
  return pieces;
}

/** The tables in these files, in the order of their names. A file that cannot be read has none. */
export function surveyFiles(snapshot: Snapshot, files: File[]): Promise<SheetTable[]> {
  return readingAll(snapshot, files, async ({ reading, signal }) => {
    const pieces: SheetTable[] = [];
    for (const file of inOrderOfNames(files)) {
      try {
        pieces.push(...(await piecesOf(snapshot, reading, file, {})));
      } catch (error) {
        if (signal.aborted || !(error instanceof Refusal)) throw error;
      }
    }
    return pieces;
  });
}

const isStack = (group: SheetTable[]): boolean => filesIn(group).length < group.length;

/** A sheet's name, where that tells the source from others of the same files. Otherwise what the files' names share. */
export function nameOfGroup(group: SheetTable[], groups: SheetTable[][]): string {
  const [{ file, toRead }] = group;
  const isOneOfSeveral = groups.some((other) => other !== group && other.some((piece) => piece.file === file));
  const isOneSheet = group.every((piece) => piece.toRead.sheet === toRead.sheet);
  if (isOneOfSeveral && isOneSheet && toRead.sheet !== null) return tidyName(toRead.sheet);
  return nameFromFiles(filesIn(group).map(({ name }) => name));
}

async function addGroups(
  session: Session,
  job: ReadingJob,
  pieces: SheetTable[],
  options: SeveralOptions,
): Promise<Imported[]> {
  const groups = groupByLayout(pieces, options.stack === true);
  const stacks = groups.filter(isStack);
  const [named] = groups.length === 1 ? groups : stacks.length === 1 ? stacks : [];
  if (named && options.name !== undefined) checkNodeName(session.workspace, options.name);
  const planned = [];
  for (const group of groups) {
    const last = group[group.length - 1];
    const recipe = newRecipe(last.toRead.sheet, firstOverrides(last.file, options));
    if (recipe.sheet !== null && (isStack(group) || (options.stack && groups.length === 1))) {
      recipe.sheetColumn = freeName(
        group.flatMap(({ headers }) => headers),
        ORIGIN_FIELDS.sheetColumn.usualName,
      );
    }
    const files = group.map(({ toRead }) => toRead);
    const plan = await job.reading.plan(files, forTable(recipe, 1));
    await loadPlanned(session.snapshot, job, plan.table);
    planned.push({ group, plan, isNamed: group === named });
    for await (const later of laterTables(job.reading, files, recipe, plan)) {
      await loadPlanned(session.snapshot, job, later.table);
      planned.push({ group, plan: later, isNamed: false });
    }
  }
  if (job.signal.aborted) throw cancellation();

  const taken = [...session.workspace.nodes.map(({ name }) => name), ...(named && options.name ? [options.name] : [])];
  const nodes = planned.map(({ group, plan, isNamed }): Source => {
    const name =
      (isNamed ? options.name : undefined) ?? freeName(taken, tableName(plan.recipe, nameOfGroup(group, groups)));
    taken.push(name);
    return { kind: "source", id: newId(), name, description: "", ...plan };
  });
  session.edit({ kind: "add", nodes }, new Map(pieces.map(({ toRead }) => [toRead.sha256, toRead.blob])));
  return nodes.map(importedOf);
}

/** Makes sources of what `surveyFiles` found. */
export function addPieces(session: Session, pieces: SheetTable[], options: SeveralOptions = {}): Promise<Imported[]> {
  session.assertWritable();
  return readingAll(session.snapshot, filesIn(pieces), (job) => addGroups(session, job, pieces, options));
}

/** One source for each layout among the files: all of them, or none. */
export function addFiles(session: Session, files: File[], options: SeveralOptions = {}): Promise<Imported[]> {
  session.assertWritable();
  return readingAll(session.snapshot, files, async (job) => {
    const pieces: SheetTable[] = [];
    for (const file of inOrderOfNames(files))
      pieces.push(...(await piecesOf(session.snapshot, job.reading, file, options)));
    return addGroups(session, job, pieces, options);
  });
}
