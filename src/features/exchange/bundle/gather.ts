import { openTable } from "../../../core/open-table.ts";
import { storable } from "../../../core/session/assets.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { writeCacheFile } from "../../../engine/cache-file.ts";
import { isCancellation } from "../../../engine/errors.ts";
import type { Contents } from "../../../model/format/format.ts";
import { irreplaceableTables, keptFiles, pinnedRuns } from "../../../model/format/needs.ts";
import { isFromFormat1, signedOffTables, tablesIn } from "../../../model/format/pinned-tables.ts";
import { isOnlyCopy } from "../../../model/freshness/freshness.ts";
import { asRecordOnly } from "../../../model/history/kept.ts";
import { newId } from "../../../model/ids.ts";
import { allFiles, filesOf, isDerived, isTableNode, tableOf } from "../../../model/kinds.ts";
import type { SourceFile } from "../../../model/recipe.ts";
import type { TableInfo } from "../../../model/table.ts";
import { listed } from "../../../model/wording.ts";
import { nodesOfKind, type Node, type Source } from "../../../model/workspace.ts";
import type { AssetKey } from "../../../storage/keys.ts";
import type { Bundle } from "./manifest.ts";

/** Undefined where storage has lost it. A Blob can outlive its bytes, so its end is read. */
async function storedBlob(snapshot: Snapshot, asset: AssetKey): Promise<Blob | undefined> {
  try {
    const blob = await snapshot.readAsset(asset);
    if (!(blob instanceof Blob)) return undefined;
    await blob.slice(-1).arrayBuffer();
    return blob;
  } catch {
    return undefined;
  }
}

/** Those of the files that can still be read, by SHA-256. */
export async function filesAtHand(snapshot: Snapshot, wanted: readonly SourceFile[]): Promise<Map<string, Blob>> {
  const files = new Map<string, Blob>();
  for (const sha256 of new Set(wanted.map((file) => file.sha256))) {
    const blob = await storedBlob(snapshot, `file/${sha256}`);
    if (blob) files.set(sha256, blob);
  }
  return files;
}

/** No fault of one table may stand in the way of a backup. */
function unlessCancelled(error: unknown): undefined {
  if (isCancellation(error)) throw error;
  return undefined;
}

/** The cache files for these contents, by version. Results that cannot be rebuilt go along even without `withCaches`. */
async function cachesAtHand(
  snapshot: Snapshot,
  { workspace, outcomes, runs }: Contents,
  withCaches: boolean,
  signal: AbortSignal,
): Promise<Map<string, Blob>> {
  const caches = new Map<string, Blob>();
  async function add(info: TableInfo, rebuild?: () => Promise<unknown>): Promise<void> {
    let blob = caches.get(info.version) ?? (await storedBlob(snapshot, `cache/${info.version}`));
    if (!blob) await rebuild?.().catch(unlessCancelled);
    const table = snapshot.tables.find(info.version);
    if (table) blob ??= await writeCacheFile(snapshot.engine, table, info, signal).catch(unlessCancelled);
    if (blob) caches.set(info.version, blob);
  }

  for (const node of workspace.nodes.filter(isTableNode)) {
    const info = tableOf(node, outcomes);
    if (!info) continue;
    if (isOnlyCopy(snapshot.analysis, node)) await add(info);
    // Whoever opens the bundle will not rebuild a result that was cleared here, so it is rebuilt now.
    else if (withCaches) await add(info, isDerived(node) ? () => openTable(snapshot, node, signal) : undefined);
  }
  const sources = runs.flatMap((run) => (run.snapshot ? nodesOfKind(run.snapshot.workspace, "source") : []));
  const inFiles = new Set(sources.map(({ table }) => table.version));
  for (const [version, info] of irreplaceableTables(runs)) if (withCaches || !inFiles.has(version)) await add(info);
  for (const info of signedOffTables(runs).values()) await add(info);
  // Storage keeps such a pin's table where today's rules give other rows, and its digest would refuse those.
  const early = pinnedRuns(runs).flatMap(({ snapshot: then }) => (isFromFormat1(then) ? tablesIn(then) : []));
  if (withCaches) for (const { info } of early) await add(info);
  return caches;
}

export function contentsOf({ workspace, analysis, runs }: Snapshot): Contents {
  return storable({ workspace, outcomes: analysis.outcomes, runs });
}

export function originalsOf({ workspace, runs }: Contents): SourceFile[] {
  return [...allFiles(workspace), ...keptFiles(runs).values()];
}

/** As much of `wanted`, which is taken from the snapshot, as memory and storage still hold. */
export async function gather(
  snapshot: Snapshot,
  wanted: Contents,
  withCaches: boolean,
  signal: AbortSignal,
): Promise<Bundle> {
  const files = await filesAtHand(snapshot, originalsOf(wanted));
  const contents = withFilesAtHand(wanted, files);
  return { contents, files, caches: await cachesAtHand(snapshot, contents, withCaches, signal) };
}

function waiting(source: Source): Source {
  const names = listed(source.files.map(({ name }) => name));
  const steps = source.files.length > 1 ? "the first, and append the others" : "that file";
  const message = `It read ${names}, which could not be kept. Give it ${steps}. Its import settings are kept.`;
  const table = { version: newId(), columns: source.table.columns, rowCount: 0 };
  return { ...source, files: [], notices: [{ code: "files-lost", message }], questions: [], table };
}

/** A source that lacks any of its files waits for them, since a part would pass for the whole. Such a run is a record. */
export function withFilesAtHand(
  { workspace, outcomes, runs }: Contents,
  files: ReadonlyMap<string, unknown>,
): Contents {
  const lacksFile = (node: Node): node is Source => filesOf(node).some(({ sha256 }) => !files.has(sha256));
  return {
    workspace: { ...workspace, nodes: workspace.nodes.map((node) => (lacksFile(node) ? waiting(node) : node)) },
    outcomes,
    runs: runs.map((run) => ([...keptFiles([run]).keys()].every((each) => files.has(each)) ? run : asRecordOnly(run))),
  };
}
