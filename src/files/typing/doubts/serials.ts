import type { Notice, RecipeColumn } from "../../../model/recipe.ts";
import { readSerial } from "../../values/moment.ts";
import { readNumber, toDouble, type DecimalMark } from "../../values/number.ts";
import { familyOf, TEXT } from "../column/column-type.ts";
import { noticeAt, withConventions, type ColumnPart } from "../column/part.ts";
import type { Survey } from "../column/profile.ts";
import { askAbout, findCell } from "./ask.ts";

const DATE_WORD =
  /(?<!\p{L})(?:dates?|day|dt|dat[ao]|fecha|dag|tag|jour|posted|created|month|period|timestamp|дата)(?!\p{L})|datum|[_ ](?:at|on)$|日[付期]/iu;
/** The years 1950 to 2079. */
const [FIRST_SERIAL, LAST_SERIAL] = [18_264, 65_745];

function holdsSerials(part: ColumnPart): boolean {
  const { profile, table } = part;
  if (profile?.family !== "number" || table.grid.fields?.[0]?.type) return false;
  const [{ wholeDigits, currencies, hasSides, way }] = profile.surveys;
  if (wholeDigits !== 5 || currencies.size > 0 || hasSides) return false;
  return !findCell([part], (_, cell) => {
    const number = readNumber(table.grid, cell, way as DecimalMark);
    return number && (toDouble(number) < FIRST_SERIAL || toDouble(number) > LAST_SERIAL);
  });
}

function asDays(part: ColumnPart): ColumnPart {
  if (!part.profile) return part;
  const [numbers] = part.profile.surveys;
  const survey: Survey = {
    ...numbers,
    way: "ymd",
    reading: "ymd",
    dependsOnSpelling: false,
    hasTime: numbers.scale > 0,
  };
  const profile = { family: "moment" as const, surveys: [survey], firstDoubt: -1 };
  return withConventions({ ...part, profile }, { serialMark: numbers.way as DecimalMark });
}

/**
 * Numbers such as 46204 may be a spreadsheet's days. They are where the column is one of dates already. Under a header
 * that only sounds like one they stay numbers, and the notice offers the other reading.
 */
export function offerDates(column: RecipeColumn, parts: ColumnPart[]): { parts: ColumnPart[]; notices: Notice[] } {
  const { name, header, type, chosen, undecided } = column;
  const none = { parts, notices: [] };
  if (chosen?.type ? familyOf(chosen.type) !== "moment" : type === TEXT && !undecided) return none;
  const isDated =
    familyOf(chosen?.type ?? type) === "moment" || parts.some(({ profile }) => profile?.family === "moment");
  if (!isDated && !DATE_WORD.test(header.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " "))) return none;
  const numeric = parts.filter(({ profile }) => profile?.family === "number" && profile.surveys[0].values > 0);
  if (!numeric.every(holdsSerials)) return none;
  const place = findCell(numeric, ({ table, profile }, cell) =>
    readSerial(table.grid, cell, profile?.surveys[0].way as DecimalMark),
  );
  if (!place) return none;

  const offer = (place: string): string => `${name} may hold a spreadsheet's day numbers, such as ${place}.`;
  const choices = [
    { value: "numbers", label: "Read as numbers" },
    { value: "dates", label: "Read as dates" },
  ];
  const doubt = { kind: "day-serials", word: offer, formerly: "numbers", presumed: true };
  const answer = chosen?.type
    ? "dates"
    : askAbout(column, place, { ...doubt, choices: isDated ? choices.toReversed() : choices });
  const taken = (place: string): string => `${name} has a spreadsheet's day numbers, such as ${place}, read as dates.`;
  return {
    parts: parts.map((part) => (answer === "dates" && numeric.includes(part) ? asDays(part) : part)),
    notices: [noticeAt(place.part, name, place.index, "day-serials", answer === "dates" ? taken : offer)],
  };
}
