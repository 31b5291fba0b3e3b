import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as SheetJS from "@e965/xlsx";
import fc from "fast-check";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { runStale } from "../../../src/core/run/source-run.ts";
import { viewableNode } from "../../../src/core/viewable.ts";
import { attachCacheFile, writeCacheFile } from "../../../src/engine/cache-file.ts";
import { readRows } from "../../../src/engine/stored-table.ts";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { sizeOf } from "../../../src/features/tables/save/outgoing.ts";
import { outgoing, saveTable, type TableFormat } from "../../../src/features/tables/save/save.ts";
import { writeWorkbook } from "../../../src/files/xlsx-writer/write.ts";
import { guardFormula } from "../../../src/model/escaping.ts";
import { isNumericType } from "../../../src/model/table.ts";
import { textColumn, valuesOf } from "../../../src/model/text-column.ts";
import { setCells } from "../../support/cells.ts";
import { expectSameTable, openNative, temporaryFolder } from "../../support/native-duckdb.ts";
import { idOf, openSession, rowsOf } from "../../support/session.ts";

const { signal } = new AbortController();

async function subject(sql: string) {
  const session = await openSession();
  setCells(session, { subject: sql });
  expect((await runStale(session)).failed).toEqual([]);
  const table = viewableNode(session.snapshot, idOf(session, "subject"));
  const save = async (format: TableFormat) => (await saveTable(session.snapshot, table, format)).file;
  return { session, table, save };
}

test("a column of text gives back its values, and half a character never joins its neighbour", () => {
  const values = fc.array(fc.option(fc.oneof(fc.string({ unit: "binary" }), fc.constant("\ufeffa"))));
  fc.assert(
    fc.property(values, (each) => void expect(valuesOf(textColumn(each))).toEqual(each)),
    { seed: 3 },
  );
  expect(valuesOf(textColumn(["a\ud83d", "\ude00b"]))).toEqual(["a\ufffd", "\ufffdb"]);
});

const TYPED = [
  "(i - 100)::INTEGER",
  "i * 922337203685477 - 4611686018427387904",
  "((i - 5000) * 0.01)::DECIMAL(18,2)",
  "((i - 5000) * 123456789012345678901.0001)::DECIMAL(38,4)",
  "[i / 7, 'inf', '-inf', 'nan', 1e300][i % 5 + 1]::DOUBLE",
  "(i / 4)::FLOAT",
  "i % 3 = 0",
  "DATE '1969-12-01' + (i % 400)::INT",
  "TIME '00:00:00.5' + INTERVAL (i) SECOND",
  "TIMESTAMP '1969-12-31 23:00:00.000001' + INTERVAL (i) SECOND",
  `['', 'Köln', '😀' || i, '=1', ' -2', '＋3', 'a,"b"', 'a;b', chr(65279) || 'x', chr(13), 'plain'][i % 11 + 1]`,
  "if(i = 8999, '@last', 'text ' || i)",
  "NULL::VARCHAR",
  "(i - 4500) * 21474836480 + i % 3 - 1",
  "if(i = 8000, '', 'a')",
  "if(i = 8000, 'a;b', 'a')",
];
const MIXED = `SELECT ${TYPED.map((sql, at) => `if(i % 17 = ${at}, NULL, ${sql}) AS c${at}`)} FROM range(9000) t(i)`;

test("every line of a csv of several batches is its values, guarded and quoted", async () => {
  const { session, table, save } = await subject(MIXED);
  const { columns } = table.info;
  function field(value: string | null, column: number) {
    if (value === null || isNumericType(columns[column].type)) return value ?? "";
    const safe = guardFormula(value);
    return /^$|[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
  }
  const rows = [columns.map(({ name }) => name), ...(await rowsOf(session, "subject"))];
  expect(rows[9][10]).toBe("\ufeffx");
  expect((await (await save("csv")).text()).split("\r\n")).toEqual([...rows.map((row) => row.map(field).join()), ""]);
});

test.each([
  // DuckDB's client for Node drops a byte order mark.
  ["of every type", MIXED.replace("chr(65279)", "'€'")],
  ["with no rows", `${MIXED} LIMIT 0`],
])("DuckDB reads a Parquet file %s as the same table", async (_, sql) => {
  const { session, save } = await subject(sql);
  const folder = temporaryFolder();
  const path = join(folder, "subject.parquet");
  writeFileSync(path, new Uint8Array(await (await save("parquet")).arrayBuffer()));
  await expectSameTable(await openNative(folder), `read_parquet('${path}')`, session, "subject");
});

test("a whole number of 39 digits is refused as Parquet", async () => {
  const { save } = await subject(`SELECT -${10n ** 38n}::HUGEINT AS vast`);
  await expect(save("parquet")).rejects.toThrow(`vast holds -${10n ** 38n}`);
});

test("without addresses, a value stays in its column after a gap, and after text that looks like an address", async () => {
  const rows = [
    { cells: ["a", "b", "c"].map((text) => ({ text })) },
    { cells: [undefined, { number: "2" }, { text: "x" }] },
    { cells: [{ number: "1" }, undefined, { text: "y" }] },
    { cells: [{ number: "3" }, { number: "4" }, { text: "color='A1'" }] },
    { cells: [undefined, undefined, { text: 'r="A1"' }] },
  ];
  const blob = await writeWorkbook([{ name: "t", widths: [], rows: [rows], omitsAddresses: true }]);
  const bytes = new Uint8Array(await blob.arrayBuffer());
  expect(Buffer.from(unzipSync(bytes)["xl/worksheets/sheet1.xml"]).toString()).not.toContain("<c r=");
  expect(SheetJS.utils.sheet_to_json(SheetJS.read(bytes).Sheets.t)).toEqual([
    { b: 2, c: "x" },
    { a: 1, c: "y" },
    { a: 3, b: 4, c: "color='A1'" },
    { c: 'r="A1"' },
  ]);
  const session = await openSession();
  await addFile(session, new File([blob], "t.xlsx"), { name: "again" });
  expect(await rowsOf(session, "again")).toEqual([
    [null, "2", "x"],
    ["1", null, "y"],
    ["3", "4", "color='A1'"],
    [null, null, 'r="A1"'],
  ]);
});

const ESSAYS = "SELECT i, repeat(md5(i::VARCHAR), 1250) AS essay FROM range(200) t(i)";

test("long values leave in batches of a bounded size", async () => {
  const { session, table } = await subject(ESSAYS);
  const sizes = [];
  for await (const batch of outgoing(session.snapshot, table, { signal, report() {} }).batches)
    sizes.push(sizeOf(batch));
  expect(Math.max(...sizes)).toBeLessThan(2_100_000);
  expect(Math.floor(sizes.reduce((sum, size) => sum + size) / 40_000)).toBe(200);
});

test.each([
  ["few rows", ESSAYS, 9_000_000],
  ["values that compress", "SELECT i, repeat('ab', 1000) AS essay FROM range(2000) t(i)", 1_500_000],
  [
    "many rows",
    "SELECT i, if(i % 500 = 0, repeat(md5(i::VARCHAR), 500), 'x') AS essay FROM range(90000) t(i)",
    4_500_000,
  ],
])("a cache file of long values in %s holds them, and no room to spare", async (_, sql, mostBytes) => {
  const { session, table } = await subject(sql);
  const { engine } = session.host;
  const blob = await writeCacheFile(engine, await table.open(), table.info, signal);
  expect(blob.size).toBeLessThan(mostBytes);
  const file = await attachCacheFile(engine, blob, table.info, false);
  const rows = await readRows(engine, file.table, 2, { offset: 0, limit: table.info.rowCount });
  await file.detach();
  expect(JSON.stringify(rows) === JSON.stringify(await rowsOf(session, "subject"))).toBe(true);
});
