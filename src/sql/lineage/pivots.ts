import { quoteName } from "../names.ts";
import type { Expression } from "../tree/expressions.ts";
import type { Pivot, Unpivot } from "../tree/tables.ts";
import { walk, type SqlNode } from "../tree/walk.ts";
import { findSlot, isCalled, namesIn, resolve, starSlots, type Names, type Slot, type Space } from "./columns/names.ts";
import { deciding, merged, NOTHING, producedBy, Unreadable, type Relation, type Strand } from "./dependencies.ts";
import { describeAt, dynamicPivotCount, isDynamic, type Described, type Place, type Quote } from "./describe.ts";
import { evaluate, evaluateAll, expand, unwrapped, valuesOf } from "./expressions.ts";

/** `isTable` tells the form that follows a table from the one that is a query. */
export function readPivoting(node: Pivot | Unpivot, source: Space, place: Place, isTable: boolean): Promise<Relation> {
  const names = namesIn(place, source);
  const opening = isTable ? "FROM " : "";
  return node.kind === "pivot" ? readPivot(node, names, opening) : readUnpivot(node, names, opening);
}

function columnsNamedIn(roots: readonly SqlNode[], space: Space): string[] {
  const found: string[] = [];
  for (const root of roots) {
    walk(root, (node, ancestors) => {
      // The names after EXCLUDE are just those that are not used.
      if (ancestors.some(({ kind }) => kind === "columns" || kind === "star")) return;
      const slot = node.kind === "column" && findSlot(space, valuesOf(node.parts));
      if (slot) found.push(slot.name);
    });
  }
  return found;
}

function slotsApartFrom(used: readonly string[], { slots }: Space): Slot[] {
  return starSlots(slots).filter((slot) => !used.some((name) => isCalled(slot, name)));
}

function startingWith(kept: readonly Slot[], described: Described | undefined): Described {
  if (!described || kept.some((slot, i) => !isCalled(slot, described[i]?.name ?? ""))) throw new Unreadable();
  return described;
}

function groupsOf({ groupBy, on, using }: Pivot, names: Names): Slot[] {
  if (groupBy) {
    return groupBy.items.map((item) => {
      if (item.kind !== "column") throw new Unreadable();
      return { name: item.parts[item.parts.length - 1].value, strand: resolve(names, valuesOf(item.parts)) };
    });
  }
  const used = [...on, ...using].map(({ expression }) => expression);
  return on.length === 0 ? [] : slotsApartFrom(columnsNamedIn(used, names.space), names.space);
}

async function readPivot(pivot: Pivot, names: Names, opening: string): Promise<Relation> {
  const groups = groupsOf(pivot, names);
  const keys = await evaluateAll(
    pivot.on.flatMap(({ expression, subquery }) => [expression, subquery]),
    names,
  );
  const values: Strand[] = pivot.using.length > 0 ? [] : [producedBy(pivot, merged([], "aggregated"))];
  for (const { expression } of pivot.using) values.push(producedBy(expression, await evaluate(expression, names)));
  const described = startingWith(
    groups,
    pivot.on.some(isDynamic)
      ? await describeDynamic(pivot, names.place, opening, groups)
      : await describeAt(names.place, pivot, (quote) => opening + quote(pivot)),
  );
  if ((described.length - groups.length) % values.length !== 0) throw new Unreadable();
  const columns = described.map((column, i) => ({
    ...column,
    strand: groups[i]?.strand ?? values[(i - groups.length) % values.length],
  }));
  return {
    columns,
    rows: merged([names.space.rows, deciding("group", [...keys, ...groups.map(({ strand }) => strand)])]),
  };
}

/** Finds the columns that the rows decide, and leaves a stand-in so that the blocks around can be described. */
async function describeDynamic(pivot: Pivot, place: Place, opening: string, groups: Slot[]): Promise<Described> {
  const described =
    (await describeAt(place, pivot, (quote) => opening + quote(pivot), true)) ??
    (await fromRecorded(pivot, place, opening, groups));
  const query = `SELECT ${described.map(({ name, type }) => `CAST(NULL AS ${type}) AS ${quoteName(name)}`).join(", ")}`;
  place.reading.standIns.set(pivot, { start: pivot.start, end: pivot.end, text: opening ? `(${query})` : query });
  return described;
}

/** Supposes that the result's other columns are the pivot's. The whole query must then give the recorded ones again. */
async function fromRecorded(pivot: Pivot, place: Place, opening: string, groups: Slot[]): Promise<Described> {
  const { judge, sql } = place.reading;
  if (!judge.recorded || dynamicPivotCount(sql) > 1) throw new Unreadable();
  const withOneKey = (quote: Quote): string => {
    let [text, start] = [opening, pivot.start];
    for (const { expression, end } of pivot.on) {
      text += `${quote({ start, end: expression.end })} IN (NULL)`;
      start = end;
    }
    return text + quote({ start, end: pivot.end });
  };
  const narrow = startingWith(groups, await describeAt(place, pivot, withOneKey));
  const values = narrow.slice(groups.length);
  const others = judge.recorded.filter(({ name }) => !groups.some((group) => isCalled(group, name)));
  const endings = values.map(({ name }) => name.replace(/^NULL(_NULL)*/, ""));
  const spread = others.map(({ name }, i) => {
    const fitting = values.filter((_, j) => name.endsWith(endings[j]));
    if (fitting.length !== 1 || fitting[0] !== values[i % values.length]) throw new Unreadable();
    return { name, type: fitting[0].type };
  });
  return [...narrow.slice(0, groups.length), ...spread];
}

async function readUnpivot(unpivot: Unpivot, names: Names, opening: string): Promise<Relation> {
  const used = columnsNamedIn(unpivot.on, names.space);
  const byValue: Strand[][] = Array.from({ length: unpivot.valueColumns.length || 1 }, () => []);
  async function take(part: Expression, into: Strand[] | undefined): Promise<void> {
    if (!into) throw new Unreadable();
    const isName = part.kind === "literal" && part.type === "string";
    const values = isName ? [{ name: part.value, strand: resolve(names, [part.value]) }] : await expand(part, names);
    for (const { name, strand } of values) {
      if (name !== undefined) used.push(name);
      into.push(producedBy(part, strand));
    }
  }
  for (const { expression } of unpivot.on) {
    const entry = unwrapped(expression);
    if (entry.kind !== "row" && byValue.length > 1) throw new Unreadable();
    for (const [i, part] of (entry.kind === "row" ? entry.items : [entry]).entries()) await take(part, byValue[i]);
  }
  const kept = slotsApartFrom(used, names.space);
  const described = startingWith(kept, await describeAt(names.place, unpivot, (quote) => opening + quote(unpivot)));
  const values = byValue.map((strands) => merged(strands, "computed"));
  const strands = [...kept.map(({ strand }) => strand), producedBy(unpivot, merged([], "computed")), ...values];
  if (strands.length !== described.length) throw new Unreadable();
  return {
    columns: described.map((column, i) => ({ ...column, strand: strands[i] })),
    rows: merged([names.space.rows, unpivot.includesNulls ? NOTHING : deciding("filter", values)]),
  };
}
