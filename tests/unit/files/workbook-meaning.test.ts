import * as XLSX from "@e965/xlsx";
import { describe, expect, test } from "vitest";
import { createReader } from "../../../src/files/reader.ts";
import { trimWorkbook } from "../../../src/files/trim/trim.ts";
import { parseFormat } from "../../../src/files/workbook/number-formats.ts";
import { openQuestions, withAnswer } from "../../../src/model/question.ts";
import { newRecipe, type Recipe } from "../../../src/model/recipe.ts";
import { odsOf, writeBook } from "../../support/formats.ts";
import { relationshipsXml, xlsxParts, zipParts, type FixtureCell } from "../../support/xlsx.ts";

const SHEET = "xl/worksheets/sheet1.xml";
const [DR, CR] = ['""0.00" Dr"', '""0.00" Cr"'];
type Amount = [value: number, format: string];
type Edit = [path: string, from: string | RegExp, to: string];

function book(cells: FixtureCell[], ...edits: Edit[]) {
  const rows = [["item", "amount"], ...cells.map((cell, at) => [`Item ${at}`, cell])];
  const parts = xlsxParts([{ name: "Data", rows }]);
  for (const [path, from, to] of edits) parts[path] = (parts[path] ?? "").replace(from, to);
  return zipParts(parts);
}

const formatted = (...amounts: Amount[]) => book(amounts.map(([value, format]) => ({ value, format })));
/** Each cell is given from after its reference to before its end tag. */
const written = (...cells: string[]) =>
  book(
    cells.map(() => 1),
    ...cells.map((cell, at): Edit => [SHEET, `r="B${at + 2}"><v>1</v>`, `r="B${at + 2}"${cell}`]),
  );

function bySheetJs(type: XLSX.BookType, amounts: Amount[], columns?: XLSX.ColInfo[]) {
  const rows = amounts.map(([v, z], at) => [`Item ${at}`, { t: "n", v, z }]);
  const sheet = { ...XLSX.utils.aoa_to_sheet([["item", "amount"], ...rows]), "!cols": columns };
  return writeBook(XLSX.utils.book_new(sheet, "Data"), type);
}

function ods(cells: [attributes: string, shown: string][], styles = "") {
  const cell = (attributes: string, shown: string) =>
    `<table:table-cell ${attributes}><text:p>${shown}</text:p></table:table-cell>`;
  const row = (label: string, last: string) => `<table:table-row>${cell("", label)}${last}</table:table-row>`;
  const rows = cells.map((each, at) => row(`Item ${at}`, cell(...each))).join("");
  const columns = '<table:table-column/><table:table-column table:default-cell-style-name="ce1"/>';
  return odsOf(
    `<table:table table:name="Data">${columns}${row("item", cell("", "amount"))}${rows}</table:table>`,
    {},
    styles,
  );
}

/** The last column, once the first question, if any, is given `answer`. */
async function read(books: Uint8Array[], options: { answer?: string; recorded?: true; recipe?: Recipe } = {}) {
  const reading = createReader().start();
  const files = [];
  for (const [at, bytes] of books.entries()) {
    const name = `${at}.xlsx`;
    const { blob, sha256 } = await reading.copy(new Blob([bytes as BlobPart]), name);
    files.push({ name, blob, sha256, size: blob.size, importedAt: "", sheet: "Data", recorded: options.recorded });
  }
  let source = { files, recipe: options.recipe ?? newRecipe("Data") };
  const first = (await reading.preview(files, source.recipe)).plan!;
  const asked = openQuestions(first);
  if (options.answer) source = withAnswer({ files, recipe: first.recipe }, asked[0], options.answer);
  const { id, plan } = await reading.preview(source.files, source.recipe);
  return {
    ...plan!,
    asked: asked.map((question) => question.id),
    effects: asked[0]?.choices.map(({ effect }) => effect),
    type: plan!.table.columns.at(-1)!.type,
    values: (await reading.previewRows(id, 0, 99)).map((row) => row.at(-1)),
    said: plan!.notices.map(({ message }) => message),
    stored: (await reading.previewWindow(id, 0, { firstRow: 2, lastRow: 99, firstColumn: 2, lastColumn: 2 })).cells.map(
      ({ text }) => text,
    ),
  };
}

/** A handover's copy must raise the same questions, and give the same values. */
async function readWithCopy(bytes: Uint8Array, options: Parameters<typeof read>[1] = {}) {
  const original = await read([bytes], options);
  const { blob } = await trimWorkbook(new Blob([bytes as BlobPart]), "a.xlsx", ["Data"]);
  const { asked, type, values } = await read([new Uint8Array(await blob.arrayBuffer())], options);
  expect(original).toMatchObject({ asked, type, values });
  return original;
}

describe("results that are marked for recalculation", () => {
  const cells = [{ formula: "3*4", value: 12 }, 5, { formula: "2*4", value: 8 }];
  const onLoad: Edit = ["xl/workbook.xml", "</sheets>", '$&<calcPr fullCalcOnLoad="1"/>'];

  test.each<Edit>([
    onLoad,
    ["xl/workbook.xml", "</sheets>", '$&<calcPr calcCompleted="0"/>'],
    [SHEET, "</sheetData>", '$&<sheetCalcPr fullCalcOnLoad="true"/>'],
  ])("raise one question, which the recipe keeps: %s %s %s", async (...mark) => {
    expect(await readWithCopy(book(cells, mark), { answer: "empty" })).toMatchObject({
      asked: ["recalculation:"],
      effects: ["amount adds up to 25", "amount adds up to 5"],
      values: [null, "5", null],
    });
    const { recipe } = await read([book(cells, mark)], { answer: "stored" });
    expect(await read([book(cells.slice(1), mark)], { recipe })).toMatchObject({ asked: [], values: ["5", "8"] });
  });

  test("may be text, which a copy keeps without its formula", async () => {
    const bytes = book([{ formula: "Payroll!A1", value: 'a "b" <c>' }, "d"], onLoad);
    expect(await readWithCopy(bytes)).toMatchObject({ asked: ["recalculation:"], values: ['a "b" <c>', "d"] });
  });

  test("raise none without the mark, or outside the table's rows", async () => {
    expect((await read([book(cells)])).asked).toEqual([]);
    expect((await read([book([1, 2], onLoad)])).asked).toEqual([]);
    const rows = [
      ["item", "amount"],
      ["a", 1],
      ["b", 4],
      ["Total", { formula: "SUM(B2:B3)", value: 5 }],
    ];
    const parts = xlsxParts([{ name: "Data", rows }]);
    parts[onLoad[0]] = parts[onLoad[0]].replace(onLoad[1], onLoad[2]);
    expect(await read([zipParts(parts)])).toMatchObject({ asked: [], values: ["1", "4"] });
  });
});

test.each([
  ["[$€-407]#,##0.00", "€"],
  ["[$$-1009]#,##0.00", "CAD"],
  ["[$$-en-AU]0", "AUD"],
  ['_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "$"],
  ["#,##0.00\\ [$CHF]", "CHF"],
  ['#,##0.00\\ "zł"', "zł"],
  ["0.00 USD", "USD"],
  ["£#,##0", "£"],
  ["#,##0.00\\ _€", undefined],
  ["[$-409]0.00", undefined],
  ['0 "kg"', undefined],
  ["0.00E+00", undefined],
])("the currency of %s is %s", (code, currency) => expect(parseFormat(code).positive?.currency).toBe(currency));

describe("Dr and Cr", () => {
  const ledger: Amount[] = [
    [100.5, DR],
    [30, CR],
    [20, CR],
  ];
  const float = (value: number) => `office:value-type="float" office:value="${value}"`;

  test.each([
    ["xlsx", formatted(...ledger)],
    ...(["biff8", "xlsb", "xlml"] as const).map((type) => [type, bySheetJs(type, ledger)] as const),
    [
      "ods",
      ods([
        [float(100.5), "100.50 Dr"],
        [float(30), "30.00 Cr"],
        [float(20), "20.00 Cr"],
      ]),
    ],
    ["a column that marks only credits", formatted([100.5, "0.00"], [30, CR], [20, "0\\ \\C\\R"])],
  ])("give signs in %s", async (_, bytes) => {
    expect(await readWithCopy(bytes, { answer: "credit" })).toMatchObject({
      effects: ["amount adds up to 50.5", "amount adds up to -50.5", "amount adds up to 150.5"],
      values: ["100.5", "-30.0", "-20.0"],
      stored: ["100.5", "30", "20"],
    });
  });

  test.each<Amount[]>([
    [
      [5, '0" Dr";0" Cr"'],
      [-3, '0" Dr";0" Cr"'],
      [4, "0"],
    ],
    [
      [5, '0;(0)" Cr"'],
      [-3, '0;(0)" Cr"'],
    ],
    [
      [5, '0" Dr";0" Dr"'],
      [-3, '0" Cr";0" Cr"'],
    ],
    [
      [5, CR],
      [3, CR],
      [0, "0"],
    ],
  ])("ask nothing where the stored numbers add up as they are: %j %j", async (...amounts) => {
    const values = amounts.map(([value]) => String(value));
    expect(await readWithCopy(formatted(...amounts))).toMatchObject({ asked: [], values });
  });

  test("are told between files, and the answer holds for a month of credits", async () => {
    const [july, august] = [formatted([5, DR], [7, DR]), formatted([3, CR], [4, CR])];
    const { values, recipe } = await read([july, august], { answer: "credit" });
    expect(values).toEqual(["5", "7", "-3", "-4"]);
    expect(await read([august], { recipe })).toMatchObject({ asked: [], values: ["-3", "-4"] });
  });

  test("a total adds up with the signs", async () => {
    const rows = [...ledger, [50.5, DR]].map(([value, format], at) => [
      ["a", "b", "c", "Total"][at],
      { value, format },
    ]);
    const bytes = zipParts(xlsxParts([{ name: "Data", rows: [["item", "amount"], ...rows] as FixtureCell[][] }]));
    expect((await read([bytes])).files[0].account?.totals).toMatchObject([{ agrees: true }]);
  });
});

describe("currencies", () => {
  const mixed: Amount[] = [
    [100, "[$EUR]0.00"],
    [-5, "[$GBP]0.00"],
  ];
  const money = (code: string, value: number): [string, string] => [
    `office:value-type="currency" office:currency="${code}" office:value="${value}"`,
    `${value} ¤`,
  ];

  test.each([
    ["xlsx", formatted(...mixed)],
    ...(["biff8", "xlsb", "xlml"] as const).map((type) => [type, bySheetJs(type, mixed)] as const),
    ["ods", ods([money("EUR", 100), money("GBP", -5)])],
  ])("that are mixed in %s raise a question", async (_, bytes) => {
    expect(await readWithCopy(bytes, { answer: "text" })).toMatchObject({
      effects: ["amount is text", "amount adds up to 95"],
      values: ["EUR 100", "GBP -5"],
    });
    expect((await read([bytes], { answer: "numbers" })).values).toEqual(["100", "-5"]);
  });

  test("that differ between files raise it too, and again for a third", async () => {
    const books = ["[$$-409]0", "[$$-1009]0", "[$лв.-402]0"].map((format, at) =>
      formatted([1 + at, format], [7.5 + at, format]),
    );
    const { asked, recipe } = await read(books.slice(0, 2), { answer: "numbers" });
    expect(asked).toEqual(["currencies:amount:CAD USD"]);
    expect((await read(books, { recipe })).asked).toEqual(["currencies:amount:CAD USD лв"]);
  });

  test("are compared with those that are typed in", async () => {
    expect((await read([book([{ value: 1, format: "[$€-407]0" }, "$5"])])).asked).toEqual(["currencies:amount:$ €"]);
  });

  test("ask nothing where they are spellings of one", async () => {
    const euros = formatted([1, "[$€-407]0"], [2, "0 [$€-40C]"], [4, "[$EUR] 0"], [8, "0"]);
    expect(await read([euros])).toMatchObject({ asked: [], said: [], type: "BIGINT" });
    expect((await read([formatted([1, '"$"0'], [2, "[$$-409]0"])])).asked).toEqual([]);
  });
});

test("codes with a padding format are text even where none needs a zero, unless they were numbers before", async () => {
  const codes = formatted([12345, "00000"], [54321, "00000"]);
  expect(await readWithCopy(codes)).toMatchObject({ type: "VARCHAR", values: ["12345", "54321"] });
  expect((await read([codes], { recipe: (await read([book([1, 2])])).recipe })).type).toBe("BIGINT");
});

describe("durations", () => {
  const hours: Amount[] = [
    [1.5625, "[h]:mm"],
    [0.25, "[h]:mm"],
  ];
  const time = (value: string): [string, string] => [`office:value-type="time" office:time-value="${value}"`, ""];
  const elapsed =
    '<number:time-style style:name="N1" number:truncate-on-overflow="false"/><style:style style:name="ce1" style:data-style-name="N1"/>';
  const xml = new TextDecoder()
    .decode(bySheetJs("xlml", hours))
    .replace('"Number">1.5625', '"DateTime">1900-01-01T13:30:00.000')
    .replace('"Number">0.25', '"DateTime">1899-12-31T06:00:00.000');

  test.each([
    ["xlsx", formatted(...hours), ["37:30:00", "06:00:00"]],
    ...(["biff8", "xlsb"] as const).map((type) => [type, bySheetJs(type, hours), ["37:30:00", "06:00:00"]] as const),
    ["XML", new TextEncoder().encode(xml), ["37:30:00", "06:00:00"]],
    ["ods", ods([time("PT37H30M"), time("-PT1H")]), ["37:30:00", "-01:00:00"]],
    ["a short ods", ods([time("PT7H"), time("PT1H")], elapsed), ["07:00:00", "01:00:00"]],
    ["less than a day", formatted([0.25, "[h]:mm"], [0.5, "h:mm"]), ["06:00:00", "12:00:00"]],
    ["minutes", formatted([1.5 / 86_400, "mm:ss.0"], [0, "mm:ss.0"]), ["00:00:01.5", "00:00:00"]],
  ])("in %s are INTERVAL", async (_, bytes, values) => {
    expect(await readWithCopy(bytes)).toMatchObject({ type: "INTERVAL", values, asked: [], said: [] });
  });

  test("times of day stay TIME, and a saved type stays while it holds the values", async () => {
    const { type, recipe } = await readWithCopy(formatted([0.25, "h:mm"], [0.5, "h:mm"]));
    expect(type).toBe("TIME");
    expect((await read([formatted([0.25, "[h]:mm"], [0.5, "[h]:mm"])], { recipe })).type).toBe("TIME");
    const longer = await read([formatted(...hours)], { recipe });
    expect(longer.type).toBe("INTERVAL");
    expect((await read([book(["40:15", "8:00"])], { recipe: longer.recipe })).values).toEqual(["40:15:00", "08:00:00"]);
  });
});

describe("precise values", () => {
  const ids = written("><v>1234567890123231</v>", "><v>-1.234567890123232E+15</v>", "><v>9123456789012345678</v>");
  const moments = written(' t="d"><v>2026-07-31T23:59:59.999999</v>', ' t="d"><v>2026-07-30T09:00:00</v>');

  test("whole numbers keep their digits, and the end of a day stays in it", async () => {
    expect(await readWithCopy(ids)).toMatchObject({
      type: "BIGINT",
      asked: [],
      values: ["1234567890123231", "-1234567890123232", "9123456789012345678"],
    });
    expect(
      (
        await readWithCopy(
          bySheetJs("biff8", [
            [4_234_567_890_123_231, "0"],
            [1, "0"],
          ]),
        )
      ).values[0],
    ).toBe("4234567890123231");
    expect((await readWithCopy(moments)).values[0]).toBe("2026-07-31 23:59:59.999");
    const times = written(' t="d"><v>23:59:59.9999</v>', ' t="d"><v>09:00:00</v>');
    expect(await readWithCopy(times)).toMatchObject({ type: "TIME", values: ["23:59:59.999", "09:00:00"] });
  });

  test.each([
    [ids, ["1234567890123230", "-1234567890123230", "9123456789012350000"]],
    [moments, ["2026-08-01 00:00:00", "2026-07-30 09:00:00"]],
    [formatted([5, DR], [3, CR]), ["5", "3"]],
    [formatted([5, "[$EUR]0"], [3, "[$GBP]0"]), ["5", "3"]],
  ])("a table from format 1 keeps its values until its question is answered (%#)", async (bytes, values) => {
    expect(await readWithCopy(bytes, { recorded: true })).toMatchObject({ values, asked: [expect.any(String)] });
  });
});

describe("what the sheet does not show", () => {
  test.each(["xlsx", "biff8", "xlsb", "xlml"] as const)("a hidden column in %s", async (type) => {
    const columns = [{ wch: 9 }, { wch: 9, hidden: true }, { wch: 9, hidden: true }];
    const { said } = await read([
      bySheetJs(
        type,
        [
          [1, "0"],
          [2, "0"],
        ],
        columns,
      ),
    ]);
    expect(said).toEqual(["Loaded 1 column that the sheet hides: amount."]);
  });

  test.each([
    ['<filterColumn colId="1"><filters><filter val="1"/></filters></filterColumn>', ["active-filter"]],
    ['<filterColumn colId="1" hiddenButton="1"/>', []],
    ["", []],
  ])("a filter with %j", async (condition, codes) => {
    const { notices } = await read([
      book([1, 2], [SHEET, "</sheetData>", `$&<autoFilter ref="A1:B3">${condition}</autoFilter>`]),
    ]);
    expect(notices).toMatchObject(codes.map((code) => ({ code, column: "amount" })));
  });

  test.each([
    ["A1:B3", ' h="1"', ' item="0"', "Item, Region"],
    ["A1:B3", "", "", undefined],
    ["H1:J3", "", ' item="0"', undefined],
  ])("a pivot table at %s with %j and %j", async (place, hidden, page, fields) => {
    const pivot = `<pivotTableDefinition><location ref="${place}"/><pivotFields><pivotField axis="axisRow"><items><item x="0"${hidden}/></items></pivotField><pivotField axis="axisPage"/></pivotFields><pageFields><pageField fld="1"${page}/></pageFields></pivotTableDefinition>`;
    const bytes = book(
      [1, 2],
      ["xl/worksheets/_rels/sheet1.xml.rels", "", relationshipsXml([["pivotTable", "../pivot.xml"]])],
      ["xl/pivot.xml", "", pivot],
      ["xl/_rels/pivot.xml.rels", "", relationshipsXml([["pivotCacheDefinition", "cache.xml"]])],
      ["xl/cache.xml", "", '<cacheFields><cacheField name="Item"/><cacheField name="Region"/></cacheFields>'],
    );
    const { said } = await read([bytes]);
    expect(said).toEqual(fields ? [expect.stringMatching(/pivot table that is filtered by Item.* Region,/)] : []);
  });
});
