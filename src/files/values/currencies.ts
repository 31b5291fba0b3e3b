const CODES = new Set(Intl.supportedValuesOf("currency"));
/** Written beside amounts, though `Intl` formats no currency with them. */
const UNOFFICIAL = new Set(["Fr.", "円", "元"]);

/** "CA$" and "$" for CAD. */
function signsOf(currency: string): string[] {
  if (!CODES.has(currency)) return [];
  return (["symbol", "narrowSymbol"] as const).flatMap((currencyDisplay) =>
    new Intl.NumberFormat("en", { style: "currency", currency, currencyDisplay })
      .formatToParts(1)
      .flatMap(({ type, value }) => (type === "currency" && value !== currency ? value : [])),
  );
}

let allSigns: Set<string> | undefined;

/** "NGN", "zł" or "kr.". Signs in capitals alone are more often units: 5 K, 2 L, 12 KM. */
export function isCurrencyWord(word: string): boolean {
  if (CODES.has(word) || UNOFFICIAL.has(word)) return true;
  // Listing the signs takes some 50 ms, and none that has small letters is longer than "lei".
  const sign = word.replace(/\.$/, "");
  if (!/^(?:\p{L}\p{Ll}|\p{Ll}{3})$/u.test(sign)) return false;
  return (allSigns ??= new Set([...CODES].flatMap(signsOf))).has(sign);
}

/** One mark for each currency: "€" beside "EUR" is no second one, nor "kr." beside "kr". */
export function distinctCurrencies(marks: string[]): string[] {
  const all = [...new Set(marks.map((mark) => mark.normalize("NFKC").replace(/\.$/, "")))];
  const signs = new Set(all.length > 1 ? all.flatMap(signsOf) : []);
  return all.filter((mark) => !signs.has(mark)).sort();
}
