import fc from "fast-check";
import { strToU8 } from "fflate";
import { describe, expect, test } from "vitest";
import { columnLetters, parseReference, readCell } from "../../../src/files/grid/cells.ts";
import { meaningAt } from "../../../src/files/grid/meaning.ts";
import { parseFormat } from "../../../src/files/workbook/number-formats.ts";
import { parseNumber, scanNumber } from "../../../src/files/workbook/numbers.ts";
import { CellKind } from "../../../src/files/grid/sheet.ts";
import { partsWithRows, readData, shown } from "../../support/raw-xlsx.ts";
import { makeXlsx, xlsxParts, type FixtureCell } from "../../support/xlsx.ts";

const bookOf = (cells: FixtureCell[], date1904 = false) => makeXlsx([{ name: "Data", rows: [cells] }], { date1904 });

describe("a number under a format", () => {
  test.each([
    [46234, 14, "date 2026-07-31"],
    [46234.395833333336, 22, "timestamp 2026-07-31 09:30:00"],
    [46234.999999, 22, "date 2026-08-01"],
    [46234.5, "yyyy-mm-dd", "timestamp 2026-07-31 12:00:00"],
    [46234.5, "h:mm", "timestamp 2026-07-31 12:00:00"],
    [46234, 31, "date 2026-07-31"],
    [46234, '[$-411]ggge"年"m"月"d"日"', "date 2026-07-31"],
    [46234, "[$-F800]DDDD\\,\\ MMMM\\ DD;@", "date 2026-07-31"],
    [46234, "mmm", "date 2026-07-31"],
    [1, 14, "date 1900-01-01"],
    [59, 14, "date 1900-02-28"],
    [60, 14, "number 60"],
    [61, 14, "date 1900-03-01"],
    [-1, 14, "date 1899-12-29"],
    [2958465, 14, "date 9999-12-31"],
    [2958466, 14, "number 2958466"],
    [1e300, 46, "number 1e+300"],
    [0.75, "h:mm AM/PM", "time 18:00:00"],
    [0.001, "mm:ss.00", "time 00:01:26"],
    [1.25, 20, "time 30:00:00"],
    [-0.5, "[h]:mm", "time -12:00:00"],
    [5000, "[Red][mm]:ss", "time 120000:00:00"],
    [12, "[Red]0;[Magenta]-0", "number 12"],
    [12, '0 "days"', "number 12"],
    [12, "0.00 USD", "number 12"],
    [12, "General\\ \\m", "number 12"],
    [12, "0.00E+00", "number 12"],
    [12, '_-[$SEK]* #,##0_-;"due; today"', "number 12"],
  ])("%d under %s is %s", async (value, format, wanted) => {
    expect(await shown(bookOf([{ value, format }]), "A1")).toEqual([wanted]);
  });

  test("the 1904 calendar moves dates, and leaves durations", async () => {
    const cells = [0, 60, 44772].map((value) => ({ value, format: 14 }));
    expect(await shown(bookOf([...cells, { value: 1.5, format: 46 }], true), "A1", "B1", "C1", "D1")).toEqual([
      "date 1904-01-01",
      "date 1904-03-01",
      "date 2026-07-31",
      "time 36:00:00",
    ]);
  });

  test.each([
    ["00000", 5],
    ["00000\\-0000", 9],
    ["[Blue]000_);(000)", 3],
    ["0", 0],
    ["00.00", 0],
    ["00%", 0],
    ['"$"00', 0],
    ["[$€-407]00", 0],
  ])("%s pads to %d digits", (code, digits) => expect(parseFormat(code).zeroPadding).toBe(digits));

  test("padding is kept for whole numbers only, and costs nothing where there is none", async () => {
    const sheet = await readData(bookOf([7, { value: 7, format: "000" }, { value: 7.5, format: "000" }]));
    expect([0, 1, 2].map((cell) => meaningAt(sheet, cell)?.zeroPadding)).toEqual([undefined, 3, undefined]);
    expect((await readData(bookOf([7]))).meanings).toBeUndefined();
  });

  test("only the styles of cells count", async () => {
    const parts = partsWithRows('<row><c s="0"><v>5</v></c><c s="1"><v>5</v></c><c s="2"><v>5</v></c></row>');
    parts["xl/styles.xml"] = `<styleSheet><numFmts><numFmt numFmtId="15" formatCode="0.0"/></numFmts>
      <cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
      <cellXfs><mc:AlternateContent><mc:Choice><xf/></mc:Choice><mc:Fallback><xf/></mc:Fallback></mc:AlternateContent>
      <xf numFmtId="14"/><xf numFmtId="15"/></cellXfs>
      <dxfs><dxf><numFmt numFmtId="15" formatCode="yyyy"/></dxf></dxfs></styleSheet>`;
    expect(await shown(parts, "A1", "B1", "C1")).toEqual(["number 5", "date 1900-01-05", "number 5"]);
  });
});

test.each([
  ["<c><v>0.55000000000000004</v></c>", "number 0.55"],
  ["<c><v>-1234.5599999999999</v></c>", "number -1234.56"],
  ["<c><v>7.0000000000000007E-2</v></c>", "number 0.07"],
  ["<c><v>\n 12 </v></c>", "number 12"],
  ["<c><v>1<!-- <v>9</v> -->2</v></c>", "number 12"],
  ["<c><v>0x10</v></c>", "text 0x10"],
  ["<c><v>NaN</v></c>", "text NaN"],
  ['<c s="3"/>', "empty"],
  ['<c t="b"><v>0</v></c>', "boolean false"],
  ['<c t="b"><v>true</v></c>', "boolean true"],
  ['<c t="e"><f>1/0</f><v>#DIV/0!</v></c>', "error #DIV/0!"],
  ['<c><f t="shared" si="0"/><v>3</v></c>', "number 3"],
  ['<c t="str"><f>"007"</f><v>007</v></c>', "text 007"],
  ['<c t="d"><v>2026-07-31</v></c>', "date 2026-07-31"],
  ['<c t="d"><v>2026-07-31T09:30:00.600Z</v></c>', "timestamp 2026-07-31 09:30:01"],
  ['<c t="d"><v>09:30:00</v></c>', "time 09:30:00"],
  ['<c t="d"><v>P1DT2H3M4S</v></c>', "time 26:03:04"],
  ['<c t="d"><v>2026-02-30</v></c>', "text 2026-02-30"],
  ["<c><is><t>a</t><r><rPr><b/></rPr><t> b</t></r><rPh><t>x</t></rPh></is></c>", "text a b"],
  [
    '<c t="inlineStr"><is><t>&lt;<![CDATA[<b>&amp;</t>]]>&#x1F600;&#233;&amp;lt;</t></is></c>',
    "text <<b>&amp;</t>😀é&lt;",
  ],
  ['<c t="inlineStr"><is><t>a_x000D_\r\nb_x005F_x000D_</t></is></c>', "text a\r\nb_x000D_"],
])("%s is %j", async (cell, wanted) => {
  expect(await shown(partsWithRows(`<row>${cell}</row>`), "A1")).toEqual([wanted]);
});

test("a formula without a result is told apart from one whose result is blank", async () => {
  const cells = '<c><f>1</f></c><c><f>1</f><v/></c><c t="str"><f>1</f></c><c t="str"><f>""</f><v></v></c>';
  const { kinds } = await readData(partsWithRows(`<row>${cells}</row>`));
  expect([...kinds]).toEqual(Array(3).fill(CellKind.Uncalculated));
});

test.each([
  ["1", 0, CellKind.Uncalculated],
  ["1", 5, CellKind.Number],
  ["0", 0, CellKind.Number],
])("a formula's 0, with fullCalcOnLoad=%s and another result of %d, is of kind %d", async (flag, other, kind) => {
  const parts = xlsxParts([
    { name: "Data", rows: [[0, { formula: "A1", value: 0 }, { formula: "A1", value: other }]] },
  ]);
  parts["xl/workbook.xml"] = parts["xl/workbook.xml"].replace("</sheets>", `$&<calcPr fullCalcOnLoad="${flag}"/>`);
  expect([...(await readData(parts)).kinds]).toEqual([CellKind.Number, kind, kind]);
});

test("numbers scanned from bytes equal numbers parsed from text", () => {
  let scannedCount = 0;
  const doubles = fc.tuple(fc.integer(), fc.integer({ min: 1, max: 100_000 })).map(([a, b]) => a / b);
  const spellings = fc.oneof(
    doubles.map(String),
    doubles.map((number) => number.toPrecision(17)),
    fc.stringMatching(/^-?0{0,3}\d{0,17}\.?0{0,9}\d{0,20}$/),
  );
  const agree = (text: string) => {
    const scanned = scanNumber(strToU8(text), 0, text.length);
    if (Number.isNaN(scanned)) return true;
    scannedCount++;
    return Object.is(scanned, parseNumber(text));
  };
  fc.assert(fc.property(spellings, agree), { seed: 7, numRuns: 20_000 });
  expect(scannedCount).toBeGreaterThan(10_000);
});

test("references and column letters", async () => {
  expect([1, 26, 27, 702, 703, 16_384].map(columnLetters)).toEqual(["A", "Z", "AA", "ZZ", "AAA", "XFD"]);
  expect(parseReference("$ab$12")).toEqual({ row: 12, column: 28 });
  for (const ref of ["A0", "XFE1", "A1048577", "12", ""]) expect(parseReference(ref)).toBeUndefined();
  const sheet = await readData(bookOf([1]));
  expect(() => readCell(sheet, "total")).toThrow('"total" is not a cell of Data');
});
