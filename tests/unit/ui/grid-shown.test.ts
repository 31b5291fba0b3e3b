import fc from "fast-check";
import { afterEach, expect, test } from "vitest";
import { respelled, soughtNumber } from "../../../src/features/tables/view/settings.ts";
import { doubtAbout, writingOf } from "../../../src/features/typed/spelling.ts";
import type { Separators, ValueFormat } from "../../../src/model/annotations.ts";
import { typedNumber } from "../../../src/ui/base/typed-number.ts";
import { storedWords } from "../../../src/model/report/stored-words.ts";
import type { Typed } from "../../../src/model/typed-table.ts";
import { counted, groupCountsBy, numberWords } from "../../../src/model/wording.ts";
import { headerWidths, widenFor } from "../../../src/ui/grid/columns.ts";
import { filterWords, misspelling } from "../../../src/ui/grid/filter-words.ts";
import { earlierWords } from "../../../src/ui/grid/moved-words.ts";
import { cellText, changeTexts, fullText, isRounded, styleOf } from "../../../src/ui/grid/shown.ts";

const COMMA = "1.234,50";
const MONEY = "DECIMAL(18,2)";
const THOUSANDS: ValueFormat = { style: "currency", currency: "EUR", scale: "thousands" };
const style = (type: string, format?: ValueFormat, separators?: Separators) =>
  styleOf({ name: "amount", type }, ["12345"], { format }, separators);

afterEach(() => groupCountsBy(() => undefined));

test.each([
  ["-0.04279122251317106", "-0.0428"],
  ["1234567.891234", "1,234,567.8912"],
  ["0.30000000000000004", "0.3"],
  ["0.000123456", "0.000123"],
  ["0.999999", "1.0000"],
  ["1.23456789e-07", "1.2346e-07"],
  ["2.5", "2.5"],
  ["-inf", "-inf"],
])("the DOUBLE %s shows as %s", (value, text) => expect(cellText(value, style("DOUBLE"))).toBe(text));

test("a DOUBLE with no format stays within half a percent, so none shows as 0 that is not", () =>
  fc.assert(
    fc.property(fc.double({ noNaN: true, min: -1e300, max: 1e300 }), (number) => {
      const shown = Number(cellText(String(number), style("DOUBLE")).replaceAll(",", ""));
      expect(Math.abs(shown - number)).toBeLessThanOrEqual(Math.abs(number) * 0.005);
    }),
    { seed: 7, numRuns: 500 },
  ));

test("the full value ignores the format, and takes the separators", () => {
  const thousands = style(MONEY, THOUSANDS, COMMA);
  expect([cellText("1234567.89", thousands), fullText("1234567.89", thousands)]).toEqual(["€1.235k", "1.234.567,89"]);
  expect(["1234567.89", "5000.00"].map((value) => isRounded(value, thousands))).toEqual([true, false]);
  expect(cellText("1.250", style("VARCHAR", undefined, COMMA))).toBe("1.250");
});

test("a column is as wide as what it shows", () => {
  const width = (format?: ValueFormat) => {
    const styles = [style("INTEGER", format)];
    return widenFor(headerWidths(styles), styles, [["1234567890123"]])[0];
  };
  expect(width({ style: "number", scale: "millions" })).toBeLessThan(width());
  expect(width({ style: "currency", currency: "CHF" })).toBeGreaterThan(width());
});

test("a change that the format would hide shows in full", () => {
  const thousands = style(MONEY, THOUSANDS);
  expect(changeTexts("5000.00", "7000.00", thousands)).toEqual(["€5k", "€7k"]);
  expect(earlierWords("5000.00", "5000.01", thousands)).toBe("5,000.00, now 5,000.01");
  expect(changeTexts("0.3", "0.30000000000000004", style("DOUBLE"))).toEqual(["0.3", "0.30000000000000004"]);
  const months = style("DATE", { style: "date", pattern: "mmm yyyy" });
  expect(changeTexts("2026-07-01", "2026-07-02", months)).toEqual(["2026-07-01", "2026-07-02"]);
});

test("with a decimal comma, a filter and the find field read numbers as the grid writes them", () => {
  const column = style(MONEY, undefined, COMMA);
  const typed = { kind: "range", from: "1,250", to: "1.250" } as const;
  const condition = respelled(typed, MONEY, COMMA);
  expect(misspelling(typed, column)).toBeUndefined();
  expect(condition).toEqual({ kind: "range", from: "1.250", to: "1,250" });
  expect(filterWords({ column: "amount", condition }, column)).toBe("amount from 1,250 to 1.250");
  expect(misspelling({ kind: "equals", text: "12.5" }, column)).toContain("decimal comma");
  expect(soughtNumber({ filters: [], find: "1.250,5", findSeparators: COMMA })).toBe("1250.5");
});

test.each([
  ["de", undefined, "1.250", false],
  ["en", undefined, "1.250", true],
  ["en", undefined, "1,250", false],
  ["en", ",", "1.250", false],
  ["de", ".", "1.250", true],
  ["de", ".", "1,250", true],
])("with a decimal comma, in %s and a table whose mark is %s, %s is questioned: %s", (locale, mark, text, isAsked) => {
  const writing = writingOf({ spelling: { decimalMark: mark } } as Typed, locale, COMMA);
  expect(writing.decimalMark).toBe(mark ?? ",");
  expect(doubtAbout(text, MONEY, writing) !== undefined).toBe(isAsked);
});

test("with a decimal comma, a parameter takes no lone point", () => {
  expect(["1,250", "1.250,5", "1.250.000"].map((text) => typedNumber(text, COMMA))).toEqual([
    "1.250",
    "1250.5",
    "1250000",
  ]);
  expect(() => typedNumber("1.250", COMMA)).toThrow("decimal comma");
});

test("counts and numbers in messages follow the separators on show", () => {
  groupCountsBy(() => COMMA);
  expect([counted(1036, "row"), numberWords("1.125"), numberWords("1.2.3")]).toEqual(["1.036 rows", "1,125", "1.2.3"]);
});

test("the sums that argue for a way to read a file follow the separators", () => {
  expect(storedWords("v1.2 adds up to 1,299.5; 1,036 rows", COMMA)).toBe("v1.2 adds up to 1.299,5; 1.036 rows");
});

test("a stored notice takes them too, but not in what it quotes", () => {
  const notice = 'The total in D9 is 1.250, but the rows add up to -1.255. Left out 1,036 rows ("2,000 rows").';
  expect(storedWords(notice, COMMA)).toBe(
    'The total in D9 is 1,250, but the rows add up to -1,255. Left out 1.036 rows ("2,000 rows").',
  );
  expect(storedWords("Kept 1.036 rows, as of row 1.250.", undefined)).toBe("Kept 1,036 rows, as of row 1.250.");
});

test("what a format rounds away does not pass for zero, unless it is the noise of a float", () => {
  const shown = (type: string, ...values: string[]) => values.map((value) => cellText(value, style(type, THOUSANDS)));
  expect(shown(MONEY, "-400.00", "0.00", "600.00")).toEqual(["≈€0k", "€0k", "€1k"]);
  expect(shown("DOUBLE", "0.01", "5.5e-17")).toEqual(["≈€0k", "€0k"]);
});
