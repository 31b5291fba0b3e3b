import type { TaskControl } from "../../core/jobs.ts";
import { tableInfo } from "../../core/open-table.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { isCancellation } from "../../engine/errors.ts";
import { allChecks, checksOf, type PlacedCheck } from "../../model/checks/list.ts";
import type { Analysis } from "../../model/freshness/freshness.ts";
import { isDerived, isTableNode, type TableNode } from "../../model/kinds.ts";
import { waitOf } from "../../model/origins.ts";
import { messageOf, Refusal } from "../../model/refusal.ts";
import { getNode, type NodeId } from "../../model/workspace.ts";
import { tablesReadBy, unverified, verifyCheck, withChecks } from "./checks.ts";
import { compareWithStored } from "./compare-stored.ts";
import {
  different,
  unknown,
  type TableVerification,
  type Verification,
  type Verified,
  type VerifiedCheck,
} from "./finding.ts";
import { allowingForChance, isInterruption, obstacleOf } from "./obstacles.ts";
import { Rebuilding } from "./rebuilding.ts";

const UNREACHED = "Verifying was cancelled before it got here.";

export interface VerifyOptions {
  signal?: AbortSignal;
  /** Told of each source and cell as soon as it and its checks are settled. */
  onresult?(result: Verified): void;
}

/** Rebuilds the workspace from its original files, in scratch tables, and compares each result and verdict with the stored one. */
export async function verify(
  snapshot: Snapshot,
  { signal: cancel, onresult }: VerifyOptions = {},
): Promise<Verification> {
  const startedAt = snapshot.now().toISOString();
  const tables = new Map<NodeId, TableVerification>();
  const verdicts = new Map<string, VerifiedCheck>();
  let { analysis } = snapshot;
  let cancelled = false;

  function verified(node: TableNode): Verified {
    const { id, name, kind } = node;
    const checks = checksOf(node).map(
      (check) => verdicts.get(keyOf({ node, check })) ?? unverified(analysis, { node, check }, "cancelled", UNREACHED),
    );
    return { id, name, kind, checks, ...withChecks(tables.get(id) ?? unknown("cancelled", UNREACHED), checks) };
  }

  const job = async (snapshot: Snapshot, { signal, report }: TaskControl): Promise<void> => {
    // A run may have had its turn first.
    analysis = snapshot.analysis;
    const order = orderOf(analysis);
    const rebuilding = new Rebuilding(snapshot);
    let waiting = allChecks(analysis.workspace);
    try {
      for (const [done, node] of order.entries()) {
        if (signal.aborted) return void (cancelled = true);
        const advance: TaskControl["report"] = ({ fraction }) =>
          report({ label: `Verifying ${node.name}`, fraction: (done + (fraction ?? 0)) / order.length });
        advance({});
        const later = order.slice(done + 1);
        tables.set(node.id, await examine(snapshot, rebuilding, node, later.at(0), { signal, report: advance }));

        const due = waiting.filter((placed) => !tablesReadBy(analysis, placed).some((read) => later.includes(read)));
        for (const placed of due) verdicts.set(keyOf(placed), await verifyCheck(snapshot, rebuilding, placed, signal));
        waiting = waiting.filter((placed) => !due.includes(placed));
        for (const each of new Set([node, ...due.map((placed) => placed.node)]))
          if (tables.has(each.id) && !waiting.some((placed) => placed.node === each)) onresult?.(verified(each));
        await rebuilding.keepOnly([
          ...later.flatMap(({ id }) => [id, ...(analysis.graph.inputs.get(id) ?? [])]),
          ...waiting.flatMap((placed) => tablesReadBy(analysis, placed).map(({ id }) => id)),
        ]);
      }
    } finally {
      await rebuilding.close();
    }
  };
  await snapshot.job({ kind: "verify", label: "Verifying", signal: cancel }, job).catch((error: unknown) => {
    if (!isCancellation(error)) throw error;
    cancelled = true;
  });

  const { workspace } = analysis;
  return { workspace, startedAt, results: workspace.nodes.filter(isTableNode).map(verified), cancelled };
}

function keyOf({ node, check }: PlacedCheck): string {
  return JSON.stringify([node.id, check.id]);
}

/** Each source comes just before its first reader, so that few tables are held at once. */
function orderOf({ workspace, graph }: Analysis): TableNode[] {
  const ids = graph.order.flatMap((id) => {
    const node = getNode(workspace, id);
    return isTableNode(node) && isDerived(node) ? [...(graph.inputs.get(id) ?? []), id] : [];
  });
  return [...new Set([...ids.map((id) => getNode(workspace, id)), ...workspace.nodes])].filter(isTableNode);
}

async function examine(
  snapshot: Snapshot,
  rebuilding: Rebuilding,
  node: TableNode,
  next: TableNode | undefined,
  control: TaskControl,
): Promise<TableVerification> {
  const { analysis } = snapshot;
  if (waitOf(node)) return unknown("never-run", `It ${waitOf(node)}.`);
  const obstacle = isDerived(node) && obstacleOf(analysis, node, (id) => rebuilding.has(id));
  if (obstacle) return obstacle;
  const { signal } = control;
  const clock = analysis.outcomes[node.id]?.result?.clock ?? "";
  let found: TableVerification;
  try {
    const built = await (isDerived(node) ? rebuilding.cell(node, clock, signal) : rebuilding.source(node, control));
    if (next && !isDerived(next) && !waitOf(next)) rebuilding.readAhead(next, signal);
    found = await compareWithStored(snapshot, tableInfo(analysis, node), built, signal);
  } catch (error) {
    if (isCancellation(error)) throw error;
    const [code, message] = [error instanceof Refusal ? error.code : undefined, messageOf(error)];
    if (code === "file-gone") return unknown(code, message);
    if (code === "file-altered") return different(code, message);
    if (isInterruption(error) || rebuilding.has(node.id)) {
      return unknown("interrupted", `It could not be verified. ${message}`);
    }
    found = different("fails", `It has a stored result, yet cannot be rebuilt. ${message}`);
  }
  return allowingForChance(analysis, node, found);
}
