const CODES = new Set(Intl.supportedValuesOf("currency"));
/** Written beside amounts, though `Intl` formats no currency with them. */
const UNOFFICIAL = new Set(["Fr.", "円", "元"]);

let signs: Map<string, string> | undefined;

/** By code, the shortest sign: "€" for EUR and "kr" for SEK. It takes 20 ms, which few files need to spend. */
function signsByCode(): Map<string, string> {
  const signOf = (currency: string): string =>
    new Intl.NumberFormat("en", { style: "currency", currency, currencyDisplay: "narrowSymbol" })
      .formatToParts(1)
      .find(({ type }) => type === "currency")?.value ?? currency;
  return (signs ??= new Map([...CODES].map((code) => [code, signOf(code)])));
}

let words: Set<string> | undefined;

/** "NGN", "zł" or "kr.". Signs in capitals alone are more often units: 5 K, 2 L, 12 KM. */
export function isCurrencyWord(word: string): boolean {
  if (CODES.has(word) || UNOFFICIAL.has(word)) return true;
  return /\p{Ll}/u.test(word) && (words ??= new Set(signsByCode().values())).has(word.replace(/\.$/, ""));
}

/** One mark for each currency: "€" beside "EUR" is no second one, nor "kr." beside "kr". */
export function distinctCurrencies(marks: string[]): string[] {
  const all = [...new Set(marks.map((mark) => mark.replace(/\.$/, "")))];
  return all.filter(
    (mark) => !all.some((code) => code !== mark && CODES.has(code) && signsByCode().get(code) === mark),
  );
}
