import {
  DEFLATED,
  LOCAL_HEADER_SIZE,
  readLocalHeader,
  STORED,
  type ListedEntry,
} from "../../../files/zip/directory.ts";
import { Refusal } from "../../../model/refusal.ts";
import { damaged, shown } from "./damage.ts";
import { readRange } from "./zip-directory.ts";

const SLICE = 1 << 20;
/** A browser inflates each piece whole, and a piece can grow a thousandfold. */
const PIECE = 1 << 14;
/** Output moves into Blobs of about this size, which the browser may keep on disk. */
const BLOB_PART = 1 << 23;

type Bytes = Uint8Array<ArrayBuffer>;

function packedStream(packed: Blob, label: string): ReadableStream<Bytes> {
  let at = 0;
  return new ReadableStream({
    async pull(controller): Promise<void> {
      if (at >= packed.size) return controller.close();
      const slice = await readRange(packed, at, (at += SLICE), label);
      for (let start = 0; start < slice.length; start += PIECE)
        controller.enqueue(slice.subarray(start, start + PIECE));
    },
  });
}

/** An entry's content. It stops at the first piece past the stated size, so a header that lies gains nothing. */
export async function unpack(file: Blob, entry: ListedEntry, label: string, signal?: AbortSignal): Promise<Blob> {
  const fault = (cause: string): Refusal => damaged(label, `${shown(entry.path)} ${cause}`);
  if (entry.encrypted) throw fault("is locked with a password");
  if (entry.method !== STORED && entry.method !== DEFLATED) throw fault("is packed in a way that bundles do not use");
  const header = readLocalHeader(await readRange(file, entry.offset, entry.offset + LOCAL_HEADER_SIZE, label));
  if (!header) throw fault("is not where the zip says it is");

  const start = entry.offset + header.length;
  const packed = packedStream(file.slice(start, start + entry.packedSize), label);
  const reader = (
    entry.method === STORED ? packed : packed.pipeThrough(new DecompressionStream("deflate-raw"))
  ).getReader();
  const parts: Blob[] = [];
  let pieces: Bytes[] = [];
  let size = 0;
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      signal?.throwIfAborted();
      size += next.value.length;
      if (size > entry.size) throw fault("inflates past its stated size");
      pieces.push(next.value);
      if (size < (parts.length + 1) * BLOB_PART) continue;
      parts.push(new Blob(pieces));
      pieces = [];
      await new Promise((resolve) => setTimeout(resolve));
    }
  } catch (error) {
    reader.cancel().catch(() => undefined);
    signal?.throwIfAborted();
    throw error instanceof Refusal ? error : fault("cannot be unpacked");
  }
  if (size < entry.size) throw fault("is cut short");
  return new Blob([...parts, ...pieces]);
}

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

/** The zip's own checksum, which is all that covers the manifest. */
export function crc32(bytes: Uint8Array): number {
  let crc = -1;
  for (let at = 0; at < bytes.length; at++) crc = (crc >>> 8) ^ CRC_TABLE[(crc ^ bytes[at]) & 0xff];
  return ~crc >>> 0;
}
