import { wordsInName } from "../../model/period.ts";
import { textOf, type Grid } from "../grid/grid.ts";
import { CellKind } from "../grid/sheet.ts";

const WORDS = [
  "(?:grand[- ]?|gran |sub[- ]?|sous[- ]|overall |del|sub)?(?:totals?|totale[sn]?|totali|totaal|totalt|totaux)(?: g[eé]n[eé]ral| geral)?",
  "sums?|somme|somma|soma|suma|(?:del|slut)?summa|(?:gesamt|zwischen|end)?summen?|(?:ins)?gesamt(?:ergebnis|betrag)?|zusammen",
  "eindtotaal|i alt|samtals|(?:kaikki )?yhteensä|välisumma|kokku|kopā|iš viso|razem|ogółem|łącznie|celkem|(?:mezi)?součet|spolu",
  "(?:mind)?összesen|ukupno|skupaj|(?:genel |ara )?toplam|jumlah|tổng(?: cộng)?|σύνολο",
  '(?:под)?ито[гк][ои]?|общий итог|всего|всього|усього|разом|общо|укупно|(?:ال)?مجموع|(?:ال)?إجمالي|סה["״]כ|कुल',
].join("|");
/** These scripts put no space around a word. */
const JOINED = "[合小總総总累][計计]|总额|總額|합계|소계|총계|รวม";
const ONLY_WORD = new RegExp(`^[^\\p{L}\\d]*(?:${WORDS}|${JOINED}|計)[^\\p{L}\\d]*$`, "iu");
const WITH_WORD = new RegExp(`(?<![\\p{L}\\d])(?:${WORDS})(?!\\p{L})|${JOINED}|計$|^\\*+(?:\\s|$)`, "iu");
const LONGEST_LABEL = 160;
const [STAR, CAPITAL_A] = Array.from("*A", (character) => character.charCodeAt(0));

/** "alone" is just "Total" or the like. "within" has such a word among others, or the stars of a printed list. */
export type TotalWording = "alone" | "within";

export function wordingOf(grid: Grid, cell: number): TotalWording | undefined {
  const { bytes, offsets } = grid;
  const end = offsets[cell + 1];
  // Dates and numbers are spared the patterns.
  let at = offsets[cell];
  while (at < end && bytes[at] < CAPITAL_A && bytes[at] !== STAR) at++;
  if (at === end || end - offsets[cell] > LONGEST_LABEL) return undefined;
  const text = textOf(grid, cell).trim();
  if (!WITH_WORD.test(text)) return undefined;
  return ONLY_WORD.test(text) ? "alone" : "within";
}

/** A quick look at the bytes for the commonest words, which is all that each row of a long table can afford. */
export function mayNameTotal({ bytes, offsets, kinds }: Grid, cell: number): boolean {
  if (kinds && kinds[cell] !== CellKind.Text) return false;
  const end = offsets[cell + 1];
  if (end - offsets[cell] > LONGEST_LABEL) return false;
  for (let at = offsets[cell], last = 0; at < end; at++) {
    if (bytes[at] >= 0xd0) return true;
    last = ((last << 8) | bytes[at] | 32) & 0xffffff;
    if (last === 0x746f74 /* tot */ || last === 0x73756d /* sum */ || last === 0x73616d /* sam */) return true;
  }
  return false;
}

const RATE =
  /%|\b(?:rates?|ratio|share|percent\w*|pct|per|margin|avg|average|mean|median|min|max|index|price|balance|saldo|solde|cumul\w*|running)\b/i;

/** Whether a heading says that its column need not add up. */
export function namesRate(heading: string): boolean {
  return RATE.test(heading.replaceAll("_", " "));
}

/** "Invoice no." and `customer_id`, but not "No. of invoices". */
export function namesKey(heading: string): boolean {
  return /^(id|no|nr|number|code|ref|reference|invoice|voucher)$/.test(wordsInName(heading).at(-1) ?? "");
}
