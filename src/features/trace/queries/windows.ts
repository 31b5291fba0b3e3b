import { foldName } from "../../../sql/names.ts";
import { ownNodesOf } from "../../../sql/tree/walk.ts";
import type { SelectBlock } from "./block.ts";
import { Untraceable } from "./context.ts";
import { argumentsOf, emptyFlow, flowInto, flowOf, refuseColumnsIn, type CallUse, type Flow } from "./flow.ts";
import { probedSql, type LineageColumns } from "./probe.ts";
import type { Located } from "./rerun.ts";
import type { Tracer } from "./tracer.ts";

const RANKING = ["row_number", "rank", "dense_rank", "rank_dense", "percent_rank", "cume_dist", "ntile"];
const READING_ONE_ROW = ["lag", "lead", "first_value", "last_value", "nth_value"];

export interface WindowPlan {
  /** What flows from the row itself, and from the rows that the window reads. */
  own: Flow;
  read: Flow;
  /** Makes a table of the rows that the window read for the chosen ones. */
  find(located: Located): Promise<string>;
}

function hasSortedWindow({ select }: SelectBlock): boolean {
  return ownNodesOf(select).some((node) => node.kind === "window" && (node.partitionBy.length > 0 || node.orderBy));
}

/**
 * The rows that a window reads are a stretch of places in its partition. Its ends are found by counting, because listing
 * each row's frame would take memory by the square of the rows. Undefined for a ranking, which adds no rows.
 */
export async function planWindow(
  tracer: Tracer,
  block: SelectBlock,
  use: CallUse,
  probe: LineageColumns,
): Promise<WindowPlan | undefined> {
  const { context } = tracer;
  const { call, starred } = use;
  const name = foldName(call.name.value);
  if (!call.over || RANKING.includes(name)) return undefined;
  const { partitionBy, orderBy, frame } = block.binder.windowOf(call.over);
  for (const node of [call.filter, orderBy, ...partitionBy]) if (node) refuseColumnsIn(node);

  const keys: string[] = [];
  for (const key of partitionBy) keys.push(`(${await context.text(key)})`);
  const sorting = `${keys.length > 0 ? `PARTITION BY ${keys.join(", ")}` : ""} ${orderBy ? await context.text(orderBy) : ""}`;
  const to = frame?.to ? await context.text(frame.to) : "CURRENT ROW";
  const countFrom = (from: string): string =>
    `count(*) OVER (${sorting} ${frame?.unit ?? "RANGE"} BETWEEN ${from} AND ${to})`;
  const place = `row_number() OVER (${sorting})`;
  const last = countFrom("UNBOUNDED PRECEDING");
  const first = frame ? `${last} - ${countFrom(await context.text(frame.from))} + 1` : "1";

  const [value, distance, fallback] = argumentsOf(call);
  const steps = distance ? `(${await context.text(distance)})` : "1";
  const readsOne = READING_ONE_ROW.includes(name);
  const stretches: Record<string, [string, string]> = {
    lag: [`${place} - ${steps}`, `${place} - ${steps}`],
    lead: [`${place} + ${steps}`, `${place} + ${steps}`],
    first_value: [first, `least(${first}, ${last})`],
    last_value: [`greatest(${first}, ${last})`, last],
    nth_value: [`${first} + ${steps} - 1`, `least(${first} + ${steps} - 1, ${last})`],
  };
  // Such a window takes the rows as they come, which is before or after another window has sorted them.
  if (keys.length === 0 && !orderBy && (readsOne || frame?.unit === "rows") && hasSortedWindow(block))
    throw new Untraceable("a window with no order beside one that has");
  let stretch = stretches[name] ?? [first, last];
  const skipsRows =
    readsOne &&
    (call.nulls === "ignore" || call.orderBy !== undefined || /^(current row|group|ties)$/.test(frame?.exclude ?? ""));
  if (skipsRows || name === "fill")
    stretch = ["1", `count(*) OVER (${sorting} ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)`];
  if (skipsRows || name === "fill" || frame?.exclude === "group" || frame?.exclude === "ties")
    tracer.doubt("a window that skips rows");

  const [at, low, high] = [place, ...stretch].map((expression) => probe.add(expression));
  const passes = probe.add(call.filter ? `(${await context.text(call.filter)})` : "true");
  const partition = [...new Set(keys.map((key) => probe.add(key)))];
  const read = readsOne ? flowOf(block, [value], starred) : flowInto(block, use);

  async function find({ chosen, everyRow }: Located): Promise<string> {
    const seen = everyRow ?? (await probedSql(context, block, probe, true));
    const within = partition.length > 0 ? `PARTITION BY ${partition.join(", ")}` : "";
    // A row is read where a stretch that starts at or before it reaches it. An ASOF join would lose the NULL partition.
    const found = await context.store(`FROM (
        SELECT ${probe.columns.join(", ")}, ${at} AS place FROM ${seen}
        UNION ALL BY NAME SELECT ${[...partition, `${low} AS place`, `${high} AS reach`].join(", ")} FROM ${chosen})
      QUALIFY max(reach) OVER (${within} ORDER BY place) >= ${at} AND ${passes}`);
    return found.table;
  }
  // An aggregate's value flows from the row's own input as well, so that the same narrowing holds for it.
  return { own: readsOne ? (fallback ? flowOf(block, [fallback], starred) : emptyFlow()) : read, read, find };
}
