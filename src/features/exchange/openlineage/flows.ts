import { standIn, withProbe } from "../../../engine/bind-query.ts";
import type { Engine } from "../../../engine/engine.ts";
import { cancellation, isObjection } from "../../../engine/errors.ts";
import type { Scope } from "../../../engine/scope.ts";
import type { ColumnFlow } from "../../../sql/lineage/flow.ts";
import { hasDynamicPivot, readLineage } from "../../../sql/lineage/query-lineage.ts";
import type { FindFlows } from "./history.ts";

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
