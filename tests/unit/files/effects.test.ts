import { expect, test } from "vitest";
import { effectsOf } from "../../../src/files/plan/effects.ts";

const summary = (columns: Record<string, string>, rows: string) => new Map([...Object.entries(columns), ["", rows]]);

test("a choice's effect gives the sum of amounts, and not that of account numbers", () => {
  const choices = [
    summary({ value: "adds up to 10", Account: "adds up to 4,000" }, "1 row"),
    summary({ value: "adds up to 30", Account: "adds up to 8,100" }, "2 rows"),
  ];
  expect(effectsOf(choices, undefined)).toEqual(["value adds up to 10; 1 row", "value adds up to 30; 2 rows"]);
});

test("a column of text that only one choice has is no effect", () => {
  const choices = ["Posted by", "Cost centre"].map((name) =>
    summary({ Amount: "adds up to 5", Department: "is text", [name]: "is text" }, "2 rows"),
  );
  expect(effectsOf(choices, "Department")).toEqual(["Amount adds up to 5", "Amount adds up to 5"]);
});
