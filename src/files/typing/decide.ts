import type { Notice, Overrides, RecipeColumn } from "../../model/recipe.ts";
import { allocateNew } from "../grid/buffer-pool.ts";
import { NO_CELL } from "../grid/grid.ts";
import { cellsOf, type FoundTable } from "../table/table.ts";
import { decimalOf, familyOf, TEXT, typeFor } from "./column/column-type.ts";
import { convertColumn, convertText, type Converted } from "./column/convert.ts";
import type { ColumnPart, Profiled } from "./column/part.ts";
import { profileAs, type TypeFamily } from "./column/profile.ts";
import { settleSpelling, spellingField } from "./column/spelling.ts";
import { mixedCurrenciesNotice } from "./doubts/currencies.ts";
import { askAboutMissingResults } from "./doubts/faults.ts";
import { markInCommaFile } from "./doubts/grouping-points.ts";
import { offerDates } from "./doubts/serials.ts";
import { settleDoubts } from "./doubts/settle.ts";
import { asDurations, declaredType, hasPaddedCodes } from "./formatted.ts";
import { settleMisfits } from "./misfits.ts";
import { formulaNotices, misfitNotices, questionNotice, readingNotices, strayTextNotice } from "./notices.ts";

export interface Decision {
  column: RecipeColumn;
  /** The files that hold values for it, each with its way of reading them. */
  parts: ColumnPart[];
  notices: Notice[];
  /** Whether the spaces around its text are taken off. */
  trims?: boolean;
}

function asText(column: RecipeColumn, parts: ColumnPart[], undecided: boolean, notices: Notice[] = []): Decision {
  return { column: { ...column, type: TEXT, ...(undecided && { undecided }) }, parts, notices };
}

/** No guess reads 26/07/31 year first, so a person's choice of that order needs a survey of its own. */
function yearFirst(part: Profiled): Profiled {
  const [{ shortYears, misfits }] = part.profile.surveys;
  const profile =
    shortYears.size > 0 && profileAs(part.table.grid, cellsOf(part.table, part.column), "moment", misfits.count, "ymd");
  return profile ? { ...part, profile } : part;
}

function asFamily(column: RecipeColumn, profiled: Profiled[], family: TypeFamily, overrides: Overrides): Decision {
  const { name } = column;
  const field = spellingField(family);
  const set = column.chosen?.[field] ?? overrides[field];
  const asked = !set && family === "number" ? markInCommaFile(column, profiled) : undefined;
  const chosen = set ?? asked;
  const parts = chosen === "ymd" ? profiled.map(yearFirst) : profiled;
  const settled = settleSpelling(parts, family, chosen, column.spelling[field]);
  const open = parts.find((_, index) => !settled.surveys[index]);
  if (open) return asText(column, parts, true, [questionNotice(open, open.profile, name)]);

  const surveys = settled.surveys.filter((survey) => survey !== undefined);
  const forced = column.chosen?.type;
  const mixed = forced ? undefined : mixedCurrenciesNotice(column, parts);
  if (mixed) return asText(column, parts, true, [mixed]);
  // The three decimals that were saved while the question was open have turned out to be thousands.
  const saved = asked === "," && decimalOf(column.type)?.scale === 3 ? undefined : column.type;
  const type = forced ?? typeFor(family, surveys, saved);
  if (type === TEXT) {
    if (surveys.every(({ scale }) => scale === 0)) return asText(column, parts, false);
    const message = `${name} stays text, since a number type would lose some of its digits.`;
    return asText(column, parts, true, [{ code: "too-many-digits", message, column: name }]);
  }

  const spelled = parts.map((part, index) => settleMisfits({ ...part, way: surveys[index].reading }, column));
  const read = settleDoubts(column, spelled, family);
  if (!read) return asText(column, parts, true);
  const notices = read.flatMap((part, index) => [
    ...readingNotices(part, name, surveys[index], chosen ?? column.spelling[field]),
    ...(forced ? misfitNotices(part, name, type) : []),
  ]);
  // Saved as something that the files have shown, an assumed mark would close its own question.
  const spelling =
    settled.way && !asked && (family === "number" || family === "moment")
      ? { ...column.spelling, [field]: settled.way }
      : column.spelling;
  return { column: { ...column, type, spelling }, parts: read, notices };
}

function decide(saved: RecipeColumn, parts: ColumnPart[], overrides: Overrides): Decision {
  const { undecided, ...column } = saved;
  if (parts.some((part) => part.table.textColumns?.includes(part.column.position))) return asText(column, parts, true);
  const forced = familyOf(column.chosen?.type);
  if (forced) {
    const only = column.chosen?.[spellingField(forced)];
    const profiled = parts.flatMap((part) => {
      const profile = part.conventions?.serialMark
        ? part.profile
        : profileAs(part.table.grid, cellsOf(part.table, part.column), forced, Infinity, only);
      return profile ? [{ ...part, profile }] : [];
    });
    return asFamily(column, profiled, forced, overrides);
  }
  // Codes that had leading zeros in July must still join in August, when none has.
  if (column.chosen?.type === TEXT || (column.type === TEXT && !undecided)) return asText(column, parts, false);
  if (overrides.allText) return asText(column, parts, true);

  const declared = declaredType(parts, undecided ? undefined : column.type);
  if (declared === TEXT) return asText(column, parts, false);
  if (declared) {
    const way = familyOf(declared) === "moment" ? "ymd" : ".";
    const spelled = parts.map((part): ColumnPart => ({ ...part, way }));
    const read = settleDoubts(column, spelled, familyOf(declared));
    return read ? { column: { ...column, type: declared }, parts: read, notices: [] } : asText(column, parts, true);
  }

  if (undecided && parts.some(hasPaddedCodes)) return asText(column, parts, false);
  const durations = asDurations(parts, column.type);
  if (durations) return asFamily(column, durations, "duration", overrides);

  const profiled = parts.filter((part): part is Profiled => part.profile !== undefined);
  if (profiled.length < parts.length) {
    const notices = parts.filter(({ profile }) => !profile).map((part) => strayTextNotice(part, column.name));
    const strays = notices.filter((notice) => notice !== undefined);
    return asText(column, parts, strays.length === notices.length, strays);
  }
  const families = new Set(
    profiled.filter(({ profile }) => profile.surveys[0].values > 0).map(({ profile }) => profile.family),
  );
  const family = families.size === 0 ? familyOf(column.type) : [...families][0];
  return family && families.size <= 1 ? asFamily(column, profiled, family, overrides) : asText(column, parts, true);
}

/** Types a column from every row of every file. Deciding again on the column that it gives changes nothing. */
export function decideColumn(saved: RecipeColumn, parts: ColumnPart[], overrides: Overrides): Decision {
  for (const part of parts) askAboutMissingResults(saved, part);
  const dated = offerDates(saved, parts);
  const decision = decide(saved, dated.parts, overrides);
  const { name, type } = decision.column;
  const notices = [
    ...dated.notices,
    ...decision.notices,
    ...decision.parts.flatMap((part) => formulaNotices(part, name, type === TEXT)),
  ];
  return { ...decision, notices, trims: type === TEXT && !overrides.keepSpaces && !overrides.allText };
}

/** A column's values in one file's data rows from `start` up to `end`: all NULL where the file lacks the column. */
export function columnValues(
  { column, parts, trims }: Decision,
  table: FoundTable,
  start: number,
  end: number,
  verbatim: boolean,
  allocate = allocateNew,
): Converted {
  const part = parts.find((each) => each.table === table);
  const cells = part ? cellsOf(table, part.column, start, end, allocate) : new Int32Array(end - start).fill(NO_CELL);
  return column.type === TEXT
    ? convertText(table.grid, cells, { verbatim, trims }, allocate)
    : convertColumn(table.grid, cells, column.type, part?.way ?? ".", allocate, part?.conventions);
}
