import { chosenSql, roundedSql, sameValuesSql, type Rows } from "../../../engine/scratch.ts";
import { columnAt } from "../../../engine/stored-table.ts";
import type { RowSet } from "../value-trace.ts";
import type { Block } from "./block.ts";
import { Untraceable, type Lab, type Relation } from "./context.ts";
import { flowOf, flowOfOutput, type Flow } from "./flow.ts";
import { collapses, picksRows, probedSql, sameIn, type Probe } from "./probe.ts";
import { mayTie, OTHER_TIES, readsTies } from "./ties.ts";
import type { Tracer } from "./tracer.ts";

/** Tables of the probe's columns. */
export interface Located {
  chosen: string;
  /** The rows that the block's windows saw, where they are kept because another run may order them otherwise. */
  everyRow?: string;
}

export interface Sought {
  result: Relation;
  rows: Rows;
  /** Whether a window brings other rows into the chosen ones. */
  readsWindows: boolean;
}

/**
 * Finds the chosen rows of a block in which ties may fall otherwise a second time. That they turn up again proves
 * nothing there, since another row may have taken their values. Either they are the only rows with those values
 * before any tie is broken, or one run with the probe's columns has to give the whole result again.
 */
export async function locateAmongTies(tracer: Tracer, block: Block, probe: Probe, sought: Sought): Promise<Located> {
  const { lab } = tracer;
  const candidates = await findCandidates(lab, block, probe, sought);
  const count = sought.rows === "all" ? await lab.count(sought.result.table) : sought.rows.count;
  if (candidates?.count === count) return { chosen: candidates.table };

  const located = await runWhole(lab, block, probe, sought);
  if (located) return located;
  if (!candidates) throw new Untraceable(OTHER_TIES);
  tracer.doubt(OTHER_TIES);
  return { chosen: candidates.table };
}

/** Every row that could have become a chosen one, however the ties fell. Undefined where that cannot be told. */
async function findCandidates(lab: Lab, block: Block, probe: Probe, sought: Sought): Promise<RowSet | undefined> {
  const { result, rows, readsWindows } = sought;
  const { select, outputs } = block;
  if (readsWindows || result.isForeign || collapses(block) || readsTies(lab, select)) return undefined;
  if (select.having && !isSure(lab, flowOf(block, [select.having.expression]))) return undefined;

  const same = sameIn(outputs.flatMap((output, i) => (isSure(lab, flowOfOutput(block, output)) ? columnAt(i) : [])));
  const chosen = chosenSql(result.table, rows);
  const found = await lab.store(
    `SELECT p.* FROM ${await probedSql(lab, block, probe, true)} SEMI JOIN ${chosen} s ON ${same}`,
  );
  return (await lab.count(`${chosen} s ANTI JOIN ${found.table} p ON ${same}`)) === 0 ? found : undefined;
}

/** Whether a value is the same however the block's own ties fall. */
function isSure(lab: Lab, { windows, aggregates }: Flow): boolean {
  return windows.length === 0 && !aggregates.some(({ call }) => mayTie(lab, call));
}

/** Undefined where the run does not give the stored result. */
async function runWhole(lab: Lab, block: Block, probe: Probe, sought: Sought): Promise<Located | undefined> {
  const { result, rows, readsWindows } = sought;
  const columns = result.columns.map((_, i) => columnAt(i));
  const run = await lab.store(`FROM ${await probedSql(lab, block, probe)}`);
  const values = `SELECT ${collapses(block) ? "DISTINCT " : ""}${columns.join(", ")} FROM ${run.table}`;
  // Rows that collapse are probed without their LIMIT.
  if (!(await lab.gives(values, result.table, collapses(block) && picksRows(block)))) return undefined;

  let everyRow = readsWindows ? run.table : undefined;
  if (readsWindows && (block.select.qualify || (picksRows(block) && !collapses(block)))) {
    everyRow = (await lab.store(`FROM ${await probedSql(lab, block, probe, true)}`)).table;
    if (!(await lab.gives(`FROM ${everyRow}`, run.table, true))) return undefined;
  }
  if (rows === "all" && !collapses(block)) return { chosen: run.table, everyRow };
  const same = sameValuesSql(
    result.columns.map(({ type }, i) => [roundedSql(`p.${columns[i]}`, type), roundedSql(`s.${columns[i]}`, type)]),
  );
  const chosen = `SELECT p.* FROM ${run.table} p SEMI JOIN ${chosenSql(result.table, rows)} s ON ${same}`;
  return { chosen: (await lab.store(chosen)).table, everyRow };
}
