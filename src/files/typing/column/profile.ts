import { isFilled, type Grid } from "../../grid/grid.ts";
import { readDuration } from "../../values/duration.ts";
import { DATE_ORDERS, guessed, readMoment, readTime, type DateOrder, type DateReading } from "../../values/moment.ts";
import {
  DECIMAL_MARKS,
  fitsBigint,
  readNumber,
  survivesAsDouble,
  toDouble,
  type DecimalMark,
} from "../../values/number.ts";
import { isMissingMark, readBoolean } from "../../values/words.ts";
import { surveyNumbers, takeIsoDays } from "./plain-runs.ts";

export type TypeFamily = "number" | "moment" | "time" | "duration" | "boolean";
/** A decimal mark for numbers, an order for dates. */
export type SpellingWay = DecimalMark | DateOrder;
/** A way as values are read by it, which is stricter where it is only a guess. */
export type AppliedWay = DecimalMark | DateReading;

/** How many cells, and the first of them as an index into the data rows. */
export interface CellTally {
  count: number;
  first: number;
}

/** What reading every cell of a column in one way found. */
export interface Survey {
  way: SpellingWay;
  reading: AppliedWay;
  values: number;
  missing: CellTally;
  misfits: CellTally;
  dependsOnSpelling: boolean;
  scale: number;
  wholeDigits: number;
  beyondBigint: boolean;
  beyondDouble: boolean;
  scientific: boolean;
  currencies: Set<string>;
  /** Whether an amount is marked Dr or Cr. */
  hasSides: boolean;
  hasTime: boolean;
  /** The years that are written with two digits. */
  shortYears: Set<number>;
  /** Whether a time names its zone, and whether one is other than UTC. */
  hasZone: boolean;
  hasOffset: boolean;
}

export interface TypeProfile {
  family: TypeFamily;
  /** The ways that fit best. There are several only where they give different values. */
  surveys: Survey[];
  /** Then, the first data row on which they differ. */
  firstDoubt: number;
}

const FAMILIES: TypeFamily[] = ["number", "moment", "time", "boolean"];
const WAYS: Record<TypeFamily, readonly SpellingWay[]> = {
  number: DECIMAL_MARKS,
  moment: DATE_ORDERS,
  time: ["."],
  duration: ["."],
  boolean: ["."],
};

export function addTo(tally: CellTally, index: number): void {
  if (tally.count++ === 0) tally.first = index;
}

export function newTally(): CellTally {
  return { count: 0, first: 0 };
}

function takeNumber(grid: Grid, cell: number, survey: Survey): boolean {
  const number = readNumber(grid, cell, survey.way as DecimalMark);
  if (!number) return false;
  if (number.scale > survey.scale) survey.scale = number.scale;
  if (number.wholeDigits > survey.wholeDigits) survey.wholeDigits = number.wholeDigits;
  if (number.currency) survey.currencies.add(number.currency);
  survey.dependsOnSpelling ||= number.dependsOnSpelling;
  survey.hasSides ||= number.side !== "";
  survey.scientific ||= number.scientific;
  survey.beyondBigint ||= !fitsBigint(number.units);
  survey.beyondDouble ||= !survivesAsDouble(number);
  return true;
}

function takeMoment(grid: Grid, cell: number, survey: Survey): boolean {
  const moment = readMoment(grid, cell, survey.reading as DateReading);
  if (!moment) return false;
  survey.dependsOnSpelling ||= moment.dependsOnSpelling;
  survey.hasTime ||= moment.hasTime;
  if (moment.shortYear !== undefined) survey.shortYears.add(moment.shortYear);
  if (moment.offset !== undefined) survey.hasZone = true;
  if (moment.offset) survey.hasOffset = true;
  return true;
}

const TAKE: Record<TypeFamily, (grid: Grid, cell: number, survey: Survey) => boolean> = {
  number: takeNumber,
  moment: takeMoment,
  time: (grid, cell) => readTime(grid, cell) !== null,
  duration: (grid, cell) => readDuration(grid, cell) !== null,
  boolean: (grid, cell) => readBoolean(grid, cell) !== null,
};

/** Stops at the first misfit beyond `tolerance`, so that a column of words costs next to nothing. */
function surveyColumn(
  grid: Grid,
  cells: Int32Array,
  family: TypeFamily,
  way: SpellingWay,
  tolerance: number,
  isGuess: boolean,
): Survey {
  const survey: Survey = {
    way,
    reading: isGuess ? guessed(way) : way,
    values: 0,
    missing: newTally(),
    misfits: newTally(),
    dependsOnSpelling: false,
    scale: 0,
    wholeDigits: 0,
    beyondBigint: false,
    beyondDouble: false,
    scientific: false,
    currencies: new Set(),
    hasSides: false,
    hasTime: false,
    shortYears: new Set(),
    hasZone: false,
    hasOffset: false,
  };
  const take = TAKE[family];
  for (let index = 0; index < cells.length && survey.misfits.count <= tolerance; index++) {
    const start = index;
    if (family === "number") index = surveyNumbers(grid, cells, index, way as DecimalMark, survey);
    else if (family === "moment") index = takeIsoDays(grid, cells, index);
    survey.values += index - start;
    if (index === cells.length) break;
    const cell = cells[index];
    if (!isFilled(grid, cell)) continue;
    if (take(grid, cell, survey)) survey.values++;
    else addTo(isMissingMark(grid, cell) ? survey.missing : survey.misfits, index);
  }
  return survey;
}

function firstDifference(grid: Grid, cells: Int32Array, family: TypeFamily, surveys: Survey[]): number {
  const valueOf = (cell: number, way: SpellingWay): number | undefined => {
    if (family === "moment") return readMoment(grid, cell, way as DateOrder)?.days;
    const number = readNumber(grid, cell, way as DecimalMark);
    return number ? toDouble(number) : undefined;
  };
  const [first, ...others] = surveys;
  return cells.findIndex(
    (cell) => isFilled(grid, cell) && others.some(({ way }) => valueOf(cell, way) !== valueOf(cell, first.way)),
  );
}

/** Undefined where no way of reading the cells as this family leaves `tolerance` misfits or fewer. */
export function profileAs(
  grid: Grid,
  cells: Int32Array,
  family: TypeFamily,
  tolerance: number,
  only?: SpellingWay,
): TypeProfile | undefined {
  let surveys: Survey[] = [];
  for (const way of only ? [only] : WAYS[family]) {
    const survey = surveyColumn(grid, cells, family, way, tolerance, !only);
    if (survey.misfits.count > tolerance) continue;
    surveys = [...surveys.filter(({ misfits }) => misfits.count === survey.misfits.count), survey];
    tolerance = survey.misfits.count;
    if (tolerance === 0 && !survey.dependsOnSpelling) break;
  }
  if (surveys.length === 0) return undefined;
  const firstDoubt = surveys.length > 1 ? firstDifference(grid, cells, family, surveys) : -1;
  // Ways that agree on every value, as on 01/01/2026, say nothing about the file's spelling.
  if (surveys.length > 1 && firstDoubt < 0) surveys = [{ ...surveys[0], dependsOnSpelling: false }];
  return { family, surveys, firstDoubt };
}

/** The first family that fits, from every row; undefined for text. A column with no values fits any. */
export function profileColumn(grid: Grid, cells: Int32Array, tolerance = 0): TypeProfile | undefined {
  for (const family of FAMILIES) {
    const profile = profileAs(grid, cells, family, tolerance);
    if (profile && profile.surveys[0].values >= profile.surveys[0].misfits.count * 3) return profile;
  }
  return undefined;
}
