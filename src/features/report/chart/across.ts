import { isTimeType } from "../../../model/report/chart-data.ts";
import { isNumericType, type Value } from "../../../model/table.ts";

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const MOMENT = /^(\d{4}-\d\d-\d\d)(?: (\d\d:\d\d:\d\d(?:\.\d+)?)(?:([+-]\d\d)(:\d\d)?)?)?$/;

/** What a value is called on an axis or in a legend. */
export function nameOf(value: Value): string {
  if (value === null) return "(no value)";
  return value.trim() === "" ? "(blank)" : value;
}

/** Names for one column's values. Dates are cut from their text, so that no time zone can move them. */
export function namer(values: readonly Value[], type: string): (value: Value) => string {
  const present = [...new Set(values)].filter((value) => value !== null);
  if (!isTimeType(type) || !present.every((value) => /^\d{4}-\d\d-\d\d( 00:00:00(\+00)?)?$/.test(value))) return nameOf;
  const areMonths = present.length > 1 && present.every((value) => value.slice(8, 10) === "01");
  return (value) => {
    if (value === null) return nameOf(value);
    return areMonths ? `${MONTHS[Number(value.slice(5, 7)) - 1]} ${value.slice(0, 4)}` : value.slice(0, 10);
  };
}

/** Where a number or a date lies on its axis. Not finite where it has no place there. */
export function positionOf(value: Value, type: string): number {
  if (value === null) return NaN;
  if (isNumericType(type)) return Number(value);
  const [, day, time = "00:00:00", hours = "+00", minutes = ":00"] = MOMENT.exec(value) ?? [];
  return day === undefined ? NaN : Date.parse(`${day}T${time}${hours}${minutes}`);
}
