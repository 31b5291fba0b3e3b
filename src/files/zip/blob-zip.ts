import { Zip, ZipPassThrough, type ZipInputFile } from "fflate";

/** Writes a zip into Blobs, which the browser may keep on disk. */
export class BlobZip {
  readonly #output: Blob[] = [];
  readonly #zip = new Zip((error, chunk) => {
    if (error) throw error;
    this.#output.push(new Blob([chunk as Uint8Array<ArrayBuffer>]));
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

  end(type = "application/zip"): Blob {
    this.#zip.end();
    return new Blob(this.#output, { type });
  }
}
