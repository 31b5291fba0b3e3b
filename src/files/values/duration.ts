import { kindOf, textOf, type Grid } from "../grid/grid.ts";
import { meaningAt } from "../grid/meaning.ts";
import { CellKind } from "../grid/sheet.ts";
import { readMoment } from "./moment.ts";

const DURATION = /^(?:(\d{1,5}) days?(?:,? |$))?(?:(-)?(\d{1,6}):([0-5]\d)(?::([0-5]\d)(?:\.(\d{1,6}))?)?)?$/;
const MICROSECONDS_A_DAY = 86_400_000_000;
/** From Excel's day 0 to 1970. From March 1900 on there is one more, the 29 February that never was. */
const DAYS_BEFORE_1970 = 25_568;
const LAST_DAY_OF_FEBRUARY = 59;

/** Excel's XML workbooks write 36 hours as noon on 1 January 1900. */
function sinceDayZero(grid: Grid, cell: number): number | null {
  const moment = meaningAt(grid, cell)?.elapsed && readMoment(grid, cell, "ymd");
  if (!moment) return null;
  const days = moment.days + DAYS_BEFORE_1970;
  return (days > LAST_DAY_OF_FEBRUARY ? days + 1 : days) * MICROSECONDS_A_DAY + moment.microseconds;
}

function readWritten(text: string): number | null {
  const match = text === "" ? null : DURATION.exec(text);
  if (!match) return null;
  const [, days = "0", minus, hours = "0", minutes = "0", seconds = "0", fraction = ""] = match;
  const clock = (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)) * 1e6 + Number(fraction.padEnd(6, "0"));
  return Number(days) * MICROSECONDS_A_DAY + (minus ? -clock : clock);
}

/** A length of time in microseconds, from hours and minutes: 37:30, -00:15:00, 2 days 01:00:00. */
export function readDuration(grid: Grid, cell: number): number | null {
  const isDate = kindOf(grid, cell) === CellKind.Date;
  const length = isDate ? sinceDayZero(grid, cell) : readWritten(textOf(grid, cell).trim());
  return Number.isSafeInteger(length) ? length : null;
}

/** As DuckDB spells an INTERVAL that has no days: 37:30:00. */
export function spellDuration(microseconds: bigint): string {
  if (microseconds < 0n) return `-${spellDuration(-microseconds)}`;
  const seconds = microseconds / 1_000_000n;
  const clock = [seconds / 3600n, (seconds / 60n) % 60n, seconds % 60n].map((field) => String(field).padStart(2, "0"));
  return clock.join(":") + `.${String(microseconds % 1_000_000n).padStart(6, "0")}`.replace(/\.?0+$/, "");
}
