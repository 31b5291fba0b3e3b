import fc from "fast-check";
import { expect, test } from "vitest";
import { imported } from "../../support/sources.ts";

const column = (values: string[], delimiter = ",") =>
  `id${delimiter}x\n${values.map((value, i) => `r${i}${delimiter}"${value.replaceAll('"', '""')}"\n`).join("")}`;
const SAME = undefined;

test.each<[string, string[], string, (string | null)[]?, string[]?]>([
  ["whole numbers", ["7", "-12", "", " 3 "], "BIGINT", ["7", "-12", null, "3"]],
  ["the ends of BIGINT", ["9223372036854775807", "-9223372036854775808"], "BIGINT"],
  ["beyond BIGINT", ["9223372036854775808", "1"], "VARCHAR"],
  ["money", ["0.1", "-4294967296.05", "3"], "DECIMAL(18,2)", ["0.10", "-4294967296.05", "3.00"]],
  ["rates", ["0.0625", "1.5"], "DECIMAL(19,4)", ["0.0625", "1.5000"]],
  ["wide decimals", ["-12345678901234567890.12", "1.00"], "DECIMAL(22,2)"],
  ["many decimals", ["0.123456", "0.30000000000000004"], "DOUBLE"],
  ["more digits than a double has", ["0.12345678901234567891"], "VARCHAR", SAME, ["too-many-digits"]],
  ["exponents", ["1.5e3", "2E-2"], "DECIMAL(18,2)", ["1500.00", "0.02"]],
  ["codes like exponents", ["12E3", "4E5"], "VARCHAR"],
  ["leading zeros", ["81", "54", "63", "007"], "VARCHAR"],
  ["phone numbers", ["+4930901820"], "VARCHAR"],
  ["network addresses", ["192.168.100.200"], "VARCHAR"],
  ["guards", ['="0042"', '="17"'], "VARCHAR", ["0042", "17"]],
  ["dollars", ["$1,200.50", "($3.00)", "-$4", "$ (5.25)"], "DECIMAL(18,2)", ["1200.50", "-3.00", "-4.00", "-5.25"]],
  ["euros", ["9.876,50 €", "4,20- €"], "DECIMAL(18,2)", ["9876.50", "-4.20"]],
  ["other groupings", ["1'000.5", "2 000.5", "1,23,456.5"], "DECIMAL(18,1)", ["1000.5", "2000.5", "123456.5"]],
  ["percentages", ["7.25%", "100%"], "DECIMAL(19,4)", ["0.0725", "1.0000"]],
  ["two currencies", ["$5", "€5"], "VARCHAR", SAME, ["mixed-currencies"]],
  ["marks among numbers", ["5", "n/a", "-"], "BIGINT", ["5", null, null], ["missing-values"]],
  ["marks among words", ["DE", "NA"], "VARCHAR"],
  ["a stray word", ["1", "2", "3", "tbc"], "VARCHAR", SAME, ["mixed-values"]],
  ["booleans", ["True", "false"], "BOOLEAN", ["true", "false"]],
  ["ISO dates", ["2024-02-29", "1899-12-31", "9999-12-31"], "DATE"],
  ["a day that never was", ["2025-02-29"], "VARCHAR"],
  ["day first", ["3/4/2026", "25/4/2026"], "DATE", ["2026-04-03", "2026-04-25"]],
  ["month first", ["3/4/2026", "4/25/2026"], "DATE", ["2026-03-04", "2026-04-25"]],
  ["either order", ["3/4/2026"], "VARCHAR", SAME, ["ambiguous-dates"]],
  ["either order, to the same effect", ["4/4/2026"], "DATE", ["2026-04-04"]],
  ["a short year at either end", ["26-07-31"], "VARCHAR", SAME, ["ambiguous-dates"]],
  ["short years", ["31/7/26", "1-Aug-85"], "DATE", ["2026-07-31", "1985-08-01"], ["short-years"]],
  [
    "month names",
    ["Sat, 4th July 2026", "Dec 1, 2026", "3. März 2026"],
    "DATE",
    ["2026-07-04", "2026-12-01", "2026-03-03"],
  ],
  [
    "timestamps",
    ["2026-07-01T09:30:00.25Z", "7/31/2026 12:05 AM", "9999-12-31 23:59:59.999999"],
    "TIMESTAMP",
    ["2026-07-01 09:30:00.25", "2026-07-31 00:05:00", "9999-12-31 23:59:59.999999"],
    ["utc-times"],
  ],
  ["times", ["9:05", "11:30:15 pm"], "TIME", ["09:05:00", "23:30:15"]],
])("%s", async (_, values, type, expected = values, codes = []) => {
  const source = await imported(column(values));
  expect([source.types[1], source.rows.map((row) => row[1]), source.codes]).toEqual([type, expected, codes]);
});

test("1.299 is a decimal between commas, and a question between semicolons", async () => {
  expect((await imported(column(["1.299"]))).types[1]).toBe("DECIMAL(19,3)");
  const { types, notices } = await imported(column(["5", "1.299"], ";"));
  expect(types[1]).toBe("VARCHAR");
  expect(notices).toMatchObject([{ question: "decimalMark", column: "x", row: 3 }]);
});

test("another column settles the spelling, with a notice", async () => {
  const { rows, codes } = await imported("kg;price;made;sold\n1.299;3,50;02.03.2026;30.03.2026\n");
  expect(rows).toEqual([["1299", "3.50", "2026-03-02", "2026-03-30"]]);
  expect(codes).toEqual(["spelling-inferred", "spelling-inferred"]);
});

test("the last of many rows counts, and batches keep their order", async () => {
  const { types, rows, fileRows } = await imported(
    `n,bin\n${Array.from({ length: 130_000 }, (_, i) => `${i},5\n`).join("")}0.5,05\n`,
  );
  expect(types).toEqual(["DECIMAL(18,1)", "VARCHAR"]);
  expect([rows[129_999], rows[130_000], fileRows[130_000]]).toEqual([["129999.0", "5"], ["0.5", "05"], 130_002]);
});

test("a workbook's own values keep their meaning", async () => {
  const { types, rows, codes } = await imported({
    rows: [
      ["code", "share", "day", "at", "cost"],
      [
        { value: 42, format: "00000" },
        0.1 + 0.2,
        new Date("2026-07-01"),
        new Date("2026-07-01T08:15Z"),
        { error: "#REF!" },
      ],
      [{ value: 12345, format: "00000" }, 1.299, new Date("1969-12-31"), new Date("2026-07-02"), 4],
      ["9", 2, null, null, { formula: "A1" }],
    ],
  });
  expect(types).toEqual(["VARCHAR", "DECIMAL(19,3)", "DATE", "TIMESTAMP", "BIGINT"]);
  expect(rows).toEqual([
    ["00042", "0.300", "2026-07-01", "2026-07-01 08:15:00", null],
    ["12345", "1.299", "1969-12-31", "2026-07-02 00:00:00", "4"],
    ["9", "2.000", null, null, null],
  ]);
  expect(codes).toEqual(["error-cells", "uncalculated-formulas"]);
});

test("allText leaves what the file holds, and still finds the table", async () => {
  const { rows } = await imported('a,b\n="01","1,000.5"\nx,2\nTotal,"1,002.5"\n', { allText: true });
  expect(rows).toEqual([
    ['="01"', "1,000.5"],
    ["x", "2"],
  ]);
});

test("amounts and dates read back the same in any spelling", () => {
  const amounts = fc.bigInt({ min: -(10n ** 24n), max: 10n ** 24n });
  const days = fc.date({ min: new Date("1000-01-01"), max: new Date("9999-12-31"), noInvalidDate: true });
  const marks = fc.constantFrom([".", ","], [",", "."], [",", " "], [".", "'"], [".", ""]);
  const layouts = fc.constantFrom("$1-$2-$3", "$3.$2.$1", "$2/$3/$1");
  const property = fc.asyncProperty(
    fc.array(fc.tuple(amounts, days), { maxLength: 12 }),
    marks,
    layouts,
    async (drawn, [point, group], layout) => {
      const expected = [...drawn, [1n, new Date("2026-01-31")] as const].map(([cents, day]) => [
        (cents < 0 ? "-" : "") +
          String(cents < 0 ? -cents : cents)
            .padStart(3, "0")
            .replace(/\d\d$/, ".$&"),
        day.toISOString().slice(0, 10),
      ]);
      const lines = expected.map(([amount, day]) => {
        const [whole, cents] = amount.split(".");
        return `${whole.replace(/\B(?=(\d{3})+$)/g, group)}${point}${cents};${day.replace(/(\d+)-(\d+)-(\d+)/, layout)}`;
      });
      expect((await imported(["amount;day", ...lines].join("\n"))).rows).toEqual(expected);
    },
  );
  return fc.assert(property, { seed: 11, numRuns: 40 });
});
