import * as v from "valibot";
import { cardsOf } from "../../../model/cards.ts";
import { FORMAT, parseOrRefuse, readContents, refuseNewerFormat, type Contents } from "../../../model/format/format.ts";
import { repeatedTyped } from "../../../model/history/packed-typed.ts";
import { sha256Of } from "../../../model/ids.ts";
import { giveWay } from "../../../model/pace.ts";
import { Refusal } from "../../../model/refusal.ts";
import { checkContents } from "./check-contents.ts";
import { checkLimit, damaged, DEEPEST_NESTING, LIMITS, shown, VeryLarge } from "./limits.ts";
import {
  EntriesSchema,
  MANIFEST_PATH,
  ManifestSchema,
  READABLE,
  readablesOf,
  SendingSchema,
  type Bundle,
  type ManifestEntry,
} from "./manifest.ts";
import { listEntries, type ListedEntry } from "./zip.ts";

async function bytesOf(blob: Blob, label: string): Promise<Uint8Array> {
  try {
    return new Uint8Array(await blob.arrayBuffer());
  } catch (cause) {
    const message = `${label} does not fit in this browser's memory. Close other tabs, or ask for it without stored results.`;
    throw new Refusal("too-large", message, { cause });
  }
}

/** A person may review the .sql and .md files, so they must be what would run and show. */
async function checkReadables({ workspace }: Contents, entries: ManifestEntry[], label: string): Promise<void> {
  for (const { role, noun } of READABLE) {
    const nodes = readablesOf(workspace, role);
    const files = entries.filter((entry) => entry.role === role);
    if (files.length !== nodes.length) throw damaged(label, `it does not have one ${noun} file for each ${role}`);
    for (const [at, { name, text }] of nodes.entries()) {
      if ((await sha256Of(new TextEncoder().encode(text))) === files[at].sha256) continue;
      throw damaged(label, `${shown(files[at].path)} is not the ${noun} that its manifest gives for ${name}`);
    }
  }
}

export type ReadBundle = Bundle & v.InferOutput<typeof SendingSchema>;

export interface OpenOptions {
  signal?: AbortSignal;
  /** The person has agreed to open one that is refused as `VeryLarge`. */
  evenIfVeryLarge?: boolean;
}

/** Checks a bundle's shape, sizes and hashes, the cheapest first. `label` names it in a refusal. */
export async function readBundle(
  file: Blob,
  label: string,
  { signal, evenIfVeryLarge }: OpenOptions = {},
): Promise<ReadBundle> {
  function checkSize(limit: "nodes" | "json", amount: number): void {
    if (!evenIfVeryLarge && amount > LIMITS[limit].most) throw new VeryLarge(limit, label);
  }
  const changed = ({ path }: ManifestEntry): Refusal => damaged(label, `${shown(path)} has been changed`);
  const readJson = async (blob: Blob, path: string): Promise<unknown> =>
    parseJson(await bytesOf(blob, label), path, label);
  async function readEntry([listed, zipped]: [ManifestEntry, ListedEntry]): Promise<Blob> {
    const blob = await zipped.unpack(signal);
    if ((await sha256Of(await bytesOf(blob, label))) !== listed.sha256) throw changed(listed);
    return blob;
  }
  if (file.size === 0) throw new Refusal("empty-file", `${label} is empty.`);
  const zipped = await listEntries(file, label);
  checkPaths(zipped, label);
  const manifestEntry = findManifest(zipped);
  checkSize("json", manifestEntry?.size ?? 0);
  const manifest = manifestEntry && (await readJson(await manifestEntry.unpack(signal), MANIFEST_PATH));
  if (!manifestEntry || !v.is(ManifestSchema, manifest)) {
    throw new Refusal("not-a-bundle", `${label} is not a Whence bundle: it has no ${MANIFEST_PATH} from Whence.`);
  }
  refuseNewerFormat(manifest.format, label);

  const { entries } = parseOrRefuse(EntriesSchema, manifest, label);
  const sending = parseOrRefuse(SendingSchema, manifest, label);
  checkLimit("entries", entries.length, label);
  checkPaths(entries, label);
  const pairs = pairEntries(entries, zipped, manifestEntry, label);
  for (const [listed, { size }] of pairs) if (size !== listed.size) throw changed(listed);

  const history = pairs.find(([{ role }]) => role === "runs");
  if (!history) throw damaged(label, "its run history is missing");
  checkSize("json", history[0].size);
  const runs = await readJson(await readEntry(history), shown(history[0].path));
  const originals = new Map(entries.filter(({ role }) => role === "file").map(({ sha256, size }) => [sha256, size]));
  checkLimit("repeatedTyped", repeatedTyped(runs), label);
  await giveWay();
  const sent = readContents({ ...manifest, runs }, label);
  for (const { workspace } of [sent, ...sent.runs.flatMap(({ snapshot }) => snapshot ?? [])]) {
    checkSize("nodes", cardsOf(workspace).length);
  }
  await giveWay();
  const contents = checkContents(sent, originals, label);
  // A migration may have rewritten the SQL.
  if (manifest.format === FORMAT) await checkReadables(contents, entries, label);

  const files = new Map<string, Blob>();
  const caches = new Map<string, Blob>();
  for (const pair of pairs.filter((each) => each !== history)) {
    const [{ role, version, sha256 }] = pair;
    const blob = await readEntry(pair);
    if (role === "file") files.set(sha256, blob);
    if (role === "cache" && version) caches.set(version, blob);
  }
  return { contents, files, caches, ...sending };
}

const [QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = new TextEncoder().encode('"\\[]{}');

function nestsTooDeeply(bytes: Uint8Array): boolean {
  let depth = 0;
  let inText = false;
  for (let at = 0; at < bytes.length && depth <= DEEPEST_NESTING; at++) {
    const byte = bytes[at];
    if (byte === BACKSLASH) at++;
    else if (byte === QUOTE) inText = !inText;
    else if (inText) continue;
    else if (byte === OPEN_LIST || byte === OPEN_OBJECT) depth++;
    else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) depth--;
  }
  return depth > DEEPEST_NESTING;
}

export function parseJson(bytes: Uint8Array, path: string, label: string): unknown {
  if (nestsTooDeeply(bytes)) {
    const cause = `${path} is nested more than ${DEEPEST_NESTING} deep, which is the limit for a bundle`;
    throw new Refusal("too-large", `${label} cannot be opened: ${cause}. Ask for it as Whence exported it.`);
  }
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch {
    throw damaged(label, `${path} is not valid JSON`);
  }
}

/** Folders, and what Finder and Explorer leave in a folder that is zipped again. None of it is read. */
const LITTER = /\/$|(^|\/)(__MACOSX\/.*|\._[^/]*|\.DS_Store|Thumbs\.db|desktop\.ini)$/i;

function isOdd(path: string): boolean {
  const steps = path.replace(/\/$/, "").split("/");
  return /[\\\p{Cc}]|^[a-z]:/iu.test(path) || steps.some((step) => ["", ".", ".."].includes(step));
}

export function checkPaths(entries: readonly { path: string }[], label: string): void {
  const seen = new Set<string>();
  for (const { path } of entries) {
    if (isOdd(path)) throw damaged(label, `the path "${shown(path)}" is not one that a bundle may hold`);
    if (seen.has(path)) throw damaged(label, `it holds ${shown(path)} twice`);
    seen.add(path);
  }
}

/** At the top, or inside the one folder that zipping an unpacked bundle puts around it. */
export function findManifest(zipped: readonly ListedEntry[]): ListedEntry | undefined {
  return (
    zipped.find(({ path }) => path === MANIFEST_PATH) ??
    zipped.find(({ path }) => path.slice(path.indexOf("/") + 1) === MANIFEST_PATH && !LITTER.test(path))
  );
}

/** macOS takes accents apart, and Windows may write them in a code page. The hash tells whether a match is right. */
function looseSpelling(path: string): string {
  return path.normalize("NFC").replace(/[^ -~]+/g, "?");
}

/** The zip's entry for each that the manifest lists. Refuses where either has one that the other lacks. */
export function pairEntries(
  listed: readonly ManifestEntry[],
  zipped: readonly ListedEntry[],
  manifest: ListedEntry,
  label: string,
): [ManifestEntry, ListedEntry][] {
  const folder = manifest.path.slice(0, -MANIFEST_PATH.length);
  const left = new Map(zipped.filter((entry) => entry !== manifest).map((entry) => [entry.path, entry]));
  const take = (path: string | undefined): ListedEntry | undefined => {
    const entry = left.get(path ?? "");
    left.delete(path ?? "");
    return entry;
  };
  const exact = listed.map(({ path }) => take(folder + path));
  const respelled = new Map<string, string[]>();
  for (const path of left.keys()) {
    const spelling = looseSpelling(path);
    if (!respelled.get(spelling)?.push(path)) respelled.set(spelling, [path]);
  }

  const pairs = listed.map((entry, at): [ManifestEntry, ListedEntry] => {
    const path = folder + entry.path;
    const found = exact[at] ?? take(path.normalize("NFD")) ?? take(respelled.get(looseSpelling(path))?.shift());
    if (!found) throw damaged(label, `${shown(entry.path)} is missing`);
    return [entry, found];
  });
  const stray = [...left.keys()].find((path) => !LITTER.test(path));
  if (stray !== undefined) throw damaged(label, `it holds ${shown(stray)}, which its manifest does not list`);
  return pairs;
}
