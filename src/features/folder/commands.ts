import type { Session } from "../../core/session/session.ts";
import { droppedEntries } from "../../storage/dropped-folder.ts";
import { Folder } from "../../storage/folder.ts";
import type { WorkspaceManager } from "../workspaces/manager.ts";
import type { Opened } from "./open.ts";

export { entriesOf } from "../../storage/dropped-folder.ts";
export { HoldsOtherThings } from "./refusals.ts";

export interface KeepOptions {
  /** The person has agreed to a folder that is refused as `HoldsOtherThings`. */
  evenIfNotEmpty?: boolean;
}

export interface OpenFolderOptions {
  /** The person has agreed to open one that is refused as `VeryLarge`. */
  evenIfVeryLarge?: boolean;
}

/** Keeps the open workspace in the folder from now on. A folder with another workspace is refused as "folder-taken". */
export function keepInFolder(
  manager: WorkspaceManager,
  handle: FileSystemDirectoryHandle,
  { evenIfNotEmpty = false }: KeepOptions = {},
): Promise<void> {
  return manager.changes.run(async () =>
    (await import("./keep.ts")).keep(manager.session, new Folder(handle), evenIfNotEmpty),
  );
}

/** Opens the workspace that the folder holds, and runs none of its SQL. */
export async function openFolder(
  manager: WorkspaceManager,
  handle: FileSystemDirectoryHandle,
  { evenIfVeryLarge = false }: OpenFolderOptions = {},
): Promise<Opened> {
  return (await import("./open.ts")).open(manager, new Folder(handle), evenIfVeryLarge);
}

/** For a browser that can read a dropped folder and never write to it. */
export async function openFolderCopy(
  manager: WorkspaceManager,
  entry: FileSystemDirectoryEntry,
  { evenIfVeryLarge = false }: OpenFolderOptions = {},
): Promise<Opened> {
  return (await import("./open.ts")).openCopy(manager, droppedEntries(entry), evenIfVeryLarge);
}

/** Asks for permission again, so call it from a click. It rejects if the folder is still behind. */
export async function reconnectFolder(session: Session): Promise<void> {
  const keeper = (await import("./keeper.ts")).keeperOf(session);
  await keeper.link?.folder.askForPermission();
  await keeper.flush();
}

/** Taking the version of the folder is a step that can be undone. */
export async function settleConflict(session: Session, id: string, choice: "mine" | "theirs"): Promise<void> {
  await (await import("./keeper.ts")).keeperOf(session).settle(id, choice);
}

/** Leaves the folder as it is. */
export async function stopKeeping(session: Session): Promise<void> {
  await (await import("./keeper.ts")).keeperOf(session).replace(undefined);
}
