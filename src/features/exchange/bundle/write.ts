import { strToU8, ZipDeflate, ZipPassThrough } from "fflate";
import { BlobZip } from "../../../files/zip/blob-zip.ts";
import { safeFileName } from "../../../model/escaping.ts";
import { FORMAT, type WorkspaceState } from "../../../model/format/format.ts";
import { packRuns } from "../../../model/history/packing.ts";
import type { SourceRun } from "../../../model/history/runs.ts";
import { sha256Of } from "../../../model/ids.ts";
import { freeName } from "../../../model/naming.ts";
import { giveWay } from "../../../model/pace.ts";
import { savedName, type SourceFile } from "../../../model/recipe.ts";
import { EMPTY_SCRATCH } from "../../../model/workspace.ts";
import { foldName } from "../../../sql/names.ts";
import { MANIFEST_PATH, READABLE, readablesOf, type Bundle, type ManifestEntry, type Sending } from "./manifest.ts";
import { pacedJson } from "./paced-json.ts";

/** Small enough that compressing one never holds up the page. */
const CHUNK = 256 * 1024;

type PendingEntry = Pick<ManifestEntry, "path" | "role" | "version"> & { content: Blob | string };

/** How deep a node lies: in the manifest, and in a snapshot among the runs. */
const NODE_LEVEL = { manifest: 3, runs: 4 };

export function runsText(runs: readonly SourceRun[]): Promise<string> {
  return pacedJson(packRuns(runs), NODE_LEVEL.runs);
}

export function manifestText(
  { workspace, outcomes }: WorkspaceState,
  entries: ManifestEntry[],
  now: Date,
  { states = [], habits = {}, digests = {} }: Sending = {},
): Promise<string> {
  const manifest = {
    application: "whence",
    format: FORMAT,
    exportedAt: now.toISOString(),
    states,
    habits,
    digests,
    // Scratch queries are private jottings, which nobody expects to hand on.
    workspace: { ...workspace, scratch: EMPTY_SCRATCH },
    outcomes,
    entries,
  };
  return pacedJson(manifest, NODE_LEVEL.manifest, 2);
}

async function pendingEntries(
  { contents, files, caches }: Bundle,
  originals: readonly SourceFile[],
): Promise<PendingEntry[]> {
  const parts: PendingEntry[] = [];
  for (const { role, folder, extension } of READABLE) {
    const taken = new Set<string>();
    for (const { name, text } of readablesOf(contents.workspace, role)) {
      const wanted = safeFileName(name);
      const free = freeName(taken.has(foldName(wanted)) ? taken : [], wanted);
      taken.add(foldName(free));
      parts.push({ path: `${folder}/${free}.${extension}`, role, content: text });
    }
  }
  for (const [sha256, blob] of files) {
    const file = originals.find((each) => each.sha256 === sha256);
    const name = file ? savedName(file) : "file";
    parts.push({ path: `files/${sha256.slice(0, 16)}/${safeFileName(name)}`, role: "file", content: blob });
  }
  for (const [version, blob] of caches)
    parts.push({ path: `caches/${version}.duckdb`, role: "cache", version, content: blob });
  parts.push({ path: "runs.json", role: "runs", content: await runsText(contents.runs) });
  return parts;
}

/** `originals` give the files their names. `onProgress` may throw, to stop the work. */
export async function writeBundle(
  bundle: Bundle,
  originals: readonly SourceFile[],
  now: Date,
  onProgress: (fraction: number) => void,
): Promise<Blob> {
  const parts = await pendingEntries(bundle, originals);
  const total = parts.reduce(
    (sum, { content }) => sum + (typeof content === "string" ? content.length : content.size),
    0,
  );

  const zip = new BlobZip();
  let done = 0;
  async function add(path: string, bytes: Uint8Array): Promise<void> {
    await giveWay();
    const isZipAlready = bytes[0] === 0x50 && bytes[1] === 0x4b;
    const entry = zip.add(isZipAlready ? new ZipPassThrough(path) : new ZipDeflate(path, { level: 1 }));
    for (let at = 0; at + CHUNK < bytes.length; at += CHUNK) {
      entry.push(bytes.subarray(at, at + CHUNK));
      onProgress(Math.min(1, (done + at) / total));
      await giveWay();
    }
    entry.push(bytes.subarray(Math.max(0, Math.ceil(bytes.length / CHUNK) - 1) * CHUNK), true);
    done += bytes.length;
  }

  const entries: ManifestEntry[] = [];
  for (const { content, ...part } of parts) {
    await giveWay();
    const bytes =
      typeof content === "string" ? new TextEncoder().encode(content) : new Uint8Array(await content.arrayBuffer());
    entries.push({ ...part, size: bytes.length, sha256: await sha256Of(bytes) });
    await add(part.path, bytes);
  }
  const manifest = strToU8(await manifestText(bundle.contents, entries, now, bundle));
  await add(MANIFEST_PATH, manifest);
  await giveWay();
  return zip.end();
}
