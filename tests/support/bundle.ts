import { createHash } from "node:crypto";
import { strFromU8, strToU8, unzipSync, zipSync, type Unzipped } from "fflate";

export async function entriesOf(bundle: Blob): Promise<Unzipped> {
  return unzipSync(new Uint8Array(await bundle.arrayBuffer()));
}

/** All the names and text in a zip, and in the zips inside it. Zeros are dropped, so that UTF-16 reads as ASCII. */
export async function textIn(zip: Blob): Promise<string> {
  const texts = Object.entries(await entriesOf(zip)).map(async ([path, bytes]) => {
    const isZip = bytes[0] === 0x50 && bytes[1] === 0x4b;
    return `${path}\n${isZip ? await textIn(new Blob([bytes.slice()])) : strFromU8(bytes, true).replaceAll("\0", "")}`;
  });
  return (await Promise.all(texts)).join("\n");
}

export function zipOf(entries: Unzipped): File {
  return new File([zipSync(entries, { level: 1 })], "sent.whence.zip");
}

/** A bundle as a sender could alter it: changed, and with sizes and hashes to match. */
export async function altered(bundle: Blob, change: (manifest, entries: Unzipped) => unknown): Promise<File> {
  const entries = await entriesOf(bundle);
  const manifest = JSON.parse(strFromU8(entries["manifest.json"]));
  await change(manifest, entries);
  manifest.entries = manifest.entries.filter(({ path }) => entries[path]);
  for (const entry of manifest.entries) {
    entry.size = entries[entry.path].length;
    entry.sha256 = createHash("sha256").update(entries[entry.path]).digest("hex");
  }
  return zipOf({ ...entries, "manifest.json": strToU8(JSON.stringify(manifest)) });
}

export function nodeIn(manifest, name: string) {
  return manifest.workspace.nodes.find((node) => node.name === name);
}

export function tableIn(manifest, name: string) {
  const node = nodeIn(manifest, name);
  return node.table ?? manifest.outcomes[node.id].result.table;
}

export function cachePath(manifest, name: string): string {
  return `caches/${tableIn(manifest, name).version}.duckdb`;
}

/** `bundle`, with the cache tables that `other` has under the same names. */
export async function withCachesOf(bundle: Blob, other: Blob, names: string[]): Promise<File> {
  const theirs = await entriesOf(other);
  const theirManifest = JSON.parse(strFromU8(theirs["manifest.json"]));
  return altered(bundle, (manifest, entries) => {
    for (const name of names) entries[cachePath(manifest, name)] = theirs[cachePath(theirManifest, name)];
  });
}
