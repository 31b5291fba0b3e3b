import { inUtc, readMoment, type DateReading } from "../../values/moment.ts";
import { withConventions } from "../column/part.ts";
import { AS_TEXT, askAbout, findCell, surveyOf, type Settle } from "./ask.ts";

/** Bringing a time into UTC can move it to another day, and so across a month's end. */
export const settleOffsets: Settle = (column, parts) => {
  const shifted = parts.filter((part) => surveyOf(part)?.hasOffset);
  const first = findCell(shifted, ({ table, way }, cell) => readMoment(table.grid, cell, way as DateReading)?.offset);
  if (!first) return parts;
  const moved = findCell(shifted, ({ table, way }, cell) => {
    const moment = readMoment(table.grid, cell, way as DateReading);
    return moment && inUtc(moment).days !== moment.days;
  });
  const answer = askAbout(column, moved ?? first, {
    kind: "offset",
    word: (place) =>
      `${column.name} has times with an offset${moved ? `, and ${place} is on another day in UTC` : `, first ${place}`}. Which clock counts?`,
    choices: [{ value: "utc", label: "UTC" }, { value: "written", label: "The clock as written" }, AS_TEXT],
    formerly: "text",
    presumed: !moved && !first.part.recorded,
  });
  if (answer === "text") return undefined;
  return parts.map((part) => withConventions(part, { dropsOffset: answer === "written" }));
};
