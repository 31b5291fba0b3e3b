import { foldName, quoteName, sameName } from "../names.ts";
import { contains } from "../tokens.ts";
import type { Column, Expression, Star } from "../tree/expressions.ts";
import { ownNodesOf, withoutBrackets } from "../tree/walk.ts";
import { readTypes, spellType } from "../types.ts";
import { Unbindable, type Binder } from "./binder.ts";
import { columnsOfTable, resolveColumn, starColumns, type ColumnInView, type ResolvedColumn } from "./columns.ts";

/** One column that a star or COLUMNS() stands for. With a `replacement` it has no sources. */
export interface StarColumn extends ResolvedColumn {
  /** It is one field of its source, a struct. */
  isField?: boolean;
  replacement?: Expression;
}

/** One of the values that an expression gives. */
export interface Expansion {
  /** Absent where it is just the starred column. */
  expression?: Expression;
  /** What the star or COLUMNS() stands for in it: one column, or all that are unpacked. */
  starred: StarColumn[];
}

/** One value for each column of a star or COLUMNS(). Any other expression gives one. */
export async function expand(binder: Binder, expression: Expression): Promise<Expansion[]> {
  const root = withoutBrackets(expression);
  const nodes = ownNodesOf(root);
  // DuckDB allows several COLUMNS() in one expression only where they are the same.
  const picker = starOf(root) ? root : nodes.find((node) => node.kind === "columns");
  if (!picker) return [{ expression, starred: [] }];
  const starred = await pickedBy(binder, picker);
  const isUnpacked = nodes.some((node) =>
    node.kind === "columns"
      ? node.isUnpacked
      : node.kind === "call" && sameName(node.name.value, "unpack") && contains(node, picker),
  );
  if (isUnpacked) return [{ expression, starred }];
  return starred.map((column) => ({ expression: picker === root ? undefined : expression, starred: [column] }));
}

/** The columns that a star's EXCLUDE, REPLACE and RENAME spell out. */
export function columnsNamedBy(binder: Binder, star: Star): ResolvedColumn[] {
  const isNamed = (column: ColumnInView): boolean =>
    isExcluded(star, column) || !!replacementOf(star, column) || !!renamingOf(star, column);
  return offeredTo(binder, star).flatMap((column) => (isNamed(column) ? column.own : []));
}

/** The star of `*` or `* LIKE 'a%'`. */
function starOf(expression: Expression): Star | undefined {
  const first = expression.kind === "operation" ? expression.operands[0] : expression;
  return first?.kind === "star" ? first : undefined;
}

async function pickedBy(binder: Binder, picker: Expression): Promise<StarColumn[]> {
  const selector = picker.kind === "columns" ? withoutBrackets(picker.selector) : picker;
  const star = starOf(selector);
  const offered = star ? columnsOfStar(binder, star) : starColumns(binder.columnsInView(binder.scopeOf(picker)));
  if (star === selector) return offered;

  // The engine applies a pattern or a lambda, to columns of the same names. Each one's type tells which it is, and
  // namesakes stand in different tables, since one table would rename them.
  const tables: string[][] = [];
  const namesakes = new Map<string, number>();
  offered.forEach(({ name }, i) => {
    const earlier = namesakes.get(foldName(name)) ?? 0;
    namesakes.set(foldName(name), earlier + 1);
    (tables[earlier] ??= []).push(`NULL::INT[${i + 1}] AS ${quoteName(name)}`);
  });
  const { sql } = binder;
  const item = star ? `* ${sql.slice(star.end, picker.end)}` : `COLUMNS(${sql.slice(selector.start, selector.end)})`;
  const picked = await binder.describe(`SELECT ${item} FROM (SELECT ${tables.join("), (SELECT ")})`);
  if (!picked) throw new Unbindable("a pattern for columns that cannot be matched apart");
  const types = new Set(picked.map(({ type }) => type));
  return offered.filter((_, i) => types.has(`INTEGER[${i + 1}]`));
}

/** DuckDB excludes and replaces before it merges, so `REPLACE` of a USING column gives it once for each table. */
function columnsOfStar(binder: Binder, star: Star): StarColumn[] {
  const given = new Set<ResolvedColumn>();
  return offeredTo(binder, star).flatMap((offered): StarColumn[] => {
    if (isExcluded(star, offered)) return [];
    const replacement = replacementOf(star, offered);
    if (replacement) return [{ name: offered.own.name, sources: [], replacement }];
    const column = offered.merged ?? offered.own;
    if (given.has(column)) return [];
    given.add(column);
    return [{ ...column, name: renamingOf(star, offered) ?? column.name }];
  });
}

/** `t.*` gives the table's own columns, merged or not. Where there is no such table, `t` is a struct. */
function offeredTo(binder: Binder, star: Star): (ColumnInView & { own: StarColumn })[] {
  const columns = binder.columnsInView(binder.scopeOf(star));
  const path = star.qualifiers.map(({ value }) => value);
  if (path.length === 0) return columns;
  const table = columnsOfTable(columns, path);
  if (table.length > 0) return table.map(({ qualifier, own }) => ({ qualifier, own }));
  const { type, sources = [] } = resolveColumn(columns, path)?.column ?? {};
  const [struct] = type ? readTypes(type) : [];
  if (struct?.kind !== "struct") throw new Unbindable("a star on something that is no table");
  return struct.fields.map(({ name = "", type }) => ({ own: { name, type: spellType(type), sources, isField: true } }));
}

function isMeant({ qualifier, own }: ColumnInView, { parts }: Column): boolean {
  const [name, table] = parts.toReversed();
  return sameName(own.name, name.value) && (!table || sameName(qualifier, table.value));
}

function isExcluded({ exclude }: Star, column: ColumnInView): boolean {
  return exclude.some((name) => isMeant(column, name));
}

function replacementOf({ replace }: Star, { own }: ColumnInView): Expression | undefined {
  return replace.find(({ alias }) => sameName(alias?.name.value, own.name))?.expression;
}

function renamingOf({ rename }: Star, column: ColumnInView): string | undefined {
  return rename.find(({ expression }) => expression.kind === "column" && isMeant(column, expression))?.alias?.name
    .value;
}
