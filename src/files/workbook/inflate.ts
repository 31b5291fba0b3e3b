import { Damage } from "../grid/unreadable.ts";
import type { ZipEntry } from "./zip.ts";

/** As `inflate`, save that a piece holds only until the next is asked for. */
export type Inflate = (entry: ZipEntry) => AsyncIterable<Uint8Array>;

const STORED = 0;
const DEFLATED = 8;
const GZIP_HEADER = [0x1f, 0x8b, DEFLATED, 0, 0, 0, 0, 0, 0, 0xff];
// A browser inflates each piece whole, and a piece can grow a thousandfold.
const PIECE_SIZE = 0xffff;

/** Bytes as one block of a deflate stream, not compressed. */
function storedBlock(piece: Uint8Array, isLast: boolean): Uint8Array {
  const block = new Uint8Array(5 + piece.length);
  block.set([Number(isLast), piece.length, piece.length >> 8, ~piece.length, ~piece.length >> 8]);
  block.set(piece, 5);
  return block;
}

/** gzip is the same deflate stream with the same checksum as zip, so in this wrapping native code checks it. */
function* asGzip({ data, method, crc, size }: ZipEntry): Generator<Uint8Array> {
  yield Uint8Array.from(GZIP_HEADER);
  for (let start = 0; start < data.length; start += PIECE_SIZE) {
    const piece = data.subarray(start, start + PIECE_SIZE);
    yield method === STORED ? storedBlock(piece, start + PIECE_SIZE >= data.length) : piece;
  }
  yield Uint8Array.from([crc, size].flatMap((word) => [word, word >> 8, word >> 16, word >> 24]));
}

async function feed(writer: WritableStreamDefaultWriter<BufferSource>, pieces: Iterable<Uint8Array>): Promise<void> {
  for (const piece of pieces) await writer.write(piece as Uint8Array<ArrayBuffer>);
  await writer.close();
}

/**
 * An entry's content, piece by piece. Nothing read from it can be trusted until the end, where the checksum is.
 * zip.js could do this, but takes 1.8 times the processor's time on a sheet of 200,000 rows in Chromium.
 */
export async function* inflate(entry: ZipEntry): AsyncGenerator<Uint8Array> {
  const corrupt = (): never => {
    throw new Damage(`its part ${entry.name} fails its checksum`);
  };
  if (entry.method !== STORED && entry.method !== DEFLATED) {
    throw new Damage(`its part ${entry.name} is packed in a way that workbooks do not use`);
  }
  if (entry.size === 0 && entry.crc === 0) return;

  const { readable, writable } = new DecompressionStream("gzip");
  // A failure to write fails the reader too.
  feed(writable.getWriter(), asGzip(entry)).catch(() => {});
  const reader = readable.getReader();
  let size = 0;
  try {
    for (;;) {
      const { done, value } = await reader.read().catch(corrupt);
      if (done) break;
      size += value.length;
      if (size > entry.size) corrupt();
      yield value;
    }
    if (size !== entry.size) corrupt();
  } finally {
    reader.cancel().catch(() => {});
  }
}
