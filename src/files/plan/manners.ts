import { sha256Of } from "../../model/ids.ts";
import type { Overrides } from "../../model/recipe.ts";
import { NO_CELL } from "../grid/grid.ts";
import { mentions } from "../grid/meaning.ts";
import { currenciesInText } from "../meaning/currencies.ts";
import { cellsOf } from "../table/table.ts";
import type { ColumnPart } from "../typing/column/part.ts";
import { shownWay } from "../typing/column/spelling.ts";
import type { Decision } from "../typing/decide.ts";
import { currenciesOf } from "../typing/doubts/currencies.ts";
import type { Member } from "./members.ts";

const DIGITS = 12;

function meaningsIn({ table, column }: ColumnPart): string[] {
  const { meanings } = table.grid;
  if (!meanings) return ["{}"];
  const used = new Uint8Array(meanings.list.length);
  for (const cell of cellsOf(table, column)) if (cell !== NO_CELL) used[meanings.ofCells[cell]] = 1;
  return meanings.list.flatMap((meaning, at) => (used[at] ? JSON.stringify(meaning) : [])).sort();
}

/** The size of its numbers is left out, since one that the column's type does not hold changes the recipe. */
function mannerOf({ column, notices }: Decision, part: ColumnPart): unknown[] {
  const { profile, table, neighbours } = part;
  return [
    [part.way, part.conventions, part.delimiter, table.grid.fields?.[part.column.position - 1]?.type],
    profile?.family,
    profile?.surveys.map(({ way, values, dependsOnSpelling, hasSides, hasOffset, shortYears }) => [
      [way, values > 0, dependsOnSpelling, hasSides, hasOffset],
      [...shortYears].sort(),
    ]),
    profile && profile.surveys.length > 1 && [...new Set(neighbours.flatMap((each) => shownWay(each) ?? []))].sort(),
    [currenciesOf(part), column.chosen?.type && currenciesInText(table.grid, cellsOf(table, part.column)).sort()],
    meaningsIn(part),
    notices.some(({ code }) => code === "day-serials"),
  ];
}

/**
 * A manner is all in one file's column that can bear on how the other files are read, and how it is read itself. So a
 * later file with no new manner changes no earlier row, and is read alone as it would be among them. A rule that looks
 * across files must add what it looks at to `mannerOf`.
 *
 * Gives a hash of each distinct one, or undefined where the files can only be read together.
 */
export async function mannersOf(
  members: Member[],
  decisions: Decision[],
  { allText }: Overrides,
): Promise<string[] | undefined> {
  if (allText || members.some(({ file, table }) => file.recorded || file.trimmedFrom || mentions(table.grid, "side")))
    return undefined;
  const manners = decisions.flatMap((decision, at) =>
    decision.parts.map((part) => JSON.stringify([at, mannerOf(decision, part)])),
  );
  const hashes = await Promise.all(Array.from(new Set(manners), (each) => sha256Of(new TextEncoder().encode(each))));
  return hashes.map((hash) => hash.slice(0, DIGITS)).sort();
}
