import { Uint8ArrayReader, type Entry } from "@zip.js/zip.js/lib/zip-core-custom.js";
import { checkInflatedSize } from "../grid/limits.ts";
import { CUT_SHORT, Damage, passwordProtected } from "../grid/unreadable.ts";
import { BrokenZip, CutShortZip, listZip } from "../zip/directory.ts";

export interface ZipEntry {
  /** As `entryKey` spells it. */
  name: string;
  method: number;
  encrypted: boolean;
  crc: number;
  /** Once inflated. */
  size: number;
  /** Still packed. */
  data: Uint8Array;
}

const LOCAL_HEADER_SIZE = 30;
const utf8 = new TextDecoder();

/** Writers differ in letter case, slashes and percent escapes, and Excel takes them all. */
export function entryKey(path: string): string {
  const plain = path.replaceAll("\\", "/").replace(/^(\.?\/)+/, "");
  try {
    return decodeURIComponent(plain).toLowerCase();
  } catch {
    return plain.toLowerCase();
  }
}

function withData(bytes: Uint8Array, entry: Entry): ZipEntry {
  const { offset, compressionMethod: method, encrypted, crc32: crc = 0, uncompressedSize: size } = entry;
  const name = entryKey(utf8.decode(entry.rawFilename));
  const [nameLength, extraLength] = [26, 28].map((at) => bytes[offset + at] + 256 * bytes[offset + at + 1]);
  const nameEnd = offset + LOCAL_HEADER_SIZE + nameLength;
  const data = bytes.subarray(nameEnd + extraLength).subarray(0, entry.compressedSize);
  // No checksum covers a name. If a changed one hid the styles, every date would be read as a number.
  const localName = entryKey(utf8.decode(bytes.subarray(offset + LOCAL_HEADER_SIZE, nameEnd)));
  if (localName !== name || data.length < entry.compressedSize) throw new BrokenZip();
  return { name, method, encrypted, crc, size, data };
}

/** The parts of a workbook that is a zip, each with its packed bytes. */
export async function zipEntries(bytes: Uint8Array): Promise<ZipEntry[]> {
  const entries: ZipEntry[] = [];
  try {
    for await (const entry of listZip(new Uint8ArrayReader(bytes))) entries.push(withData(bytes, entry));
    return entries;
  } catch (error) {
    if (!(error instanceof BrokenZip)) throw error;
    throw new Damage(error instanceof CutShortZip ? CUT_SHORT : "its list of parts is broken");
  }
}

/** Inflating stops at an entry's stated size, so a false one gains nothing. */
export function checkEntries(entries: ZipEntry[], fileName: string): void {
  if (entries.some((entry) => entry.encrypted)) throw passwordProtected(fileName);
  checkInflatedSize(
    fileName,
    entries.reduce((sum, entry) => sum + entry.size, 0),
  );
}
