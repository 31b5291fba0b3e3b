/** What a zip's directory says of an entry. None of it is known to be true. */
export interface ListedEntry {
  path: string;
  method: number;
  encrypted: boolean;
  crc: number;
  packedSize: number;
  /** The size once inflated. */
  size: number;
  /** Where its local header starts. */
  offset: number;
}

/** The bytes do not follow the format. Each reader says so in its own words. */
export class BrokenZip extends Error {}

/** The file lacks the record that ends every zip. */
export class CutShortZip extends BrokenZip {}

export const STORED = 0;
export const DEFLATED = 8;
export const LOCAL_HEADER_SIZE = 30;

const LOCAL_HEADER = 0x04034b50;
const DIRECTORY_HEADER = 0x02014b50;
const DIRECTORY_HEADER_SIZE = 46;
const END_RECORD = 0x06054b50;
const END_RECORD_SIZE = 22;
const LONGEST_COMMENT = 0xffff;
const ZIP64_END_RECORD = 0x06064b50;
const ZIP64_END_RECORD_SIZE = 56;
const ZIP64_LOCATOR = 0x07064b50;
const ZIP64_LOCATOR_SIZE = 20;
const ZIP64_FIELD = 1;
const SEE_ZIP64 = 0xffffffff;

/** So many of a zip's last bytes are enough to find its directory. */
export const TAIL_SIZE = ZIP64_END_RECORD_SIZE + ZIP64_LOCATOR_SIZE + END_RECORD_SIZE + LONGEST_COMMENT;

const utf8 = new TextDecoder();

export function slice(bytes: Uint8Array, start: number, length: number): Uint8Array {
  if (start < 0 || start + length > bytes.length) throw new BrokenZip();
  return bytes.subarray(start, start + length);
}

/** A little-endian whole number. */
function integer(bytes: Uint8Array, start: number, length: number): number {
  return slice(bytes, start, length).reduceRight((value, byte) => value * 256 + byte, 0);
}

export interface DirectoryPlace {
  count: number;
  start: number;
  length: number;
}

/** `tail` is the file from `tailStart` to its end. */
export function findDirectory(tail: Uint8Array, tailStart = 0): DirectoryPlace {
  const earliest = Math.max(0, tail.length - END_RECORD_SIZE - LONGEST_COMMENT);
  let end = tail.length - END_RECORD_SIZE;
  while (end >= earliest && integer(tail, end, 4) !== END_RECORD) end--;
  if (end < earliest) throw new CutShortZip();

  const locator = end - ZIP64_LOCATOR_SIZE;
  const place =
    locator >= 0 && integer(tail, locator, 4) === ZIP64_LOCATOR
      ? zip64Place(slice(tail, integer(tail, locator + 8, 8) - tailStart, ZIP64_END_RECORD_SIZE))
      : { count: integer(tail, end + 10, 2), start: integer(tail, end + 16, 4), length: integer(tail, end + 12, 4) };
  if (place.start + place.length > tailStart + end) throw new BrokenZip();
  return place;
}

function zip64Place(record: Uint8Array): DirectoryPlace {
  if (integer(record, 0, 4) !== ZIP64_END_RECORD) throw new BrokenZip();
  return { count: integer(record, 32, 8), start: integer(record, 48, 8), length: integer(record, 40, 8) };
}

function zip64Field(extra: Uint8Array): Uint8Array {
  for (let at = 0; ; at += 4 + integer(extra, at + 2, 2)) {
    if (integer(extra, at, 2) === ZIP64_FIELD) return slice(extra, at + 4, integer(extra, at + 2, 2));
  }
}

function readHeader(header: Uint8Array): ListedEntry {
  const name = slice(header, DIRECTORY_HEADER_SIZE, integer(header, 28, 2));
  const extra = slice(header, DIRECTORY_HEADER_SIZE + name.length, integer(header, 30, 2));
  let wideValues = 0;
  const [size, packedSize, offset] = [24, 20, 42].map((at) => {
    const value = integer(header, at, 4);
    return value === SEE_ZIP64 ? integer(zip64Field(extra), 8 * wideValues++, 8) : value;
  });
  return {
    path: utf8.decode(name),
    method: integer(header, 10, 2),
    encrypted: (integer(header, 8, 2) & 1) === 1,
    crc: integer(header, 16, 4),
    packedSize,
    size,
    offset,
  };
}

/** The directory has the sizes even where a streaming writer left them out of the local headers. */
export function readDirectory(directory: Uint8Array, count: number): ListedEntry[] {
  const entries: ListedEntry[] = [];
  for (let at = 0; at < directory.length;) {
    if (entries.length === count || integer(directory, at, 4) !== DIRECTORY_HEADER) throw new BrokenZip();
    const length = [28, 30, 32].reduce((sum, field) => sum + integer(directory, at + field, 2), DIRECTORY_HEADER_SIZE);
    entries.push(readHeader(slice(directory, at, length)));
    at += length;
  }
  if (entries.length !== count) throw new BrokenZip();
  return entries;
}

/** The lengths of an entry's name, and of all that stands before its data. Undefined where these bytes are no header. */
export function readLocalHeader(header: Uint8Array): { nameLength: number; length: number } | undefined {
  if (header.length < LOCAL_HEADER_SIZE || integer(header, 0, 4) !== LOCAL_HEADER) return undefined;
  const nameLength = integer(header, 26, 2);
  return { nameLength, length: LOCAL_HEADER_SIZE + nameLength + integer(header, 28, 2) };
}
