import { damaged, shown } from "./limits.ts";
import { MANIFEST_PATH, type ManifestEntry } from "./manifest.ts";
import type { ListedEntry } from "./zip.ts";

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
