import { openTable, tableInfo } from "../../core/open-table.ts";
import { openPast } from "../../core/session/past.ts";
import type { Session } from "../../core/session/session.ts";
import { cancellation } from "../../engine/errors.ts";
import { Refusal } from "../../model/refusal.ts";
import { asTableNode, findNode, getNode, isTableNode, type NodeId, type TableNode } from "../../model/workspace.ts";
import type { RowKey } from "./changes/key.ts";
import { nodeThen, whyNoRows } from "./changes/node.ts";
import { compareTables, type ComparedTable, type TableDiff } from "./queries/diff.ts";
import { listDiffRows, type DiffRows, type RowChange } from "./rows.ts";

export interface CompareRequest {
  node: NodeId;
  before: string;
  /** Undefined for the present. */
  after: string | undefined;
  /** A person's choice of key. Null compares whole rows. */
  key?: readonly string[] | null;
}

export interface RowComparison extends Record<RowChange, DiffRows> {
  key: RowKey;
  keyIsUnique: boolean;
  unchanged: number;
}

/** Compares the rows of a source or cell. They can be read until `life` is aborted, which also cancels the work. */
export function compareRows(from: Session, request: CompareRequest, life: AbortSignal): Promise<RowComparison> {
  const live = from.past?.live ?? from;
  const held: (() => Promise<void>)[] = [];
  const release = async (): Promise<void> => {
    for (const letGo of held.splice(0).reverse()) await letGo().catch(() => undefined);
  };

  async function open(runId: string | undefined, signal: AbortSignal): Promise<ComparedTable & { node: TableNode }> {
    const then = nodeThen(live.analysis, live.state.value.runs, request.node, runId);
    const obstacle = whyNoRows(then, then.node?.name ?? "That source or cell");
    if (obstacle) throw new Refusal("no-result", obstacle);
    const past = runId === undefined ? undefined : await openPast(live, runId);
    if (past) held.push(past.close);
    const session = past?.session ?? live;
    const { analysis } = session;
    const node = asTableNode(getNode(analysis.workspace, request.node));
    return {
      node,
      table: await openTable(session, analysis, node, signal),
      columns: tableInfo(analysis, node).columns,
    };
  }

  return live.work({ kind: "compare", label: "Comparing rows" }, async (task) => {
    const signal = AbortSignal.any([life, task.signal]);
    try {
      if (signal.aborted) throw cancellation();
      task.report({ label: "Opening the earlier rows", fraction: 0 });
      const before = await open(request.before, signal);
      task.report({ label: "Opening the later rows", fraction: 1 / 3 });
      const after = await open(request.after, signal);
      task.report({ label: `Comparing ${after.node.name}`, fraction: 2 / 3 });
      const present = findNode(live.workspace, request.node);
      const grain = after.node.grain ?? (isTableNode(present) ? present.grain : undefined);
      const wishes = { kind: after.node.kind, chosen: request.key, grain };
      const diff = await compareTables(live.host.engine, before, after, wishes, signal);
      held.push(diff.release);
      if (signal.aborted) throw cancellation();
      life.addEventListener("abort", () => void release(), { once: true });
      return listed(live, diff, before.node, after.node);
    } catch (error) {
      await release();
      throw error;
    }
  });
}

function listed({ host }: Session, diff: TableDiff, before: TableNode, after: TableNode): RowComparison {
  const files =
    before.kind === "source" && after.kind === "source" ? { before: before.files, after: after.files } : undefined;
  const list = (change: RowChange): DiffRows => listDiffRows(host.engine, diff, change, { files });
  const { key, keyIsUnique, unchanged } = diff;
  return { key, keyIsUnique, unchanged, removed: list("removed"), edited: list("edited"), added: list("added") };
}
