import * as SheetJS from "@e965/xlsx";
import fc from "fast-check";
import { expect, test } from "vitest";
import { saveTable, saveWorkbook, type TableFormat } from "../../../src/features/tables/save/save.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { viewableNode } from "../../../src/core/viewable.ts";
import { outgoingRows } from "../../../src/features/tables/save/outgoing.ts";
import { writeXlsx } from "../../../src/features/tables/save/xlsx.ts";
import { sheetNames } from "../../../src/files/xlsx-writer/sheet.ts";
import { readCell } from "../../../src/files/grid/cells.ts";
import { openWorkbook } from "../../../src/files/formats/formats.ts";
import type { Annotations } from "../../../src/model/annotations.ts";
import { buildChain, setCells } from "../../support/cells.ts";
import { idOf, openSession, rowsOf } from "../../support/session.ts";

async function saved(sql: string, format: TableFormat) {
  const session = await openSession();
  setCells(session, { subject: sql });
  expect((await runStale(session)).failed).toEqual([]);
  return {
    session,
    ...(await saveTable(session.snapshot, viewableNode(session.snapshot, idOf(session, "subject")), format)),
  };
}

async function readBySheetJS(file: Blob) {
  return SheetJS.read(new Uint8Array(await file.arrayBuffer()), { cellNF: true });
}

const LEDGER = `SELECT i AS id, lpad(i::VARCHAR, 6, '0') AS code, 'Köln, "' || i || '"' || chr(10) || '<&>' AS note,
  ((i - 5000) * 10.01)::DECIMAL(18,2) AS amount, DATE '1969-12-01' + i::INT AS due, TIME '00:00:01' + INTERVAL (i) SECOND AS clock,
  TIMESTAMP '2026-03-29 02:30:00' + INTERVAL (i) MINUTE AS stamp, CASE WHEN i % 3 > 0 THEN i % 2 = 0 END AS paid FROM range(9000) t(i)`;

test.each<TableFormat>(["csv", "xlsx", "parquet"])("a table saved as %s reads back the same", async (format) => {
  const { session, file, remarks } = await saved(LEDGER, format);
  await addFile(session, file, { name: "again" });
  expect([file.name, remarks]).toEqual([`subject.${format}`, []]);
  expect(await rowsOf(session, "again")).toEqual(await rowsOf(session, "subject"));
});

test("another reader finds real numbers and dates in an xlsx, and no formula", async () => {
  const { file, remarks } = await saved(
    `SELECT -1234.50 AS "=head", DATE '2026-07-31' d, '=1+1' f, 12345678901234567890 long, DATE '1850-01-01' early, 1/0 endless`,
    "xlsx",
  );
  const sheet = (await readBySheetJS(file)).Sheets.subject;
  expect(["A1", "A2", "B2", "C2", "D2", "E2", "F2"].map((ref) => [sheet[ref].t, sheet[ref].w, sheet[ref].f])).toEqual([
    ["s", "=head", undefined],
    ["n", "-1,234.50", undefined],
    ["n", "2026-07-31", undefined],
    ["s", "=1+1", undefined],
    ["s", "12345678901234567890", undefined],
    ["s", "1850-01-01", undefined],
    ["s", "inf", undefined],
  ]);
  expect(remarks).toHaveLength(3);
});

test.each([
  ["TIMESTAMP", "2026-07-31 23:59:59.999999", "s"],
  ["TIMESTAMP", "2026-07-31 23:59:59.9996", "s"],
  ["TIMESTAMP", "2026-07-31 23:59:59.999", "n"],
  ["TIMESTAMP", "2099-12-31 23:59:59.999", "n"],
  ["TIMESTAMP", "1969-12-31 23:59:59.997", "n"],
  ["TIMESTAMP_S", "2026-07-31 23:59:59", "n"],
  ["TIMESTAMP_MS", "2026-07-31 23:59:59.501", "n"],
  ["TIMESTAMP_NS", "2026-07-31 23:59:59.999999999", "s"],
  ["TIME", "23:59:59.999999", "s"],
  ["TIME", "23:59:59.999", "n"],
  ["TIME", "24:00:00", "s"],
])("the %s %s keeps its day and its digits in every format", async (type, text, cellType) => {
  const sql = `SELECT ${type} '${text}' AS moment`;
  const { file, remarks } = await saved(sql, "xlsx");
  const cell = (await readBySheetJS(file)).Sheets.subject.A2;
  expect([cell.t, cell.w, remarks.length]).toEqual([cellType, text, cellType === "s" ? 1 : 0]);
  expect(await (await saved(sql, "csv")).file.text()).toBe(`moment\r\n${text}\r\n`);
  const parquet = await saved(sql, "parquet");
  await addFile(parquet.session, parquet.file, { name: "again" });
  expect(await rowsOf(parquet.session, "again")).toEqual([[text]]);
});

test("any text survives an xlsx", async () => {
  const piece = fc.oneof(
    fc.string({ unit: "binary", maxLength: 4 }),
    fc.constantFrom("_x000D_", "_x0041", "='", "_", "\r", "\0", " ", "&#10;"),
  );
  const texts = fc.sample(
    fc.array(piece).map((pieces) => `${pieces.join("")} `),
    { seed: 5, numRuns: 300 },
  );
  const rows = texts.map((text) => [text]);
  const { blob } = await writeXlsx([outgoingRows("t", [{ name: "a", type: "VARCHAR" }], rows)]);
  const sheet = await (await openWorkbook(new Uint8Array(await blob.arrayBuffer()), "t.xlsx")).readSheet("t");
  expect(texts.map((_, i) => readCell(sheet, `A${i + 2}`).value)).toEqual(texts);
});

test("in a csv, text that looks like a formula stays text, and a negative number stays a number", async () => {
  const { file, remarks } = await saved(`SELECT '=A1' AS "@a", '+1' b, '-x' c, -5.25 d, '' e, NULL f, 'x;=1' g`, "csv");
  expect(await file.text()).toBe(`'@a,b,c,d,e,f,g\r\n'=A1,'+1,'-x,-5.25,"",,"x;=1"\r\n`);
  expect(remarks[0]).toContain("4 in all");
});

test("Parquet keeps every digit, and says what became text", async () => {
  const { session, file, remarks } = await saved(
    "SELECT -123456789012345678901234567890.1234 a, 9223372036854775807 b, sum(3) c, 0.1::DOUBLE d, [1, 2] e",
    "parquet",
  );
  await addFile(session, file, { name: "again" });
  expect(await rowsOf(session, "again")).toEqual(await rowsOf(session, "subject"));
  expect(remarks).toEqual(["e (INTEGER[]) is saved as text."]);
});

test.each<[string, TableFormat, RegExp]>([
  ["FROM range(1048576)", "xlsx", /subject has 1,048,576 rows, and a sheet holds 1,048,575/],
  ["SELECT repeat('x', 32768) AS essay", "xlsx", /essay holds text longer/],
  ["SELECT DATE 'infinity' AS until", "parquet", /until holds infinity/],
])("%s is refused as %s, and not cut", async (sql, format, message) => {
  await expect(saved(sql, format)).rejects.toThrow(message);
});

test("a workbook has a sheet for each cell and one of sources, and takes only fresh results", async () => {
  const session = await openSession();
  await buildChain(session);
  const ids = [idOf(session, "total"), idOf(session, "northern")];
  const { SheetNames, Sheets } = await readBySheetJS((await saveWorkbook(session.snapshot, ids)).file);
  expect([SheetNames, Sheets.total.A2.v]).toEqual([["total", "northern", "Sources"], 100.75]);
  expect(SheetJS.utils.sheet_to_json(Sheets.Sources)).toMatchObject([
    { Source: "invoices", "File or value": "invoices.csv", Rows: 3, "Used by": "total, northern" },
  ]);
  setCells(session, { northern: "FROM invoices" });
  await expect(saveWorkbook(session.snapshot, ids)).rejects.toThrow("total is stale");
});

test("sheet names are ones that Excel takes", () => {
  const long = "n".repeat(40);
  expect(sheetNames(["a/b", "A:B", "History", long, long])).toEqual([
    "a_b",
    "A_B 2",
    "History 2",
    long.slice(9),
    `${long.slice(11)} 2`,
  ]);
});

test("a saved sheet has its columns' labels and formats, and comes back with the same values", async () => {
  const session = await openSession();
  setCells(session, {
    subject: `SELECT (i * 1234.56 - 2000.01)::DECIMAL(18,2) AS a, a AS b, (i / 8)::DECIMAL(9,3) AS c,
      DATE '2026-07-30' + i::INT AS d, TIMESTAMP '2026-07-31 23:59:58' + INTERVAL (i) SECOND AS e FROM range(4) t(i)`,
  });
  await runStale(session);
  const id = idOf(session, "subject");
  const looks: Annotations["looks"] = [
    { column: "a", label: "Net", format: { style: "currency", currency: "EUR", parentheses: true, better: "higher" } },
    { column: "b", format: { style: "number", scale: "thousands" } },
    { column: "c", format: { style: "percent", decimals: 0 } },
    { column: "d", format: { style: "date", pattern: "mmm yyyy" } },
    { column: "e", format: { style: "date", pattern: "d/m/yyyy" } },
  ];
  session.edit({ kind: "annotate", node: id, changes: { looks } });
  const save = async (format: TableFormat) =>
    (await saveTable(session.snapshot, viewableNode(session.snapshot, id), format)).file;

  const file = await save("xlsx");
  const sheet = (await readBySheetJS(file)).Sheets.subject;
  const shown = ["A1", "A2", "B2", "C4", "D2", "E2"].map((ref) => sheet[ref].w);
  expect(shown).toEqual(["Net", "(€2,000.01)", "-2k", "25%", "Jul 2026", "31/7/2026"]);
  await addFile(session, file, { name: "again" });
  expect(await rowsOf(session, "again")).toEqual(await rowsOf(session, "subject"));
  expect(await (await save("csv")).text()).toContain("a,b,c,d,e\r\n-2000.01,-2000.01,0.000,2026-07-30,");
});
