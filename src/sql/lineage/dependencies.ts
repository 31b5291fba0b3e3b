import { foldName } from "../names.ts";
import type { Span } from "../tokens.ts";
import type { ColumnFlow, InputColumn, Role } from "./flow.ts";

/** From the least work to the most. A value is made by the most that any of its parts needs. */
const MAKINGS = ["constant", "copied", "computed", "aggregated", "unknown"] as const;
type Making = (typeof MAKINGS)[number];

/** All that a value, or a set of rows, depends on. */
export interface Strand {
  making: Making;
  from: ReadonlyMap<string, InputColumn>;
  indirect: ReadonlyMap<string, InputColumn & { role: Role }>;
  expressions: readonly Span[];
}

/** `rows` is what decides which rows there are, and so bears on every column. */
export interface Relation {
  columns: { name: string; type?: string; strand: Strand }[];
  rows: Strand;
}

export const NOTHING: Strand = { making: "constant", from: new Map(), indirect: new Map(), expressions: [] };
export const UNKNOWN: Strand = { ...NOTHING, making: "unknown" };

/** Ends the reading of a query whose very columns cannot be told. */
export class Unreadable extends Error {}

function keyOf({ table, column }: InputColumn): string {
  return JSON.stringify([table, column]);
}

export function copyOf(input: InputColumn): Strand {
  return { ...NOTHING, making: "copied", from: new Map([[keyOf(input), input]]) };
}

function most(a: Making, b: Making): Making {
  return MAKINGS.indexOf(a) < MAKINGS.indexOf(b) ? b : a;
}

export function merged(strands: readonly Strand[], atLeast: Making = "constant"): Strand {
  const spans = strands.flatMap(({ expressions }) => expressions);
  return {
    making: strands.map(({ making }) => making).reduce(most, atLeast),
    from: new Map(strands.flatMap(({ from }) => [...from])),
    indirect: new Map(strands.flatMap(({ indirect }) => [...indirect])),
    expressions: [...new Map(spans.map((span) => [`${span.start} ${span.end}`, span])).values()],
  };
}

/** What is computed from constants alone is a constant. */
export function computed(strands: readonly Strand[]): Strand {
  return merged(strands, strands.some(({ making }) => making !== "constant") ? "computed" : "constant");
}

/** The values of `strands` decide something, and do not flow on. */
export function deciding(role: Role, strands: readonly Strand[]): Strand {
  const all = merged(strands);
  if (all.making === "unknown") return UNKNOWN;
  const indirect = new Map(all.indirect);
  for (const [key, input] of all.from) indirect.set(`${role} ${key}`, { ...input, role });
  return { ...NOTHING, indirect };
}

export function producedBy({ start, end }: Span, strand: Strand): Strand {
  return merged([{ ...NOTHING, expressions: [{ start, end }] }, strand]);
}

export function strandsOf({ columns }: Relation): Strand[] {
  return columns.map(({ strand }) => strand);
}

/** Grows with every merging that adds something, so it tells when a recursion has settled. */
export function weightOf(relation: Relation): number {
  return [relation.rows, ...strandsOf(relation)].reduce(
    (sum, { making, from, indirect }) => sum + MAKINGS.indexOf(making) + from.size + indirect.size,
    0,
  );
}

export function unknownFlow(column: string): ColumnFlow {
  return { column, kind: "unknown", from: null, indirect: null, expressions: [] };
}

export function flowOf(column: string, value: Strand, rows: Strand): ColumnFlow {
  const strand = merged([value, rows]);
  if (strand.making === "unknown") return unknownFlow(column);
  const from = [...strand.from.values()];
  const isRenamed = strand.making === "copied" && from.some((input) => foldName(input.column) !== foldName(column));
  return {
    column,
    kind: isRenamed ? "renamed" : strand.making,
    from,
    indirect: [...strand.indirect.values()].filter((input) => !strand.from.has(keyOf(input))),
    expressions: [...strand.expressions],
  };
}
