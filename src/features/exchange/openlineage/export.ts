import type { Snapshot } from "../../../core/snapshot.ts";
import { standIn, withProbe } from "../../../engine/bind-query.ts";
import type { Engine } from "../../../engine/engine.ts";
import { cancellation, isObjection } from "../../../engine/errors.ts";
import type { Scope } from "../../../engine/scope.ts";
import { safeFileName } from "../../../model/escaping.ts";
import { isReadable } from "../../../model/kinds.ts";
import { giveWay } from "../../../model/pace.ts";
import { Refusal } from "../../../model/refusal.ts";
import type { ColumnFlow } from "../../../sql/lineage/flow.ts";
import { hasDynamicPivot, readLineage } from "../../../sql/lineage/query-lineage.ts";
import type { ExportedFile } from "../shared/left-out.ts";
import { namespaceOf } from "./events.ts";
import { EventHistory, type FindFlows } from "./history.ts";
import { toJsonLines, type RunEvent } from "./spec.ts";

/** The run history as OpenLineage run events, oldest first. It runs no cell. */
export function openLineageEvents(
  snapshot: Snapshot,
  namespace?: string,
): Promise<{ events: RunEvent[]; notCarried: string[] }> {
  return snapshot.job({ kind: "export", label: "Writing OpenLineage events" }, async (snapshot, { signal, report }) => {
    // Here a job has its turn, so only another tab can have a run going. An ABORT for it could not be taken back.
    const mayBeGoing = snapshot.isReadOnly() && snapshot.runs.at(-1)?.endedAt === null;
    const runs = mayBeGoing ? snapshot.runs.slice(0, -1) : snapshot.runs;
    const findFlows = flowFinder(snapshot.engine, signal);
    const history = new EventHistory(namespace ?? (await namespaceOf(snapshot.workspace.name)), findFlows);
    for (const [at, run] of runs.entries()) {
      if (signal.aborted) throw cancellation();
      report({ fraction: at / runs.length });
      await giveWay();
      await history.add(run);
    }
    const notCarried = [...history.notCarried, ...withoutEvents(snapshot)];
    if (mayBeGoing) notCarried.unshift("The latest run is left out, because it may still be going in another tab.");
    return { events: history.events, notCarried };
  });
}

/** The events as a JSON Lines file. */
export async function exportOpenLineage(snapshot: Snapshot): Promise<ExportedFile> {
  const { events, notCarried } = await openLineageEvents(snapshot);
  const { name } = snapshot.workspace;
  if (events.length === 0) throw new Refusal("no-runs", `${name} has no runs to export yet. Run its cells first.`);
  return { blob: await toJsonLines(events), fileName: `${safeFileName(name)}.openlineage.jsonl`, notCarried };
}

function withoutEvents({ workspace, runs }: Snapshot): string[] {
  const seen = new Set<string>();
  for (const { cells, checks = [] } of runs) {
    for (const steps of [cells, checks, ...cells.map(({ inputs }) => inputs)])
      for (const { node } of steps) seen.add(node);
  }
  const { nodes, notes } = workspace;
  const unseen = nodes.filter((node) => isReadable(node) && !seen.has(node.id)).map(({ name }) => name);
  const reports = nodes.filter((node) => !isReadable(node)).map(({ name }) => name);
  const hasProse = notes.length > 0 || nodes.some(({ description }) => description !== "");
  return [
    ...(unseen.length > 0 ? [`No run has used these, so they are in no event: ${unseen.join(", ")}.`] : []),
    ...(reports.length > 0 ? [`Reports have no runs, so they are in no event: ${reports.join(", ")}.`] : []),
    ...(hasProse ? ["Descriptions and notes are not part of a run's record."] : []),
  ];
}

/** Reads a past run's SQL against empty tables with the columns that its inputs had then. It needs no rows. */
export function flowFinder(engine: Engine, signal: AbortSignal): FindFlows {
  const find: FindFlows = async (sql, { tables, parameters }, { columns: recorded }, clock) => {
    const scope: Scope = { tables: [], parameters, clock };
    for (const { name, columns } of tables) {
      const table = standIn(columns);
      if (!table) return [];
      scope.tables.push({ name, ...table });
    }
    try {
      const { flows = [] } = await withProbe(engine, scope, (describe) =>
        readLineage(sql, scope.tables, { describe, ...(hasDynamicPivot(sql) && { recorded }) }),
      );
      const fits = flows.length === recorded.length && flows.every(({ column }, at) => column === recorded[at].name);
      return fits ? flows : [];
    } catch (error) {
      // A record from a bundle may name a type that does not exist.
      if (isObjection(error)) return [];
      throw error;
    }
  };

  const found = new Map<string, ColumnFlow[]>();
  return async (sql, reads, result, clock) => {
    if (signal.aborted) throw cancellation();
    const inputs = reads.tables.map(({ name, columns }) => [name, columns]);
    const basis = JSON.stringify([sql, inputs, reads.parameters, result.columns]);
    const flows = found.get(basis) ?? (await find(sql, reads, result, clock));
    found.set(basis, flows);
    return flows;
  };
}
