import type { ColumnFacts, FileColumn } from "../../../features/lineage/column-facts.ts";
import type { Reach } from "../../../features/lineage/impact.ts";

export const REACHES: Record<Reach, { word: string; meaning: string; dashes: string }> = {
  direct: { word: "Value flows", meaning: "its value is on the path", dashes: "none" },
  indirect: { word: "Decides rows", meaning: "indirectly on the path", dashes: "4 3" },
  unknown: { word: "Unknown", meaning: "may be on the path", dashes: "0.1 4" },
};

const PLACES = { absent: "not in this file", unknown: "position unknown" };

/** "F · Amount" */
export function placeInFile({ place, header }: FileColumn): string {
  if (place === "origin") return `the ${header}`;
  if (typeof place === "string") return PLACES[place];
  return header ? `${place.letter} · ${header}` : place.letter;
}

const MOST_NAMED = 6;

export function someOf(names: readonly string[], separator = ", "): string {
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  return names.slice(0, MOST_NAMED).join(separator) + more;
}

function inFile(each: FileColumn): string {
  const { file, place } = each;
  const sheet = file.sheet === null ? "" : `, sheet ${file.sheet}`;
  return `${file.name}${sheet}${typeof place === "string" ? ` (${placeInFile(each)})` : `, column ${placeInFile(each)}`}`;
}

/** "orders.amount, rates.rate", or where the files hold it. Empty where no column's value flows into it. */
export function originWords({ from, files }: ColumnFacts): string {
  if (files.length > 0) return someOf(files.map(inFile), "; ");
  return someOf((from ?? []).map(({ table, column }) => `${table}.${column}`));
}
