import { among, chosenSql } from "../../../engine/scratch.ts";
import { columnAt } from "../../../engine/stored-table.ts";
import { isUnnest } from "../../../sql/binder/functions.ts";
import { nodesOf, type SqlNode } from "../../../sql/tree/walk.ts";
import type { RowSet } from "../value-trace.ts";
import type { Block } from "./block.ts";
import { Untraceable, type Lab, type Relation } from "./context.ts";
import { isGrouped } from "./flow.ts";
import { collapses, picksRows, probedSql, sameIn, type Probe } from "./probe.ts";
import { locateAmongTies, type Located, type Sought } from "./rerun.ts";
import { mayTie, readsTies } from "./ties.ts";
import type { Tracer } from "./tracer.ts";

/** Below this, matching on all columns costs too little to look for a quicker way. */
const MANY_ROWS = 5000;

/** Whether each row is computed from its own input rows alone, and so is sure to come out the same again. */
function isSteady(block: Block): boolean {
  const { list, qualify } = block.select;
  const readsOtherRows = nodesOf(list).some(({ kind }) => kind === "window" || kind === "subquery");
  return (
    !isGrouped(block) &&
    !picksRows(block) &&
    !qualify &&
    !readsOtherRows &&
    block.parts.every(({ lateral }) => !lateral)
  );
}

function runsAsJoin(node: SqlNode): boolean {
  return node.kind === "subquery" || (node.kind === "operation" && ["any", "all", "some"].includes(node.operator));
}

/** Whether a steady block only filters and projects one table, and so gives its rows in that table's order. */
function keepsOrder({ parts, query, select: { list, where } }: Block): boolean {
  const unnests = nodesOf(list).some(isUnnest);
  // A subquery that is run alone can come out in another order than it did inside the cell.
  const readsOneInput = parts.length === 1 && parts[0].stored && !parts[0].stored.relation.maker;
  const joins = !readsOneInput || nodesOf(where).some(runsAsJoin);
  return !joins && !unnests && !list?.isDistinct && !query?.orderBy;
}

/**
 * Runs the block again with the probe's columns, and gives a table of those for the chosen result rows.
 * Where rows have to be matched by value, those that are equal in every column are found together.
 */
export async function locate(tracer: Tracer, block: Block, probe: Probe, sought: Sought): Promise<Located> {
  const { lab } = tracer;
  const { select } = block;
  // With nothing to probe, the stored rows say all that is needed, such as their groups' keys.
  const isTied =
    probe.items.length === 0 ? readsTies(lab, select) : mayTie(lab, select) || (picksRows(block) && !collapses(block));
  if (isTied) return locateAmongTies(tracer, block, probe, sought);
  return { chosen: await locateWithoutTies(lab, block, probe, sought) };
}

async function locateWithoutTies(lab: Lab, block: Block, probe: Probe, { result, rows }: Sought): Promise<string> {
  const chosen = chosenSql(result.table, rows);
  const wanted = probe.columns.map((name) => `p.${name}`).join(", ") || "1";
  if (probe.items.length === 0) return (await lab.store(`SELECT ${wanted} FROM ${chosen} p`)).table;

  const probed = await probedSql(lab, block, probe);
  const all = sameIn(result.columns.map((_, i) => columnAt(i)));
  const differs = new Untraceable("something that gives other rows when it is run again");
  if (result.isForeign || !isSteady(block)) {
    // A floating-point sum can come out otherwise a second time, so each chosen row has to turn up.
    const { table } = await lab.store(`SELECT p.* FROM ${probed} SEMI JOIN ${chosen} s ON ${all}`);
    if ((await lab.count(`${chosen} s ANTI JOIN ${table} p ON ${all}`)) > 0) throw differs;
    return table;
  }

  const size = await lab.count(result.table);
  let from = probed;
  if (rows !== "all" && keepsOrder(block)) {
    from = `(SELECT *, row_number() OVER () - 1 AS place FROM ${probed}) p WHERE ${await among(lab, "place", rows, size)}`;
  } else if (rows !== "all") {
    from += ` SEMI JOIN ${(await shortKey(lab, result, rows, size)) ?? `${chosen} s ON ${all}`}`;
  }
  const found = await lab.store(`SELECT ${wanted} FROM ${from}`);
  if (found.count < (rows === "all" ? size : rows.count)) throw differs;
  return found.table;
}

/** The rest of a join on fewer columns, where those tell the chosen rows from the others, as an id or a group's keys do. */
async function shortKey(lab: Lab, { table }: Relation, rows: RowSet, size: number): Promise<string | undefined> {
  if (rows.count < MANY_ROWS) return undefined;
  for (const key of [rows.likelyKey ?? [], [0]].filter(({ length }) => length > 0)) {
    const columns = [...new Set(key)].map(columnAt);
    const values = await lab.store(
      `SELECT DISTINCT ${columns.join(", ")} FROM ${table} WHERE ${await among(lab, "rowid", rows, size)}`,
    );
    const join = `${values.table} s ON ${sameIn(columns)}`;
    if ((await lab.count(`${table} p SEMI JOIN ${join}`)) === rows.count) return join;
  }
  return undefined;
}
