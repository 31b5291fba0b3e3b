import type { Engine } from "../../../engine/engine.ts";
import { differsSql, valueForms } from "../../../engine/row-equality.ts";
import type { ScopeTable } from "../../../engine/scope.ts";
import { ScratchTables, type RowSet } from "../../../engine/scratch.ts";
import { columnAt } from "../../../engine/stored-table.ts";
import type { Value } from "../../../model/table.ts";
import { compareColumns, type ColumnChanges, type SharedColumn, type Side } from "../changes/columns.ts";

/** A copy of some rows of each side, with their rowids as `rid`, so that later steps need not scan the whole tables. */
export type RowsBySide = Record<Side, RowSet>;

export const SIDES = ["before", "after"] as const;

/** The two tables of one comparison, and the scratch tables that it makes. */
export class Sides {
  readonly engine: Engine;
  readonly before: ScopeTable;
  readonly after: ScopeTable;
  readonly columns: ColumnChanges;
  readonly scratch: ScratchTables;
  readonly signal: AbortSignal;

  constructor(engine: Engine, before: ScopeTable, after: ScopeTable, signal: AbortSignal) {
    this.engine = engine;
    this.before = before;
    this.after = after;
    this.columns = compareColumns(before.columns, after.columns);
    this.scratch = new ScratchTables(engine);
    this.signal = signal;
  }

  query(sql: string): Promise<Value[][]> {
    return this.engine.query(sql, this.signal);
  }

  async number(sql: string): Promise<number> {
    return Number((await this.query(sql))[0][0]);
  }

  store(sql: string): Promise<RowSet> {
    return this.scratch.store(this.engine, sql, this.signal);
  }

  /** Stores a query for each side. */
  async storeBoth(sqlOf: (side: Side) => string): Promise<Record<Side, RowSet>> {
    return { before: await this.store(sqlOf("before")), after: await this.store(sqlOf("after")) };
  }

  /** A query for `rid` and the forms f0, f1… of one side's extract. */
  formsSql(side: Side, columns: readonly SharedColumn[], rows: RowsBySide): string {
    return `SELECT t.rid, ${namedForms(formsOf(columns, side, "t")).list} FROM ${rows[side].table} t`;
  }

  formNames(columns: readonly SharedColumn[]): string {
    return namedForms(formsOf(columns, "after", "t")).names;
  }

  /**
   * Pairs rows that are equal in `columns`, the first with the first, as (`old_rid`, `new_rid`).
   * A row that is left over has NULL for its partner.
   */
  pairUp(columns: readonly SharedColumn[], rows: RowsBySide): Promise<RowSet> {
    const both = SIDES.map((side) => `SELECT '${side}' AS side, * FROM (${this.formsSql(side, columns, rows)})`);
    const [olds, news] = SIDES.map((side) => `list(rid) FILTER (side = '${side}')`);
    return this.store(`
      SELECT unnest(CASE WHEN len(olds) > 1 THEN list_sort(olds) ELSE olds END) AS old_rid,
        unnest(CASE WHEN len(news) > 1 THEN list_sort(news) ELSE news END) AS new_rid
      FROM (SELECT ${olds} AS olds, ${news} AS news FROM (${both.join(" UNION ALL ")}) GROUP BY ${this.formNames(columns)})`);
  }
}

export const RID = { before: "old_rid", after: "new_rid" } as const;

/** A query for the rowids of one side that `pairUp` left without a partner. */
export function leftOverSql(pairs: RowSet, side: Side): string {
  return `SELECT ${RID[side]} AS rid FROM ${pairs.table} WHERE ${RID[side === "before" ? "after" : "before"]} IS NULL`;
}

/** The forms of some columns of one side's table, which is called `alias` in the query. */
export function formsOf(columns: readonly SharedColumn[], side: Side, alias: string): string[] {
  return columns.flatMap((column) => {
    const other = side === "before" ? column.after : column.before;
    return valueForms(`${alias}.${columnAt(column[side].index)}`, column[side].type, other.type);
  });
}

/** A condition that a row of the earlier table and one of the later are equal in `columns`. Never NULL. */
export function equalSql(columns: readonly SharedColumn[], beforeAlias: string, afterAlias: string): string {
  const tests = columns.map(({ before, after }) =>
    differsSql(
      `${beforeAlias}.${columnAt(before.index)}`,
      before.type,
      `${afterAlias}.${columnAt(after.index)}`,
      after.type,
    ),
  );
  return `(NOT (${tests.join(" OR ") || "false"}))`;
}

/** A select list that calls the forms f0, f1…, and those names. No forms at all make one group of every row. */
export function namedForms(forms: readonly string[]): { list: string; names: string } {
  const some = forms.length > 0 ? forms : ["true"];
  return { list: some.map((form, i) => `${form} AS f${i}`).join(", "), names: some.map((_, i) => `f${i}`).join(", ") };
}
