import type { Notice } from "../../model/recipe.ts";
import { valuesLabel } from "../../model/type-words.ts";
import { counted } from "../../model/wording.ts";
import { kindOf, NO_CELL, type Grid } from "../grid/grid.ts";
import { CellKind } from "../grid/sheet.ts";
import { cellsOf } from "../table/table.ts";
import { FIRST_SHORT_YEAR } from "../values/moment.ts";
import { isCode, isError, isMissingMark } from "../values/words.ts";
import { convertColumn } from "./column/convert.ts";
import { noticeAt, type ColumnPart } from "./column/part.ts";
import {
  addTo,
  newTally,
  profileAs,
  type CellTally,
  type SpellingWay,
  type Survey,
  type TypeFamily,
  type TypeProfile,
} from "./column/profile.ts";
import { shownWay, spellingField, WAY_WORDS } from "./column/spelling.ts";
import { surveyOf } from "./doubts/ask.ts";
import { hasFormulaFaults } from "./doubts/faults.ts";

const SAMPLE_ROWS = 2000;
const FAMILY_WORDS: Record<TypeFamily, string> = {
  number: "numbers",
  moment: "dates",
  time: "times",
  duration: "durations",
  boolean: "true or false",
};

function tallyOf(part: ColumnPart, test: (cell: number) => boolean): CellTally {
  const tally = newTally();
  cellsOf(part.table, part.column).forEach((cell, index) => cell !== NO_CELL && test(cell) && addTo(tally, index));
  return tally;
}

function tallyNotices(
  part: ColumnPart,
  name: string,
  tally: CellTally,
  code: string,
  noun: string,
  rest: string,
): Notice[] {
  if (tally.count === 0) return [];
  const word = (place: string): string => `${name} has ${counted(tally.count, noun)} ${rest}, first ${place}.`;
  return [noticeAt(part, name, tally.first, code, word)];
}

export function formulaNotices(part: ColumnPart, name: string, isText: boolean): Notice[] {
  const { grid } = part.table;
  const hasMarks = !isText && Boolean(surveyOf(part)?.missing.count);
  if (!hasMarks && !hasFormulaFaults(grid)) return [];
  const errors = tallyOf(part, (cell) => (isText ? kindOf(grid, cell) === CellKind.Error : isError(grid, cell)));
  const formulas = tallyOf(part, (cell) => kindOf(grid, cell) === CellKind.Uncalculated);
  return [
    ...tallyNotices(
      part,
      name,
      errors,
      "error-cells",
      "cell",
      `with an error, ${isText ? "kept as text" : "read as NULL"}`,
    ),
    ...tallyNotices(
      part,
      name,
      formulas,
      "uncalculated-formulas",
      "formula",
      "with no stored value, read as NULL until the workbook is recalculated and saved",
    ),
  ];
}

export function questionNotice(part: ColumnPart, profile: TypeProfile, name: string): Notice {
  const ways = profile.surveys.map(({ way }) => WAY_WORDS[way]).join(" or ");
  const word = (place: string): string =>
    `${name} stays text for now: ${place} could be written ${ways}, and no other row tells. Choose which it is.`;
  const code = profile.family === "number" ? "ambiguous-numbers" : "ambiguous-dates";
  return { ...noticeAt(part, name, profile.firstDoubt, code, word), question: spellingField(profile.family) };
}

/** For a column that has a type. `expected` is the way that the recipe knew. */
export function readingNotices(
  part: ColumnPart,
  name: string,
  survey: Survey,
  expected: SpellingWay | undefined,
): Notice[] {
  const { grid } = part.table;
  const about = { file: part.file, column: name };
  const marks =
    survey.missing.count > 0
      ? tallyOf(
          part,
          (cell) => kindOf(grid, cell) === CellKind.Text && isMissingMark(grid, cell) && !isError(grid, cell),
        )
      : survey.missing;
  const notices = tallyNotices(part, name, marks, "missing-values", "mark", "for no value, read as NULL");
  const way = WAY_WORDS[survey.way];
  if (expected && shownWay(part.profile) && survey.way !== expected) {
    const message = `${name} is written ${way} in this file, and was ${WAY_WORDS[expected]} before.`;
    notices.push({ code: "spelling-changed", message, ...about });
  }
  const followsNeighbour = part.neighbours.some((profile) => shownWay(profile) === survey.way);
  if (
    !expected &&
    followsNeighbour &&
    !shownWay(part.profile) &&
    survey.dependsOnSpelling &&
    !(part.delimiter === "," && survey.way === ".")
  ) {
    notices.push({
      code: "spelling-inferred",
      message: `${name} is read ${way}, as the file's other columns are written.`,
      ...about,
    });
  }
  if (survey.scientific && survey.scale === 0 && survey.wholeDigits >= 12) {
    const message = `${name} has long numbers written like 1.5E+11. If they are codes, a spreadsheet has already cut their digits.`;
    notices.push({ code: "scientific-numbers", message, ...about });
  }
  return [...notices, ...conventionNotices(part, name, survey)];
}

/** Says what values are taken to mean, so that no sign or cut-off rests on something unseen. */
function conventionNotices({ file, conventions = {} }: ColumnPart, name: string, survey: Survey): Notice[] {
  const { firstYear = FIRST_SHORT_YEAR, negativeDebits, dropsOffset } = conventions;
  const said = (code: string, rest: string): Notice => ({ code, message: `${name} ${rest}.`, file, column: name });
  const zone = dropsOffset
    ? "has the clock as written, without its offset from UTC"
    : `is ${survey.hasOffset ? "brought into" : "in"} UTC, so its days and months are UTC's`;
  return [
    survey.shortYears.size > 0 &&
      said("short-years", `has years of two digits, read as ${firstYear} to ${firstYear + 99}`),
    survey.hasSides &&
      said("debit-credit", `has amounts marked Dr or Cr, and ${negativeDebits ? "Dr" : "Cr"} is read as negative`),
    survey.hasZone && said("utc-times", zone),
  ].filter((notice) => notice !== false);
}

export function misfitNotices(part: ColumnPart, name: string, type: string): Notice[] {
  const { misfits } = convertColumn(
    part.table.grid,
    cellsOf(part.table, part.column),
    type,
    part.way ?? ".",
    undefined,
    part.conventions,
  );
  return tallyNotices(
    part,
    name,
    misfits,
    "type-misfit",
    "value",
    `that a column of ${valuesLabel(type)} cannot hold, read as NULL`,
  );
}

function profileOfHalf(grid: Grid, cells: Int32Array): TypeProfile | undefined {
  for (const family of ["number", "moment", "time", "boolean"] as const) {
    const profile = profileAs(grid, cells, family, cells.length / 2);
    if (profile && profile.surveys[0].values >= profile.surveys[0].misfits.count) return profile;
  }
  return undefined;
}

/** Says why a column is text although half of it or more is not. Codes such as 007 are text by right, and need no word. */
export function strayTextNotice(part: ColumnPart, name: string): Notice | undefined {
  const { grid } = part.table;
  const sample = cellsOf(part.table, part.column, 0, Math.min(SAMPLE_ROWS, part.table.rows.length));
  if (!profileOfHalf(grid, sample)) return undefined;
  const cells = cellsOf(part.table, part.column);
  const profile = profileOfHalf(grid, cells);
  if (!profile || cells.some((cell) => cell !== NO_CELL && isCode(grid, cell))) return undefined;
  const { misfits } = profile.surveys[0];
  const word = (place: string): string =>
    `${name} is text, since among its ${FAMILY_WORDS[profile.family]} it has ${counted(misfits.count, "other value")}, first ${place}.`;
  return noticeAt(part, name, misfits.first, "mixed-values", word);
}
