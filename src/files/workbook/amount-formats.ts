import type { AccountSide, Meaning } from "../grid/meaning.ts";
import { readNumberText } from "../values/number.ts";

const PIECE = /"[^"]*"|[\\_*].|\[[^\]]*\]|general|./gis;
const CURRENCY_TAG = /^\[\$([^\]-]+)(?:-([^\]]*))?\]$/;
const OPPOSITE = { debit: "credit", credit: "debit" } as const;
const SIDES: [word: RegExp, AccountSide][] = [
  [/^(dr|db|debit|soll)\.?$/i, "debit"],
  [/^(cr|credit|haben)\.?$/i, "credit"],
];
/** Signs that several currencies share, with the locales that tell which it is, by Windows' number or by region. */
const SHARED_SIGNS: [code: string, signAndLocale: RegExp][] = [
  ["USD", /^\$ (409|540a|.*-US)$/i],
  ["CAD", /^\$ (1009|c0c|.*-CA)$/i],
  ["AUD", /^\$ (c09|.*-AU)$/i],
  ["NZD", /^\$ (1409|481|.*-NZ)$/i],
  ["SGD", /^\$ (4809|1004|.*-SG)$/i],
  ["HKD", /^\$ (3c09|c04|.*-HK)$/i],
  ["MXN", /^\$ (80a|.*-MX)$/i],
  ["ARS", /^\$ (2c0a|.*-AR)$/i],
  ["CLP", /^\$ (340a|.*-CL)$/i],
  ["COP", /^\$ (240a|.*-CO)$/i],
  ["JPY", /^[¥￥] (411|.*-JP)$/i],
  ["CNY", /^[¥￥] (804|.*-CN)$/i],
  ["DKK", /^kr\.? (406|.*-DK)$/i],
  ["NOK", /^kr\.? (414|814|.*-NO)$/i],
  ["SEK", /^kr\.? (41d|.*-SE)$/i],
  ["ISK", /^kr\.? (40f|.*-IS)$/i],
];

/** What one section of a format shows around its digits. */
interface Section {
  currency?: string;
  side?: AccountSide;
  showsSign: boolean;
}

function taggedCurrency(piece: string): string | undefined {
  const [, sign, locale = ""] = CURRENCY_TAG.exec(piece) ?? [];
  if (!sign) return undefined;
  const placed = `${sign.trim()} ${locale.replace(/^0+/, "")}`;
  return SHARED_SIGNS.find(([, pattern]) => pattern.test(placed))?.[0] ?? sign.trim();
}

function shownText(piece: string): string {
  if (piece.startsWith('"')) return piece.slice(1, -1);
  if (piece.startsWith("\\")) return piece.slice(1);
  return piece.length > 1 || /[\d#?.,]/.test(piece) ? " " : piece;
}

function readSection(pieces: string[]): Section {
  const shown = pieces.map(shownText).join("");
  const words = shown.split(/[\s()+−-]+/).filter(Boolean);
  const currencies = [
    ...pieces.map(taggedCurrency),
    ...words.map((word) => readNumberText(`1 ${word}`, ".")?.currency),
  ];
  return {
    currency: currencies.find(Boolean),
    side: SIDES.find(([pattern]) => words.some((word) => pattern.test(word)))?.[1],
    showsSign: /[(−-]/.test(shown),
  };
}

function meaningOf(currency: string | undefined, side: AccountSide | undefined): Meaning | undefined {
  return (currency ?? side) ? { ...(currency && { currency }), ...(side && { side }) } : undefined;
}

/** The currency and the side that a format gives to a positive number, and to a negative one. */
export function amountMeanings(code: string): { positive?: Meaning; negative?: Meaning } {
  const sections: string[][] = [[]];
  for (const piece of code.match(PIECE) ?? []) {
    if (piece === ";") sections.push([]);
    else sections[sections.length - 1].push(piece);
  }
  const [first, second = { ...first, showsSign: true }] = sections.map(readSection);
  // Under `0" Dr";0" Cr"` and `0;(0)" Cr"`, -5 shows as 5 Cr, which is the same as -5 Dr. So it does under `0" Cr";0" Cr"`.
  const side = first.side ?? (second.side && OPPOSITE[second.side]);
  const isTurned = side && second.side === first.side && !second.showsSign;
  return {
    positive: meaningOf(first.currency, side),
    negative: meaningOf(second.currency ?? first.currency, isTurned ? OPPOSITE[side] : side),
  };
}

/** A format that gives any number this currency and side. */
export function amountFormat({ currency, side }: Meaning): string {
  return `${currency ? `[$${currency}]\\ ` : ""}General${side ? `" ${side === "debit" ? "Dr" : "Cr"}"` : ""}`;
}
