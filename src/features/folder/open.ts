import { assetsFor } from "../../core/session/assets.ts";
import { merged } from "../../model/edits/merge.ts";
import type { Contents } from "../../model/format/format.ts";
import { isIrreplaceable } from "../../model/format/needs.ts";
import { newId } from "../../model/ids.ts";
import { sameContent } from "../../model/origins.ts";
import type { Outcome } from "../../model/outcomes.ts";
import { carryOver } from "../../model/received.ts";
import { Refusal } from "../../model/refusal.ts";
import { emptyWorkspace, findNode, nodesOfKind, type Workspace } from "../../model/workspace.ts";
import { readFolderRecords } from "../../storage/folder-records.ts";
import { Folder, type FolderHandle, type ReadableFolder } from "../../storage/folder.ts";
import type { Bundle } from "../exchange/bundle/manifest.ts";
import { receive } from "../exchange/bundle/receive.ts";
import { freeWorkspaceName } from "../workspaces/commands.ts";
import { storeNew, type WorkspaceEntry, type WorkspaceManager } from "../workspaces/manager.ts";
import { isAmong, stepsBetween } from "./conflicts.ts";
import { getPermission, manifestIn } from "./keep.ts";
import { keeperOf } from "./keeper.ts";
import { blankImage } from "./layout/image.ts";
import { MANIFEST } from "./layout/paths.ts";
import { Link } from "./link.ts";
import { readFolder } from "./read-folder.ts";
import { readHistory, type History } from "./read-history.ts";
import { Scanner, trueCopy } from "./scanner.ts";

export interface Opened {
  /** Some of what `.whence` holds could not be read, so runs and pins may be missing. */
  lacksHistory?: boolean;
}

/** A second clone is another folder, and so becomes a workspace of its own. */
async function keptIn(
  manager: WorkspaceManager,
  folder: Folder,
  identity?: string,
): Promise<WorkspaceEntry | undefined> {
  const { database } = manager.host;
  for (const entry of await manager.refresh()) {
    const { handle } = await readFolderRecords(database, entry.id);
    if (!handle || !(await folder.isSameAs(new Folder(handle as FolderHandle)))) continue;
    const known = (await Link.load(database, entry.id))?.agreement.image.manifest?.identity;
    if (!known || !identity || known === identity) return entry;
  }
  return undefined;
}

/** A present result that can be computed here is, even where the folder holds its rows for a pin. */
function toBeRun(contents: Contents): Contents {
  const outcomes = Object.entries(contents.outcomes).map(([id, outcome]): [string, Outcome] => {
    const { result, ...rest } = outcome;
    return [id, result && isIrreplaceable(result.table, result) ? outcome : rest];
  });
  return { ...contents, outcomes: Object.fromEntries(outcomes) };
}

/** The tracked workspace with the runs of a state, which may be older, and with that state's side of each conflict. */
function withHistory(tracked: Workspace, history: History): Bundle {
  const { contents, ...assets } = receive(toBeRun(history.contents), history.caches, history.digests);
  const held = stepsBetween(tracked, contents.workspace).filter((each) => isAmong(history.state.held, each));
  const { createdAt, collapsed } = contents.workspace;
  const workspace = { ...merged(tracked, contents.workspace, held), createdAt, collapsed };
  let { outcomes } = contents;
  for (const source of nodesOfKind(workspace, "source")) {
    const [stored, received] = [history.contents, contents].map((each) => findNode(each.workspace, source.id));
    if (stored?.kind !== "source" || received?.kind !== "source") continue;
    const isSame = source.typed ? sameContent(stored, source) : stored.table.version === source.table.version;
    if (isSame) outcomes = carryOver(outcomes, source.id, received.table.version, source.table.version);
  }
  const kinds = Object.entries(outcomes).filter(
    ([id]) => findNode(workspace, id)?.kind === findNode(contents.workspace, id)?.kind,
  );
  const joined = { workspace, outcomes: Object.fromEntries(kinds), runs: contents.runs };
  return { ...assets, files: history.files, contents: joined };
}

/** A folder that can only be read gives a workspace with no tie to it. */
async function store(
  manager: WorkspaceManager,
  folder: ReadableFolder,
  identity: string | undefined,
  evenIfVeryLarge: boolean,
): Promise<WorkspaceEntry & Opened> {
  const { host } = manager;
  const scanner = new Scanner(folder);
  const scan = await scanner.scan(evenIfVeryLarge);
  if (!scan?.texts[MANIFEST]?.text) {
    throw new Refusal(
      "not-a-workspace",
      `${folder.name} has no ${MANIFEST}. Choose a folder that Whence keeps a workspace in.`,
    );
  }
  const { history, lacksHistory } = await readHistory(folder, {
    identity,
    evenIfVeryLarge,
    original: async (file) => trueCopy((await scanner.copyOf(scan, file))?.file, file.sha256),
  });
  const blank = emptyWorkspace(folder.name.trim().slice(0, 100).trim() || "Folder", host.now());
  const { image, files } = await readFolder(manager.session.snapshot, {
    label: `The folder ${folder.name}`,
    scanner,
    scan,
    last: blankImage(blank),
    mine: blank,
    evenIfVeryLarge,
    stored: async ({ sha256 }) => history?.files.get(sha256),
  });
  // Without a tie, nothing would hold back the cards of such a file, or read it again.
  if (!(folder instanceof Folder) && image.unreadable.length > 0) {
    const cause = image.unreadable[0].message;
    throw new Refusal("unreadable-file", `${folder.name} was not opened. ${cause} Then drop the folder once more.`);
  }
  const { contents, ...past }: Bundle = history
    ? withHistory(image.workspace, history)
    : { contents: { workspace: image.workspace, outcomes: {}, runs: [] }, files: new Map(), caches: new Map() };

  await manager.settle();
  const name = await freeWorkspaceName(manager, contents.workspace.name);
  const assets = assetsFor(contents, { ...past, files: new Map([...past.files, ...files]) });
  const entry = await storeNew(host, { ...contents, workspace: { ...contents.workspace, name } }, assets);
  if (!(folder instanceof Folder)) return { ...entry, lacksHistory };
  const alias = name === contents.workspace.name ? undefined : name;
  const agreement = {
    image: { ...image, hasMoved: false },
    conflicts: history?.state.held ?? [],
    alias,
    evenIfVeryLarge,
  };
  // Carrying on in a history that was read in part would delete the rest of it.
  const progress = history?.isWhole
    ? {
        pending: {},
        copy: history.copy,
        stateHashes: [history.stateHash],
        digest: "as-opened",
        writtenAt: history.state.writtenAt,
      }
    : { pending: {}, copy: newId(), stateHashes: [] };
  await new Link(host.database, entry.id, folder, agreement, progress).store();
  return { ...entry, lacksHistory };
}

export async function open(manager: WorkspaceManager, folder: Folder, evenIfVeryLarge: boolean): Promise<Opened> {
  await getPermission(folder);
  return manager.changes.run(async () => {
    const manifest = await manifestIn(folder);
    const known = manifest === undefined ? undefined : await keptIn(manager, folder, manifest?.identity);
    const entry: WorkspaceEntry & Opened = known ?? (await store(manager, folder, manifest?.identity, evenIfVeryLarge));
    if (entry.id !== manager.session.id) {
      if (known) await manager.settle();
      await manager.show(entry);
    }
    await keeperOf(manager.session).look();
    return entry;
  });
}

export function openCopy(manager: WorkspaceManager, folder: ReadableFolder, evenIfVeryLarge: boolean): Promise<Opened> {
  return manager.changes.run(async () => {
    const entry = await store(manager, folder, (await manifestIn(folder))?.identity, evenIfVeryLarge);
    await manager.show(entry);
    return entry;
  });
}
