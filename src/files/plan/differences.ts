import type { Notice, Overrides, RecipeColumn } from "../../model/recipe.ts";
import { TEXT } from "../typing/column/column-type.ts";
import type { ColumnPart } from "../typing/column/part.ts";
import type { SpellingWay } from "../typing/column/profile.ts";
import { shownWay, spellingField } from "../typing/column/spelling.ts";
import { isMapped, type ColumnMatch } from "../typing/match-columns.ts";

/** Where a source's files do not all have a column, or have it under another header. */
export function columnNotices({ column, inFiles }: ColumnMatch, fileNames: string[]): Notice[] {
  const { name } = column;
  const first = inFiles.findIndex(Boolean);
  return fileNames.flatMap((file, index) => {
    const notice = (code: string, message: string): Notice[] => [{ code, message, file, column: name }];
    const found = inFiles[index];
    if (index < first) return [];
    if (!found) return notice("column-missing", `${file} has no column ${name}, so that is NULL in its rows.`);
    if (isMapped(column, found)) return notice("column-mapped", `${name} is read from ${found.header} in ${file}.`);
    if (index > first || first === 0) return [];
    return notice("column-added", `${file} has a new column, ${name}, which is NULL in the earlier files' rows.`);
  });
}

const WAY_WORDS: Record<SpellingWay, string> = {
  ".": "With a decimal point",
  ",": "With a decimal comma",
  dmy: "Day first",
  mdy: "Month first",
  ymd: "Year first",
};

/** Where the files spell a column in different ways, asks about each that fits either, and leaves it only that way. */
export function withSpellingsAsked(column: RecipeColumn, parts: ColumnPart[], overrides: Overrides): ColumnPart[] {
  const shown = parts.map(({ profile }) => shownWay(profile));
  if (new Set(shown.filter(Boolean)).size < 2 || column.chosen?.type || (column.type === TEXT && !column.undecided)) {
    return parts;
  }
  return parts.map((part, index) => {
    const { profile, neighbours, file } = part;
    if (!profile || profile.surveys.length < 2) return part;
    const field = spellingField(profile.family);
    const isShownBeside = neighbours.some((other) => other?.family === profile.family && shownWay(other));
    if ((column.chosen?.[field] ?? overrides[field]) || isShownBeside) return part;
    const latest = shown.slice(0, index).findLast(Boolean);
    const ways = profile.surveys.map(({ way }) => way).sort((a, b) => Number(b === latest) - Number(a === latest));
    const answer = part.ask({
      id: `spelling:${column.header}`,
      holds: "file",
      formerly: column.spelling[field] ?? ways[0],
      message: `The files write ${column.name} in different ways, and ${file} fits either. How is it written there?`,
      column: column.name,
      choices: ways.map((value) => ({ value, label: WAY_WORDS[value] })),
    });
    return { ...part, profile: { ...profile, surveys: profile.surveys.filter(({ way }) => way === answer) } };
  });
}
