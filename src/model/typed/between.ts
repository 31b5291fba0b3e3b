import { sameJson } from "../canonical.ts";
import type { Source } from "../workspace.ts";
import { valueEdits, type ValueEdit } from "./log.ts";
import { replay } from "./undone.ts";
import { walkBack } from "./walk.ts";

export interface EditBetween extends ValueEdit {
  /** The earlier table had it, and the later one has not. `before` and `after` are as it was made. */
  undone: boolean;
  /** Its row's place in each table, from 0, or -1 where that table lacks the row. */
  places: { before: number; after: number };
}

/** How many items two lists start with alike. */
export function sharedStart<Item>(a: readonly Item[], b: readonly Item[]): number {
  const parted = a.findIndex((item, at) => !sameJson(item, b[at]));
  return parted < 0 ? a.length : parted;
}

/** The edits that lead from one version of a source to another, in order: those that were undone, and then the new. */
export function editsBetween(before: Source, after: Source): EditBetween[] {
  const logs = [before, after].map(({ typed }) => replay(typed?.log ?? []).standing);
  // An edit that was undone and redone has a new time, and is the same edit.
  const [had, has] = logs.map((log) => log.map(({ changes }) => changes));
  const shared = sharedStart(had, has);
  const [earlier, later] = [before, after].map(({ typed, table }, i) =>
    walkBack(logs[i].slice(shared), typed ? table.rowCount : 0),
  );
  // A source that was read from files stands as the typed table began.
  if (!before.typed) earlier.start = later.start.map((_, row) => row);

  const editsOf = (own: typeof later, other: typeof later, undone: boolean): EditBetween[] => {
    const across = new Map(own.start.map((row, at) => [row, other.start.at(at) ?? -1]));
    return own.touches.toReversed().flatMap(({ entry, change, rows }) =>
      valueEdits([{ ...entry, changes: [change] }]).map((edit, i) => {
        const [here, there] = [rows[i], across.get(rows[i]) ?? -1].map((row) => Math.max(row, -1));
        return { ...edit, undone, places: undone ? { before: here, after: there } : { before: there, after: here } };
      }),
    );
  };
  return [...editsOf(earlier, later, true).reverse(), ...editsOf(later, earlier, false)];
}
