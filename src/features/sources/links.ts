import type { Session } from "../../core/session/session.ts";
import { sha256Of } from "../../model/ids.ts";
import { nodesOfKind } from "../../model/workspace.ts";
import { readLink, writeLink, type DiskFile, type LinkedFile } from "../../storage/file-links.ts";

export type { DiskFile, LinkedFile };

/** "locked": the browser wants the person's leave to look, as it may after a restart. */
export type LinkState = "same" | "changed" | "locked" | "missing";

/** The hash of each handle's file when it last had this size and time, so that a look seldom reads it. */
const seen = new WeakMap<DiskFile, { stamp: string; sha256: string }>();

export function findLink(session: Session, file: LinkedFile): Promise<DiskFile | undefined> {
  return readLink(session.host.database, session.id, file);
}

/** Without a handle, ends the link. */
export async function setLink(session: Session, file: LinkedFile, handle: DiskFile | undefined): Promise<void> {
  session.assertWritable();
  const present = nodesOfKind(session.workspace, "source").flatMap(({ id, files }) =>
    files.map(({ sha256 }) => ({ source: id, sha256 })),
  );
  await writeLink(session.host.database, session.id, file, handle, present);
}

/** Compares the file on disk with the source's copy by content: saving it again unchanged is no change. */
export async function linkState(handle: DiskFile, copy: { sha256: string; size: number }): Promise<LinkState> {
  try {
    if (((await handle.queryPermission?.()) ?? "granted") !== "granted") return "locked";
    const file = await handle.getFile();
    if (file.size !== copy.size) return "changed";
    const stamp = `${file.size} ${file.lastModified}`;
    if (seen.get(handle)?.stamp !== stamp) {
      seen.set(handle, { stamp, sha256: await sha256Of(new Uint8Array(await file.arrayBuffer())) });
    }
    return seen.get(handle)?.sha256 === copy.sha256 ? "same" : "changed";
  } catch (error) {
    if (error instanceof DOMException) return error.name === "NotAllowedError" ? "locked" : "missing";
    throw error;
  }
}
