import type { Spelling } from "../../../model/recipe.ts";
import type { SpellingWay, Survey, TypeFamily, TypeProfile } from "./profile.ts";

/** One column of one file, and what the file around it shows. */
export interface SpellingEvidence {
  profile: TypeProfile;
  /** The profiles of all the file's columns. */
  neighbours: (TypeProfile | undefined)[];
  delimiter: string | undefined;
}

export const WAY_WORDS: Record<SpellingWay, string> = {
  ".": "with a decimal point",
  ",": "with a decimal comma",
  dmy: "day first",
  mdy: "month first",
  ymd: "year first",
};

export function spellingField(family: TypeFamily): keyof Spelling {
  return family === "number" ? "decimalMark" : "dateOrder";
}

/** The one way in which a column can be read, where the way matters. */
export function shownWay(profile: TypeProfile | undefined): SpellingWay | undefined {
  return profile?.surveys.length === 1 && profile.surveys[0].dependsOnSpelling ? profile.surveys[0].way : undefined;
}

function waysShown(profiles: (TypeProfile | undefined)[], family: TypeFamily): SpellingWay[] {
  return [...new Set(profiles.flatMap((profile) => (profile?.family === family ? (shownWay(profile) ?? []) : [])))];
}

/** The weightiest signs decide, and only if they agree with each other. */
function answerFor(
  parts: SpellingEvidence[],
  family: TypeFamily,
  chosen: SpellingWay | undefined,
  saved: SpellingWay | undefined,
): SpellingWay | undefined {
  if (chosen) return chosen;
  const doubtful = parts.filter(({ profile }) => profile.surveys.length > 1);
  const besideIt = doubtful.map(({ neighbours }) => waysShown(neighbours, family));
  const signs: (SpellingWay | undefined)[][] = [
    [...(saved ? [saved] : []), ...besideIt.filter((ways) => ways.length === 1).flat()],
    waysShown(
      parts.map(({ profile }) => profile),
      family,
    ),
    // Where a comma is the decimal mark, spreadsheets separate fields with something else.
    doubtful.map(({ delimiter }) => (family === "number" && delimiter === "," ? "." : undefined)),
  ];
  const weightiest = new Set(signs.find((ways) => ways.length > 0));
  return weightiest.size === 1 ? [...weightiest][0] : undefined;
}

/** For each file the survey to go by, or undefined where only the person can tell; and the way to remember. */
export function settleSpelling(
  parts: SpellingEvidence[],
  family: TypeFamily,
  chosen: SpellingWay | undefined,
  saved: SpellingWay | undefined,
): { surveys: (Survey | undefined)[]; way: SpellingWay | undefined } {
  const isDoubtful = parts.some(({ profile }) => profile.surveys.length > 1);
  const answer = isDoubtful ? answerFor(parts, family, chosen, saved) : undefined;
  const surveys = parts.map(({ profile }) =>
    profile.surveys.length === 1 ? profile.surveys[0] : profile.surveys.find(({ way }) => way === answer),
  );
  if (surveys.includes(undefined)) return { surveys, way: saved };
  return { surveys, way: answer ?? parts.map(({ profile }) => shownWay(profile)).findLast(Boolean) ?? saved };
}
