import { chosenSql, roundedSql, sameValuesSql, type Rows, type RowSet } from "../../../engine/scratch.ts";
import { columnAt } from "../../../engine/stored-table.ts";
import type { SelectBlock } from "./block.ts";
import { Untraceable, type StoredRelation, type TraceContext } from "./context.ts";
import { flowOf, flowOfOutput, type Flow } from "./flow.ts";
import { collapses, picksRows, probedSql, sameIn, type LineageColumns } from "./probe.ts";
import { mayTie, OTHER_TIES, readsTies } from "./ties.ts";
import type { Tracer } from "./tracer.ts";

/** Tables of the probe's columns. */
export interface Located {
  chosen: string;
  /** The rows that the block's windows saw, where they are kept because another run may order them otherwise. */
  everyRow?: string;
}

export interface WantedRows {
  result: StoredRelation;
  rows: Rows;
  /** Whether a window brings other rows into the chosen ones. */
  readsWindows: boolean;
}

/**
 * Finds the chosen rows of a block in which ties may fall otherwise a second time. That they turn up again proves
 * nothing there, since another row may have taken their values. Either they are the only rows with those values
 * before any tie is broken, or one run with the probe's columns has to give the whole result again.
 */
export async function locateAmongTies(
  tracer: Tracer,
  block: SelectBlock,
  probe: LineageColumns,
  sought: WantedRows,
): Promise<Located> {
  const { context } = tracer;
  const candidates = await findCandidates(context, block, probe, sought);
  const count = sought.rows === "all" ? await context.count(sought.result.table) : sought.rows.count;
  if (candidates?.count === count) return { chosen: candidates.table };

  const located = await runWhole(context, block, probe, sought);
  if (located) return located;
  if (!candidates) throw new Untraceable(OTHER_TIES);
  tracer.doubt(OTHER_TIES);
  return { chosen: candidates.table };
}

/** Every row that could have become a chosen one, however the ties fell. Undefined where that cannot be told. */
async function findCandidates(
  context: TraceContext,
  block: SelectBlock,
  probe: LineageColumns,
  sought: WantedRows,
): Promise<RowSet | undefined> {
  const { result, rows, readsWindows } = sought;
  const { select, outputs } = block;
  if (readsWindows || result.isForeign || collapses(block) || readsTies(context, select)) return undefined;
  if (select.having && !isSure(context, flowOf(block, [select.having.expression]))) return undefined;

  const same = sameIn(
    outputs.flatMap((output, i) => (isSure(context, flowOfOutput(block, output)) ? columnAt(i) : [])),
  );
  const chosen = chosenSql(result.table, rows);
  const found = await context.store(
    `SELECT p.* FROM ${await probedSql(context, block, probe, true)} SEMI JOIN ${chosen} s ON ${same}`,
  );
  return (await context.count(`${chosen} s ANTI JOIN ${found.table} p ON ${same}`)) === 0 ? found : undefined;
}

/** Whether a value is the same however the block's own ties fall. */
function isSure(context: TraceContext, { windows, aggregates }: Flow): boolean {
  return windows.length === 0 && !aggregates.some(({ call }) => mayTie(context, call));
}

/** Undefined where the run does not give the stored result. */
async function runWhole(
  context: TraceContext,
  block: SelectBlock,
  probe: LineageColumns,
  sought: WantedRows,
): Promise<Located | undefined> {
  const { result, rows, readsWindows } = sought;
  const columns = result.columns.map((_, i) => columnAt(i));
  const run = await context.store(`FROM ${await probedSql(context, block, probe)}`);
  const values = `SELECT ${collapses(block) ? "DISTINCT " : ""}${columns.join(", ")} FROM ${run.table}`;
  // Rows that collapse are probed without their LIMIT.
  if (!(await context.gives(values, result.table, collapses(block) && picksRows(block)))) return undefined;

  let everyRow = readsWindows ? run.table : undefined;
  if (readsWindows && (block.select.qualify || (picksRows(block) && !collapses(block)))) {
    everyRow = (await context.store(`FROM ${await probedSql(context, block, probe, true)}`)).table;
    if (!(await context.gives(`FROM ${everyRow}`, run.table, true))) return undefined;
  }
  if (rows === "all" && !collapses(block)) return { chosen: run.table, everyRow };
  const same = sameValuesSql(
    result.columns.map(({ type }, i) => [roundedSql(`p.${columns[i]}`, type), roundedSql(`s.${columns[i]}`, type)]),
  );
  const chosen = `SELECT p.* FROM ${run.table} p SEMI JOIN ${chosenSql(result.table, rows)} s ON ${same}`;
  return { chosen: (await context.store(chosen)).table, everyRow };
}
