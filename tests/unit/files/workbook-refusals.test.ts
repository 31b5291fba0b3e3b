import fc from "fast-check";
import { strToU8 } from "fflate";
import { describe, expect, test } from "vitest";
import { openWorkbook } from "../../../src/files/formats/formats.ts";
import { Refusal } from "../../../src/model/refusal.ts";
import { partsWithRows, readData, SHEET_PART } from "../../support/raw-xlsx.ts";
import { xlsxParts, zipParts } from "../../support/xlsx.ts";

const rows = Array.from({ length: 20 }, (_, i) => [`item ${i}`, i * 1.25, new Date(Date.UTC(2026, 6, i + 1))]);
const parts = xlsxParts([{ name: "Data", rows, tables: [{ name: "Items", ref: "A1:C20" }] }]);

function without(path: string) {
  return Object.fromEntries(Object.entries(parts).filter(([name]) => name !== path));
}

/** The sample, with a 32-bit field of its sheet's directory entry set. */
function withSheetField(offset: number, value: number) {
  const zip = Buffer.from(zipParts(parts));
  zip.writeUInt32LE(value, zip.lastIndexOf(SHEET_PART) - 46 + offset);
  return zip;
}

function compoundFile(streamName: string) {
  const bytes = Buffer.alloc(2048);
  bytes.write("d0cf11e0a1b11ae1", "hex");
  bytes.write(streamName, 1152, "utf16le");
  return bytes;
}

async function outcomeOf(bytes: Uint8Array) {
  try {
    const workbook = await openWorkbook(bytes, "book.xlsx");
    return await Promise.all(workbook.sheets.map(({ name }) => workbook.readSheet(name)));
  } catch (error) {
    if (error instanceof Refusal && error.message.startsWith("book.xlsx ")) return error;
    throw error;
  }
}

const manyRows = "<row><c><v>1</v></c></row>".repeat(10_000);

test.each<[string, Parameters<typeof readData>[0], string, RegExp]>([
  ["no bytes", new Uint8Array(), "empty-file", /is empty/],
  ["text", strToU8("a,b\n1,2"), "unsupported-file", /not an xlsx/],
  ["another zip", { "notes.txt": "hello" }, "unsupported-file", /zip archive of other files/],
  ["a text document", { ...parts, "xl/workbook.xml": "<document/>" }, "unsupported-file", /not an xlsx/],
  ["the wreck of an old workbook", compoundFile("Workbook"), "damaged", /list of parts/],
  ["an encrypted workbook", compoundFile("EncryptedPackage"), "password-protected", /password/],
  ["an encrypted zip", withSheetField(8, 0x80001), "password-protected", /password/],
  ["3 GB once inflated", withSheetField(24, 3 * 1024 ** 3), "file-too-large", /2 GB/],
  ["more than its stated size", withSheetField(24, 100), "damaged", /checksum/],
  ["a wrong checksum", withSheetField(16, 1), "damaged", /checksum/],
  ["a missing sheet", without(SHEET_PART), "damaged", /missing/],
  ["missing text", without("xl/sharedStrings.xml"), "damaged", /cell A1 is missing/],
  ["a blank sheet part", { ...parts, [SHEET_PART]: "" }, "damaged", /blank/],
  ["half a sheet", { ...parts, [SHEET_PART]: parts[SHEET_PART].slice(0, 900) }, "damaged", /cut short/],
  ["a cell beyond the last", partsWithRows('<row><c r="XFE1"><v>1</v></c></row>'), "damaged", /outside/],
  ["an endless value", partsWithRows(`<row><c><v>${"1".repeat(18e6)}`), "damaged", /never ends/],
  ["heaped merges", partsWithRows(manyRows, '<mergeCell ref="B1:B10000"/>'.repeat(5001)), "damaged", /merged/],
  ["a DOCTYPE", { ...parts, [SHEET_PART]: `<!DOCTYPE x>${parts[SHEET_PART]}` }, "damaged", /DOCTYPE/],
])("%s is refused", async (_, file, code, cause) => {
  const outcome = await outcomeOf(file instanceof Uint8Array ? file : zipParts(file));
  expect(outcome).toMatchObject({ code, message: expect.stringMatching(cause) });
});

describe.each([0, 6] as const)("at compression level %d", (level) => {
  const intact = zipParts(parts, level);
  const anywhere = fc.noBias(fc.nat(intact.length - 1));
  const inDirectory = fc.noBias(fc.integer({ min: Buffer.from(intact).indexOf("PK\x01\x02"), max: intact.length - 1 }));

  test("changed bytes give the same cells or a refusal", async () => {
    const wanted = await outcomeOf(intact);
    expect(wanted).toHaveLength(1);
    const change = fc.tuple(fc.oneof(anywhere, inDirectory), fc.integer({ min: 1, max: 255 }));
    let [read, refused] = [0, 0];
    const property = fc.asyncProperty(fc.array(change, { minLength: 1, maxLength: 2 }), async (changes) => {
      const bytes = intact.slice();
      for (const [at, mask] of changes) bytes[at] ^= mask;
      const outcome = await outcomeOf(bytes);
      if (outcome instanceof Refusal) return void refused++;
      expect(outcome).toEqual(wanted);
      read++;
    });
    await fc.assert(property, { seed: 7, numRuns: 400 });
    // Many bytes, such as a part's date, say nothing about the cells.
    expect(read, "files that were read").toBeGreaterThan(30);
    expect(refused, "files that were refused").toBeGreaterThan(30);
  });

  test("a file that is cut short says so", async () => {
    const property = fc.asyncProperty(anywhere, async (length) => {
      const outcome = await outcomeOf(intact.subarray(0, Math.max(length, 4)));
      expect(outcome).toMatchObject({ message: expect.stringContaining("cut short") });
    });
    await fc.assert(property, { seed: 7 });
  });
});

test("a workbook that is cut short is not taken for one that it has embedded", async () => {
  const outer = Buffer.from(zipParts({ ...parts, "xl/embeddings/inner.xlsx": zipParts(parts) }, 0));
  expect(await outcomeOf(outer)).toHaveLength(1);
  expect(await outcomeOf(outer.subarray(0, -30))).toMatchObject({ message: expect.stringContaining("cut short") });
});

test("a count of parts that is too low hides none of them", async () => {
  const zip = Buffer.from(zipParts(parts));
  zip[zip.length - 12]--;
  expect(await outcomeOf(zip)).toMatchObject({ message: expect.stringContaining("list of parts is broken") });
});

test("broken XML under a good checksum is read or refused, and never throws anything else", async () => {
  const edits = fc.tuple(
    fc.constantFrom(...Object.keys(parts)),
    fc.nat(),
    fc.nat(9),
    fc.stringMatching(/^[<>/"'&!?= a1-]{0,3}$/),
  );
  let refused = 0;
  const property = fc.asyncProperty(fc.noBias(edits), async ([path, place, removed, added]) => {
    const at = place % parts[path].length;
    const xml = parts[path].slice(0, at) + added + parts[path].slice(at + removed);
    if ((await outcomeOf(zipParts({ ...parts, [path]: xml }, 0))) instanceof Refusal) refused++;
  });
  await fc.assert(property, { seed: 7, numRuns: 300 });
  expect(refused).toBeGreaterThan(30);
});
