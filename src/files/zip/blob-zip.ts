import { Zip, ZipPassThrough, type ZipInputFile } from "fflate";
import { Refusal } from "../../model/refusal.ts";
import type { Gzipped } from "./gzip.ts";

const DEFLATE = 8;
const [GZIP_HEADER, GZIP_TRAILER] = [10, 8];

/** Joining thousands of small Blobs holds up the page, so chunks are gathered up to this many bytes. */
const BLOB_BYTES = 1024 * 1024;

/** fflate writes sizes and offsets in 32 bits. What is left of those is room for the directory. */
const MOST_BYTES = 4_000_000_000;

/** Writes a zip into Blobs, which the browser may keep on disk. */
export class BlobZip {
  readonly #output: Blob[] = [];
  readonly #chunks: Uint8Array<ArrayBuffer>[] = [];
  readonly #wayOut: string;
  #chunkBytes = 0;
  #bytes = 0;
  readonly #zip = new Zip((error, chunk) => {
    if (error) throw error;
    this.#chunks.push(chunk as Uint8Array<ArrayBuffer>);
    this.#bytes += chunk.length;
    if ((this.#chunkBytes += chunk.length) < BLOB_BYTES) return;
    this.#output.push(new Blob(this.#chunks.splice(0)));
    this.#chunkBytes = 0;
  });

  /** `wayOut` ends the refusal of an entry that does not fit. */
  constructor(wayOut = "Put less in it.") {
    this.#wayOut = wayOut;
  }

  #checkRoom(size: number, packedSize = size): void {
    if (Math.max(size, this.#bytes + packedSize) <= MOST_BYTES) return;
    throw new Refusal("too-large", `The file would hold more than 4 GB, the most that Whence can zip. ${this.#wayOut}`);
  }

  /** Gives the entry back, for its content to be pushed. The caller sees to it that this fits. */
  add<Entry extends ZipInputFile>(entry: Entry): Entry {
    this.#zip.add(entry);
    return entry;
  }

  /** Adds an entry whole, and not compressed. */
  store(path: string, bytes: Uint8Array): void {
    this.#checkRoom(bytes.length);
    this.add(new ZipPassThrough(path)).push(bytes, true);
  }

  /** Adds an entry that is compressed already. The frame of a gzip holds the checksum that a zip needs. */
  addGzip(path: string, { gzip, size }: Gzipped): void {
    this.#checkRoom(size, gzip.byteLength);
    const crc = new DataView(gzip.slice(-GZIP_TRAILER)).getInt32(0, true);
    const entry = this.add<ZipInputFile>({ filename: path, compression: DEFLATE, crc, size });
    entry.ondata?.(null, new Uint8Array(gzip).subarray(GZIP_HEADER, -GZIP_TRAILER), true);
  }

  end(type = "application/zip"): Blob {
    this.#zip.end();
    return new Blob([...this.#output, ...this.#chunks], { type });
  }
}
