import type { TableInfo } from "../model/table.ts";

export type Shape = Pick<TableInfo, "columns" | "rowCount">;

const FEW_VALUES = 25_000;

/** Whether the messages and statements about a table cost more than reading all of its rows does. */
export function isShort({ columns, rowCount }: Shape): boolean {
  return rowCount * columns.length <= FEW_VALUES;
}
