import { differsSql, valueForms } from "../../../engine/row-equality.ts";
import { columnAt } from "../../../engine/stored-table.ts";
import type { SharedColumn, Side } from "../changes/columns.ts";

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
