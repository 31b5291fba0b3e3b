import { Zip, ZipPassThrough, type ZipInputFile } from "fflate";

const DEFLATE = 8;
const [GZIP_HEADER, GZIP_TRAILER] = [10, 8];

/** Joining thousands of small Blobs holds up the page, so chunks are gathered up to this many bytes. */
const BLOB_BYTES = 1024 * 1024;

/** Writes a zip into Blobs, which the browser may keep on disk. */
export class BlobZip {
  readonly #output: Blob[] = [];
  readonly #chunks: Uint8Array<ArrayBuffer>[] = [];
  #chunkBytes = 0;
  readonly #zip = new Zip((error, chunk) => {
    if (error) throw error;
    this.#chunks.push(chunk as Uint8Array<ArrayBuffer>);
    if ((this.#chunkBytes += chunk.length) < BLOB_BYTES) return;
    this.#output.push(new Blob(this.#chunks.splice(0)));
    this.#chunkBytes = 0;
  });

  /** Gives the entry back, for its content to be pushed. */
  add<Entry extends ZipInputFile>(entry: Entry): Entry {
    this.#zip.add(entry);
    return entry;
  }

  /** Adds an entry whole, and not compressed. */
  store(path: string, bytes: Uint8Array): void {
    this.add(new ZipPassThrough(path)).push(bytes, true);
  }

  /** Adds an entry that is compressed already. The frame of a gzip holds the checksum and the size that a zip needs. */
  addGzip(path: string, gzip: ArrayBuffer): void {
    const trailer = new DataView(gzip.slice(-GZIP_TRAILER));
    const [crc, size] = [trailer.getInt32(0, true), trailer.getUint32(4, true)];
    const entry = this.add<ZipInputFile>({ filename: path, compression: DEFLATE, crc, size });
    entry.ondata?.(null, new Uint8Array(gzip).subarray(GZIP_HEADER, -GZIP_TRAILER), true);
  }

  end(type = "application/zip"): Blob {
    this.#zip.end();
    return new Blob([...this.#output, ...this.#chunks], { type });
  }
}
