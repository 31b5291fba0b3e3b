import { scopeOf } from "../../core/evaluate.ts";
import type { Rows } from "../../engine/scratch.ts";
import type { NodeId } from "../../model/workspace.ts";
import { foldName } from "../../sql/names.ts";
import { traceQuery } from "../trace/queries/trace-query.ts";
import { mergeDemands, type Demand } from "../trace/queries/tracer.ts";
import { columnIndex, rowCondition } from "./queries/read-figure.ts";
import type { RunPair } from "./run-pair.ts";
import type { StateTables } from "./state-tables.ts";
import { isCellPlan, plansIn, type TablePlan } from "./steps/intermediate-states.ts";

/** The rows of one source that are behind the figure in a state between the runs, and why they may be too many. */
export async function traceState(
  { snapshot, question, control: { signal }, scratch }: RunPair,
  tables: StateTables,
  state: TablePlan,
  source: NodeId,
): Promise<{ rows: Rows[]; doubts: string[] }> {
  const { engine } = snapshot;
  const { table, columns } = await tables.table(state);
  const picked = `SELECT rowid AS rid FROM ${table.data} WHERE ${rowCondition(columns, question)}`;
  const start = await scratch.store(engine, picked, signal);
  if (start.count === 0) return { rows: [], doubts: [] };

  const demands = new Map<TablePlan, Demand[]>([
    [state, [{ rows: start, columns: [columnIndex(columns, question.column, question)] }]],
  ]);
  const leadsThere = (plan: TablePlan): boolean => [...plansIn(plan)].some(({ id }) => id === source);
  const doubts: string[] = [];
  for (const plan of [...plansIn(state)].reverse()) {
    if (!demands.has(plan) || !leadsThere(plan)) continue;
    const due = await mergeDemands(demands.get(plan) ?? [], scratch, signal);
    if (!isCellPlan(plan)) return { rows: due.map(({ rows }) => rows), doubts };

    const scope = await scopeOf(snapshot, tables.requestOf(plan));
    const query = { sql: plan.node.sql, scope, result: await tables.table(plan) };
    const found = await traceQuery(engine, scratch, query, due, signal);
    for (const cause of found.doubts) {
      doubts.push(`${plan.node.name} uses ${cause}, so more rows are shown than may have taken part.`);
    }
    for (const { name, plan: input } of plan.inputs) {
      const isInput = (other: string): boolean => foldName(other) === foldName(name);
      if ([...found.widened].some(isInput) && leadsThere(input)) return { rows: ["all"], doubts };
      const passed = [...found.demands].flatMap(([other, each]) => (isInput(other) ? each : []));
      if (passed.length > 0) demands.set(input, [...(demands.get(input) ?? []), ...passed]);
    }
  }
  return { rows: [], doubts };
}
