import { recordedScope } from "../../core/evaluate.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { ScratchTables } from "../../engine/scratch.ts";
import type { Analysis } from "../../model/freshness/freshness.ts";
import type { Cell } from "../../model/workspace.ts";
import { Listings } from "./listed.ts";
import { withSubject, type Subject } from "./queries/staged-query.ts";

export interface Inquiry {
  snapshot: Snapshot;
  analysis: Analysis;
  scratch: ScratchTables;
  listings: Listings;
  signal: AbortSignal;
}

export interface Releasable {
  /** Drops the row sets, which lie in the engine. */
  release(): Promise<void>;
}

/** Takes its turn among the jobs. What it stores lasts until the answer is released. */
export function inquire<T>(
  snapshot: Snapshot,
  label: string,
  until: AbortSignal | undefined,
  job: (inquiry: Inquiry) => Promise<T>,
): Promise<T & Releasable> {
  return snapshot.job({ kind: "trace", label, signal: until }, async (snapshot, { signal }) => {
    const [scratch, listings] = [new ScratchTables(snapshot.engine), new Listings(snapshot)];
    const release = async (): Promise<void> => {
      await listings.release();
      await scratch.release();
    };
    try {
      return { ...(await job({ snapshot, analysis: snapshot.analysis, scratch, listings, signal })), release };
    } catch (error) {
      await release();
      throw error;
    }
  });
}

/** The cell's query on its inputs, at the clock of its result. */
export async function takeApart<T>(inquiry: Inquiry, cell: Cell, work: (subject: Subject) => Promise<T>): Promise<T> {
  const { snapshot, scratch, signal } = inquiry;
  const scope = await recordedScope(snapshot, cell, signal);
  return withSubject(snapshot.engine, { sql: cell.sql, scope, scratch, signal }, work);
}
