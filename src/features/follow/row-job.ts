import { recordedScope } from "../../core/evaluate.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { ScratchTables } from "../../engine/scratch.ts";
import type { Analysis } from "../../model/freshness/freshness.ts";
import type { Cell } from "../../model/workspace.ts";
import { Extracts } from "../trace/show-extracts.ts";
import { withStagedQuery, type StagedQuery } from "./queries/staged-query.ts";

export interface RowJob {
  snapshot: Snapshot;
  analysis: Analysis;
  scratch: ScratchTables;
  extracts: Extracts;
  signal: AbortSignal;
}

export interface Releasable {
  /** Drops the row sets, which lie in the engine. */
  release(): Promise<void>;
}

/** Takes its turn among the jobs. What it stores lasts until the answer is released. */
export function rowJob<T>(
  snapshot: Snapshot,
  label: string,
  until: AbortSignal | undefined,
  work: (job: RowJob) => Promise<T>,
): Promise<T & Releasable> {
  return snapshot.job({ kind: "trace", label, signal: until }, async (snapshot, { signal }) => {
    const [scratch, extracts] = [new ScratchTables(snapshot.engine), new Extracts(snapshot)];
    const release = async (): Promise<void> => {
      await extracts.close();
      await scratch.release();
    };
    try {
      return { ...(await work({ snapshot, analysis: snapshot.analysis, scratch, extracts, signal })), release };
    } catch (error) {
      await release();
      throw error;
    }
  });
}

/** The cell's query on its inputs, at the clock of its result. */
export async function takeApart<T>(job: RowJob, cell: Cell, work: (staged: StagedQuery) => Promise<T>): Promise<T> {
  const { snapshot, scratch, signal } = job;
  const scope = await recordedScope(snapshot, cell, signal);
  return withStagedQuery(snapshot.engine, { sql: cell.sql, scope, scratch, signal }, work);
}
