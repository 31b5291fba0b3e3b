import { withReadingOf } from "../../core/reading-job.ts";
import type { UnreadableFile } from "../../core/session/folder-status.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { cardsOf } from "../../model/cards.ts";
import { allFiles, filesOf } from "../../model/kinds.ts";
import type { SourceFile } from "../../model/recipe.ts";
import type { Workspace } from "../../model/workspace.ts";
import { LIMITS, VeryLarge } from "../exchange/bundle/limits.ts";
import { Malformed, unreadable, type Image } from "./layout/image.ts";
import { foldPath, ORIGINALS } from "./layout/paths.ts";
import { readImage } from "./layout/read.ts";
import { trueCopy, type Scan, type Scanner } from "./scanner.ts";

export interface FolderReading {
  label: string;
  scanner: Scanner;
  scan: Scan;
  last: Image;
  mine: Workspace;
  evenIfVeryLarge: boolean;
  /** An original that is at hand without the folder's copy. */
  stored(file: SourceFile): Promise<unknown>;
}

/** Whoever puts next month's file there takes the figures for next month's. Under a source's file name, it holds that up. */
function notRead(path: string, workspace: Workspace): UnreadableFile {
  const holds = workspace.nodes
    .filter((node) => filesOf(node).some(({ name }) => foldPath(`${ORIGINALS}/${name}`) === foldPath(path)))
    .map(({ id }) => id);
  const wayOut = `Give it to its source in Whence, or move it out of ${ORIGINALS}.`;
  return { ...unreadable(path, new Malformed("is in no figure, since no source reads it", undefined, wayOut)), holds };
}

/** The tracked files as a workspace, with the originals that had to be read for it, by SHA-256. No SQL runs. */
export async function readFolder(
  snapshot: Snapshot,
  { label, scanner, scan, last, mine, evenIfVeryLarge, stored }: FolderReading,
): Promise<{ image: Image; files: Map<string, Blob> }> {
  const files = new Map<string, Blob>();
  const image = await readImage({
    label,
    texts: scan.texts,
    last,
    mine,
    now: snapshot.now(),
    checkCount(cards) {
      const most = Math.max(LIMITS.nodes.most, cardsOf(last.workspace).length, cardsOf(mine).length);
      if (cards > most && !evenIfVeryLarge) throw new VeryLarge("nodes", label);
    },
    async alteredCopy(file) {
      const copy = await scanner.copyOf(scan, file);
      return copy?.isTrue === false ? copy.path : undefined;
    },
    async original(file) {
      const known = files.get(file.sha256) ?? (await stored(file));
      const blob =
        known instanceof Blob ? known : await trueCopy((await scanner.copyOf(scan, file))?.file, file.sha256);
      if (blob) files.set(file.sha256, blob);
      return blob;
    },
    plan: (toRead, recipe) => withReadingOf(snapshot, toRead, {}, ({ reading }) => reading.plan(toRead, recipe)),
  });
  const strangers = await scanner.strangersTo(scan, allFiles(image.workspace));
  const notices = strangers.map((path) => notRead(path, image.workspace));
  return { image: { ...image, unreadable: [...image.unreadable, ...notices] }, files };
}
