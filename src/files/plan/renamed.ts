import { periodIn } from "../../model/period.ts";
import type { Recipe, RecipeColumn } from "../../model/recipe.ts";
import { headerKey } from "../table/region.ts";
import { cellsOf } from "../table/table.ts";
import { familyOf } from "../typing/column/column-type.ts";
import { profileColumn } from "../typing/column/profile.ts";
import type { ColumnMatch } from "../typing/match-columns.ts";
import { keyOf } from "./drift.ts";
import type { Member } from "./members.ts";

export const RENAMED = "renamed";
const APART = "apart";
const MOST_CANDIDATES = 5;

/** Undefined for text, and null where there is no value to tell by. */
function familyIn({ column, inFiles }: ColumnMatch, members: Member[]): string | null | undefined {
  const at = inFiles.findIndex(Boolean);
  const found = inFiles[at];
  if (!found) return column.undecided ? null : familyOf(column.type);
  const { table } = members[at];
  const profile = profileColumn(table.grid, cellsOf(table, found));
  return profile?.surveys[0].values === 0 ? null : profile?.family;
}

function placeOf({ inFiles }: ColumnMatch, otherwise: number): number {
  return inFiles.find(Boolean)?.position ?? otherwise;
}

/** The columns that a file has lost and gained against the one before it, or against the files that it replaced. */
function changesAt(
  index: number,
  matches: ColumnMatch[],
  members: Member[],
  recipe: Recipe,
): [ColumnMatch[], ColumnMatch[]] {
  // What unpivoting or merging makes is no column of the file.
  const isMade = ({ column, inFiles }: ColumnMatch): boolean =>
    !recipe.columns.includes(column) && inFiles.some((found) => found?.gathers);
  const named = matches.filter((match) => match.column.header && !isMade(match));
  const here = named.filter(({ inFiles }) => inFiles[index]);
  if (index > 0) {
    const gained = here.filter(({ inFiles }) => !inFiles[index - 1]);
    const lost = named.filter(({ inFiles }) => inFiles[index - 1] && !inFiles[index]);
    return gained.length < here.length ? [lost, gained] : [[], []];
  }
  // Once the source is stored, only the drift of its newest file says which columns came with it.
  const newest = members.reduce((latest, { file }) => (file.importedAt > latest ? file.importedAt : latest), "");
  const drift = members.flatMap(({ file }) => (file.importedAt === newest ? (file.drift ?? []) : []));
  const added = new Set(drift.flatMap((each) => (each.code === "column-added" ? [each.key] : [])));
  const gained = here.filter(({ column }) => !recipe.columns.includes(column) || added.has(keyOf(column)));
  return gained.length < here.length ? [named.filter(({ inFiles }) => !inFiles.some(Boolean)), gained] : [[], []];
}

function withAlias(column: RecipeColumn, header: string): RecipeColumn {
  return { ...column, aliases: [...(column.aliases ?? []), header] };
}

/**
 * Where a column goes as another appears, asks if they are one. If so, the later joins the earlier in `matches`.
 * Gives the recipe with the headers that have joined, or the same one where none has.
 */
export function settleRenames(matches: ColumnMatch[], members: Member[], recipe: Recipe): Recipe {
  let { columns } = recipe;
  members.forEach(({ label, ask }, index) => {
    const [lost, gained] = changesAt(index, matches, members, recipe);
    if (lost.length === 0 || gained.length === 0) return;
    const isPeriod = ({ column }: ColumnMatch): boolean => periodIn(column.header) !== undefined;
    // Months across the columns move on from file to file.
    const monthsMove = matches.some((match) => match.inFiles[index] && !gained.includes(match) && isPeriod(match));
    const families = new Map([...lost, ...gained].map((match) => [match, familyIn(match, members)]));

    for (const gone of lost.filter((match) => !(monthsMove && isPeriod(match)))) {
      const place = placeOf(gone, matches.indexOf(gone) + 1);
      const distance = (match: ColumnMatch): number => Math.abs(placeOf(match, 0) - place);
      const isAlike = (match: ColumnMatch): boolean =>
        [families.get(gone), null].includes(families.get(match)) || families.get(gone) === null;
      const candidates = gained
        .filter((match) => match.inFiles[index] && !match.inFiles.some((found, at) => found && gone.inFiles[at]))
        .filter((match) => isAlike(match) || (index > 0 && distance(match) === 0))
        .sort((a, b) => Number(isAlike(b)) - Number(isAlike(a)) || distance(a) - distance(b))
        .slice(0, MOST_CANDIDATES);
      if (candidates.length === 0) continue;

      const { name } = gone.column;
      const headers = candidates.map(({ column }) => column.header);
      const values = headers.map((header) => `as ${headerKey(header)}`);
      const same = headers.map((header, at) => ({ value: values[at], label: `${header} is ${name}` }));
      const apart = { value: APART, label: headers.length > 1 ? "None of them is" : "They are different columns" };
      const id = `${RENAMED}:${headerKey(gone.column.header)} ${values.toSorted().join(" or ")}`;
      const answer = ask({
        id,
        holds: "recipe",
        formerly: APART,
        message: `${label} has no column ${name}, and has ${headers.join(" and ")} instead. Was ${name} renamed?`,
        column: name,
        choices: isAlike(candidates[0]) ? [...same, apart] : [apart, ...same],
      });
      if (answer === APART) continue;

      const pair = [gone, candidates[values.indexOf(answer)]];
      const [stays, joins] = pair.sort((a, b) => matches.indexOf(a) - matches.indexOf(b));
      joins.inFiles.splice(0).forEach((found, at) => (stays.inFiles[at] ??= found));
      const { header } = joins.column;
      columns = columns.map((column) => (column.name === stays.column.name ? withAlias(column, header) : column));
      if (recipe.answers?.[id] === answer) stays.column = withAlias(stays.column, header);
    }
  });
  return columns === recipe.columns ? recipe : { ...recipe, columns };
}
