import { QueryError } from "../../../engine/errors.ts";
import { quoteName } from "../../../sql/names.ts";
import type { Subquery } from "../../../sql/tree/queries.ts";
import { inlineSelect, LEAK, openBlock, type SelectBlock, type StoredItem } from "./block.ts";
import { Untraceable, type StoredRelation } from "./context.ts";
import { emptyFlow, flowInto, flowOf, flowOfOutput, isGrouped, mergeFlows, type Flow } from "./flow.ts";
import { appendItems, type LineageColumns } from "./probe.ts";
import { mayTie, OTHER_TIES } from "./ties.ts";
import { demandRows, together, WHOLE_ROW, type Delivery, type Tracer } from "./tracer.ts";

function columnsOf({ leaf }: StoredItem, { columns, whole }: Flow): number[] {
  const indexes = columns.filter((column) => column.table === leaf).map(({ index }) => index);
  return whole ? [WHOLE_ROW, ...indexes] : indexes;
}

/**
 * Probes the rows of a FROM clause: for the matched row of each table, and for the rows of the subqueries that flow.
 * `choosing` holds the columns by which the rows are chosen.
 */
export async function planRows(
  tracer: Tracer,
  block: SelectBlock,
  own: Flow,
  probe: LineageColumns,
  choosing = emptyFlow(),
): Promise<Delivery> {
  const subqueries = await planSubqueries(tracer, block, own, probe);
  const deliveries = [subqueries.deliver];
  let flow = mergeFlows([own, subqueries.outer]);
  // From right to left, since a lateral subquery can pass on columns of the tables before it.
  for (const part of block.parts.filter(({ decides }) => !decides).reverse()) {
    const columns = columnsOf(part, flow);
    if (part.stored) {
      const { relation, rid } = part.stored;
      const name = probe.add(rid);
      deliveries.push((table) => demandRows(tracer, relation, table, name, columns, columnsOf(part, choosing)));
    } else if (part.lateral) {
      const { query, from } = part.lateral;
      const width = block.binder.star([part.leaf]).length;
      const inner = await openBlock(tracer.context, { select: inlineSelect(query), query, width }, from);
      const { carriers, outer } = await carriersOf(tracer, inner, columns);
      for (const carrier of carriers) {
        const leak = `${LEAK}_l${probe.edits.length}`;
        probe.edits.push(appendItems(inner.select, [`${carrier.list} AS ${leak}`]));
        deliveries.push(deliverList(tracer, carrier, probe.add(`${quoteName(part.alias)}.${leak}`)));
      }
      flow = mergeFlows([flow, flowOf(block, [], [], outer.columns)]);
    }
  }
  return together(deliveries);
}

/** An expression that gives, as a list, the rowids of one table behind a row of a correlated subquery. */
interface RowidList {
  list: string;
  relation: StoredRelation;
  columns: number[];
}

function deliverList(tracer: Tracer, { relation, columns }: RowidList, name: string): Delivery {
  return (table) => demandRows(tracer, relation, table, `unnest(${name})`, columns);
}

/** `outer` is what flows in from the block around it. */
async function carriersOf(
  tracer: Tracer,
  inner: SelectBlock,
  columns: number[],
): Promise<{ carriers: RowidList[]; outer: Flow }> {
  const chosen = columns.map((i) => (i === WHOLE_ROW ? emptyFlow(true) : flowOfOutput(inner, inner.outputs[i])));
  const flow = mergeFlows(chosen);
  const isOwn = ({ table }: Flow["columns"][number]): boolean => inner.parts.some(({ leaf }) => leaf === table);
  const needs = flow.aggregates.map((use) => ({ filter: use.call.filter, flow: flowInto(inner, use) }));
  if (needs.length === 0 || flow.whole || flow.columns.some(isOwn)) needs.push({ filter: undefined, flow });

  const all = mergeFlows([flow, ...needs.map((need) => need.flow)]);
  if (all.windows.length > 0 || all.subqueries.length > 0 || inner.parts.some(({ lateral }) => lateral)) {
    throw new Untraceable("a window or another subquery inside a correlated subquery");
  }
  const carriers: RowidList[] = [];
  for (const need of needs) {
    const filter = need.filter ? ` FILTER (WHERE ${await tracer.context.text(need.filter, inner.edits)})` : "";
    for (const part of inner.parts) {
      if (!part.stored || part.decides) continue;
      const { relation, rid } = part.stored;
      carriers.push({
        list: isGrouped(inner) ? `list(${rid})${filter}` : `[${rid}]`,
        relation,
        columns: columnsOf(part, need.flow),
      });
    }
  }
  return { carriers, outer: { ...emptyFlow(), columns: all.columns.filter((column) => !isOwn(column)) } };
}

/** A scalar subquery adds its own rows. `outer` is what flows through the correlated ones from `block`. */
export async function planSubqueries(
  tracer: Tracer,
  block: SelectBlock,
  flow: Flow,
  probe: LineageColumns,
): Promise<{ deliver: Delivery; outer: Flow }> {
  const { context } = tracer;
  const deliveries: Delivery[] = [];
  const outers: Flow[] = [];
  for (const subquery of flow.subqueries) {
    const alone = await context.materialise(subquery.query).catch((error: unknown) => {
      if (!(error instanceof QueryError)) throw error;
    });
    if (alone) {
      deliveries.push(async (table) => void ((await context.count(table)) > 0 && tracer.demand(alone, "all", [0])));
    } else outers.push(await planCorrelated(tracer, subquery, probe, deliveries));
  }
  return { deliver: together(deliveries), outer: flowOf(block, [], [], mergeFlows(outers).columns) };
}

/** The copy of a subquery that gives its rowids has to give its value too. */
function checkCopy({ context }: Tracer, copied: string, original: string): Delivery {
  return async (table) => {
    if ((await context.count(`${table} WHERE ${copied} IS DISTINCT FROM ${original}`)) > 0)
      throw new Untraceable(OTHER_TIES);
  };
}

async function planCorrelated(
  tracer: Tracer,
  subquery: Subquery,
  probe: LineageColumns,
  deliveries: Delivery[],
): Promise<Flow> {
  const { query } = subquery;
  const inner = await openBlock(tracer.context, { select: inlineSelect(query), query, width: 1 });
  const { carriers, outer } = await carriersOf(tracer, inner, [0]);
  for (const carrier of carriers) {
    const text = await tracer.context.text(query, [
      appendItems(inner.select, [`${carrier.list} AS __whence_list`]),
      ...inner.edits,
    ]);
    const isTied = mayTie(tracer.context, subquery);
    const both = `{rids: flatten(list(__whence_list)), value: ${isTied ? "first(__whence_value)" : "0"}}`;
    const copy = probe.add(`(SELECT ${both} FROM (${text}\n) __whence_copy(__whence_value))`);
    if (isTied) deliveries.push(checkCopy(tracer, `${copy}.value`, probe.add(await tracer.context.text(subquery))));
    deliveries.push(deliverList(tracer, carrier, `${copy}.rids`));
  }
  return outer;
}
