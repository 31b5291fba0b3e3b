import fc from "fast-check";
import { expect, test } from "vitest";
import { textOf } from "../../../src/files/grid/grid.ts";
import { sheetGrid } from "../../../src/files/grid/sheet-grid.ts";
import { scan } from "../../../src/files/text/scan.ts";
import { convertColumn } from "../../../src/files/typing/column/convert.ts";
import { profileAs } from "../../../src/files/typing/column/profile.ts";
import { readData, SHEET_PART } from "../../support/raw-xlsx.ts";
import { xlsxParts } from "../../support/xlsx.ts";

/** Every stored cell's place, kind and text, or the refusal. */
async function cellsOf(parts: Record<string, string>) {
  try {
    const grid = sheetGrid(await readData(parts), "book.xlsx");
    const { rowNumbers, rowStarts, columns, kinds } = grid;
    return { rowNumbers, rowStarts, columns, kinds, texts: Array.from(kinds!, (_, cell) => textOf(grid, cell)) };
  } catch (error) {
    return (error as Error).message;
  }
}

function partsWith(rows: string, items = "") {
  const parts = xlsxParts([{ name: "Data", rows: [[new Date(0), { value: 1, format: "00000" }]] }]);
  parts[SHEET_PART] = `<worksheet><sheetData>${rows}</sheetData></worksheet>`;
  parts["xl/sharedStrings.xml"] = `<sst>${items}</sst>`;
  return parts;
}

test("cells and strings as Excel spells them read as they do with a space in each tag", async () => {
  const value = fc.oneof(
    fc.constantFrom("0", "1", "2", "1", "-2.5", "0.55000000000000004", "1e3", "46023.5", "", " 1", "x"),
    fc.constantFrom("0", "1", "01", "1.0", "-", "46023", "999999999", "4294967297"),
  );
  const style = fc.constantFrom("", ' s="1"', ' s="2"', ' s=""', ' s="99999999999"');
  const type = fc.constantFrom("", "", ' t="s"', ' t="n"', ' t="b"', ' t="e"', ' t="str"');
  const formula = fc.constantFrom("", "", "", "<f>A1</f>");
  const row = fc.array(fc.tuple(fc.boolean(), style, type, formula, value), { maxLength: 4 });
  const text = fc.constantFrom("a", "", "a &amp; b", "a_x000D_b", "é", "a\r\nb", "<![CDATA[<]]>", "x_y", " 1 ");
  const sheets = [fc.array(row, { maxLength: 4 }), fc.array(text, { minLength: 3, maxLength: 5 })] as const;
  const property = fc.asyncProperty(...sheets, async (rows, texts) => {
    const spelled = (space: string) => {
      const xml = rows.map((cells, r) => {
        const each = cells.map(([isPlaced, style, type, formula, value], c) => {
          const reference = isPlaced || c % 2 ? ` r="${"ACEG"[c]}${r + 1}"` : "";
          return `<c${reference}${style}${type}${space}>${formula}<v>${value}</v></c>`;
        });
        return cells.length > 0 ? `<row r="${r + 1}">${each.join("")}</row>` : `<row r="${r + 1}"/>`;
      });
      return partsWith(xml.join(""), texts.map((text) => `<si${space}><t>${text}</t></si>`).join(""));
    };
    expect(await cellsOf(spelled(""))).toEqual(await cellsOf(spelled(" ")));
  });
  await fc.assert(property, { seed: 3, numRuns: 300 });
});

test.each(["A0", "A1048577", "XFE1"])("a plainly spelled cell at %s is outside the sheet", async (reference) => {
  const rows = `<row r="1"><c r="${reference}"><v>1</v></c></row>`;
  expect(await cellsOf(partsWith(rows))).toMatch(/outside A1:XFD1048576/);
});

const UNITS = fc.oneof(
  fc.integer({ min: -1100, max: 1100 }),
  fc.integer({ min: -2, max: 2 }).chain((step) => fc.constantFrom(2 ** 31 + step, step - 2 ** 31)),
  fc.integer({ min: -1e14, max: 1e14 }),
);

test("a sheet's numbers are spelled in their shortest form", async () => {
  const numbers = fc
    .sample(fc.tuple(UNITS, fc.nat(6)), { seed: 3, numRuns: 5000 })
    .map(([units, scale]) => String(Number(`${units}e-${scale}`)));
  const rows = numbers.map((number) => `<row><c><v>${number}</v></c></row>`).join("");
  expect(await cellsOf(partsWith(rows))).toMatchObject({ texts: numbers });
});

test("plain numbers are typed and stored as they are with a space after them", () => {
  const number = fc.tuple(UNITS, fc.constantFrom(0, 0, 2, 2, 3)).map(([n, scale]) => (n / 10 ** scale).toFixed(scale));
  const column = fc.array(fc.oneof(number, number, fc.constantFrom("", "N/A", "007", "1,5", "0.05")), {
    maxLength: 20,
  });
  const type = fc.constantFrom("BIGINT", "DOUBLE", "DECIMAL(18,2)", "DECIMAL(10,3)", "DECIMAL(4,2)");
  const property = fc.property(column, type, (texts, type) => {
    const [plain, spaced] = ["", " "].map((space) => {
      const bytes = new TextEncoder().encode(texts.map((text) => text + space).join("|") + "|");
      const { grid } = scan(bytes, { delimiter: "|", backslash: false });
      const cells = Int32Array.from(texts.keys());
      const { wholeDigits, ...survey } = profileAs(grid, cells, "number", Infinity, ".")!.surveys[0];
      // A lone zero counts as a digit only when it is read as text.
      return [survey, Math.max(1, wholeDigits), convertColumn(grid, cells, type, ".")];
    });
    expect(plain).toEqual(spaced);
  });
  fc.assert(property, { seed: 3, numRuns: 500 });
});
