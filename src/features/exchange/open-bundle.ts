import { assetsFor, rebuildableVersions, storable } from "../../core/session/assets.ts";
import type { Session } from "../../core/session/session.ts";
import { cancellation } from "../../engine/errors.ts";
import { safeFileName } from "../../model/escaping.ts";
import type { Contents } from "../../model/format/format.ts";
import { keptFiles } from "../../model/format/needs.ts";
import { canRebuild, type Analysis } from "../../model/freshness/freshness.ts";
import { isKept } from "../../model/history/kept.ts";
import { allFiles, filesOf } from "../../model/kinds.ts";
import { waitOf } from "../../model/origins.ts";
import type { SourceFile } from "../../model/recipe.ts";
import { counted, listSome } from "../../model/wording.ts";
import { findNode, nodesOfKind } from "../../model/workspace.ts";
import { freeWorkspaceName } from "../workspaces/commands.ts";
import { storeNew, type WorkspaceManager } from "../workspaces/manager.ts";
import { noteExported } from "../workspaces/usage.ts";
import { cachesAtHand, filesAtHand } from "./bundle-assets.ts";
import { BUNDLE_SUFFIX, type Bundle } from "./bundle/manifest.ts";
import { withFilesAtHand } from "./bundle/missing.ts";
import { withoutHistory } from "./bundle/present.ts";
import type { OpenOptions } from "./bundle/read.ts";
import { receive } from "./reception.ts";
import { withWorkbooksTrimmed } from "./trim-for-handover.ts";

export { VeryLarge } from "./bundle/limits.ts";

export function isBundleName(fileName: string): boolean {
  // A browser numbers a second download as "July.whence (1).zip".
  return /\.whence( ?\(\d+\))?\.zip$/i.test(fileName);
}

/** With none of these, the bundle is a whole backup. */
export interface BundleOptions {
  /** Off, only the tables that cannot be rebuilt go along. */
  caches?: boolean;
  /** Off, there are no runs, and nothing that was deleted or replaced. */
  history?: boolean;
  /** No history, and of each workbook only the sheets that are read. */
  handover?: boolean;
}

function originalsOf({ workspace, runs }: Contents): SourceFile[] {
  return [...allFiles(workspace), ...keptFiles(runs).values()];
}

/** What was wanted and is no longer stored, as sentences. */
function losses(analysis: Analysis, wanted: Contents, { contents, files, caches }: Bundle): string[] {
  const waiting = wanted.workspace.nodes.filter(
    (node) => !waitOf(node) && waitOf(findNode(contents.workspace, node.id)),
  );
  const gone = waiting.flatMap(filesOf).filter(({ sha256 }) => !files.has(sha256));
  const results = nodesOfKind(wanted.workspace, "cell").filter((cell) => {
    const version = wanted.outcomes[cell.id]?.result?.table.version;
    return version !== undefined && !caches.has(version) && !canRebuild(analysis, cell);
  });
  const runs = wanted.runs.filter(isKept).length - contents.runs.filter(isKept).length;
  const names = (all: { name: string }[]): string => listSome([...new Set(all.map(({ name }) => name))]);
  return [
    gone.length > 0 &&
      `This browser's storage no longer has ${names(gone)}, so in the bundle ${names(waiting)} will wait for a file.`,
    results.length > 0 && `The stored rows of ${names(results)} are gone, and cannot be made again as they were.`,
    runs > 0 && `Only the record is left of ${counted(runs, "past run")}.`,
  ].filter((sentence) => sentence !== false);
}

/**
 * It works from memory, so also after a failed save, and takes all that is left where storage has lost something.
 * `onLeftOut` hears, in sentences, what was asked for and is not in the bundle.
 */
export function exportBundle(
  session: Session,
  { caches: withCaches = true, history = true, handover = false }: BundleOptions = {},
  onLeftOut?: (sentences: string[]) => void,
): Promise<File> {
  return session.work({ kind: "export", label: "Packing the bundle" }, async ({ signal, report }) => {
    const { analysis } = session;
    const wanted = history && !handover ? storable(session.state.value) : withoutHistory(analysis);
    const files = await filesAtHand(session, originalsOf(wanted));
    const contents = withFilesAtHand(wanted, files);
    const caches = await cachesAtHand(session, analysis, contents, { withCaches, signal });
    const atHand = { contents, files, caches };
    const whole = handover ? await withWorkbooksTrimmed(session, atHand, signal) : atHand;

    const [{ fitToLimits }, { writeBundle }] = await Promise.all([
      import("./bundle/fit.ts"),
      import("./bundle/write.ts"),
    ]);
    const { bundle, remarks } = fitToLimits(whole, rebuildableVersions(analysis, contents.runs));
    const originals = [...originalsOf(whole.contents), ...originalsOf(wanted)];
    const zip = await writeBundle(bundle, originals, session.host.now(), (fraction) => {
      if (signal.aborted) throw cancellation();
      report({ fraction });
    });
    const leftOut = [...losses(analysis, wanted, atHand), ...remarks];
    if (leftOut.length > 0) onLeftOut?.(leftOut);
    // The storage page shows this date as that of the last backup.
    if (!handover) await noteExported(session);
    const name = safeFileName(wanted.workspace.name) + (handover ? " (handover)" : "");
    return new File([zip], name + BUNDLE_SUFFIX, { type: zip.type });
  });
}

/**
 * Opens a bundle as a new workspace, which gets a number if its name is taken. None of its SQL runs.
 * Until it is being stored, `signal` cancels it, and nothing is left behind.
 */
export function openBundle(manager: WorkspaceManager, file: File, options: OpenOptions = {}): Promise<void> {
  const { signal } = options;
  return manager.changes.run(async () => {
    const { readBundle } = await import("./bundle/read.ts");
    const { files, ...sent } = await readBundle(file, file.name, options).catch((error: unknown) => {
      throw signal?.aborted ? cancellation() : error;
    });
    const { contents, caches } = receive(sent.contents, sent.caches);

    if (signal?.aborted) throw cancellation();
    await manager.settle();
    const workspace = { ...contents.workspace, name: await freeWorkspaceName(manager, contents.workspace.name) };
    if (signal?.aborted) throw cancellation();
    await manager.show(await storeNew(manager.host, { ...contents, workspace }, assetsFor(contents, files, caches)));
  });
}
