import type { RowSet } from "../../../engine/scratch.ts";
import { columnAt } from "../../../engine/stored-table.ts";
import type { RowListing } from "../../trace/queries/show-rows.ts";
import { sideSql, type JoinSide, type SelectPlan } from "./plan.ts";
import type { StagedQuery } from "./staged-query.ts";

/** A SELECT's joined rows, each stored as the rowids that it is made of. */
export class Tuples {
  readonly #staged: StagedQuery;
  readonly #plan: SelectPlan;
  readonly #stored = new Map<JoinSide, RowSet>();

  constructor(staged: StagedQuery, plan: SelectPlan) {
    this.#staged = staged;
    this.#plan = plan;
  }

  /** The columns that tell the side's rows apart. Empty where some of its tables have no rowids. */
  keyOf({ pieces }: JoinSide): string[] {
    return pieces.every(({ rowid }) => rowid) ? pieces.map((piece) => `r${this.#plan.pieces.indexOf(piece)}`) : [];
  }

  async of(side: JoinSide): Promise<RowSet> {
    const rows = this.#stored.get(side) ?? (await this.where(side, []));
    this.#stored.set(side, rows);
    return rows;
  }

  where(side: JoinSide, conditions: readonly string[]): Promise<RowSet> {
    const ids = side.pieces.flatMap((piece) =>
      piece.rowid ? `${piece.rowid} AS r${this.#plan.pieces.indexOf(piece)}` : [],
    );
    return this.#staged.store(
      sideSql(side, [...ids, ...(conditions.length > 0 ? this.#plan.aliases : [])], conditions),
    );
  }

  /** The rows under their tables' own columns. Absent where there is nothing to show. */
  list({ pieces }: JoinSide, { table, count }: RowSet): RowListing | undefined {
    const parts = pieces.flatMap((piece) => {
      const id = `r${this.#plan.pieces.indexOf(piece)}`;
      return piece.rowid && piece.stored ? [{ id, prefix: `${piece.alias}.`, ...piece.stored }] : [];
    });
    if (count === 0 || parts.length === 0) return undefined;
    const values = parts.flatMap(({ id, columns }) => columns.map((_, i) => `of_${id}.${columnAt(i)}`));
    const joins = parts.map(({ id, table }) => `LEFT JOIN ${table.data} of_${id} ON of_${id}.rowid = ids.${id}`);
    const order = parts.map(({ id }) => `ids.${id}`);
    return {
      count,
      columns: parts.flatMap(({ prefix, columns }) =>
        columns.map(({ name, type }) => ({ name: parts.length > 1 ? prefix + name : name, type })),
      ),
      sql: `SELECT ${values.join(", ")} FROM ${table} ids ${joins.join(" ")} ORDER BY ${order.join(", ")}`,
    };
  }
}

/** True where an outer join has not left the side out. */
export function isPresent(key: readonly string[]): string {
  return key.length > 0 ? `coalesce(${key.join(", ")}) IS NOT NULL` : "true";
}
