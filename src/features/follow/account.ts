import { openTable, tableInfo } from "../../core/open-table.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import type { Viewable } from "../../core/viewable.ts";
import { referencesOf } from "../../model/graph/references.ts";
import { Refusal } from "../../model/refusal.ts";
import { getNode, type Cell, type NodeId } from "../../model/workspace.ts";
import { Untraceable } from "../trace/queries/context.ts";
import type { RowListing } from "../trace/queries/show-rows.ts";
import { assertFresh } from "../trace/trace.ts";
import { countStages } from "./queries/count-rows.ts";
import type { BlockAccount } from "./queries/findings.ts";
import { rowJob, takeApart, type Releasable } from "./row-job.ts";

export interface Account extends Releasable {
  cell: Cell;
  rowCount: number;
  blocks: BlockAccount[];
  /** Present where the counts do not end in the stored result's. */
  doubt?: string;
  view(rows: RowListing): Viewable;
}

/** The rows in and out at each step of a fresh cell. */
export function accountForRows(snapshot: Snapshot, id: NodeId, until?: AbortSignal): Promise<Account> {
  return rowJob(snapshot, "Counting rows", until, async (job) => {
    const { analysis, extracts } = job;
    const cell = getNode(analysis.workspace, id);
    if (cell.kind !== "cell") throw new Refusal("not-a-cell", `${cell.name} has no SQL. Choose a cell.`);
    assertFresh(analysis, id);
    const refuse = (cause: string): Refusal =>
      new Refusal("not-countable", `${cell.name} uses ${cause}, so its steps cannot be counted as they were run.`);
    if (referencesOf(cell).isRandom) throw refuse("randomness");
    const result = await openTable(job.snapshot, cell, job.signal);
    const blocks = await takeApart(job, cell, (staged) => countStages(staged, result)).catch((error: unknown) => {
      throw error instanceof Untraceable ? refuse(error.message) : error;
    });

    const info = tableInfo(analysis, cell);
    const last = blocks.at(-1);
    const agrees = last?.gap !== undefined || last?.stages.at(-1)?.rowsOut === info.rowCount;
    const views = new Map<RowListing, Viewable>();
    return {
      cell,
      rowCount: info.rowCount,
      blocks,
      doubt: agrees
        ? undefined
        : "These steps end in another number of rows than the stored result. Do not rely on them.",
      view(rows: RowListing): Viewable {
        const view = views.get(rows) ?? extracts.listing(`${cell.name} rows`, rows, info);
        views.set(rows, view);
        return view;
      },
    };
  });
}
