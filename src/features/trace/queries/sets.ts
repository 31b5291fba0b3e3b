import { chosenSql, sameValuesSql } from "../../../engine/scratch.ts";
import { columnAt } from "../../../engine/stored-table.ts";
import { sameName } from "../../../sql/names.ts";
import type { SetOperation } from "../../../sql/tree/queries.ts";
import type { StoredRelation } from "./context.ts";
import { demandRows, WHOLE_ROW, type Demand, type Tracer } from "./tracer.ts";

/** Demands the rows of `side` that equal the chosen rows of `result`. Columns pair up by place, or by name. */
export async function traceEqualRows(
  tracer: Tracer,
  side: StoredRelation,
  result: StoredRelation,
  demand: Demand,
  isByName = false,
): Promise<void> {
  const places = result.columns.map(({ name }, i) =>
    isByName ? side.columns.findIndex((column) => sameName(column.name, name)) : i,
  );
  const pairs = result.columns.map(({ type }, i): [string, string] => {
    const value = places[i] < 0 ? "NULL" : `p.${columnAt(places[i])}`;
    return [
      places[i] < 0 || side.columns[places[i]].type === type ? value : `CAST(${value} AS ${type})`,
      `s.${columnAt(i)}`,
    ];
  });
  const equal = `${side.table} p SEMI JOIN ${chosenSql(result.table, demand.rows)} s ON ${sameValuesSql(pairs)}`;
  const columns = demand.columns.flatMap((column) =>
    column === WHOLE_ROW ? [column] : places[column] < 0 ? [] : [places[column]],
  );
  await demandRows(tracer, side, equal, "p.rowid", columns);
}

export async function traceSetOperation(
  tracer: Tracer,
  operation: SetOperation,
  result: StoredRelation,
  demand: Demand,
): Promise<void> {
  // The right side of EXCEPT only decides.
  for (const side of operation.operator === "except" ? [operation.left] : [operation.left, operation.right]) {
    const relation = await tracer.context.materialise(side.kind === "subquery" ? side.query : side);
    await traceEqualRows(tracer, relation, result, demand, operation.isByName);
  }
}
