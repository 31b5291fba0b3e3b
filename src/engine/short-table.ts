import type { Column } from "../model/table.ts";

export type Shape = { columns: readonly Column[]; rowCount: number };

const FEW_VALUES = 25_000;

/** Whether the messages and statements about a table cost more than reading all of its rows does. */
export function isShort({ columns, rowCount }: Shape): boolean {
  return rowCount * columns.length <= FEW_VALUES;
}
