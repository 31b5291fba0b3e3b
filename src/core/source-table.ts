import { cancellation } from "../engine/errors.ts";
import { loadTable } from "../engine/load-table.ts";
import { draftTable, type StoredTable } from "../engine/stored-table.ts";
import type { RowBatch, SourcePlan } from "../files/reading.ts";
import { newId } from "../model/ids.ts";
import { originOf, waitOf, type SourceOrigin } from "../model/origins.ts";
import type { Notice } from "../model/recipe.ts";
import { Refusal } from "../model/refusal.ts";
import { sameColumns, type TableInfo } from "../model/table.ts";
import { asTyped, type NodeId, type Source } from "../model/workspace.ts";
import { PLANNING_SHARE, storedFiles, withReadingOf, type ReadingJob } from "./reading-job.ts";
import { adoptRebuilt } from "./rebuilt.ts";
import type { Snapshot } from "./snapshot.ts";

export interface Imported {
  id: NodeId;
  /** The source's name. */
  source: string;
  rowCount: number;
  notices: Notice[];
}

export function importedOf({ id, name, table, notices }: Source): Imported {
  return { id, source: name, rowCount: table.rowCount, notices };
}

function askForBatch({ reading }: ReadingJob): Promise<RowBatch | null> {
  const batch = reading.nextBatch();
  // If the engine fails first, nothing awaits it.
  batch.catch(() => undefined);
  return batch;
}

/** Asks for each batch before handing on the one before, so that the reader and the engine work side by side. */
async function* batchesAhead(
  job: ReadingJob,
  first: Promise<RowBatch | null>,
  rowCount: number,
): AsyncGenerator<RowBatch> {
  const { signal, onProgress } = job;
  let done = 0;
  for (let batch = await first; batch && !signal.aborted;) {
    const next = askForBatch(job);
    yield batch;
    done += batch.rowCount;
    onProgress(PLANNING_SHARE + ((1 - PLANNING_SHARE) * done) / rowCount);
    batch = await next;
  }
}

async function loadRows(snapshot: Snapshot, job: ReadingJob, info: TableInfo): Promise<StoredTable> {
  const first = askForBatch(job);
  await snapshot.memory.makeRoom(job.signal);
  const table = draftTable();
  try {
    await loadTable(snapshot.engine, table, info, batchesAhead(job, first, info.rowCount));
    return table;
  } catch (error) {
    await snapshot.tables.discard(table).catch(() => undefined);
    throw error;
  }
}

/** Puts the rows of the reading's last plan in the engine, unless that version is there already. */
export async function loadPlanned(
  snapshot: Snapshot,
  job: ReadingJob,
  info: TableInfo,
  tables = snapshot.tables,
): Promise<void> {
  if (!tables.find(info.version)) await tables.adopt(info.version, await loadRows(snapshot, job, info));
  if (job.signal.aborted) throw cancellation();
}

const PLANNERS: Record<SourceOrigin, (snapshot: Snapshot, job: ReadingJob, source: Source) => Promise<SourcePlan>> = {
  files: async (snapshot, { reading }, { files, recipe }) => reading.plan(await storedFiles(snapshot, files), recipe),
  async typed(_snapshot, { reading }, source) {
    const { files, recipe, notices, questions, table, typed } = asTyped(source);
    await reading.planTyped({ columns: table.columns, rows: typed.rows });
    const read = { version: newId(), columns: table.columns, rowCount: typed.rows.length };
    return { files, recipe, notices, questions, table: read };
  },
  waiting: (_snapshot, _job, source) => Promise.reject(new Refusal("no-result", `${source.name} ${waitOf(source)}.`)),
};

/** Reads what is stored of a source, so that `loadPlanned` can load its rows. */
export function planAgain(snapshot: Snapshot, job: ReadingJob, source: Source): Promise<SourcePlan> {
  return PLANNERS[originOf(source)](snapshot, job, source);
}

/** Makes a source's table again. It may be called inside a job, so it takes no turn of its own. */
export function rebuildSource(snapshot: Snapshot, source: Source, signal?: AbortSignal): Promise<void> {
  return withReadingOf(snapshot, source.files, { signal }, async (job) => {
    const { files, table } = await planAgain(snapshot, job, source);
    const recorded = source.table;
    function differs(difference: string): Refusal {
      const cause = `reading ${files.map(({ name }) => name).join(", ")} again gives ${difference}`;
      const wayOut = snapshot.past ? "Pick another run" : "Give it its file again, and rerun";
      return new Refusal("source-differs", `${source.name} cannot be restored as it was: ${cause}. ${wayOut}.`);
    }
    if (table.rowCount !== recorded.rowCount) throw differs(`${table.rowCount} rows in place of ${recorded.rowCount}`);
    if (!sameColumns(table.columns, recorded.columns)) throw differs("other columns");
    const rows = await loadRows(snapshot, job, recorded);
    if (!(await adoptRebuilt(snapshot, recorded, rows, job.signal))) throw differs("other values");
    if (job.signal.aborted) throw cancellation();
  });
}
