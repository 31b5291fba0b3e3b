import { expect, test } from "vitest";
import { imported } from "../../support/sources.ts";

test("a last row with gaps that adds up is a total, whatever it is called", async () => {
  const source = await imported(
    "day,text,amount\n2026-07-01,Rent,-500.00\n2026-07-02,Pay,900.00\n2026-07-03,Fee,-2.50\nClosing balance,,397.50\n",
  );
  expect([source.fileRows, source.types[0], source.codes]).toEqual([[2, 3, 4], "DATE", ["total-left-out"]]);
});

test("a row of units under the header is left out, and the columns keep their types", async () => {
  const source = await imported("item,weight,price\n,kg,EUR\nAnvil,40,99.50\nTongs,2,12.00\n");
  expect([source.fileRows, source.codes]).toEqual([[3, 4], ["note-left-out"]]);
  expect(source.types).toEqual(["VARCHAR", "BIGINT", "DECIMAL(18,2)"]);
});

test.each([
  ["a space after every delimiter", 'id, town\n1, Köln\n2, "Leeds, UK"\n', ["Köln", "Leeds, UK"]],
  ["a space in one value only", "id,town\n1, Köln\n2,Leeds\n", ["Köln", "Leeds"]],
  ["full-width digits", "id,amount\n1,１２５０．５０\n2,－４\n", ["1250.50", "-4.00"]],
])("%s", async (_, text, values) => {
  expect((await imported(text)).rows.map((row) => row[1])).toEqual(values);
});

test.each([
  ["wide-rows", "item,amount\nAnvil,7.00\nTongs,1.00,late\n", /first row 3/],
  ["mixed-values", "item,day\nAnvil,13/02/2026\nTongs,02/13/2026\n", /day is text/],
  ["utc-times", "item,at\nAnvil,2026-07-01T23:30:00+02:00\n", /UTC/],
  ["scientific-numbers", "item,card\nAnvil,1.5E+11\nTongs,123456789012\n", /card has long numbers/],
])("the doubt %s gets a notice", async (code, text, message) => {
  expect((await imported(text)).notices.find((notice) => notice.code === code)?.message).toMatch(message);
});

test("small numbers that add up by chance get no notice", async () => {
  expect((await imported("item,qty\nAnvil,1\nTongs,2\nRasp,3\n")).codes).toEqual([]);
});
