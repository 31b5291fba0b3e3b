import type { RecipeColumn } from "../../../model/recipe.ts";
import { noticeAt, type Profiled } from "../part.ts";
import type { Survey } from "../profile.ts";
import { shownWay, WAY_WORDS, waysShown } from "../spelling.ts";

/** Where a source's files spell a column in different ways, the others say nothing about one that fits either. */
export function settleMixedSpellings({ name, header }: RecipeColumn, parts: Profiled[], assumed: Survey[]): Survey[] {
  if (new Set(parts.flatMap(({ profile }) => shownWay(profile) ?? [])).size < 2) return assumed;
  return parts.map((part, index) => {
    const { surveys, firstDoubt, family } = part.profile;
    const likeliest = assumed[index];
    const beside = waysShown(part.neighbours, family);
    if (surveys.length < 2 || (beside.length === 1 && beside[0] === likeliest.way)) return likeliest;
    const word = (place: string): string =>
      `The files write ${name} in different ways, and ${place} of ${part.file} fits either. How is it written?`;
    const { message, row } = noticeAt(part, name, firstDoubt, "", word);
    const ways = [likeliest, ...surveys.filter((survey) => survey !== likeliest)];
    const answer = part.ask({
      id: `spelling:${header}`,
      holds: "file",
      formerly: likeliest.way,
      column: name,
      row,
      message,
      choices: ways.map(({ way }) => ({ value: way, label: `Read it ${WAY_WORDS[way]}` })),
    });
    return ways.find(({ way }) => way === answer) ?? likeliest;
  });
}
