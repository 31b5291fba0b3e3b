import fc from "fast-check";
import { expect, test } from "vitest";
import { decode, textOf } from "../../../src/files/grid/grid.ts";
import { fieldsOf } from "../../../src/files/grid/rewrite.ts";
import { sheetGrid } from "../../../src/files/grid/sheet-grid.ts";
import { decodeText } from "../../../src/files/text/encoding.ts";
import { scan } from "../../../src/files/text/scan.ts";
import { convertColumn, convertText } from "../../../src/files/typing/column/convert.ts";
import { profileAs } from "../../../src/files/typing/column/profile.ts";
import { readData, SHEET_PART } from "../../support/raw-xlsx.ts";
import { xlsxParts } from "../../support/xlsx.ts";

/** Every stored cell's place, kind and text, or the refusal. */
async function cellsOf(parts: Parameters<typeof readData>[0]) {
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

const cellsFor = (count: number) =>
  Array.from({ length: count }, (_, index) => `<row><c t="s"><v>${index}</v></c></row>`).join("");

test("shared strings with accents, entities and escapes read as they do with a space in each tag", async () => {
  const piece = fc.oneof(
    fc.constantFrom("&amp;", "&lt;", "&gt;", "&quot;", "&apos;", "&nbsp;", "&#233;", "&#x5F;", "&", "amp;", ">"),
    fc.constantFrom("_", "x", "_x", "0041_", "_x000D_", "\r", "\n", " ", "abcde", "é", "納", "😀", "\ufeff"),
  );
  const items = fc.array(fc.tuple(fc.constantFrom("", ' xml:space="preserve"'), fc.array(piece)), { minLength: 8 });
  const property = fc.asyncProperty(items, async (items) => {
    const [plain, spaced] = ["", " "].map((space) => {
      const xml = items.map(([kept, pieces]) => `<si${space}><t${kept}>${pieces.join("")}</t></si>`);
      return cellsOf(partsWith(cellsFor(items.length), xml.join("")));
    });
    expect(await plain).toHaveProperty("texts");
    expect(await plain).toEqual(await spaced);
  });
  await fc.assert(property, { seed: 3, numRuns: 150 });
});

test.each([
  ["a letter in Latin-1", "caf\xe9", "a"],
  ["one beside an entity", "\xe9 &amp; b", "a"],
  ["a letter that is split between two strings", "\xc3", "\xa9"],
])("shared strings with %s are refused", async (_, ...texts) => {
  const items = ["first", ...texts].map((text) => `<si><t>${text}</t></si>`).join("");
  const parts = { ...partsWith(cellsFor(3)), "xl/sharedStrings.xml": Buffer.from(`<sst>${items}</sst>`, "latin1") };
  expect(await cellsOf(parts)).toMatch(/not valid UTF-8/);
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
  const column = fc.array(
    fc.oneof(number, number, fc.constantFrom("", "N/A", "007", "1,5", "0.05", "-0", "-", "-.5", "1.", "2.5")),
    {
      maxLength: 20,
    },
  );
  const type = fc.constantFrom("BIGINT", "DOUBLE", "DECIMAL(18,2)", "DECIMAL(10,3)", "DECIMAL(4,2)");
  const property = fc.property(column, type, (texts, type) => {
    const [plain, spaced] = ["", " "].map((space) => {
      const { grid, cells } = rowOf(texts.map((text) => text + space));
      const { wholeDigits, ...survey } = profileAs(grid, cells, "number", Infinity, ".")!.surveys[0];
      // A lone zero counts as a digit only when it is read as text.
      return [survey, Math.max(1, wholeDigits), convertColumn(grid, cells, type, ".")];
    });
    expect(plain).toEqual(spaced);
  });
  fc.assert(property, { seed: 3, numRuns: 500 });
});

function rowOf(texts: string[]) {
  const { grid } = scan(new TextEncoder().encode(`${texts.join("|")}|`), { delimiter: "|", backslash: false });
  return { grid, cells: Int32Array.from(texts.keys()) };
}

test("days as 2026-07-31 are typed and stored as they are with a space after them", () => {
  const day = fc
    .tuple(
      fc.constantFrom("0000", "0001", "1900", "2000", "2024", "2026", "9999", "99x9", "x026"),
      fc.constantFrom("00", "01", "02", "02", "03", "12", "13", "1x"),
      fc.constantFrom("00", "01", "28", "29", "30", "31", "32", ":1"),
    )
    .map((parts) => parts.join("-"));
  const column = fc.array(fc.oneof(day, day, fc.constantFrom("", "N/A", "31/07/2026", "2026-07-31 09:00")), {
    maxLength: 20,
  });
  const property = fc.property(column, fc.constantFrom("DATE", "TIMESTAMP"), (texts, type) => {
    const [plain, spaced] = ["", " "].map((space) => {
      const { grid, cells } = rowOf(texts.map((text) => text + space));
      return [profileAs(grid, cells, "moment", Infinity), convertColumn(grid, cells, type, "dmy")];
    });
    expect(plain).toEqual(spaced);
  });
  fc.assert(property, { seed: 3, numRuns: 500 });
});

const FIELD = fc.string({ unit: fc.constantFrom(..."ab1-+ \t\v\x0e\x00éÿ納\u00a0"), maxLength: 14 });

test("fields of any length, with controls and accents, are split as String.split does it", () => {
  const lines = fc.array(fc.array(FIELD, { minLength: 2, maxLength: 5 }), { minLength: 1, maxLength: 8 });
  const breaks = fc.constantFrom("\n", "\r\n", "\r");
  const property = fc.property(lines, fc.constantFrom(",", "\t", "|"), breaks, (lines, delimiter, lineBreak) => {
    const written = lines.map((fields) => fields.join(delimiter));
    const { grid } = scan(new TextEncoder().encode(written.join(lineBreak)), { delimiter, backslash: false });
    const rows = Array.from(grid.rowNumbers, (_, row) => fieldsOf(grid, row));
    expect(rows).toEqual(written.map((line) => line.split(delimiter)));
  });
  fc.assert(property, { seed: 3, numRuns: 1000 });
});

test("a column of text holds each value as String.trim leaves it", () => {
  const property = fc.property(fc.array(FIELD, { maxLength: 20 }), fc.boolean(), (texts, trims) => {
    const { grid, cells } = rowOf(texts);
    const { data, offsets, validity } = convertText(grid, cells, { verbatim: false, trims });
    const values = texts.map((_, at) =>
      (validity[at >> 3] >> (at & 7)) & 1 ? decode(data, offsets![at], offsets![at + 1]) : null,
    );
    expect(values).toEqual(texts.map((text) => (trims ? text.trim() : text) || null));
  });
  fc.assert(property, { seed: 3, numRuns: 500 });
});

test.each([0, 4095, 4096, 8190, 9000])("a letter in Latin-1 after %i bytes of ASCII is noticed", (count) => {
  const bytes = Buffer.from(`${"a".repeat(count)}\xe9${"a".repeat(5000)}`, "latin1");
  expect(decodeText(bytes, "a.csv").encoding).not.toBe("utf-8");
});
