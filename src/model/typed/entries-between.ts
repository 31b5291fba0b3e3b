import { canonical, sameJson } from "../canonical.ts";
import type { Change, LogEntry, TypedContents } from "../typed-table.ts";
import type { TypedSource } from "../workspace.ts";
import { sharedStart } from "./between.ts";
import { changesBetween } from "./changes-between.ts";
import { applyChanges, contentsOf } from "./changes.ts";
import { lastEntries } from "./log.ts";
import { replay } from "./undone.ts";
import { walkBack } from "./walk.ts";

export function sameContents(a: TypedContents, b: TypedContents): boolean {
  return canonical(a.columns) === canonical(b.columns) && sameJson(a.rows, b.rows);
}

export function afterEntries(source: TypedSource, entries: readonly LogEntry[]): ReturnType<typeof applyChanges> {
  const changes = entries.flatMap((entry) => entry.changes);
  return applyChanges(contentsOf(source), changes);
}

/** Another copy's log may say anything, so it counts only where it gives that copy's rows. */
function explains(entries: readonly LogEntry[], from: TypedSource, to: TypedSource): boolean {
  try {
    return sameContents(afterEntries(from, entries), contentsOf(to));
  } catch {
    return false;
  }
}

/** For an entry that no person made: the time of the latest that one did. */
export function unsigned(reason: string, ...sources: TypedSource[]): Omit<LogEntry, "changes"> {
  const times = sources.flatMap(({ typed }) => typed.log.at(-1)?.at ?? []).sort();
  return { at: times.at(-1) ?? new Date().toISOString(), by: null, reason };
}

/** The entries that lead from one copy of a typed table to another, with the names and reasons that `to` has for them. */
export function entriesBetween(from: TypedSource, to: TypedSource): LogEntry[] {
  const [had, has] = [from, to].map(({ typed }) => replay(typed.log).standing);
  const stampOf = ({ at, by, reason }: LogEntry): string => JSON.stringify([at, by, reason]);
  const known = new Set(had.map(stampOf));
  // A bundle without history rewrites the entries, and keeps their stamps.
  const unknown = has.filter((entry) => !known.has(stampOf(entry)));
  const logged = [has.slice(sharedStart(had, has)), unknown].find((entries) => explains(entries, from, to));
  return logged ?? attributed(from, to, new Set(unknown));
}

/** What the rows themselves show. Each change goes to the new entry that last put a value in its row, if one did. */
function attributed(from: TypedSource, to: TypedSource, fresh: ReadonlySet<LogEntry>): LogEntry[] {
  const rest = unsigned("As another copy of the workspace has it", from, to);
  const changes = changesBetween(contentsOf(from), contentsOf(to)).flatMap((change): Change[] =>
    change.kind === "insert-rows"
      ? change.rows.map((values, i) => ({ ...change, row: change.row + i, rows: [values] }))
      : [change],
  );
  const authors = lastEntries(to.typed.log, to.typed.rows.length);
  const { touches } = walkBack([{ ...rest, changes }], to.typed.rows.length);
  const authorOf = new Map<Change, LogEntry | undefined>(touches.map(({ change, rows }) => [change, authors[rows[0]]]));

  const entries: LogEntry[] = [];
  let last: typeof rest | undefined;
  for (const change of changes) {
    const author = authorOf.get(change);
    const stamp = author && fresh.has(author) ? author : rest;
    if (stamp !== last) entries.push({ ...stamp, changes: [] });
    entries[entries.length - 1].changes.push(change);
    last = stamp;
  }
  return entries;
}
