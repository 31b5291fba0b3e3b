import { Refusal } from "../model/refusal.ts";
import { sameColumns } from "../model/table.ts";
import type { Source } from "../model/workspace.ts";
import { storedFiles, withReading } from "./reading-job.ts";
import type { Snapshot } from "./snapshot.ts";
import { loadPlanned } from "./source-table.ts";

/** Makes a source's table again from its stored files. It may be called inside a job, so it takes no turn of its own. */
export function rebuildSource(snapshot: Snapshot, source: Source, signal?: AbortSignal): Promise<void> {
  return withReading(snapshot, { signal }, async (job) => {
    const files = await storedFiles(snapshot, source.files);
    const { table } = await job.reading.plan(files, source.recipe);
    const recorded = source.table;
    if (table.rowCount !== recorded.rowCount || !sameColumns(table.columns, recorded.columns)) {
      const names = files.map(({ name }) => name).join(", ");
      const difference =
        table.rowCount === recorded.rowCount
          ? "other columns"
          : `${table.rowCount} rows in place of ${recorded.rowCount}`;
      const cause = `reading ${names} again gives ${difference}`;
      throw new Refusal(
        "source-differs",
        `${source.name} cannot be restored as it was: ${cause}. Give it its file again, and rerun.`,
      );
    }
    await loadPlanned(snapshot, job, recorded);
  });
}
