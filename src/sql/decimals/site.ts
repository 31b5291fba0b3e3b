import { quoteName } from "../names.ts";
import type { Splice } from "../splice.ts";
import type { Span } from "../tokens.ts";
import type { SqlNode } from "../tree/walk.ts";
import { spellType, type SqlType } from "../types.ts";

/** A place in a query where DuckDB picks a type for some values, and may round them to it. */
export interface Site {
  /** The operands, for whoever has no engine to ask. */
  nodes: SqlNode[];
  /** "common": only scales that differ can be cut, and only beside a very wide type. */
  risk: "common" | "any-fraction";
  /** It feeds on its own result, so each cast may call for a wider one. */
  isRecursive?: boolean;
  /** The edit that hands the operands to `ask`, where they stand. `text` gives a span with the casts inside it. */
  probe(ask: (operands: string[]) => string, text: (span: Span) => string): Splice;
  /** Takes the operands' types. Throws `Inexact` where no cast will do. */
  casts(types: SqlType[]): CastEdit[];
}

/** Text to put around a span. It takes the place of the span's first `skip` characters too. */
export interface CastEdit extends Span {
  before: string;
  after: string;
  skip?: number;
}

/** A value would be rounded, and no cast can prevent it. The message is for a person. */
export class Inexact extends Error {
  readonly offset: number;

  constructor(message: string, offset: number) {
    super(message);
    this.offset = offset;
  }
}

export function differs(a: SqlType, b: SqlType): boolean {
  return spellType(a) !== spellType(b);
}

export function castValue({ start, end }: Span, type: SqlType): CastEdit {
  // The space parts it from a keyword, as in `THEN(a)`.
  return { start, end, before: " CAST(", after: ` AS ${spellType(type)})` };
}

/** An expression whose type is a struct of the query's columns. */
export function rowOf(query: string): string {
  return `(SELECT __whence_row FROM (${query}) AS __whence_row)`;
}

/** The select list that turns one row type into the other, and the columns' names. Undefined where they are the same. */
function replacing(from: SqlType, to: SqlType): { list: string; names: string } | undefined {
  if (from.kind !== "struct" || to.kind !== "struct" || !differs(from, to)) return undefined;
  const names = from.fields.map(({ name }) => quoteName(name ?? ""));
  const changed = to.fields.flatMap(({ type }, i) =>
    differs(type, from.fields[i].type) ? `CAST(${names[i]} AS ${spellType(type)}) AS ${names[i]}` : [],
  );
  return { list: `* REPLACE (${changed.join(", ")})`, names: names.join(", ") };
}

/** The columns are named anew, since DuckDB may have named one after SQL that an export rewrites. */
export function castQuery({ start, end }: Span, from: SqlType, to: SqlType): CastEdit[] {
  const found = replacing(from, to);
  return found ? [{ start, end, before: ` SELECT ${found.list} FROM (`, after: `) AS widened(${found.names}) ` }] : [];
}

export function castTable({ start, end }: Span, alias: string | undefined, from: SqlType, to: SqlType): CastEdit[] {
  const found = replacing(from, to);
  const after = alias === undefined ? ")" : `) AS ${quoteName(alias)} `;
  return found ? [{ start, end, before: `(SELECT ${found.list} FROM `, after }] : [];
}
