import * as XLSX from "@e965/xlsx";
import { parquetWriteBuffer } from "hyparquet-writer";
import { describe, expect, test } from "vitest";
import { openFile } from "../../../src/files/formats/formats.ts";
import { readCell } from "../../../src/files/grid/cells.ts";
import { odsOf, writeBook, WRITERS, zipOf } from "../../support/formats.ts";
import { imported } from "../../support/sources.ts";

async function firstSheet(bytes: Uint8Array) {
  const { workbook } = await openFile(bytes, "input");
  const sheet = await workbook!.readSheet(workbook!.sheets[0].name);
  return {
    sheet,
    sheets: workbook!.sheets,
    shown: (...cells: string[]) => cells.map((cell) => readCell(sheet, cell).value),
  };
}

test.each(["biff8", "xlsb"] as const)("%s keeps the 1904 calendar, errors, merges and hidden sheets", async (type) => {
  const cells = [{ t: "n", v: 42735, z: "yyyy-mm-dd" }, { t: "e", v: 7 }, { t: "n", v: 7, z: "000" }, "wide"];
  const data = { ...XLSX.utils.aoa_to_sheet([cells]), "!merges": [XLSX.utils.decode_range("D1:E2")] };
  const Workbook = { WBProps: { date1904: true }, Sheets: [{ Hidden: 0 as const }, { Hidden: 1 as const }] };
  const Sheets = { Data: data, Secret: XLSX.utils.aoa_to_sheet([[1]]) };
  const { sheet, sheets, shown } = await firstSheet(
    writeBook({ SheetNames: ["Data", "Secret"], Sheets, Workbook }, type),
  );
  expect(shown("A1", "B1")).toEqual(["2021-01-01", "#DIV/0!"]);
  expect(sheet.meanings?.list[sheet.meanings.ofCells[2]].zeroPadding).toBe(3);
  expect(sheet.merges).toEqual([{ firstRow: 1, lastRow: 2, firstColumn: 4, lastColumn: 5 }]);
  expect(sheets.map(({ hidden }) => hidden)).toEqual([false, true]);
});

test("Excel 95 text is read in its code page", async () => {
  const bytes = Buffer.from(WRITERS.biff5([["cafe E"]]));
  bytes.write("caf\xe9 \x80", bytes.indexOf("cafe E"), "latin1");
  expect((await firstSheet(new Uint8Array(bytes))).shown("A1")).toEqual(["café €"]);
});

const odsRow = (cells: string, repeats = 1) =>
  `<table:table-row table:number-rows-repeated="${repeats}">${cells}</table:table-row>`;
const odsTable = (...rows: string[]) => `<table:table table:name="Data">${rows.join("")}</table:table>`;
const odsOne = (repeats: number) =>
  `<table:table-cell office:value-type="float" office:value="1" table:number-columns-repeated="${repeats}"/>`;

describe("ods", () => {
  test("repeats of nothing store nothing", async () => {
    const gap = '<table:table-cell table:number-columns-repeated="16382"/>';
    const { sheet, shown } = await firstSheet(
      odsOf(odsTable(odsRow(gap, 1_048_574), odsRow(gap + odsOne(2), 2), odsRow(gap, 9e9))),
    );
    expect(shown("XFC1048575", "XFD1048576")).toEqual(["1", "1"]);
    expect(sheet.kinds).toHaveLength(4);
  });

  test("a comment is no value, and errors and formulas with no result get a notice", async () => {
    const text = (value: string) =>
      `<table:table-cell><office:annotation><text:p>no</text:p></office:annotation><text:p>${value}</text:p></table:table-cell>`;
    const error =
      '<table:table-cell table:formula="1/0" office:value-type="string" office:string-value="" calcext:value-type="error"><text:p>#DIV/0!</text:p></table:table-cell>';
    const cells = [text("n"), odsOne(1), error, '<table:table-cell table:formula="1+1"/>'];
    const read = await imported(
      odsOf(odsTable(...cells.map((cell) => odsRow(text('a_x0041_<text:s text:c="2"/>b') + cell)))),
    );
    expect(read.rows[0][0]).toBe("a_x0041_  b");
    expect(read.codes).toEqual(expect.arrayContaining(["error-cells", "uncalculated-formulas"]));
  });
});

test("an HTML export keeps spans, entities, its named encoding, codes and full values", async () => {
  const page = `<meta charset="windows-1250"><script>"<table>"</script><TABLE>
    <tr><th rowspan=2>Town<th colspan="2">Sales<tr><th>Code<th>Net
    <tr><td rowspan=2>\xa3\xf3d\x9f &amp; &eacute;<td>007<td x:num="1.255">1.26<!-- <td>9 -->
    <tr><td>008&nbsp;<td><b>2</b>.5</TABLE>`;
  const read = await imported(new Uint8Array(Buffer.from(page, "latin1")));
  expect(read.names).toEqual(["Town", "Sales Code", "Sales Net"]);
  expect(read.rows).toEqual([
    ["Łódź & é", "007", "1.255"],
    ["Łódź & é", "008", "2.500"],
  ]);
});

describe("JSON", () => {
  test("numbers keep every digit, objects are flattened, and every record is data on its own line", async () => {
    const read = await imported(
      '{"rows": [\n{"id": 9007199254740993, "to": {"name": "a"}, "n": 1e2},\n\n{"to": null,\n"tags": [1.10, "a b"]},\n{},\n{"n": 100, "to": {"name": "Total"}}], "page": 1}',
    );
    expect(read.names).toEqual(["id", "to.name", "n", "tags"]);
    expect(read.rows).toEqual([
      ["9007199254740993", "a", "100", null],
      [null, null, null, '[1.10,"a b"]'],
      [null, null, null, null],
      [null, "Total", "100", null],
    ]);
    expect(read.fileRows).toEqual([2, 4, 6, 7]);
    expect(read.codes).toEqual(["beside-table", "nested-values"]);
  });

  test("a csv file may open with a bracket", async () => {
    expect((await imported("[Day],[Net]\n1,2\n")).names).toEqual(["[Day]", "[Net]"]);
  });
});

test("Parquet's own types win, and nothing is lost", async () => {
  const optional = { repetition_type: "OPTIONAL" } as const;
  const money = {
    type: "FIXED_LEN_BYTE_ARRAY",
    type_length: 16,
    converted_type: "DECIMAL",
    precision: 30,
    scale: 6,
    ...optional,
  } as const;
  const instant = (unit: "MICROS" | "NANOS") =>
    ({ type: "INT64", logical_type: { type: "TIMESTAMP", unit, isAdjustedToUTC: true }, ...optional }) as const;
  const columns = {
    code: ["123", null, ""],
    id: [2n ** 63n - 1n, null, -1n],
    net: [-123456789012345678901234567n, null, 1n],
    day: [-1, null, 20_000],
    at: [-1n, null, 0n],
    exact: [1n, null, 0n],
    parts: [[1500000n, null], null, []],
  };
  const file = parquetWriteBuffer({
    rowGroupSize: 2,
    statistics: false,
    columnData: Object.entries(columns).map(([name, data]) => ({ name, data })),
    schema: [
      { name: "root", num_children: 7 },
      { name: "code", type: "BYTE_ARRAY", converted_type: "UTF8", ...optional },
      { name: "id", type: "INT64", ...optional },
      { name: "net", ...money },
      { name: "day", type: "INT32", converted_type: "DATE", ...optional },
      { name: "at", ...instant("MICROS") },
      { name: "exact", ...instant("NANOS") },
      { name: "parts", converted_type: "LIST", num_children: 1, ...optional },
      { name: "list", repetition_type: "REPEATED", num_children: 1 },
      { name: "element", ...money },
    ],
  });
  const read = await imported(new Uint8Array(file));
  expect(read.types).toEqual(["VARCHAR", "BIGINT", "DECIMAL(30,6)", "DATE", "TIMESTAMP", "VARCHAR", "VARCHAR"]);
  expect(read.rows).toEqual([
    [
      "123",
      "9223372036854775807",
      "-123456789012345678901.234567",
      "1969-12-31",
      "1969-12-31 23:59:59.999999",
      "1970-01-01 00:00:00.000000001",
      "[1.500000,null]",
    ],
    Array(7).fill(null),
    ["", "-1", "0.000001", "2024-10-04", "1970-01-01 00:00:00", "1970-01-01 00:00:00", "[]"],
  ]);
  expect(read.codes).toEqual(["kept-as-text", "utc-times", "utc-times", "nested-values"]);
});

function compound(name: string, content: number[]) {
  const file = XLSX.CFB.utils.cfb_new();
  XLSX.CFB.utils.cfb_add(file, name, content);
  return new Uint8Array(XLSX.CFB.write(file, { type: "buffer" }));
}

const TABLE = [["a", "b"], ...Array.from({ length: 300 }, (_, at) => [at, "x"])];
const halved = (format: string) => ((bytes) => bytes.slice(0, bytes.length / 2))(WRITERS[format](TABLE));

test.each<[string, string | Uint8Array, string, RegExp]>([
  ["a locked xls", compound("Workbook", [9, 8, 0, 0, 0x2f, 0, 0, 0]), "password-protected", /password/],
  [
    "a locked ods",
    odsOf("", { "META-INF/manifest.xml": "<m><manifest:encryption-data/></m>" }),
    "password-protected",
    /password/,
  ],
  ["an xls with a short formula", compound("Workbook", [9, 8, 0, 0, 6, 0, 0, 0, 10, 0, 0, 0]), "damaged", /too short/],
  ["a doc", compound("WordDocument", [1]), "unsupported-file", /Word/],
  ["a docx", zipOf({ "_rels/.rels": "", "word/document.xml": "" }), "unsupported-file", /Word/],
  ["an odt", zipOf({ "content.xml": "<office:text/>" }), "unsupported-file", /OpenDocument text/],
  ["a zip", zipOf({ "a.csv": "a" }), "unsupported-file", /Unpack/],
  ["a bundle", zipOf({ "manifest.json": "{}", "runs.json": "{}" }), "unsupported-file", /Whence bundle/],
  ["an empty list", "[ ]", "empty-file", /empty/],
  ["two lists", '{"a": [{"x": 1}], "b": [{"x": 2}]}', "unsupported-file", /several lists of records: a, b/],
  ["a bad line", '{"a": 1}\n\n{"a": 2\n{"a": 3}', "damaged", /line 3 is not/],
  ["a repeated key", '[{"a": 1, "a": 2}]', "damaged", /"a" twice/],
  ["a wide JSON row", `[[${"1,".repeat(16_384)}1]]`, "file-too-large", /16,384/],
  ["deep JSON", `${"[".repeat(201)}1${"]".repeat(201)}`, "file-too-large", /nested too deeply: line 1 .* limit of 200/],
  ["a wide HTML row", `<table><tr>${"<td colspan=1000>a".repeat(18)}</table>`, "file-too-large", /16,384/],
  ["a wide ods row", odsOf(odsTable(odsRow(odsOne(16_385)))), "file-too-large", /16,384/],
  ["an ods filled by repeats", odsOf(odsTable(odsRow(odsOne(16_384), 1_048_576))), "file-too-large", /repeats/],
  ...["xls", "xlsb", "ods", "xml", "html", "mhtml", "json", "parquet"].map(
    (format): [string, Uint8Array, string, RegExp] => [`half of ${format}`, halved(format), "damaged", /cut short/],
  ),
])("%s is refused", async (_, content, code, message) => {
  await expect(imported(content)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
});
