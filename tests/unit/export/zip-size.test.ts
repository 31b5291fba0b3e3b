import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { packXlsx } from "../../../src/files/xlsx-writer/package.ts";
import { Styles } from "../../../src/files/xlsx-writer/styles.ts";
import { BlobZip } from "../../../src/files/zip/blob-zip.ts";
import { gzipHere, gzipWriter, type Gzip } from "../../../src/files/zip/gzip.ts";

test("the size of a compressed text is counted in bytes", async () => {
  const writer = gzipWriter();
  for (const piece of ["a€", "😀"]) await writer.write(piece);
  expect((await writer.end()).size).toBe(8);
});

test("a sheet of more than 4 GB is refused, however well it compresses", async () => {
  const gzip: Gzip = async (pieces) => ({ ...(await gzipHere(pieces)), size: 2 ** 32 + 1 });
  const packing = packXlsx([{ name: "long", content: [], gzip }], new Styles());
  await expect(packing).rejects.toThrow(/more than 4 GB.*csv or Parquet/);
});

test("an entry that would take a zip past 4 GB is refused, and leaves the zip whole", async () => {
  const zip = new BlobZip("Save less.");
  zip.store("first", new Uint8Array(1000));
  expect(() => zip.store("second", { length: 4e9 - 500 } as Uint8Array)).toThrow(/more than 4 GB.*Save less/);
  expect(Object.keys(unzipSync(new Uint8Array(await zip.end().arrayBuffer())))).toEqual(["first"]);
});
