import { afterAll, expect, test } from "vitest";
import { quoteText } from "../../../src/sql/names.ts";
import { startEngine } from "../../support/engine.ts";

const engine = await startEngine();
afterAll(() => engine.stop());

test.each([
  ["ASCII", ["a", "", null, "a text too long to be kept inline"]],
  ["nothing but NULL", [null]],
  ["accents and emoji", ["a", "Müller", null, "🧾", "b"]],
])("text that is %s arrives whole, in every batch and either way of asking", async (_, values) => {
  const ROWS = 5000;
  const list = `[${values.map((value) => (value === null ? "NULL" : quoteText(value))).join()}]::VARCHAR[]`;
  const sql = `SELECT range, (${list})[1 + range % ${values.length}], if(range = 4500, 'é', 'e') FROM range(${ROWS})`;
  const expected = Array.from({ length: ROWS }, (_, i) => [`${i}`, values[i % values.length], i === 4500 ? "é" : "e"]);
  expect(await engine.query(sql)).toEqual(expected);
  expect(await engine.query(sql, new AbortController().signal)).toEqual(expected);
  expect(await engine.query(`${sql} LIMIT 0`)).toEqual([]);
});
