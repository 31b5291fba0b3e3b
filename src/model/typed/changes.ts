import { Refusal } from "../refusal.ts";
import type { Column, Value } from "../table.ts";
import type { Change, TypedContents } from "../typed-table.ts";
import type { TypedSource } from "../workspace.ts";

function placeOfColumn(columns: readonly Column[], name: string): number {
  const place = columns.findIndex((column) => column.name === name);
  if (place < 0) throw new Refusal("unknown-column", `There is no column called ${name}.`);
  return place;
}

/** Rows that no change touches stay the same objects, so that the versions which undo holds share them. */
export function applyChanges(table: TypedContents, changes: readonly Change[]): { columns: Column[]; rows: Value[][] } {
  const columns = [...table.columns];
  let rows = [...table.rows];
  const alter = (name: string, changed: Partial<Column>): void => {
    const place = placeOfColumn(columns, name);
    columns[place] = { ...columns[place], ...changed };
  };
  for (const change of changes) {
    switch (change.kind) {
      case "set":
        rows[change.row] = rows[change.row].with(placeOfColumn(columns, change.column), change.after);
        break;
      case "insert-rows":
        rows = [...rows.slice(0, change.row), ...change.rows, ...rows.slice(change.row)];
        break;
      case "delete-rows":
        rows.splice(change.row, change.rows.length);
        break;
      case "add-column":
        columns.splice(change.at, 0, change.column);
        rows = rows.map((row) => row.toSpliced(change.at, 0, null));
        break;
      case "remove-column":
        columns.splice(change.at, 1);
        rows = rows.map((row) => row.toSpliced(change.at, 1));
        break;
      case "rename-column":
        alter(change.before, { name: change.after });
        break;
      case "retype-column":
        alter(change.column, { type: change.after });
    }
  }
  return { columns, rows };
}

/** The changes that put these values at a place, where they differ from what is there. */
export function setValues(
  { columns, rows }: TypedContents,
  row: number,
  column: number,
  values: readonly Value[],
): Change[] {
  return values.flatMap((after, i): Change[] => {
    const before = rows[row][column + i];
    return before === after ? [] : [{ kind: "set", row, column: columns[column + i].name, before, after }];
  });
}

export function contentsOf({ table, typed }: TypedSource): TypedContents {
  return { columns: table.columns, rows: typed.rows };
}
