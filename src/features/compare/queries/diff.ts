import type { Engine } from "../../../engine/engine.ts";
import type { ScopeTable } from "../../../engine/scope.ts";
import type { RowSet } from "../../../engine/scratch.ts";
import { Refusal } from "../../../model/refusal.ts";
import { findShared, type ColumnChanges, type SharedColumn } from "../changes/columns.ts";
import type { RowKey } from "../changes/key.ts";
import { setEqualRowsAside, type EqualRows } from "./equal-rows.ts";
import { findKey } from "./keys.ts";
import { leftOverSql, Sides } from "./sides.ts";
import { isUnique } from "./uniqueness.ts";

/** Rows are compared on the shared columns alone: a column that is added or gone edits no row. */
export interface TableDiff {
  before: ScopeTable;
  after: ScopeTable;
  columns: ColumnChanges;
  key: RowKey;
  /** False where different rows share a key. Equal rows still pair off first, and the others in their order. */
  keyIsUnique: boolean;
  /** The earlier table's rowids, as `rid`. */
  removed: RowSet;
  /** The later table's rowids, as `rid`. */
  added: RowSet;
  /** `old_rid` and `new_rid`. */
  edited: RowSet;
  unchanged: number;
  /** For a FROM clause: (`old_rid`, `new_rid`) of every row that is in both tables, edited or not. */
  pairs: string;
  /** Drops the scratch tables. */
  release(): Promise<void>;
}

export interface KeyWishes {
  kind: "source" | "cell";
  /** A person's choice. Null compares whole rows. */
  chosen?: readonly string[] | null;
  /** Passed over where either table lacks one of its columns. */
  grain?: readonly string[];
  /** The folded names of columns that are added up below, and so are never detected as the key. */
  summed?: ReadonlySet<string>;
}

function keyColumns({ columns }: Sides, names: readonly string[]): SharedColumn[] {
  return names.map((name) => {
    const column = findShared(columns, name);
    if (column) return column;
    throw new Refusal(
      "unknown-column",
      `Rows cannot be matched by ${name}, because that column is not in both runs. Choose another key.`,
    );
  });
}

async function settleKey(sides: Sides, equal: EqualRows, { kind, chosen, grain, summed }: KeyWishes): Promise<RowKey> {
  const spelled = (names: readonly string[]): string[] => keyColumns(sides, names).map(({ name }) => name);
  if (chosen !== undefined) return { origin: "chosen", columns: chosen && spelled(chosen) };
  // Not even single rows are then the same row.
  if (sides.columns.shared.length === 0) return { origin: "detected", columns: null };
  if (grain?.every((name) => findShared(sides.columns, name))) return { origin: "grain", columns: spelled(grain) };
  return { origin: "detected", ...(await findKey(sides, equal, kind, summed)) };
}

/** Settles the key and compares by it, in one step, since both need the equal rows set aside. */
export async function compareTables(
  engine: Engine,
  before: ScopeTable,
  after: ScopeTable,
  wishes: KeyWishes,
  signal: AbortSignal,
): Promise<TableDiff> {
  const sides = new Sides(engine, before, after, signal);
  const release = (): Promise<void> => sides.scratch.release();
  try {
    const equal = await setEqualRowsAside(sides);
    const key = await settleKey(sides, equal, wishes);
    const columns = key.columns && keyColumns(sides, key.columns);
    const keyIsUnique = !columns || key.origin === "detected" || (await isUnique(sides, equal, columns));
    const paired = columns && (await sides.pairUp(columns, equal.rest));
    const { before: removed, after: added } = await sides.storeBoth(
      (side) => `${paired ? leftOverSql(paired, side) : `SELECT rid FROM ${equal.rest[side].table}`} ORDER BY rid`,
    );
    const edited = await sides.store(
      paired
        ? `FROM ${paired.table} WHERE old_rid IS NOT NULL AND new_rid IS NOT NULL ORDER BY new_rid`
        : `FROM (${equal.pairsSql}) LIMIT 0`,
    );
    await sides.scratch.drop(equal.rest.before, equal.rest.after);
    const pairs = `(${equal.pairsSql} UNION ALL FROM ${edited.table})`;
    const rows = { removed, added, edited, unchanged: equal.count, pairs };
    return { before, after, columns: sides.columns, key, keyIsUnique, ...rows, release };
  } catch (error) {
    await release();
    throw error;
  }
}
