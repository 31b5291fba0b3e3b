import * as zip from "@zip.js/zip.js/lib/zip-core-custom.js";
import { BrokenZip, CutShortZip, listZip } from "../../../files/zip/directory.ts";
import { giveWay } from "../../../model/pace.ts";
import { messageOf, Refusal } from "../../../model/refusal.ts";
import { checkLimit, damaged, shown } from "./limits.ts";

/** What a zip's directory says of an entry. */
export interface ListedEntry {
  path: string;
  /** Once inflated. */
  size: number;
  /** It stops at the first piece past the stated size, so a header that lies gains nothing. */
  unpack(signal?: AbortSignal): Promise<Blob>;
}

type Bytes = Uint8Array<ArrayBuffer>;

/** Well over a header with the longest path that export writes. */
const ROOM_PER_ENTRY = 1024;
const SLICE = 1 << 20;
/** A browser inflates each piece whole, and a piece can grow a thousandfold. */
const PIECE = 1 << 14;
/** Output moves into Blobs of about this size, which the browser may keep on disk. */
const BLOB_PART = 1 << 23;
const [STORED, DEFLATED] = [0, 8];

const FAULTS = new Map([
  [zip.ERR_LOCAL_FILE_HEADER_NOT_FOUND, "is not where the zip says it is"],
  [zip.ERR_ENTRY_DATA_OUT_OF_BOUNDS, "is cut short"],
  [zip.ERR_INVALID_UNCOMPRESSED_SIZE, "inflates past its stated size"],
  [zip.ERR_INVALID_CRC32, "fails its checksum"],
]);

/** Unlike the library's own reader of Blobs, it bounds what is read at once, and tells a lost file from a damaged one. */
class PickedFile extends zip.Reader<Blob> {
  readonly #file: Blob;
  readonly #label: string;

  constructor(file: Blob, label: string) {
    super(file);
    this.#file = file;
    this.#label = label;
    this.size = file.size;
  }

  override async readUint8Array(start: number, length: number): Promise<Bytes> {
    const range = this.#file.slice(start, start + length);
    // Only the directory is read in one large piece.
    checkLimit("entries", range.size / ROOM_PER_ENTRY, this.#label);
    try {
      return new Uint8Array(await range.arrayBuffer());
    } catch (cause) {
      const message = `${this.#label} could not be read. It may have been moved or changed. Pick it again.`;
      throw new Refusal("unreadable-file", message, { cause });
    }
  }

  override createReadable({ offset = 0, size = this.size }: zip.CreateReadableOptions = {}): ReadableStream<Bytes> {
    let done = 0;
    return new ReadableStream({
      pull: async (controller): Promise<void> => {
        if (done >= size) return controller.close();
        const slice = await this.readUint8Array(offset + done, Math.min(SLICE, size - done));
        done += SLICE;
        for (let at = 0; at < slice.length; at += PIECE) controller.enqueue(slice.subarray(at, at + PIECE));
      },
    });
  }
}

async function unpack(entry: zip.Entry, label: string, signal?: AbortSignal): Promise<Blob> {
  const fault = (cause: string): Refusal => damaged(label, `${shown(entry.filename)} ${cause}`);
  const { compressionMethod: method, compressedSize, uncompressedSize } = entry;
  if (entry.encrypted) throw fault("is locked with a password");
  if (entry.directory || (method !== STORED && method !== DEFLATED))
    throw fault("is packed in a way that bundles do not use");
  if (method === STORED && compressedSize < uncompressedSize) throw fault("is cut short");
  const parts: Blob[] = [];
  const pieces: Bytes[] = [];
  let size = 0;
  async function write(piece: Bytes): Promise<void> {
    pieces.push(piece);
    if ((size += piece.length) < (parts.length + 1) * BLOB_PART) return;
    parts.push(new Blob(pieces.splice(0)));
    await giveWay();
  }
  try {
    await entry.getData(new WritableStream({ write }), { signal });
  } catch (error) {
    signal?.throwIfAborted();
    throw error instanceof Refusal ? error : fault(FAULTS.get(messageOf(error)) ?? "cannot be unpacked");
  }
  return new Blob([...parts, ...pieces]);
}

/** Lists a zip from its end, without reading the entries, and refuses one that states more than the limits allow. */
export async function listEntries(file: Blob, label: string): Promise<ListedEntry[]> {
  const entries: ListedEntry[] = [];
  let [size, packedSize] = [0, 0];
  try {
    for await (const entry of listZip(new PickedFile(file, label))) {
      await giveWay();
      entries.push({
        path: entry.filename,
        size: entry.uncompressedSize,
        unpack: (signal) => unpack(entry, label, signal),
      });
      checkLimit("entries", entries.length, label);
      checkLimit("bytes", (size += entry.uncompressedSize), label);
      // Entries that share their bytes would have a small file read over and over.
      if ((packedSize += entry.compressedSize) > file.size) throw new BrokenZip();
    }
    return entries;
  } catch (error) {
    if (!(error instanceof BrokenZip)) throw error;
    const otherCause = error instanceof CutShortZip ? "is not a zip file" : "its list of entries is broken";
    throw damaged(label, `it is cut short, or ${otherCause}`);
  }
}
