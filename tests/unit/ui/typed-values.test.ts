import fc from "fast-check";
import { expect, test } from "vitest";
import { parameterValue } from "../../../src/model/parameter.ts";
import { blankDraft, linesOf, ruleOfDraft, valuesOf } from "../../../src/ui/checks/draft.ts";

test.each([
  [".5", "0.5"],
  ["-.50", "-0.50"],
  ["+.5", "0.5"],
  ["5.", "5"],
  [" +5 ", "5"],
  ["\u22125", "-5"],
  ["1.E3", "1e3"],
  ["1,250.50", "1250.50"],
  ["-1,250,000", "-1250000"],
  ["0.12345678901234567890", "0.12345678901234567890"],
])("a number parameter reads %j as %s", (typed, text) => {
  expect(parameterValue("number", typed)).toEqual({ type: "number", text });
});

test.each(["", ".", "-", "+-5", "1,5", "1,250", "1.250,50", "12,50.5", "1.2.", "5%", "e3", "1 2", "NaN"])(
  "a number parameter refuses %j",
  (typed) => expect(() => parameterValue("number", typed)).toThrow(`"${typed}" is not a number`),
);

test("a difference to allow is read as a parameter's number is", () => {
  expect(ruleOfDraft({ ...blankDraft("totals-agree", "n", ""), tolerance: ".01" })).toMatchObject({
    tolerance: "0.01",
  });
});

test.each([
  ["paid, open,void,", ["paid", "open", "void"]],
  ["paid, open\n\nvoid\npaid", ["paid", "open", "void"]],
  ['"Acme, Inc.", Beta , " x", ""', ["Acme, Inc.", "Beta", " x", ""]],
  ["'a, b', 'O''Neil', O'Hara, 't Hooft", ["a, b", "O'Neil", "O'Hara", "'t Hooft"]],
  ['12" pipe, "big" box, "C:\\data"', ['12" pipe', '"big" box', "C:\\data"]],
])("the accepted values %j are %j", (typed, values) => {
  expect(valuesOf(typed)).toEqual(values);
});

test("any accepted values read back as they were written out", () => {
  const value = fc.string({ unit: fc.constantFrom(..."a,\"' \\\n\r\t\u2028".split("")) });
  const property = fc.property(fc.uniqueArray(value), (values) => {
    expect(valuesOf(linesOf(values))).toEqual(values);
  });
  fc.assert(property, { seed: 5, numRuns: 500 });
});
