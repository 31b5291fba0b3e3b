import { lastingWords } from "../../model/file-names.ts";
import { wordsInName } from "../../model/period.ts";
import { quoteIfNeeded } from "../../sql/names.ts";

const LONGEST = 60;

/** "Orders July (2).xlsx" gives orders_july_2. Where the letters allow, the name needs no quotes in SQL. */
export function tidyName(text: string): string {
  const unaccented = text
    .normalize("NFKD")
    .replace(/(?<=[a-z])\p{M}+/giu, "")
    .normalize("NFC");
  const words = unaccented
    .toLowerCase()
    .replaceAll("ß", "ss")
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["source"];
  const name = [...words.join("_")].slice(0, LONGEST).join("").replace(/_$/, "");
  if (/^\d/.test(name)) return `source_${name}`;
  return /^\w+$/.test(name) && quoteIfNeeded(name) !== name ? `${name}_data` : name;
}

export function nameFromFile(fileName: string): string {
  return tidyName(fileName.replace(/(?<=.)\.[a-z][a-z0-9]{0,7}$/i, ""));
}

/** What the names share: "Sales 2026-01.csv" and "Sales 2026-02.csv" give sales. */
export function nameFromFiles(fileNames: string[]): string {
  if (fileNames.length === 1) return nameFromFile(fileNames[0]);
  const [shared] = [lastingWords, wordsInName]
    .map((split) => fileNames.map(split).reduce((kept, words) => kept.filter((word) => words.includes(word))))
    .filter((words) => words.length > 0);
  return tidyName(shared?.join(" ") ?? "combined");
}
