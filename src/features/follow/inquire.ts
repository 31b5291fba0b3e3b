import { openScope } from "../../core/open-table.ts";
import type { Session } from "../../core/session/session.ts";
import { cancellation } from "../../engine/errors.ts";
import { Scratch } from "../../engine/scratch.ts";
import type { Analysis } from "../../model/freshness/freshness.ts";
import type { Cell } from "../../model/workspace.ts";
import { Listings } from "./listed.ts";
import { withSubject, type Subject } from "./queries/subject.ts";

export interface Inquiry {
  session: Session;
  analysis: Analysis;
  scratch: Scratch;
  listings: Listings;
  signal: AbortSignal;
}

export interface Releasable {
  /** Drops the row sets, which lie in the engine. */
  release(): Promise<void>;
}

/** Takes its turn among the session's jobs. What it stores lasts until the answer is released. */
export function inquire<T>(
  session: Session,
  label: string,
  until: AbortSignal | undefined,
  job: (inquiry: Inquiry) => Promise<T>,
): Promise<T & Releasable> {
  return session.work({ kind: "trace", label }, async (control) => {
    const signal = until ? AbortSignal.any([control.signal, until]) : control.signal;
    if (signal.aborted) throw cancellation();
    session.tick();
    const [scratch, listings] = [new Scratch(session.host.engine), new Listings(session)];
    const release = async (): Promise<void> => {
      await listings.release();
      await scratch.release();
    };
    try {
      return { ...(await job({ session, analysis: session.analysis, scratch, listings, signal })), release };
    } catch (error) {
      await release();
      throw error;
    }
  });
}

/** The cell's query on its inputs, at the clock of its result. */
export async function takeApart<T>(inquiry: Inquiry, cell: Cell, work: (subject: Subject) => Promise<T>): Promise<T> {
  const { session, analysis, scratch, signal } = inquiry;
  const scope = await openScope(session, analysis, cell, analysis.outcomes[cell.id]?.result?.clock ?? "", signal);
  return withSubject(session.host.engine, { sql: cell.sql, scope, scratch, signal }, work);
}
