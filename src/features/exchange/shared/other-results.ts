import { referencesOf } from "../../../model/graph/references.ts";
import type { Cell } from "../../../model/workspace.ts";
import { wordSet } from "../../../sql/keywords.ts";
import { tokenize } from "../../../sql/tokens.ts";

const ZONED = wordSet("timestamptz timetz to_timestamp make_timestamptz timezone zone");

/** Why a cell can give other rows in a native DuckDB than it gives here. */
export function otherResults(cell: Cell): string[] {
  const remarks: string[] = [];
  if (referencesOf(cell).isRandom) remarks.push(`${cell.name} uses randomness, so its rows will differ.`);
  if (tokenize(cell.sql).some(({ key }) => ZONED.has(key))) {
    remarks.push(`${cell.name} uses time zones. Whence works in UTC, and DuckDB in the computer's own zone.`);
  }
  return remarks;
}
