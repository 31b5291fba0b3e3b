import type { Workspace } from "../../model/workspace.ts";
import { EMPTY_HASH, plainHash, plainText, textFile, type Image, type TextFile, type Texts } from "./layout/image.ts";
import { manifestOf, manifestText, type Manifest } from "./layout/manifest.ts";
import { orderText } from "./layout/order.ts";
import { MANIFEST, ORDER, shelfAt } from "./layout/paths.ts";
import { cardFiles, placesOf } from "./layout/render.ts";
import type { Progress } from "./link-records.ts";

/** The folder as it would be without the part of a save that got there before a failure, which is nobody else's edit. */
export function withoutOwnWrites(disk: Texts, last: Texts, pending: Progress["pending"]): Texts {
  const texts = { ...disk };
  for (const [path, hashes = []] of Object.entries(pending)) {
    const hash = disk[path]?.hash ?? null;
    if (hashes.includes(hash) || (!last[path] && (hash === null || hash === EMPTY_HASH))) texts[path] = last[path];
  }
  if (texts[MANIFEST]?.hash === EMPTY_HASH) texts[MANIFEST] = undefined;
  return Object.fromEntries(Object.entries(texts).filter(([, file]) => file));
}

export interface Writes {
  /** In the order of writing, with `whence.json` last. */
  files: [path: string, contents: Blob, file: TextFile][];
  removals: string[];
  /** The folder once they are done. */
  image: Image;
}

/** A file is written only where its part of the workspace has changed, so that it keeps the form that an editor gave it. */
export async function planWrites(workspace: Workspace, last: Image, disk: Texts): Promise<Writes> {
  const places = placesOf(workspace, last);
  const [wanted, had] = [cardFiles({ workspace, places }), cardFiles(last)];
  const unread = new Set(last.unreadable.map(({ path }) => path));
  const isHalfDone = (path: string): boolean => disk[path]?.hash !== last.texts[path]?.hash;

  const halfDone = Object.keys(disk).filter((path) => !last.texts[path] && path !== MANIFEST && path !== ORDER);
  const gone = [...had.keys(), ...halfDone].filter((path) => !wanted.has(path) && disk[path] && !unread.has(path));
  const staying = [...Object.keys(last.leftOut), ...gone.filter((path) => last.foreign.includes(path))];
  const leftOut: Record<string, string> = {};
  for (const path of staying) if (disk[path] && !wanted.has(path)) leftOut[path] = await plainHash(disk[path]);
  const removals = gone.filter((path) => !leftOut[path]);

  const manifest = manifestText(manifestOf({ workspace, places }, last));
  wanted.set(ORDER, orderText({ workspace, places, leftOut })).set(MANIFEST, manifest);
  if (last.manifest) had.set(ORDER, orderText(last)).set(MANIFEST, manifestText(manifestOf(last, last)));
  const hasChanged = (path: string): boolean => wanted.get(path) !== had.get(path) || isHalfDone(path);
  // The order and the logs take up what was edited by hand with the next change, since opening must change nothing.
  const isTouched = last.hasMoved === true || [...wanted.keys()].some(hasChanged);
  const isDue = ([path, text]: [string, string]): boolean =>
    !unread.has(path) &&
    (hasChanged(path) || (isTouched && path !== MANIFEST && !shelfAt(path))) &&
    (!disk[path] || plainText(disk[path].text) !== plainText(text.replace(/^\ufeff/, "")));

  // A new file may hold what an existing one is about to lose.
  const rank = (path: string): number => (path === MANIFEST ? 3 : path === ORDER ? 2 : disk[path] ? 1 : 0);
  const due = [...wanted].filter(isDue).sort(([a], [b]) => rank(a) - rank(b));
  const files = await Promise.all(
    due.map(async ([path, text]): Promise<Writes["files"][number]> => [path, new Blob([text]), await textFile(text)]),
  );
  const written = Object.fromEntries(files.map(([path, , file]) => [path, file]));
  const texts = Object.entries({ ...disk, ...written }).filter(([path]) => !removals.includes(path));
  const image: Image = {
    ...last,
    workspace,
    places,
    leftOut,
    texts: Object.fromEntries(texts),
    manifest: hasChanged(MANIFEST) ? (JSON.parse(manifest) as Manifest) : last.manifest,
    foreign: last.foreign.filter((path) => !written[path]),
    hasMoved: false,
  };
  return { files, removals, image: isTouched || removals.length > 0 ? image : last };
}
