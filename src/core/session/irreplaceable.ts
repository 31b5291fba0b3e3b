import { writeCacheFile } from "../../engine/cache-file.ts";
import { engineStopped } from "../../engine/errors.ts";
import { isShort } from "../../engine/stored-table.ts";
import type { Contents } from "../../model/format/format.ts";
import { isOnlyCopy } from "../../model/freshness/freshness.ts";
import { isTableNode } from "../../model/kinds.ts";
import type { TableInfo } from "../../model/table.ts";
import { getNode } from "../../model/workspace.ts";
import type { AssetKey } from "../../storage/keys.ts";
import type { WorkspaceStore } from "../../storage/workspace-store.ts";
import { readFirstPage } from "../rows.ts";
import type { Session } from "./session.ts";

/** Copies a result that cannot be rebuilt out of the engine, so that no crash can take it once it is recorded. */
export async function packResult(
  session: Session,
  info: TableInfo,
  signal: AbortSignal,
): Promise<Map<AssetKey, unknown>> {
  const { engine } = session.host;
  if (!isShort(info)) await session.snapshot.memory.makeRoom(signal);
  const table = session.tables.find(info.version);
  if (!table) throw engineStopped("its worker ended");
  return new Map<AssetKey, unknown>([
    [`page/${info.version}`, await readFirstPage(engine, table, info)],
    [`cache/${info.version}`, await writeCacheFile(engine, table, info, signal)],
  ]);
}

/** The contents, in which each cell whose table is among `unstored` has the outcome that it has in `earlier`. */
export function withEarlierResults(contents: Contents, earlier: Contents, unstored: ReadonlySet<AssetKey>): Contents {
  const outcomes = Object.entries(contents.outcomes).map(([id, outcome]) => {
    const isUnstored = outcome.result && unstored.has(`cache/${outcome.result.table.version}`);
    return [id, isUnstored ? (earlier.outcomes[id] ?? {}) : outcome] as const;
  });
  return { ...contents, outcomes: Object.fromEntries(outcomes) };
}

/** A result can be stored without its table. Where it cannot be built again either, the cell is stale. */
export function forgetLostResults(session: Session, store: WorkspaceStore): void {
  for (const id of session.analysis.graph.order) {
    const { analysis } = session;
    const node = getNode(analysis.workspace, id);
    const version = analysis.outcomes[id]?.result?.table.version;
    if (isTableNode(node) && version && !store.has(`cache/${version}`) && isOnlyCopy(analysis, node)) {
      session.dispatch({ kind: "outcome", node: id, changes: { result: undefined } });
    }
  }
}
