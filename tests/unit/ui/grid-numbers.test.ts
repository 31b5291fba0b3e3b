import { expect, test } from "vitest";
import { groupDigits, numberStyle } from "../../../src/ui/grid/numbers.ts";

test.each([
  ["1234567.50", "1,234,567.50"],
  ["-123456", "-123,456"],
  ["9007199254740993", "9,007,199,254,740,993"],
  ["129.35", "129.35"],
  ["0.12345678", "0.12345678"],
  ["1.2345e+25", "1.2345e+25"],
  ["-inf", "-inf"],
])("%s is grouped as %s", (value, grouped) => expect(groupDigits(value)).toBe(grouped));

test.each([
  ["customer_id", "BIGINT", "12345", false],
  ["OrderNo", "BIGINT", "12345", false],
  ["customerid", "BIGINT", "12345", false],
  ["founded", "INTEGER", "1998", false],
  ["paid", "BIGINT", "12345", true],
  ["number_of_orders", "BIGINT", "12345", true],
  ["per_order", "DECIMAL(10,2)", "2026.00", true],
  ["amount", "VARCHAR", "12345", false],
])("%s, a %s holding %s, is grouped: %s", (name, type, value, isGrouped) => {
  expect(numberStyle({ name, type }, [value, null]).isGrouped).toBe(isGrouped);
});

test("a column stays grouped when later rows look like years", () => {
  const column = { name: "n", type: "BIGINT" };
  expect(numberStyle(column, ["2000"], numberStyle(column, ["5"])).isGrouped).toBe(true);
});

test.each(["cost_centre", "Gegenkonto", "belegnr", "compte"])("%s names things, and is not grouped", (name) => {
  expect(numberStyle({ name, type: "BIGINT" }, ["47110"]).isGrouped).toBe(false);
});
