import { addCell } from "../../core/commands/nodes.ts";
import { build, inputNodes, type QueryRequest } from "../../core/evaluate.ts";
import type { Session } from "../../core/session/session.ts";
import { setDraft, type SessionState } from "../../core/session/state.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { viewableTable, type Viewable } from "../../core/viewable.ts";
import type { Built } from "../../engine/build-table.ts";
import { cancellation } from "../../engine/errors.ts";
import type { StoredTable } from "../../engine/stored-table.ts";
import { statusOf, type Analysis } from "../../model/freshness/freshness.ts";
import { tableOf, versionOf } from "../../model/kinds.ts";
import { computedTable } from "../../model/received.ts";
import { Refusal } from "../../model/refusal.ts";
import type { TableInfo } from "../../model/table.ts";
import { findNode, newCell, refuseIfInDoubt, type NodeId } from "../../model/workspace.ts";

export const HISTORY_LENGTH = 50;
const DRAFT = "scratch";

export interface ScratchResult {
  sql: string;
  viewable: Viewable;
  durationMs: number;
  /** What it read, each at the version that it had. */
  inputs: ReadonlyMap<NodeId, string | undefined>;
  /** Gives the table's memory back. Nothing else does, since no node holds it. */
  free(): Promise<void>;
}

/** Runs a query under a cell's rules, on each input's last result. It leaves no trace but a line in its own history. */
export function runScratch(session: Session, sql: string, cancel?: AbortSignal): Promise<ScratchResult> {
  remember(session, sql);
  const job = { kind: "run", label: "Running the scratch query", signal: cancel } as const;
  return session.snapshot.job(job, async (snapshot, { signal }) => {
    if (signal.aborted) throw cancellation();
    const { outcomes } = snapshot.analysis;
    const start = performance.now();
    // No query can spell the empty name, so the stand-in hides no node.
    const query = newCell("", sql);
    const inputs = inputNodes(snapshot, query);
    refuseIfInDoubt(inputs);
    const onmissed: QueryRequest["onmissed"] = (_, node) => {
      if (node) inputs.push(node);
      refuseIfInDoubt(inputs);
    };
    const built = await build(snapshot, { query, signal, onmissed });
    const durationMs = performance.now() - start;
    const versions = new Map(inputs.map((node) => [node.id, versionOf(node, outcomes)]));
    const tables = inputs.map((node) => tableOf(node, outcomes));
    return { sql, durationMs, inputs: versions, ...hold(snapshot, built, computedTable(built, tables)) };
  });
}

function hold(
  { engine, tables }: Snapshot,
  { table }: Built,
  info: TableInfo,
): Pick<ScratchResult, "viewable" | "free"> {
  let generation: number | undefined = engine.generation;
  const open = async (): Promise<StoredTable> => {
    if (generation === engine.generation) return table;
    throw new Refusal("result-gone", "The scratch result is no longer in memory. Run the query again.");
  };
  return {
    viewable: viewableTable(engine, { name: "scratch", info, open }),
    async free(): Promise<void> {
      const isThere = generation === engine.generation;
      generation = undefined;
      if (isThere) await tables.discard(table).catch(() => undefined);
    },
  };
}

/** Why the rows may not be what the workspace gives now, as a sentence. */
export function scratchStaleness(analysis: Analysis, { inputs }: ScratchResult): string | undefined {
  for (const [id, version] of inputs) {
    const node = findNode(analysis.workspace, id);
    if (!node) return "Something that it read has been deleted.";
    if (versionOf(node, analysis.outcomes) !== version) return `${node.name} has changed since this ran.`;
    const { state } = statusOf(analysis, id);
    if (state !== "fresh")
      return `It reads the last result of ${node.name}, which ${state === "failed" ? "has" : "is"} ${state}.`;
  }
  return undefined;
}

/** The text in the pane: a read-only tab's own, else the workspace's. */
export function scratchSql({ workspace, drafts }: Pick<SessionState, "workspace" | "drafts">): string {
  return drafts.get(DRAFT)?.text ?? workspace.scratch.sql;
}

/** A read-only tab cannot store what is typed, and keeps it as a draft. */
export function writeScratch(session: Session, sql: string): void {
  const isDraft = session.state.value.readOnly && sql !== session.workspace.scratch.sql;
  if (!session.state.value.readOnly) session.edit({ kind: "set-scratch", scratch: { sql } });
  setDraft(session, DRAFT, isDraft ? { label: "the scratch query", text: sql } : undefined);
}

/** Puts other text in the pane. Text that has never run joins the history, so that it is not lost. */
export function replaceScratch(session: Session, sql: string): void {
  const { history, sql: replaced } = session.workspace.scratch;
  if (replaced !== sql && !history.some((entry) => entry.sql === replaced)) remember(session, replaced);
  writeScratch(session, sql);
}

/** Stores what was typed while the tab was read-only, here or in the session that this one takes the place of. */
export function saveScratchDraft(session: Session, typedIn = session): void {
  const text = typedIn.state.value.drafts.get(DRAFT)?.text;
  if (text !== undefined) replaceScratch(session, text);
}

/** Puts the query at the top of the history, once. */
export function remember(session: Session, sql: string): void {
  if (session.state.value.readOnly || sql.trim() === "") return;
  const others = session.workspace.scratch.history.filter((entry) => entry.sql.trim() !== sql.trim());
  const history = [{ sql, ranAt: session.host.now().toISOString() }, ...others].slice(0, HISTORY_LENGTH);
  session.edit({ kind: "set-scratch", scratch: { history } });
}

/** Makes a cell of the query, and empties the pane. The history keeps it, in case the cell is undone. */
export function keepScratch(session: Session, sql: string): NodeId {
  const id = addCell(session, { sql });
  remember(session, sql);
  session.edit({ kind: "set-scratch", scratch: { sql: "" } });
  return id;
}
