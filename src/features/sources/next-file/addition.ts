import { dropIfDamaged } from "../../../core/open-cache.ts";
import type { ReadingJob } from "../../../core/reading-job.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { loadPlanned } from "../../../core/source-table.ts";
import { canGrow, growCacheFile, repeatedRows } from "../../../engine/append-rows.ts";
import { attachCacheFile, writeCacheFile } from "../../../engine/cache-file.ts";
import { engineStopped, isEngineTrouble } from "../../../engine/errors.ts";
import type { StoredTable } from "../../../engine/stored-table.ts";
import { MAX_TABLE_CELLS } from "../../../files/grid/limits.ts";
import type { FileToRead, SourcePlan, StoredFiles } from "../../../files/reading.ts";
import { canonical } from "../../../model/canonical.ts";
import { fileLabels } from "../../../model/file-names.ts";
import { newId } from "../../../model/ids.ts";
import { questionKey, type Question } from "../../../model/question.ts";
import type { Notice, Recipe, SourceFile } from "../../../model/recipe.ts";
import { isInDoubt, type Source } from "../../../model/workspace.ts";
import { sharesRows } from "./checks.ts";

/** An append that builds on the source's stored table, and reads no earlier file. */
export interface Addition {
  /** Of the whole source, as reading all its files would give it. */
  plan: SourcePlan;
  /** The cache file of the earlier rows. */
  earlier: Blob;
  rows: StoredTable;
  firstFile: number;
}

/** These are given for the first file that shows cause, or for no file. */
const ONCE_FOR_A_COLUMN = /^(day-serials|ambiguous-\w+|mixed-currencies|too-many-digits)$/;

function hasAsked({ questions }: SourcePlan, question: Question): boolean {
  return questions.some((known) => questionKey(known) === questionKey(question) && known.answer === question.answer);
}

/** The source's plan with that of its new files. Undefined where they could change how the earlier ones are read. */
export function joined(source: SourcePlan, added: SourcePlan): SourcePlan | undefined {
  const files = [...source.files, ...added.files];
  const { manners, rowCount } = source.table;
  const table = { ...added.table, manners, rowCount: rowCount + added.table.rowCount };
  const rowsRead = files.reduce((sum, { account }) => sum + (account?.leftOutCount ?? 0), table.rowCount);
  const known = new Set(manners);
  // A rule that no earlier file has called on may come out otherwise among them.
  const standsAlone = (question: Question): boolean =>
    question.answer === undefined ||
    (question.answer !== "replace" && (question.onlyFor !== undefined || hasAsked(source, question)));
  // Rows are compared in the columns that all files have, and a column's coming or going is told from the file before.
  const hasEveryColumn = ({ columns }: SourceFile): boolean => columns?.every(Boolean) === true;
  const changesNothing =
    added.files.every(hasEveryColumn) &&
    canonical({ ...added.recipe, sheet: null }) === canonical({ ...source.recipe, sheet: null }) &&
    added.table.manners?.every((manner) => known.has(manner)) &&
    added.questions.every(standsAlone) &&
    canonical(fileLabels(files)) === canonical([source, added].flatMap((each) => fileLabels(each.files)));
  if (!changesNothing || rowsRead * table.columns.length > MAX_TABLE_CELLS || !canGrow(source.table, table)) return;

  const isSaid = ({ code, column }: Notice): boolean =>
    ONCE_FOR_A_COLUMN.test(code) && source.notices.some((said) => said.code === code && said.column === column);
  return {
    files,
    recipe: added.recipe,
    notices: [...source.notices, ...added.notices.filter((notice) => !isSaid(notice))],
    questions: [...source.questions, ...added.questions.filter((question) => !hasAsked(source, question))],
    table,
  };
}

async function cacheFileOf(
  snapshot: Snapshot,
  { table: info }: Source,
  signal: AbortSignal,
): Promise<Blob | undefined> {
  const { tables, engine } = snapshot;
  const file = tables.madeAs(info.version) ?? (await snapshot.readAsset(`cache/${info.version}`).catch(() => null));
  if (file instanceof Blob) return file;
  const table = tables.placeOf(info.version) === "memory" && tables.find(info.version);
  return table ? writeCacheFile(engine, table, info, signal) : undefined;
}

/** The rows go with the job, since no node has their version. */
async function loadAside(snapshot: Snapshot, job: ReadingJob, { table }: SourcePlan): Promise<StoredTable> {
  const version = newId();
  await loadPlanned(snapshot, job, { ...table, version });
  const rows = snapshot.tables.find(version);
  if (!rows) throw engineStopped("its worker ended");
  return rows;
}

/** Undefined where the cache file cannot be read. */
async function repeatsIn(
  snapshot: Snapshot,
  { files, recipe, table: info }: Source,
  earlier: Blob,
  rows: StoredTable | undefined,
  signal: AbortSignal,
): Promise<StoredFiles["repeats"] | undefined> {
  const { engine } = snapshot;
  const shared = recipe.columns.flatMap((_, at) => (files.every(({ columns }) => columns?.[at]) ? at : []));
  try {
    const { table, detach } = await attachCacheFile(engine, earlier, info, true);
    const found = await repeatedRows(engine, [table, rows], info.columns, shared, signal).finally(detach);
    let [file, end] = [-1, 0];
    return found.map(([rowid, newRow]) => {
      while (rowid >= end) end += files[++file].rowCount;
      return [file, newRow];
    });
  } catch (error) {
    if (isEngineTrouble(error)) throw error;
    await dropIfDamaged(snapshot, info, error);
    return undefined;
  }
}

/**
 * Plans the source with the last of `files`, which it does not have yet, from those and its stored table. Undefined
 * where only reading all of them can tell what they give.
 */
export async function planAddition(
  snapshot: Snapshot,
  job: ReadingJob,
  source: Source,
  files: FileToRead[],
  recipe: Recipe,
): Promise<Addition | undefined> {
  const { version, manners, received } = source.table;
  if (!manners || received || isInDoubt(source)) return undefined;
  const firstFile = source.files.length;
  const planWith = (repeats: StoredFiles["repeats"]): Promise<SourcePlan> =>
    job.reading.plan(files.slice(firstFile), recipe, { after: { version, files: source.files, repeats } });

  const alone = await planWith([]);
  // Where the new files leave out each other's rows, the stored ones might have answered for those first.
  if (!joined(source, alone) || alone.files.some(sharesRows)) return undefined;
  const earlier = await cacheFileOf(snapshot, source, job.signal);
  if (!earlier) return undefined;
  const all = await loadAside(snapshot, job, alone);
  const repeats = await repeatsIn(snapshot, source, earlier, alone.table.rowCount > 0 ? all : undefined, job.signal);
  if (!repeats) return undefined;

  const added = repeats.length > 0 ? await planWith(repeats) : alone;
  const plan = joined(source, added);
  if (!plan) return undefined;
  const rows = added.table.rowCount === alone.table.rowCount ? all : await loadAside(snapshot, job, added);
  return { plan, earlier, rows, firstFile };
}

/** Puts the whole table in the engine, as the cache file that it will be stored as. */
export async function loadAddition(snapshot: Snapshot, addition: Addition, signal: AbortSignal): Promise<void> {
  const { engine, tables, memory } = snapshot;
  const { table } = addition.plan;
  if (tables.find(table.version)) return;
  const file = await memory.retrying(signal, () => growCacheFile(engine, addition.earlier, addition, table, signal));
  await tables.adoptFile(table, file);
}
