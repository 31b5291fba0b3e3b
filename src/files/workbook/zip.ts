import { CUT_SHORT, Damage } from "../grid/unreadable.ts";
import {
  BrokenZip,
  CutShortZip,
  findDirectory,
  LOCAL_HEADER_SIZE,
  readDirectory,
  readLocalHeader,
  slice,
  type ListedEntry,
} from "../zip/directory.ts";

export interface ZipEntry extends Pick<ListedEntry, "method" | "encrypted" | "crc" | "size"> {
  /** As `entryKey` spells it. */
  name: string;
  data: Uint8Array;
}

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

function withData(bytes: Uint8Array, { path, offset, packedSize, ...facts }: ListedEntry): ZipEntry {
  const name = entryKey(path);
  const header = readLocalHeader(slice(bytes, offset, LOCAL_HEADER_SIZE));
  // No checksum covers a name. If a changed one hid the styles, every date would be read as a number.
  if (!header || entryKey(utf8.decode(slice(bytes, offset + LOCAL_HEADER_SIZE, header.nameLength))) !== name) {
    throw new BrokenZip();
  }
  return { ...facts, name, data: slice(bytes, offset + header.length, packedSize) };
}

/** The parts of a workbook that is a zip, each with its packed bytes. */
export function listZip(bytes: Uint8Array): ZipEntry[] {
  try {
    const { count, start, length } = findDirectory(bytes);
    return readDirectory(slice(bytes, start, length), count).map((entry) => withData(bytes, entry));
  } catch (error) {
    if (!(error instanceof BrokenZip)) throw error;
    throw new Damage(error instanceof CutShortZip ? CUT_SHORT : "its list of parts is broken");
  }
}
