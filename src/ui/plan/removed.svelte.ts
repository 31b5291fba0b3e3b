import type { Session } from "../../core/session/session.ts";

/** Entries taken out of one of the Plan's lists. */
class Removed<Entry> {
  entries = $state.raw<readonly { entry: Entry; at: number }[]>([]);
}

const bySession = new WeakMap<Session, Record<string, Removed<unknown>>>();

/** They can be put back for as long as the workspace stays open, as a deleted cell can. */
export function removedFrom<Entry>(session: Session, list: string): Removed<Entry> {
  const lists = bySession.get(session) ?? {};
  bySession.set(session, lists);
  return (lists[list] ??= new Removed()) as Removed<Entry>;
}
