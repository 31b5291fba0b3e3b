import { getKeptRun, type KeptRun } from "../../model/history/kept.ts";
import { Refusal } from "../../model/refusal.ts";
import { WorkspaceStore } from "../../storage/workspace-store.ts";
import type { Host } from "../host.ts";
import { Session } from "./session.ts";

/** One handle to a past run. Close it, so that its tables leave the engine. */
export interface Past {
  run: KeptRun;
  /** Read-only, and its date is the run's. Its `runs` end with this one. */
  session: Session;
  close(): Promise<void>;
}

interface Shared {
  session: Session;
  handles: number;
}

const opened = new WeakMap<Session, Map<string, Shared>>();

/** Refuses with "unknown-run" or "run-not-kept". No table is read or built until it is asked for. */
export async function openPast(from: Session, runId: string): Promise<Past> {
  const live = from.past?.live ?? from;
  live.assertOpen();
  const run = getKeptRun(live.state.value.runs, runId);

  const sessions = opened.get(live) ?? new Map<string, Shared>();
  opened.set(live, sessions);
  const shared = sessions.get(runId) ?? { session: sessionOf(live, run), handles: 0 };
  sessions.set(runId, shared);
  shared.handles++;

  let isClosed = false;
  const close = async (): Promise<void> => {
    if (isClosed) return;
    isClosed = true;
    if (--shared.handles > 0) return;
    sessions.delete(runId);
    await shared.session.close();
  };
  return { run, session: shared.session, close };
}

function sessionOf(live: Session, run: KeptRun): Session {
  const host = frozenHost(live.host, run.clock);
  const { runs } = live.state.value;
  const { workspace, outcomes } = run.snapshot;
  const contents = { workspace, outcomes, runs: runs.slice(0, runs.indexOf(run) + 1) };
  return new Session(host, new WorkspaceStore(host.database, live.id), contents, undefined, { live, run });
}

/** Surroundings in which time stands still, no other tab is heard, and nothing can be written or locked. */
function frozenHost(host: Host, clock: string): Host {
  const { database } = host;
  return {
    ...host,
    database: {
      get: (key) => database.get(key),
      keys: (prefix) => database.keys(prefix),
      entries: (...prefixes) => database.entries(...prefixes),
      commit: () => Promise.reject(new Refusal("read-only", "A past run cannot be changed.")),
    },
    locks: { tryAcquire: () => Promise.resolve(undefined), isHeld: () => Promise.resolve(true) },
    channel: { post: () => undefined, listen: () => () => undefined },
    // With no zone in it, the text is read as local time, which is how it was written.
    now: () => new Date(clock.replace(" ", "T")),
  };
}
