import { wantedAssets } from "../../core/session/assets.ts";
import type { Contents } from "../../model/format/format.ts";
import { isKept } from "../../model/history/kept.ts";
import { packRuns } from "../../model/history/packing.ts";
import type { AssetKey } from "../../storage/keys.ts";
import { storedSize } from "../../storage/usage.ts";

export interface HistoryCost {
  keptRuns: number;
  pinnedRuns: number;
  /** What is stored only for the kept runs: earlier files, earlier cache tables, and the snapshots as JSON. */
  bytes: { files: number; caches: number; records: number };
  total: number;
}

export async function costOf(contents: Contents, read: (asset: AssetKey) => Promise<unknown>): Promise<HistoryCost> {
  const kept = contents.runs.filter(isKept);
  const records = packRuns(contents.runs).reduce((sum, { snapshot }) => sum + (snapshot ? storedSize(snapshot) : 0), 0);
  const bytes = { files: 0, caches: 0, records };
  const present = wantedAssets({ ...contents, runs: [] });
  const earlier = [...wantedAssets(contents)].filter((asset) => !present.has(asset));
  const sizes = await Promise.all(earlier.map((asset) => read(asset).then(storedSize, () => 0)));
  for (const [at, asset] of earlier.entries()) {
    bytes[asset.startsWith("file/") ? "files" : asset.startsWith("cache/") ? "caches" : "records"] += sizes[at];
  }
  const pinnedRuns = kept.filter(({ pin }) => pin !== undefined).length;
  return { keptRuns: kept.length, pinnedRuns, bytes, total: bytes.files + bytes.caches + bytes.records };
}
