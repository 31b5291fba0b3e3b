import type { SessionState } from "../../core/session/state.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import type { Imported as ImportedSource } from "../../core/source-table.ts";
import type { ExportedFile } from "../../features/exchange/shared/left-out.ts";
import { statusOf } from "../../model/freshness/freshness.ts";
import { summariseRun } from "../../model/history/runs.ts";
import { markOf } from "../../model/received.ts";
import { getNode } from "../../model/workspace.ts";
import type { Exported, Imported, NodeInfo, RunSummary } from "./api.ts";

// Scripts come to rely on every field that they can see, so each answer names its fields and passes on no others.

export function imported({ source, rowCount, notices }: ImportedSource): Imported {
  return { source, rowCount, notices: notices.map(({ code, message }) => ({ code, message })) };
}

export function exported({ blob, fileName, notCarried }: ExportedFile): Exported {
  return { file: new File([blob], fileName, { type: blob.type }), notCarried };
}

export function describeNodes({ analysis, workspace }: Snapshot): NodeInfo[] {
  return workspace.nodes.map((node) => {
    const status = statusOf(analysis, node.id);
    const received = markOf(node, analysis.outcomes);
    return {
      name: node.name,
      kind: node.kind,
      state: status.state,
      ...(status.state === "fresh" ? {} : { reason: status.reason }),
      inputs: (analysis.graph.inputs.get(node.id) ?? []).map((id) => getNode(workspace, id).name),
      ...(node.kind === "cell" ? { sql: node.sql } : {}),
      ...(received && { received }),
    };
  });
}

export function pastRuns({ runs, task }: SessionState): RunSummary[] {
  const isGoing = task?.kind === "run" && runs.at(-1)?.endedAt === null;
  return (isGoing ? runs.slice(0, -1) : runs).filter(({ checksOnly }) => !checksOnly).map(summariseRun);
}
