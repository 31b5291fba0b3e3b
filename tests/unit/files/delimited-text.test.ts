import fc from "fast-check";
import { expect, test } from "vitest";
import { textOf } from "../../../src/files/grid/grid.ts";
import { scan } from "../../../src/files/text/scan.ts";
import { imported } from "../../support/sources.ts";

test.each<[string, string, string[][]]>([
  [
    "semicolons and decimal commas",
    "a;b\nx;1,5\ny;2,5",
    [
      ["x", "1,5"],
      ["y", "2,5"],
    ],
  ],
  ["tabs among commas", "a, b\tc\nx, y\tz", [["x, y", "z"]]],
  [
    "commas among semicolons",
    "a,b\nx;y,1\nz;w,2",
    [
      ["x;y", "1"],
      ["z;w", "2"],
    ],
  ],
  ["a sep= line", "sep=^\r\na^b\r\nx,y^1", [["x,y", "1"]]],
  ["one column of decimal commas", "cost\n3,50\n12,00", [["3,50"], ["12,00"]]],
  ["a space before a quote", 'a,b\n1, "x,y"', [["1", "x,y"]]],
  ["backslash escapes", 'a|b\n1|"say \\"hi\\""', [["1", 'say "hi"']]],
  ["a path that ends in a backslash", 'a,b\n"C:\\",1', [["C:\\", "1"]]],
  [
    "unescaped quotes",
    'a,b\n"the "Bell"",1\n5" pipe,2',
    [
      ['the "Bell"', "1"],
      ['5" pipe', "2"],
    ],
  ],
  [
    "a quote that never closes",
    'a,b\n"x,1\ny,2\n"z",3',
    [
      ['"x', "1"],
      ["y", "2"],
      ["z", "3"],
    ],
  ],
])("%s", async (_, text, rows) => expect((await imported(text, { allText: true })).rows).toEqual(rows));

test("any table that is written out scans back the same, each record at its line", () => {
  const field = fc.string({ unit: fc.constantFrom(...'a é茶",;\n\r\\'), maxLength: 6 });
  const table = fc.array(fc.array(field, { minLength: 2, maxLength: 4 }));
  const property = fc.property(
    table,
    fc.constantFrom(",", ";", "\t"),
    fc.constantFrom("\n", "\r\n", "\r"),
    (rows, delimiter, end) => {
      const records = rows.map(
        (row) =>
          row.map((text) => (/[",;\n\r]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text)).join(delimiter) + end,
      );
      const { grid, oddQuotes } = scan(new TextEncoder().encode(records.join("")), { delimiter, backslash: false });
      expect(rows.map((row, r) => row.map((_, c) => textOf(grid, grid.rowStarts[r] + c)))).toEqual(rows);
      expect([...grid.rowNumbers]).toEqual(
        records.map(
          (_, r) =>
            records
              .slice(0, r)
              .join("")
              .split(/\r\n|\r|\n/).length,
        ),
      );
      expect(oddQuotes).toEqual([]);
    },
  );
  fc.assert(property, { seed: 3, numRuns: 500 });
});
