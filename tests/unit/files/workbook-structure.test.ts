import fc from "fast-check";
import { strToU8, Zip, ZipDeflate } from "fflate";
import { describe, expect, test } from "vitest";
import { sheetCellAt } from "../../../src/files/grid/cells.ts";
import { openWorkbook } from "../../../src/files/formats/formats.ts";
import { XmlScanner } from "../../../src/files/workbook/xml-scanner.ts";
import { partsWithRows, readData, SHEET_PART, shown } from "../../support/raw-xlsx.ts";
import { makeXlsx, xlsxParts, zipParts } from "../../support/xlsx.ts";
import { asZip64 } from "../../support/zip64.ts";

type Parts = Record<string, string>;

const sample = () => xlsxParts([{ name: "Data", rows: [["café", new Date("2026-07-31"), 1.5]] }]);
const eachPart = <T>(parts: Parts, change: (xml: string) => T) =>
  Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, change(xml)]));

function zipWithDescriptors(parts: Parts) {
  const chunks: Uint8Array[] = [];
  const zip = new Zip((_, chunk) => chunks.push(chunk));
  for (const [path, xml] of Object.entries(parts)) {
    const entry = new ZipDeflate(path);
    zip.add(entry);
    entry.push(strToU8(xml), true);
  }
  zip.end();
  return Buffer.concat(chunks);
}

describe("the same workbook", () => {
  test.each<[string, (parts: Parts) => Parameters<typeof shown>[0]]>([
    ["with prefixes", (parts) => eachPart(parts, (xml) => xml.replace(/<\/?/g, "$&x:"))],
    ["with other quoting", (parts) => eachPart(parts, (xml) => xml.replace(/="([^"]*)"/g, " = '$1'\n"))],
    [
      "with attributes swapped",
      (parts) => eachPart(parts, (xml) => xml.replace(/ (\S+="[^"]*") (\S+="[^"]*")/g, " $2 $1")),
    ],
    ["indented", (parts) => eachPart(parts, (xml) => `\ufeff<?xml version="1.0"?>${xml.replaceAll("><", ">\r\n <")}`)],
    [
      "with a namespace named like an attribute",
      (parts) => eachPart(parts, (xml) => xml.replace(/<row r="1"/, '$& xmlns:r="a>b"')),
    ],
    ["without references", (parts) => eachPart(parts, (xml) => xml.replace(/ r="\w+"/g, ""))],
    [
      "in the strict format",
      (parts) =>
        eachPart(parts, (xml) =>
          xml.replaceAll("schemas.openxmlformats.org/officeDocument/2006", "purl.oclc.org/ooxml/officeDocument"),
        ),
    ],
    [
      "with a wrong dimension",
      (parts) => eachPart(parts, (xml) => xml.replace("<sheetData>", '<dimension ref="A1"/>$&')),
    ],
    ["in UTF-16", (parts) => eachPart(parts, (xml) => Buffer.from(`\ufeff${xml}`, "utf16le"))],
    [
      "in Latin-1",
      (parts) => eachPart(parts, (xml) => Buffer.from(`<?xml version="1.0" encoding="ISO-8859-1"?>${xml}`, "latin1")),
    ],
    ["with absolute targets", (parts) => eachPart(parts, (xml) => xml.replace('"worksheets/', '"/xl/worksheets/'))],
    [
      "with odd paths",
      (parts) =>
        Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path.toUpperCase().replaceAll("/", "\\"), xml])),
    ],
    [
      "not compressed",
      (parts) =>
        zipParts(
          eachPart(parts, (xml) => " ".repeat(70_000) + xml),
          0,
        ),
    ],
    ["with data descriptors", zipWithDescriptors],
    ["as zip64", (parts) => asZip64(zipParts(parts))],
  ])("%s", async (_, rewrite) => {
    expect(await shown(rewrite(sample()), "A1", "B1", "C1")).toEqual(["text café", "date 2026-07-31", "number 1.5"]);
  });
});

test("the scanner reads the same tags wherever its chunks end", () => {
  const bytes = strToU8(`<?x?><a><!-- <b> --><p:c r='1>' s = "é"/><t>x<![CDATA[</t>]]>&amp;😀</t></a>`);
  function tagsIn(size: number) {
    const [xml, tags] = [new XmlScanner(), [] as unknown[]];
    for (let at = 0; at < bytes.length; at += size) {
      xml.push(bytes.subarray(at, at + size));
      for (let tag = xml.next(); tag !== 0; tag = xml.next())
        tags.push([tag, tag > 0 ? xml.attribute("s") : xml.text()]);
    }
    return tags;
  }
  const whole = tagsIn(bytes.length);
  expect(whole.flat().filter((item) => item && typeof item === "string")).toEqual(["é", "x</t>&😀"]);
  for (let size = 1; size < bytes.length; size++) expect(tagsIn(size)).toEqual(whole);
});

test("cells in any order land in their places, and the later of two stands", async () => {
  const cells = fc.array(fc.tuple(fc.integer({ min: 1, max: 6 }), fc.integer({ min: 1, max: 6 })), { maxLength: 30 });
  const property = fc.asyncProperty(cells, async (places) => {
    const xml = places.map(
      ([row, column], i) => `<row r="${row}"><c r="${" ABCDEF"[column]}${row}"><v>${i}</v></c></row>`,
    );
    const sheet = await readData(partsWithRows(xml.join("")));
    expect(sheet.kinds.length).toBe(new Set(places.map(String)).size);
    for (const place of places) {
      expect(sheetCellAt(sheet, ...place).value).toBe(String(places.map(String).lastIndexOf(String(place))));
    }
  });
  await fc.assert(property, { seed: 7, numRuns: 50 });
});

test("the last cell of a sheet costs one cell, with no styles or shared strings", async () => {
  const parts = partsWithRows('<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>');
  delete parts["xl/styles.xml"];
  delete parts["xl/sharedStrings.xml"];
  const { rowNumbers, rowStarts, columns } = await readData(parts);
  expect([...rowNumbers, ...rowStarts, ...columns]).toEqual([1_048_576, 0, 1, 16_384]);
});

test("merges, tables and hidden rows", async () => {
  const rows = [["title", "covered", "beside"], ["covered"], ["n"], [1], [1]];
  const tables = [{ name: "Sales", ref: "A3:A5", totalRows: 1 }];
  const sheet = await readData(makeXlsx([{ name: "Data", rows, merges: ["A1:B2"], tables, hiddenRows: [4] }]));
  expect(sheet.merges).toEqual([{ firstRow: 1, lastRow: 2, firstColumn: 1, lastColumn: 2 }]);
  expect([...sheet.rowNumbers]).toEqual([1, 3, 4, 5]);
  expect([...sheet.columns]).toEqual([1, 3, 1, 1, 1]);
  expect(sheet.hiddenRows).toEqual([4]);
  const range = { firstRow: 3, lastRow: 5, firstColumn: 1, lastColumn: 1 };
  expect(sheet.tables).toEqual([{ name: "Sales", range, headerRows: 1, totalRows: 1 }]);
});

test("sheets are listed in tab order, without chart sheets", async () => {
  const parts = xlsxParts(["Chart", "P&L", "Old"].map((name) => ({ name, rows: [[name]], hidden: name === "Old" })));
  parts["xl/_rels/workbook.xml.rels"] = parts["xl/_rels/workbook.xml.rels"].replace('/worksheet"', '/chartsheet"');
  const workbook = await openWorkbook(zipParts(parts), "book.xlsx");
  expect(workbook.sheets).toEqual([
    { name: "P&L", hidden: false },
    { name: "Old", hidden: true },
  ]);
  expect(sheetCellAt(await workbook.readSheet("Old"), 1, 1).value).toBe("Old");
  await expect(workbook.readSheet("Chart")).rejects.toThrow("book.xlsx has no sheet named Chart");
});

test("a sheet of many chunks is read whole, and reports its progress", async () => {
  const rows = Array.from({ length: 5000 }, (_, i) => [`row ${i} ✓`, i / 100]);
  const parts = xlsxParts([{ name: "Data", rows }]);
  parts[SHEET_PART] = parts[SHEET_PART].replace(
    "</sheetData>",
    `<row><c><is><t>${"é".repeat(99_999)}</t></is></c></row>$&`,
  );
  const fractions: number[] = [];
  const workbook = await openWorkbook(zipParts(parts), "book.xlsx");
  const sheet = await workbook.readSheet("Data", (fraction) => fractions.push(fraction));
  expect(rows.map((_, i) => [sheetCellAt(sheet, i + 1, 1).value, Number(sheetCellAt(sheet, i + 1, 2).value)])).toEqual(
    rows,
  );
  expect(sheetCellAt(sheet, 5001, 1).value).toBe("é".repeat(99_999));
  expect(fractions.length).toBeGreaterThan(5);
  expect(fractions).toEqual(fractions.toSorted());
  expect(fractions.at(-1)).toBe(1);
});
