import { isNumericType, isTimeType, type Column, type Value } from "../model/table.ts";
import { selectInBands } from "./bands.ts";
import { columnAt, type StoredTable } from "./stored-table.ts";

/** The bytes in those of a table's values that have no fixed size, and are longer than `longerThan`. */
export async function textBytes(
  query: (sql: string) => Promise<Value[][]>,
  table: StoredTable,
  columns: readonly Column[],
  longerThan = 0,
): Promise<number> {
  const sums = columns.flatMap(({ type }, i) => {
    if (isNumericType(type) || isTimeType(type) || type === "BOOLEAN") return [];
    const length = type === "BLOB" ? `octet_length(${columnAt(i)})` : `strlen(${columnAt(i)}::VARCHAR)`;
    return `sum(if(${length} > ${longerThan}, ${length}, 0))::BIGINT`;
  });
  const [sizes = []] = await selectInBands(sums, (list) => query(`SELECT ${list} FROM ${table.data}`));
  return sizes.reduce((sum, size) => sum + Number(size), 0);
}
