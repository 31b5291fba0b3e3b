import { isWorkspacePath } from "../binder/ctes.ts";
import { wordSet } from "../keywords.ts";
import { foldName } from "../names.ts";
import type { FunctionTable, Join, NamedTable, Table } from "../tree/tables.ts";
import type { Name } from "../tree/walk.ts";
import {
  findSlot,
  gap,
  isCalled,
  namesIn,
  NO_TABLES,
  noteNamed,
  spaceOf,
  starSlots,
  type Slot,
  type Space,
} from "./columns/names.ts";
import {
  computed,
  copyOf,
  deciding,
  merged,
  NOTHING,
  producedBy,
  Unreadable,
  type Relation,
  type Strand,
} from "./dependencies.ts";
import { describeAt, placeWithin, type Place } from "./describe.ts";
import { evaluate, evaluateAll, valuesOf } from "./expressions.ts";
import { readPivoting } from "./pivots.ts";

/** These make their rows of their arguments alone. Others can read a table by its name. */
const GENERATORS = wordSet("range generate_series unnest repeat json_each json_tree");

function beside(left: Space, right: Space): Space {
  return {
    slots: [...left.slots, ...right.slots],
    rows: merged([left.rows, right.rows]),
    written: [...left.written, ...right.written],
  };
}

export function renamed(relation: Relation, names: readonly Name[]): Relation {
  const columns = relation.columns.map((column, i) => ({ ...column, name: names[i]?.value ?? column.name }));
  return { columns, rows: relation.rows };
}

export async function readFrom(tables: readonly Table[], place: Place): Promise<Space> {
  let space = NO_TABLES;
  for (const table of tables) space = beside(space, await readTable(table, place, space));
  return space;
}

/** `before` is what stands earlier in the FROM clause, which DuckDB lets a table see even without LATERAL. */
async function readTable(table: Table, place: Place, before: Space): Promise<Space> {
  if (table.kind === "join") return readJoin(table, place, before);
  const lateral = before.written.length > 0 ? placeWithin(namesIn(place, before)) : place;
  const offer = (relation: Relation, ownName?: Name): Space =>
    spaceOf(renamed(relation, table.alias?.columns ?? []), (table.alias?.name ?? ownName)?.value, [table]);
  switch (table.kind) {
    case "named-table":
      return offer(readNamed(table, place), table.name);
    case "function-table":
      return offer(await readFunction(table, lateral), table.call.name);
    case "derived-table": {
      const { body } = table;
      return offer(await place.readQuery({ kind: "query", body, start: body.start, end: body.end }, lateral));
    }
    case "pivoted-table":
      return offer(await readPivoting(table.body, await readTable(table.body.source, place, before), lateral, true));
    case "parenthesized-table": {
      const inner = await readTable(table.table, place, before);
      return table.alias ? offer({ columns: starSlots(inner.slots), rows: inner.rows }) : inner;
    }
  }
}

export function readNamed({ qualifiers, name }: NamedTable, { reading }: Place): Relation {
  const cte = qualifiers.length === 0 ? reading.findCte(name.value, name) : undefined;
  const defined = cte && reading.ctes.get(cte);
  if (defined) return defined;
  const input = reading.inputs.find((each) => isCalled(each, name.value));
  if (cte || !input || !isWorkspacePath(valuesOf(qualifiers))) throw new Unreadable();
  const columns = input.columns.map((each) => ({ ...each, strand: copyOf({ table: input.name, column: each.name }) }));
  return { columns, rows: NOTHING };
}

async function readFunction(table: FunctionTable, place: Place): Promise<Relation> {
  const { call, hasOrdinality } = table;
  const described = await describeAt(place, table, (quote) => `FROM ${quote(table)}`);
  if (!described) throw new Unreadable();
  const values = GENERATORS.has(foldName(call.name.value))
    ? await evaluateAll(call.arguments, namesIn(place, NO_TABLES))
    : [gap(place.reading)];
  const columns = described.map((column, i) => ({
    ...column,
    strand: producedBy(call, merged(hasOrdinality && i === described.length - 1 ? [] : values, "computed")),
  }));
  return { columns, rows: deciding("join", values) };
}

async function readJoin(join: Join, place: Place, before: Space): Promise<Space> {
  const left = await readTable(join.left, place, before);
  const right = await readTable(join.right, place, beside(before, left));
  const both = beside(left, right);
  const lateral = before.written.length > 0 ? placeWithin(namesIn(place, before)) : place;
  const conditions: Strand[] = join.on ? [await evaluate(join.on, namesIn(lateral, both))] : [];
  const shared = (): string[] => starSlots(left.slots).flatMap(({ name }) => (findSlot(right, [name]) ? [name] : []));
  const keys: Slot[] = [];
  for (const name of join.isNatural ? shared() : valuesOf(join.using ?? [])) {
    const [a, b] = [findSlot(left, [name]), findSlot(right, [name])];
    if (!a || !b) throw new Unreadable();
    conditions.push(noteNamed(place.reading, a.strand), noteNamed(place.reading, b.strand));
    const strand = join.type === "full" ? computed([a.strand, b.strand]) : join.type === "right" ? b.strand : a.strand;
    keys.push({ name: a.name, type: a.type, table: a.table, strand });
  }
  const joined = (slot: Slot): Slot => ({
    ...slot,
    joined: keys.find((key) => isCalled(key, slot.name)) ?? slot.joined,
  });
  return {
    slots: join.type === "semi" || join.type === "anti" ? left.slots : both.slots.map(joined),
    rows: merged([both.rows, deciding("join", conditions)]),
    written: [join],
  };
}
