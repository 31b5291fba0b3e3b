import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import zlib from "node:zlib";
import type { Page } from "@playwright/test";
import { Zip, ZipPassThrough } from "fflate";
import { xlsxParts } from "../../support/xlsx.ts";
import { CUSTOMERS, orders, type Order } from "./orders.ts";

const CHUNK = 4_000_000;
const EXCEL_2010 = "http://schemas.microsoft.com/office/spreadsheetml/2009/9/ac";
const COLUMNS = ["id", "day", "customer", "product", "status", "units", "amount", "reference"];
const MORE_COLUMNS = ["region", "discount", "weight", "shipped"];
const TEXT_COLUMNS = ["region", "contact", "address", "note"];
const NAMES = [
  "Müller &amp; Söhne",
  "Société Générale d’Électricité",
  "Łódź Tekstylia",
  "Nørgaard A/S",
  "Smith &amp; Co",
];
const NOTES = [
  "Lieferung geprüft, Rechnung",
  "Remise accordée &lt; 5 %, bon",
  "Paid in full – see R&amp;D order",
  "納品書",
];

// Named for the generators' text, so that a change to them makes new files.
const generators = ["files.ts", "ledger.ts", "orders.ts", "sales.ts"].map((name) =>
  fs.readFileSync(path.join(import.meta.dirname, name)),
);
const FOLDER = path.join(os.tmpdir(), `whence-bench-${createHash("sha256").update(generators.join()).digest("hex")}`);

type Write = (bytes: string | Uint8Array) => void;

export function generated(folder: string, name: string, generate: (write: Write) => void) {
  const file = path.join(FOLDER, folder, name);
  if (fs.existsSync(file)) return file;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const unfinished = `${file}.${process.pid}`;
  generate((bytes) => fs.appendFileSync(unfinished, bytes));
  fs.renameSync(unfinished, file);
  return file;
}

export function writeEach<T>(items: Iterable<T>, text: (item: T) => string, write: (chunk: string) => void) {
  let chunk = "";
  for (const item of items) {
    chunk += text(item);
    if (chunk.length < CHUNK) continue;
    write(chunk);
    chunk = "";
  }
  write(chunk);
}

/** The path of `orders.csv`, with eight columns. */
export function ordersCsv(rows: number, version = 0) {
  const line = ({ id, day, customer, product, status, units, cents, reference }: Order) =>
    `${id},${day},${customer},${product},${status},${units},${(cents / 100).toFixed(2)},${reference}\n`;
  return generated(`${rows}-${version}`, "orders.csv", (write) => {
    write(`${COLUMNS.join()}\n`);
    writeEach(orders(rows, version), line, write);
  });
}

/** The path of `customers.csv`. The segment `large` has half of the customers, and each of the other 50 has 1%. */
export function customersCsv() {
  const lines = Array.from({ length: CUSTOMERS }, (_, i) => `${i},${i % 2 ? "large" : `small ${i % 100}`}\n`);
  return generated("all", "customers.csv", (write) => write(`customer,segment\n${lines.join("")}`));
}

/** zlib is several times faster than fflate's own deflate, and a full sheet is half a gigabyte of XML. */
class ZlibEntry extends ZipPassThrough {
  override compression = 8;

  protected override process(chunk: Uint8Array, final: boolean) {
    const finishFlush = final ? zlib.constants.Z_FINISH : zlib.constants.Z_SYNC_FLUSH;
    this.ondata(null, zlib.deflateRawSync(chunk, { level: 3, finishFlush }), final);
  }
}

/**
 * The path of `orders.xlsx`, with twelve columns under a header row, and text in shared strings as Excel writes it.
 * With `moreText`, eight columns are text, three of them different in every row, with accents and entities.
 */
export function ordersXlsx(rows: number, { moreText = false } = {}) {
  const strings = new Map<string, number>();
  const cell = (type: string, value: number | string) => (ref: string) => `<c r="${ref}"${type}><v>${value}</v></c>`;
  const number = (value: number | string) => cell("", value);
  const text = (value: string) => cell(' t="s"', strings.get(value) ?? strings.set(value, strings.size).size - 1);
  const settings = moreText ? 'spans="1:12" x14ac:dyDescent="0.25"' : 'spans="1:12"';
  const row = (line: number, cells: ReturnType<typeof cell>[]) =>
    `<row r="${line}" ${settings}>${cells.map((xml, i) => xml(String.fromCharCode(65 + i) + line)).join("")}</row>`;
  const orderRow = ({ id, excelDay, customer, product, status, units, cents, reference }: Order) =>
    row(id + 1, [
      ...[number(id), cell(' s="1"', excelDay), number(customer), text(product), text(status), number(units)],
      ...[number(cents / 100), text(reference), text(`region ${id % 7}`), number((id % 40) / 100)],
      ...[number(((id * 104_729) % 100_000) / 1000), cell(' t="b"', id % 2)],
    ]);
  const wordyRow = ({ id, excelDay, customer, product, status, units, cents, reference }: Order) =>
    row(id + 1, [
      ...[number(id), cell(' s="1"', excelDay), text(`${NAMES[customer % 5]} ${customer}`), text(product)],
      ...[text(status), number(units), number((cents / 100).toPrecision(17).replace(/\.?0+$/, "")), text(reference)],
      ...[text(`Région ${id % 7}`), text(`zoë.${id}@example.org`), text(`Große Straße ${id % 40_009}, Köln`)],
      text(`${NOTES[id % 4]} ${(id * 104_729) % 10_000_019}${id % 10 ? "" : " "}`),
    ]);
  const item = (value: string) => `<si><t${value.endsWith(" ") ? ' xml:space="preserve"' : ""}>${value}</t></si>`;

  // A one-cell workbook gives the other parts, and the date's style.
  const parts = xlsxParts([{ name: "orders", rows: [[new Date(0)]] }]);
  const { "xl/worksheets/sheet1.xml": sheet, "xl/sharedStrings.xml": shared, ...others } = parts;
  return generated(moreText ? `${rows}-text` : String(rows), "orders.xlsx", (write) => {
    const zip = new Zip((_error, bytes) => write(bytes));
    function add(name: string, fill: (push: (xml: string) => void) => void) {
      const entry = new ZlibEntry(name);
      zip.add(entry);
      fill((xml) => entry.push(Buffer.from(xml)));
      entry.push(new Uint8Array(), true);
    }
    for (const [name, xml] of Object.entries(others)) add(name, (push) => push(xml));
    add("xl/worksheets/sheet1.xml", (push) => {
      const opening = sheet.split("<sheetData>")[0].replace("<worksheet", `<worksheet xmlns:x14ac="${EXCEL_2010}"`);
      push(`${opening}<dimension ref="A1:L${rows + 1}"/><sheetData>`);
      push(row(1, [...COLUMNS, ...(moreText ? TEXT_COLUMNS : MORE_COLUMNS)].map(text)));
      writeEach(orders(rows), moreText ? wordyRow : orderRow, push);
      push("</sheetData></worksheet>");
    });
    add("xl/sharedStrings.xml", (push) => {
      push(shared.replace("</sst>", ""));
      writeEach(strings.keys(), item, push);
      push("</sst>");
    });
    zip.end();
  });
}

/** A `File` in the page that is read from disk, as a dropped one is. */
export async function fileInPage(page: Page, file: string) {
  const input = await page.evaluateHandle(() =>
    document.body.appendChild(Object.assign(document.createElement("input"), { type: "file", hidden: true })),
  );
  await input.setInputFiles(file);
  const chosen = await input.evaluateHandle((element) => (element.remove(), element.files![0]));
  await input.dispose();
  return chosen;
}
