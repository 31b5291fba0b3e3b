import { periodsAmong, timelineOf } from "../../model/period.ts";
import type { Column } from "../../model/table.ts";

/** What a value is first set against: the period before where the columns are periods, and otherwise the row before. */
export function valueBefore<Place extends { row: number; column: number }>(
  columns: readonly Column[],
  place: Place,
): Place | undefined {
  const { periods } = timelineOf(periodsAmong(columns));
  const at = periods.indexOf(columns[place.column]?.name);
  if (at < 0) return place.row > 0 ? { ...place, row: place.row - 1 } : undefined;
  return at > 0 ? { ...place, column: columns.findIndex(({ name }) => name === periods[at - 1]) } : undefined;
}
