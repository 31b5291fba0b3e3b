import type { TaskControl } from "../../../core/jobs.ts";
import { cancellation } from "../../../engine/errors.ts";
import { sizeOf, type Batch, type Outgoing } from "./outgoing.ts";

/** Little enough that turning one batch into a file's bytes never holds up the page. */
const BATCH_VALUES = 100_000;
const BATCH_BYTES = 2_000_000;
/** How long the values are is only known once some have been read. */
const FIRST_ROWS = 16;

export function inBatches(
  { name, columns, rowCount }: Omit<Outgoing, "batches">,
  { signal, report }: TaskControl,
  readBatch: (offset: number, limit: number) => Promise<Batch>,
): Outgoing {
  const read = (offset: number, limit: number): Promise<Batch> => readBatch(offset, Math.min(limit, rowCount - offset));
  async function* batches(): AsyncGenerator<Batch> {
    let ahead: Promise<Batch> | undefined;
    for (let offset = 0, limit = FIRST_ROWS; offset < rowCount;) {
      if (signal.aborted) throw cancellation();
      report({ label: `Saving ${name}`, fraction: offset / rowCount });
      const batch = await (ahead ?? read(offset, limit));
      offset += limit;
      // A few short rows say little about the rest, so a batch grows by steps.
      limit = Math.ceil(Math.min(8 * limit, BATCH_VALUES / columns.length, (limit * BATCH_BYTES) / sizeOf(batch)));
      // The engine reads the next batch while this one is written. If the writing fails, nothing awaits it.
      ahead = offset < rowCount ? read(offset, limit) : undefined;
      ahead?.catch(() => undefined);
      yield batch;
    }
  }
  return { name, columns, rowCount, batches: batches() };
}
