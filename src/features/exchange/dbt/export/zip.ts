import { BlobZip } from "../../../../files/zip/blob-zip.ts";

/** Nothing is compressed, since Parquet already is and the rest is small. */
export async function zipProject(folder: string, files: ReadonlyMap<string, Blob>): Promise<Blob> {
  const zip = new BlobZip();
  for (const [path, blob] of files) zip.store(`${folder}/${path}`, new Uint8Array(await blob.arrayBuffer()));
  return zip.end();
}
