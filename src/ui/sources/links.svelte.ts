import type { Session } from "../../core/session/session.ts";
import { setLink, type DiskFile, type LinkedFile } from "../../features/sources/links.ts";

/** Links lie outside the workspace's state, so the rows that show them follow this count. */
export const linkChanges = $state({ count: 0 });

export async function changeLink(session: Session, file: LinkedFile, handle: DiskFile | undefined): Promise<void> {
  await setLink(session, file, handle);
  linkChanges.count++;
}

// Only Chromium has these, so TypeScript's DOM library leaves them out.
type PickingWindow = Window & { showOpenFilePicker?(): Promise<DiskFile[]> };
type DroppedItem = DataTransferItem & { getAsFileSystemHandle?(): Promise<FileSystemHandle | null> };

export function hasFileHandles(): boolean {
  return typeof (window as PickingWindow).showOpenFilePicker === "function";
}

/** Undefined where the person closes the picker. */
export async function pickHandle(): Promise<DiskFile | undefined> {
  try {
    return (await (window as PickingWindow).showOpenFilePicker?.())?.[0];
  } catch (error) {
    if (error instanceof DOMException && error.name === "AbortError") return undefined;
    throw error;
  }
}

/** Call it during the drop: its items are void afterwards. A file that is not on disk has no handle. */
export async function droppedHandle(item: DroppedItem): Promise<DiskFile | undefined> {
  if (!hasFileHandles()) return undefined;
  const handle = await item.getAsFileSystemHandle?.().catch(() => null);
  return handle instanceof FileSystemFileHandle ? handle : undefined;
}
