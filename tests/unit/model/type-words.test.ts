import { expect, test } from "vitest";
import { typeChangeWords, typeLabel } from "../../../src/model/type-words.ts";

test.each([
  ["DECIMAL(38,2)", "2 decimals"],
  ["DECIMAL(4,1)", "1 decimal"],
  ["DECIMAL(38,0)", "whole number"],
  ["HUGEINT", "whole number"],
  ["TIMESTAMP WITH TIME ZONE", "date and time"],
  ["TIME", "time"],
  ["VARCHAR[]", "list"],
  ["STRUCT(a DATE[])", "record"],
  ["BIT", "BIT"],
])("%s is called %s", (type, label) => expect(typeLabel(type)).toBe(label));

test("a change of type never reads as none", () => {
  expect(typeChangeWords("BIGINT", "VARCHAR")).toBe("from whole numbers to text");
  expect(typeChangeWords("INTEGER", "BIGINT")).toBe("from INTEGER to BIGINT");
});
