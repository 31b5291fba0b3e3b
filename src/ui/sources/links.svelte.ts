import type { Session } from "../../core/session/session.ts";
import { setLink, type DiskFile, type LinkedFile } from "../../features/sources/links.ts";

/** Links lie outside the workspace's state, so the rows that show them follow this count. */
export const linkChanges = $state({ count: 0 });

export async function changeLink(session: Session, file: LinkedFile, handle: DiskFile | undefined): Promise<void> {
  await setLink(session, file, handle);
  linkChanges.count++;
}
