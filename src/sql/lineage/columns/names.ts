import { isWorkspacePath } from "../../binder/ctes.ts";
import { wordSet } from "../../keywords.ts";
import { foldName } from "../../names.ts";
import type { Span } from "../../tokens.ts";
import type { Windows } from "../../tree/queries.ts";
import { computed, NOTHING, UNKNOWN, type Relation, type Strand } from "../dependencies.ts";
import type { Place, Reading } from "../describe.ts";

/** A column of a FROM clause. */
export interface Slot {
  name: string;
  type?: string;
  strand: Strand;
  /** Folded. */
  table?: string;
  /** The one column that USING or NATURAL makes of this and its namesakes. */
  joined?: Slot;
}

/** What a FROM clause offers. */
export interface Space {
  slots: Slot[];
  rows: Strand;
  written: Span[];
}

/** All that a name in an expression can mean. */
export interface Names {
  place: Place;
  space: Space;
  aliases: Map<string, Strand>;
  /** Receives what multiplies the block's rows. */
  multipliers: Strand[];
  windows?: Windows;
  parameters?: readonly string[];
  /** As in HAVING, outside its aggregates. */
  prefersAliases?: boolean;
  /** Leaves what GROUP BY ALL would group by. */
  skipsAggregates?: boolean;
  /** The column for which COLUMNS() stands at present. */
  expanding?: Strand;
}

export const NO_TABLES: Space = { slots: [], rows: NOTHING, written: [] };

const BARE_FUNCTIONS = wordSet(`current_date current_time current_timestamp localtime localtimestamp current_user
  current_role current_catalog current_schema session_user user`);

export function namesIn(place: Place, space: Space): Names {
  return { place, space, aliases: new Map(), multipliers: [] };
}

export function spaceOf({ columns, rows }: Relation, table: string | undefined, written: Span[]): Space {
  const slots = columns.map(({ name, type, strand }) => ({ name, type, strand, table: table && foldName(table) }));
  return { slots, rows, written };
}

export function isCalled({ name }: { name: string }, wanted: string): boolean {
  return foldName(name) === foldName(wanted);
}

export function gap(reading: Reading): Strand {
  reading.hasGaps = true;
  return UNKNOWN;
}

/** Notes that the SQL spells out this column, and so needs it. */
export function noteNamed(reading: Reading, strand: Strand): Strand {
  if (strand.making === "copied") for (const [key, input] of strand.from) reading.named.set(key, input);
  return strand;
}

export function slotsOfTable({ slots }: Space, path: readonly string[]): Slot[] {
  const table = foldName(path[path.length - 1]);
  return isWorkspacePath(path.slice(0, -1)) ? slots.filter((slot) => slot.table === table) : [];
}

/** The columns of a bare `*`, in which joined namesakes stand once. */
export function starSlots(slots: readonly Slot[]): Slot[] {
  return [...new Set(slots.map((slot) => slot.joined ?? slot))];
}

/** The column with which a dotted name starts. Any parts after it are fields. */
export function findSlot(space: Space, parts: readonly string[]): Slot | undefined {
  const only = (found: Slot[]): Slot | undefined => (found.length > 1 ? { name: "", strand: UNKNOWN } : found[0]);
  for (let length = Math.min(parts.length - 1, 3); length > 0; length--) {
    const found = only(slotsOfTable(space, parts.slice(0, length)).filter((slot) => isCalled(slot, parts[length])));
    if (found) return found;
  }
  const namesakes = space.slots.filter((slot) => isCalled(slot, parts[0]));
  const joined = namesakes.filter((slot) => slot.joined);
  return only(starSlots(joined.length > 0 ? joined : namesakes));
}

/** In DuckDB's order: a lambda's parameter, a column, a whole row, an alias, and then the same in each outer block. */
export function resolve(start: Names, parts: readonly string[]): Strand {
  const { reading } = start.place;
  const first = foldName(parts[0]);
  const isBare = parts.length === 1;
  for (let names: Names | undefined = start; names; names = names.place.outer) {
    const isParameter = names.parameters?.includes(first);
    if (isBare && isParameter) return NOTHING;
    const alias = names.aliases.get(first);
    if (isBare && alias && names.prefersAliases) return alias;
    const slot = findSlot(names.space, parts);
    if (slot?.strand.making === "unknown") return gap(reading);
    if (slot) {
      noteNamed(reading, slot.strand);
      return isCalled(slot, parts[parts.length - 1]) ? slot.strand : computed([slot.strand]);
    }
    if (isParameter) return NOTHING;
    const row = slotsOfTable(names.space, parts);
    if (row.length > 0) return computed(row.map(({ strand }) => strand));
    if (alias) return names.skipsAggregates ? NOTHING : isBare ? alias : computed([alias]);
  }
  return isBare && BARE_FUNCTIONS.has(first) ? NOTHING : gap(reading);
}
