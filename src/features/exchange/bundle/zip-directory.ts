import {
  BrokenZip,
  CutShortZip,
  findDirectory,
  readDirectory,
  TAIL_SIZE,
  type ListedEntry,
} from "../../../files/zip/directory.ts";
import { Refusal } from "../../../model/refusal.ts";
import { damaged } from "./damage.ts";
import { checkLimit } from "./limits.ts";

/** Well over a header with the longest path that export writes. */
const ROOM_PER_ENTRY = 1024;

export async function readRange(
  file: Blob,
  start: number,
  end: number,
  label: string,
): Promise<Uint8Array<ArrayBuffer>> {
  try {
    return new Uint8Array(await file.slice(start, end).arrayBuffer());
  } catch (cause) {
    const message = `${label} could not be read. It may have been moved or changed. Pick it again.`;
    throw new Refusal("unreadable-file", message, { cause });
  }
}

async function listWithinLimits(file: Blob, label: string): Promise<ListedEntry[]> {
  const tailStart = Math.max(0, file.size - TAIL_SIZE);
  const { count, start, length } = findDirectory(await readRange(file, tailStart, file.size, label), tailStart);
  checkLimit("entries", count, label);
  if (length > count * ROOM_PER_ENTRY + TAIL_SIZE) throw new BrokenZip();

  const entries = readDirectory(await readRange(file, start, start + length, label), count);
  const total = (field: "size" | "packedSize"): number => entries.reduce((sum, entry) => sum + entry[field], 0);
  checkLimit("bytes", total("size"), label);
  // Entries that share their bytes would have a small file read over and over.
  if (total("packedSize") > start) throw new BrokenZip();
  return entries;
}

/** Lists a zip from its end, without reading the entries, and refuses one that states more than the limits allow. */
export async function listEntries(file: Blob, label: string): Promise<ListedEntry[]> {
  try {
    return await listWithinLimits(file, label);
  } catch (error) {
    if (!(error instanceof BrokenZip)) throw error;
    const otherCause = error instanceof CutShortZip ? "is not a zip file" : "its list of entries is broken";
    throw damaged(label, `it is cut short, or ${otherCause}`);
  }
}
