/** Stands for a name that languages give to different months: "listopad" is October in Croatian, November in Czech. */
const DISPUTED = 0;

const keyOf = (name: string): string => name.normalize("NFC").toLowerCase().replace(/\.$/, "");
const unaccented = (key: string): string => key.normalize("NFD").replace(/[\u0300-\u036f]/g, "");

/** Long and short, alone and as declined after a day. */
export function* namesIn(locale: string): Generator<[string, number]> {
  for (const month of ["long", "short"] as const) {
    for (const day of [undefined, "numeric"] as const) {
      const format = new Intl.DateTimeFormat(locale, { month, day, calendar: "gregory", timeZone: "UTC" });
      for (let index = 0; index < 12; index++) {
        const name = format.formatToParts(Date.UTC(2001, index, 15)).find(({ type }) => type === "month");
        if (name) yield [keyOf(name.value), index + 1];
      }
    }
  }
}

function monthsByName(names: [string, number][]): Map<string, number> {
  const months = new Map<string, number>();
  for (const [name, month] of names) months.set(name, (months.get(name) ?? month) === month ? month : DISPUTED);
  return months;
}

function inEveryLanguage(): Map<string, number> {
  const letters = [..."abcdefghijklmnopqrstuvwxyz"];
  const languages = Intl.DateTimeFormat.supportedLocalesOf(letters.flatMap((a) => letters.map((b) => a + b)));
  // Windows shortens the German März in a way that `Intl` does not.
  const names: [string, number][] = [["mrz", 3], ...languages.flatMap((language) => [...namesIn(language)])];
  return new Map([...monthsByName(names.map(([name, month]) => [unaccented(name), month])), ...monthsByName(names)]);
}

let english: Map<string, number> | undefined;
let others: Map<string, number> | undefined;

/** From 1 to 12. English is tried first, since listing the other languages takes a few tenths of a second. */
export function monthInAnyLanguage(name: string): number | undefined {
  const key = keyOf(name);
  english ??= new Map([...namesIn("en"), ...namesIn("en-GB")]);
  const month = english.get(key) ?? (others ??= inEveryLanguage()).get(key);
  return month === DISPUTED ? undefined : month;
}
