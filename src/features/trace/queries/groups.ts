import { sameValuesSql } from "../../../engine/scratch.ts";
import { columnAt } from "../../../engine/stored-table.ts";
import { addTo } from "../../../model/collections.ts";
import { groupKeys } from "../../../sql/binder/outputs.ts";
import { foldName } from "../../../sql/names.ts";
import { spanOf } from "../../../sql/tokens.ts";
import type { Expression } from "../../../sql/tree/expressions.ts";
import type { SelectBlock } from "./block.ts";
import { Untraceable, type TraceContext } from "./context.ts";
import {
  argumentsOf,
  flowInto,
  flowOf,
  flowOfOutput,
  mergeFlows,
  refuseColumnsIn,
  type CallUse,
  type Flow,
} from "./flow.ts";
import { asProbed, LineageColumns } from "./probe.ts";
import { planRows, planSubqueries } from "./rows.ts";
import { readsTies } from "./ties.ts";
import { together, type Delivery, type Tracer } from "./tracer.ts";

/** A GROUP BY key. `output` is the SELECT's own column that holds it, if one does. */
export type GroupKey = { output: number; expression?: Expression } | { output?: undefined; expression: Expression };

/** A key's column in the table of chosen groups and, with grouping sets, the column that says it is rolled up. */
export interface KeyColumn {
  key: GroupKey;
  value: string;
  isRolledUp?: string;
}

/** The outputs that have a value before grouping. */
function plainOutputs(block: SelectBlock): number[] {
  return block.outputs.flatMap((output, i) => {
    const { aggregates, windows } = flowOfOutput(block, output);
    return aggregates.length + windows.length === 0 ? [i] : [];
  });
}

export function keysOf(context: TraceContext, block: SelectBlock): GroupKey[] {
  const { binder, outputs, select } = block;
  if (select.groupBy?.isAll) return plainOutputs(block).map((output) => ({ output }));
  const keys = groupKeys(binder, select.groupBy?.items ?? [], outputs).map((key): GroupKey => {
    const held = (output: number): GroupKey => ({ output, expression: outputs[output].item?.expression });
    if (typeof key === "number") return held(key);
    const output = outputs.findIndex(
      ({ expression, starred }) => expression && starred.length === 0 && context.raw(expression) === context.raw(key),
    );
    return output < 0 ? { expression: key } : held(output);
  });
  return [...new Map(keys.map((key) => [key.output ?? context.raw(key.expression), key])).values()];
}

/** Probes a grouped SELECT for the keys of its groups. Behind a group is each of its rows that a flowing aggregate took. */
export async function planGroups(
  tracer: Tracer,
  block: SelectBlock,
  own: Flow,
  probe: LineageColumns,
): Promise<Delivery> {
  const { context } = tracer;
  const hasSets = block.select.groupBy?.items.some(({ kind }) => kind === "grouping-sets");
  const keys: KeyColumn[] = [];
  for (const key of keysOf(context, block)) {
    const text = key.expression ? await context.text(key.expression) : "";
    const value = key.output === undefined ? probe.add(text) : probe.keep(key.output);
    keys.push({ key, value, isRolledUp: hasSets ? probe.add(`GROUPING(${text})`) : undefined });
  }
  const subqueries = await planSubqueries(tracer, block, own, probe);
  const ofKeys = mergeFlows([{ ...own, aggregates: [], windows: [], subqueries: [] }, subqueries.outer]);

  const needs = new Map<string, Flow[]>();
  if (own.aggregates.length === 0 || ofKeys.whole || ofKeys.columns.length > 0) needs.set("true", [ofKeys]);
  for (const use of own.aggregates) {
    addTo(needs, await filterOf(context, use), flowInto(block, use));
  }

  const choosing = mergeFlows([
    flowOf(block, block.select.where ? [block.select.where.expression] : []),
    ...keys.map(({ key }) =>
      key.output === undefined ? flowOf(block, [key.expression]) : flowOfOutput(block, block.outputs[key.output]),
    ),
  ]);
  // Where ties decide what is grouped, the members are listed in the very run that is checked against the result.
  const isTied = readsTies(context, block.select);
  const planMembers: PlanMembers = (members, filter) => {
    if (!isTied) return (groups) => membersSql(context, block, members, { groups, keys, filter });
    const list = probe.add(`list(${members.struct}) FILTER (WHERE ${filter})`);
    return async (groups) => `SELECT member.* FROM (SELECT unnest(${list}) AS member FROM ${groups})`;
  };

  const deliveries = [subqueries.deliver];
  for (const [filter, flows] of needs) {
    const members = new LineageColumns(isTied ? probe.edits : []);
    const deliver = await planRows(tracer, block, mergeFlows(flows), members, choosing);
    const sqlFor = planMembers(members, filter);
    deliveries.push(async (groups) => deliver((await context.store(await sqlFor(groups))).table));
  }
  for (const use of own.aggregates) deliveries.push(...(await planContribution(tracer, block, use, planMembers)));
  return together(deliveries);
}

/** Gives a way to write the query for the probe's columns of the chosen groups' rows that pass `filter`. */
type PlanMembers = (members: LineageColumns, filter: string) => (groups: string) => Promise<string>;

async function filterOf(context: TraceContext, { call: { filter } }: CallUse): Promise<string> {
  if (filter) refuseColumnsIn(filter);
  return filter ? `(${await context.text(filter)})` : "true";
}

interface Members {
  groups: string;
  keys: KeyColumn[];
  filter: string;
  /** Columns of `groups` that each member takes along. A row is then listed once for each row of `groups` that it is in. */
  carried?: string[];
}

/** The probe's columns for each row, from before grouping, of the chosen groups. */
export async function membersSql(
  context: TraceContext,
  block: SelectBlock,
  probe: LineageColumns,
  { groups, keys, filter, carried = [] }: Members,
): Promise<string> {
  const { select, outputs } = block;
  const wanted = [...probe.columns.map((name) => `p.${name}`), ...carried.map((name) => `g.${name}`)].join(", ") || "1";
  const values: string[] = [];
  for (const { key } of keys)
    values.push(key.output === undefined ? probe.add(await context.text(key.expression)) : columnAt(key.output));
  const passes = probe.add(filter);

  // The plain items stay, since WHERE and the keys may use their aliases.
  const kept = plainOutputs(block);
  const keptItems = new Set(kept.map((i) => outputs[i].item));
  if (outputs.some(({ item }, i) => keptItems.has(item) && !kept.includes(i)))
    throw new Untraceable("an aggregate inside a star");
  const edits = [...block.edits, ...probe.edits];
  const items: string[] = [];
  for (const item of keptItems) items.push(item ? await context.text(item) : "*");
  let text = `SELECT ${[...items, ...probe.items].join(", ")}`;
  for (const clause of [select.from, select.where]) if (clause) text += `\n${await context.text(clause, edits)}`;
  const rows = asProbed(text, kept.map(columnAt));

  const flags = keys.flatMap(({ isRolledUp }) => isRolledUp ?? []);
  const patterns = flags.length > 0 ? await context.query(`SELECT DISTINCT ${flags.join(", ")} FROM ${groups}`) : [];
  const selects = (patterns.length > 0 ? patterns : [[]]).map((pattern) => {
    const set = pattern.map((flag, i) => `${flags[i]} = ${flag}`).join(" AND ") || "true";
    const pairs = keys.flatMap(({ value }, i) =>
      pattern[i] === "1" ? [] : [[`p.${values[i]}`, `g.${value}`] as const],
    );
    const chosen = `(FROM ${groups} WHERE ${set})`;
    const join = carried.length > 0 ? "JOIN" : "SEMI JOIN";
    return pairs.length + carried.length > 0
      ? `SELECT ${wanted} FROM ${rows} ${join} ${chosen} g ON ${sameValuesSql(pairs)} WHERE p.${passes}`
      : `SELECT ${wanted} FROM ${rows} WHERE p.${passes} AND EXISTS ${chosen}`;
  });
  return selects.join("\nUNION ALL\n");
}

async function planContribution(
  tracer: Tracer,
  block: SelectBlock,
  use: CallUse,
  planMembers: PlanMembers,
): Promise<Delivery[]> {
  const { context } = tracer;
  const { call, starred } = use;
  const { columns } = flowInto(block, use);
  const parts = block.parts.filter(({ stored, decides }) => stored && !decides);
  const { stored } = parts.find(({ leaf }) => leaf === columns[0]?.table) ?? parts[0] ?? {};
  const name = foldName(call.name.value);
  if (!stored || starred.length > 0 || name.startsWith("grouping")) return [];

  const [first] = argumentsOf(call);
  const probe = new LineageColumns();
  probe.add(stored.rid);
  probe.add(first && first.kind !== "star" ? `(${await context.text(first)})` : "1");
  const sqlFor = planMembers(probe, await filterOf(context, use));
  const { relation } = stored;
  const of = {
    name: relation.name,
    isInput: !relation.definition,
    table: { data: relation.table },
    columns: relation.columns,
  };
  const deliver: Delivery = async (groups) =>
    tracer.contribute(
      { name, call: spanOf(call), isDistinct: call.isDistinct, groups: await context.count(groups), of },
      `FROM (${await sqlFor(groups)}) c(rid, value) ORDER BY rid`,
    );
  return [deliver];
}
