import type { Contents } from "../../model/format/format.ts";
import { handyVersions, irreplaceableTables, keptFiles, pinnedVersions } from "../../model/format/needs.ts";
import { signedOffTables, type Digests } from "../../model/format/pinned-tables.ts";
import { isOnlyCopy, type Analysis } from "../../model/freshness/freshness.ts";
import type { SourceRun } from "../../model/history/runs.ts";
import { filesOf, isDerived, isTableNode, tableOf } from "../../model/kinds.ts";
import { ownOutcomes } from "../../model/outcomes.ts";
import { trustIn } from "../../model/received.ts";
import type { TableInfo } from "../../model/table.ts";
import type { Node } from "../../model/workspace.ts";
import type { AssetKey } from "../../storage/keys.ts";

/** The tables that the workspace shows, by version. */
export function liveTables({ workspace, outcomes }: Omit<Contents, "runs">): Map<string, TableInfo> {
  const tables = workspace.nodes.flatMap((node) => tableOf(node, outcomes) ?? []);
  return new Map(tables.map((table) => [table.version, table]));
}

/**
 * The versions of the tables that could be built again, history's too.
 * A random cell's cannot, nor an edited cell's, nor a sender's, and what a pin signed off is not left to a rebuild.
 */
export function rebuildableVersions(analysis: Analysis, runs: readonly SourceRun[]): Set<string> {
  const { workspace, outcomes } = analysis;
  const versions = new Set([...handyVersions({ workspace, outcomes, runs }), ...pinnedVersions(runs)]);
  for (const node of workspace.nodes.filter(isTableNode)) {
    const table = tableOf(node, outcomes);
    if (!table) continue;
    if (trustIn(table).mayRebuild && !isOnlyCopy(analysis, node)) versions.add(table.version);
    else versions.delete(table.version);
  }
  for (const version of [...irreplaceableTables(runs).keys(), ...signedOffTables(runs).keys()])
    versions.delete(version);
  return versions;
}

/** The versions that have a cache file for another reason than an earlier pin. `absent` are as for `wantedAssets`. */
export function versionsInUse(contents: Contents, absent: readonly Node[]): Set<string> {
  const { workspace, outcomes, runs } = contents;
  const holders = [...workspace.nodes, ...absent.filter(isDerived)];
  return new Set([
    ...holders.flatMap((node) => tableOf(node, outcomes)?.version ?? []),
    ...irreplaceableTables(runs).keys(),
    ...handyVersions(contents),
  ]);
}

/**
 * `absent` are nodes that undo could bring back. Of a source among them the files are enough. A pin's cache files all
 * stay wanted, since only `shedPinnedCaches` can tell which of them may go.
 */
export function wantedAssets(contents: Contents, absent: readonly Node[] = []): Set<AssetKey> {
  const { workspace, runs } = contents;
  const files = [...workspace.nodes, ...absent].flatMap(filesOf);
  const pinned = [...pinnedVersions(runs)];
  const versions = [...versionsInUse(contents, absent), ...pinned];
  return new Set<AssetKey>([
    ...[...files, ...keptFiles(runs).values()].map(({ sha256 }): AssetKey => `file/${sha256}`),
    ...versions.flatMap((version): AssetKey[] => [`cache/${version}`, `page/${version}`]),
    ...pinned.map((version): AssetKey => `digest/${version}`),
  ]);
}

/** What goes along with the contents into a bundle or a folder. */
export interface Assets {
  /** Original files, by SHA-256. */
  files: ReadonlyMap<string, Blob>;
  /** Cache tables, by version. */
  caches: ReadonlyMap<string, Blob>;
  digests?: Digests;
}

/** Those that the contents want. */
export function assetsFor(contents: Contents, { files, caches, digests = {} }: Assets): Map<AssetKey, unknown> {
  const wanted = wantedAssets(contents);
  const assets: [AssetKey, unknown][] = [
    ...Array.from(files, ([sha256, blob]): [AssetKey, Blob] => [`file/${sha256}`, blob]),
    ...Array.from(caches, ([version, blob]): [AssetKey, Blob] => [`cache/${version}`, blob]),
    ...Object.entries(digests).map(([version, digest]): [AssetKey, string] => [`digest/${version}`, digest]),
  ];
  return new Map(assets.filter(([asset]) => wanted.has(asset)));
}

/** What a kept run cannot do without. */
export function assetsOfRun(run: SourceRun): AssetKey[] {
  return [
    ...Array.from(keptFiles([run]).keys(), (sha256): AssetKey => `file/${sha256}`),
    ...Array.from(irreplaceableTables([run]).keys(), (version): AssetKey => `cache/${version}`),
  ];
}

/** The contents without what deleted nodes have left behind. */
export function storable({ workspace, outcomes, runs }: Contents): Contents {
  return { workspace, outcomes: ownOutcomes(workspace, outcomes), runs };
}
