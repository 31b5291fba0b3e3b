import { isCancellation } from "../../engine/errors.ts";
import type { Analysis } from "../../model/freshness.ts";
import { messageOf, Refusal } from "../../model/refusal.ts";
import { getNode, isTableNode, isWaiting, nodesOfKind, type NodeId, type TableNode } from "../../model/workspace.ts";
import { tableInfo } from "../open-table.ts";
import type { Session, TaskControl } from "../session.ts";
import { compareWithStored } from "./compare-stored.ts";
import { different, unknown, type Finding, type Verification, type Verified } from "./finding.ts";
import { allowingForChance, obstacleOf } from "./obstacles.ts";
import { Rebuilding } from "./rebuilding.ts";

/** Failures that say something about this browser, and nothing about the result. */
const MISHAPS = [
  "out-of-memory",
  "engine-stopped",
  "engine-unavailable",
  "file-too-large",
  "unreadable-file",
  "reader-stopped",
];

export interface VerifyOptions {
  signal?: AbortSignal;
  /** Told of each source and cell as soon as it is settled. */
  onresult?(result: Verified): void;
}

/** Rebuilds the workspace from its original files, in scratch tables, and compares each result with the stored one. */
export async function verify(
  session: Session,
  { signal: cancel, onresult }: VerifyOptions = {},
): Promise<Verification> {
  const startedAt = session.host.now().toISOString();
  const settled = new Map<NodeId, Verified>();
  let { analysis } = session;
  let cancelled = false;

  const job = async ({ signal: own, report }: TaskControl): Promise<void> => {
    const signal = cancel ? AbortSignal.any([own, cancel]) : own;
    // A run may have had its turn first.
    analysis = session.analysis;
    const order = orderOf(analysis);
    const rebuilding = new Rebuilding(session, analysis);
    try {
      for (const [done, node] of order.entries()) {
        if (signal.aborted) return void (cancelled = true);
        const advance: TaskControl["report"] = ({ fraction }) =>
          report({ label: `Verifying ${node.name}`, fraction: (done + (fraction ?? 0)) / order.length });
        advance({});
        const result = verified(node, await examine(session, analysis, rebuilding, node, { signal, report: advance }));
        settled.set(node.id, result);
        onresult?.(result);
        await rebuilding.keepFor(order.slice(done + 1));
      }
    } finally {
      await rebuilding.keepFor([]);
    }
  };
  await session.work({ kind: "verify", label: "Verifying" }, job).catch((error: unknown) => {
    if (!isCancellation(error)) throw error;
    cancelled = true;
  });

  const { workspace } = analysis;
  const unreached = unknown("cancelled", "Verifying was cancelled before it got here.");
  const results = workspace.nodes.filter(isTableNode).map((node) => settled.get(node.id) ?? verified(node, unreached));
  return { workspace, startedAt, results, cancelled };
}

function verified({ id, name, kind }: TableNode, finding: Finding): Verified {
  return { id, name, kind, ...finding };
}

/** Each source comes just before its first reader, so that few tables are held at once. */
function orderOf({ workspace, graph }: Analysis): TableNode[] {
  const ids = graph.order.flatMap((id) => {
    if (getNode(workspace, id).kind !== "cell") return [];
    return [...(graph.inputs.get(id) ?? []).filter((input) => getNode(workspace, input).kind === "source"), id];
  });
  const all = new Set([...ids, ...nodesOfKind(workspace, "source").map(({ id }) => id)]);
  return [...all].map((id) => getNode(workspace, id)).filter(isTableNode);
}

async function examine(
  session: Session,
  analysis: Analysis,
  rebuilding: Rebuilding,
  node: TableNode,
  control: TaskControl,
): Promise<Finding> {
  if (isWaiting(node)) return unknown("never-run", "It is waiting for a file.");
  const obstacle = node.kind === "cell" && obstacleOf(analysis, node, (id) => rebuilding.has(id));
  if (obstacle) return obstacle;
  const { signal } = control;
  const clock = analysis.outcomes[node.id]?.result?.clock ?? "";
  try {
    const built = await (node.kind === "source"
      ? rebuilding.source(node, control)
      : rebuilding.cell(node, clock, signal));
    return allowingForChance(
      analysis,
      node,
      await compareWithStored(session, tableInfo(analysis, node), built, signal),
    );
  } catch (error) {
    if (isCancellation(error)) throw error;
    const [code, message] = [error instanceof Refusal ? error.code : undefined, messageOf(error)];
    if (code === "file-gone") return unknown(code, message);
    if (code === "file-altered") return different(code, message);
    if (code === undefined || MISHAPS.includes(code) || code.startsWith("storage-") || rebuilding.has(node.id)) {
      return unknown("interrupted", `It could not be verified. ${message}`);
    }
    return allowingForChance(
      analysis,
      node,
      different("fails", `It has a stored result, yet cannot be rebuilt. ${message}`),
    );
  }
}
