import { openCached } from "../../core/open-cache.ts";
import { tableInfo } from "../../core/open-table.ts";
import type { Session } from "../../core/session/session.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { statusOf } from "../../model/freshness/freshness.ts";
import { upstream } from "../../model/graph/graph.ts";
import { hasRowOrigins, isTableNode } from "../../model/kinds.ts";
import { paced } from "../../model/pace.ts";
import { trustIn } from "../../model/received.ts";
import { messageOf } from "../../model/refusal.ts";
import { getNode, type Cell, type NodeId, type Report } from "../../model/workspace.ts";
import { audits } from "../workbook/audit.ts";
import { mayBeDoubted } from "./embeds.ts";
import { examine, findersFor } from "./examine.ts";
import { mayHaveFindings, workbooksAbove } from "./figures.ts";
import { examinable, knownCautions, type Examination } from "./known.ts";

const PAUSE_MS = 400;

/**
 * Examines fresh cells and reports whenever the engine has been left alone for a moment, until the returned function is called.
 * It is no job: any job, edit or other use of the engine cancels it, and it starts that cell again in the next pause.
 */
export function examineWhenIdle(session: Session, pauseMs = PAUSE_MS): () => void {
  const { engine } = session.host;
  const known = knownCautions(session);
  let timer: ReturnType<typeof setTimeout> | undefined;
  let turn: AbortController | undefined;
  /** The cell that is being examined. */
  let current: NodeId | undefined;
  /** Opening a cache file is a call like any other, and must not cancel the turn that makes it. */
  let isOpening = false;

  function giveWay(): void {
    turn?.abort();
    clearTimeout(timer);
    timer = setTimeout(() => void start(), pauseMs);
  }

  function due({ analysis }: Snapshot): (Cell | Report)[] {
    // An audit can outlast many pauses of the engine, so a report waits for `auditWhenIdle`.
    const isAudited = (id: NodeId): boolean => workbooksAbove(analysis, id).every(({ sha256 }) => audits.value[sha256]);
    return examinable(analysis).filter(({ id, kind }) => !known.of(analysis, id) && (kind === "cell" || isAudited(id)));
  }

  async function start(): Promise<void> {
    const { snapshot, state } = session;
    if (state.value.task || due(snapshot).length === 0) return;
    if (turn || !engine.isIdle || state.value.save.state === "saving") return giveWay();
    const { signal } = (turn = new AbortController());
    const background = { ...snapshot, engine: engine.inBackground() };
    try {
      const plain: [NodeId, Examination][] = [];
      for await (const node of paced(due(snapshot))) {
        if (signal.aborted) return;
        if (isPlain(snapshot, node)) plain.push([node.id, { cautions: [] }]);
      }
      if (signal.aborted) return;
      known.record(snapshot.analysis, plain);
      for (const cell of due(snapshot)) {
        current = cell.id;
        isOpening = true;
        const gap = await openUnasked(snapshot, cell, signal).catch(messageOf);
        isOpening = false;
        if (signal.aborted) return;
        if (!engine.isIdle) return giveWay();
        const examination = gap === undefined ? await examine(background, cell, signal) : { cautions: [], gap };
        current = undefined;
        if (signal.aborted) return;
        known.record(snapshot.analysis, [[cell.id, examination]]);
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      turn = current = undefined;
    }
  }

  const stops = [
    session.state.subscribe(giveWay),
    audits.subscribe(giveWay),
    engine.watchCalls(() => isOpening || giveWay()),
    // A person has cancelled it.
    known.changes.subscribe(() => current && known.of(session.analysis, current) && giveWay()),
  ];
  return () => {
    for (const stop of stops) stop();
    turn?.abort();
    clearTimeout(timer);
  };
}

/** Whether its text alone shows that there is nothing to look for. */
function isPlain(snapshot: Snapshot, node: Cell | Report): boolean {
  return node.kind === "cell"
    ? findersFor(snapshot, node).length === 0
    : !mayHaveFindings(snapshot.analysis, node.id) && !mayBeDoubted(snapshot, node);
}

/** Opens the tables that examining a cell reads, or says why not. It builds none, since that would write a cache file. */
async function openUnasked(snapshot: Snapshot, cell: Cell | Report, signal: AbortSignal): Promise<string | undefined> {
  const { analysis } = snapshot;
  const readsAbove = cell.kind === "report" || findersFor(snapshot, cell).some(([, finder]) => finder.readsAbove);
  const read = [...(readsAbove ? upstream(analysis.graph, cell.id) : [cell.id])]
    .map((id) => getNode(analysis.workspace, id))
    .filter(isTableNode)
    .filter(({ id }) => statusOf(analysis, id).state === "fresh");
  if (readsAbove && read.some((node) => node.kind === "cell" && !trustIn(tableInfo(analysis, node)).mayRunUnasked))
    return "SQL that came in a bundle or folder does not run unasked.";
  for (const node of read) {
    signal.throwIfAborted();
    if (!(await openCached({ ...snapshot, observer: undefined }, tableInfo(analysis, node), hasRowOrigins(node))))
      return `The rows of ${node.name} would have to be built again.`;
  }
  return undefined;
}
