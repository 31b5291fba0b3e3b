import { foldName } from "../names.ts";
import type { DerivedTable, FunctionTable, Join, NamedTable, PivotedTable, Table } from "../tree/tables.ts";
import { isWorkspacePath } from "./ctes.ts";

/** The query uses something whose meaning cannot be worked out. The message completes "It uses…". */
export class Unbindable extends Error {}

export type Leaf = NamedTable | FunctionTable | DerivedTable | PivotedTable;

export interface LeafColumn {
  leaf: Leaf;
  index: number;
}

/** A column as `*` gives it. The key of a FULL JOIN … USING has a source on each side. */
export interface Visible {
  name: string;
  sources: LeafColumn[];
}

/** What the expressions of one SELECT can name. */
export interface Frame {
  /** `columns` are the names after any alias list. */
  leaves: { leaf: Leaf; name: string | undefined; columns: readonly string[] }[];
  star: Visible[];
  outer?: Frame;
}

/** In the order of the text. The right side of a semi or anti join only decides, and gives no columns. */
export function leavesOf(tables: readonly Table[], decides = false): { leaf: Leaf; decides: boolean }[] {
  return tables.flatMap((table) => {
    if (table.kind === "join") {
      return [...leavesOf([table.left], decides), ...leavesOf([table.right], decides || onlyFilters(table))];
    }
    if (table.kind !== "parenthesized-table") return [{ leaf: table, decides }];
    if (table.alias) throw new Unbindable("a join in brackets with an alias of its own");
    return leavesOf([table.table], decides);
  });
}

function onlyFilters({ type }: Join): boolean {
  return type === "semi" || type === "anti";
}

export function nameOf(leaf: Leaf): string | undefined {
  const own = leaf.kind === "named-table" ? leaf.name : leaf.kind === "function-table" ? leaf.call.name : undefined;
  return (leaf.alias?.name ?? own)?.value;
}

export function sameName(a: string | undefined, b: string): boolean {
  return a !== undefined && foldName(a) === foldName(b);
}

export function buildFrame(
  tables: readonly Table[],
  columnsOf: (leaf: Leaf) => readonly string[],
  outer?: Frame,
): Frame {
  const leaves = leavesOf(tables).map(({ leaf }) => ({ leaf, name: nameOf(leaf), columns: columnsOf(leaf) }));
  function starOf(table: Table): Visible[] {
    if (table.kind === "parenthesized-table") return starOf(table.table);
    return table.kind === "join"
      ? joined(table, starOf(table.left), starOf(table.right))
      : ownColumns(table, columnsOf(table));
  }
  return { leaves, star: tables.flatMap(starOf), outer };
}

export function ownColumns(leaf: Leaf, columns: readonly string[]): Visible[] {
  return columns.map((name, index) => ({ name, sources: [{ leaf, index }] }));
}

function joined(join: Join, left: Visible[], right: Visible[]): Visible[] {
  if (onlyFilters(join)) return left;
  const isKey = ({ name }: Visible): boolean =>
    join.isNatural
      ? [left, right].every((side) => side.some((column) => sameName(column.name, name)))
      : (join.using ?? []).some(({ value }) => sameName(value, name));
  const merged = left.map((column) => {
    const other = isKey(column) ? right.find(({ name }) => sameName(name, column.name)) : undefined;
    if (!other || (join.type !== "right" && join.type !== "full")) return column;
    return {
      name: column.name,
      sources: join.type === "right" ? other.sources : [...column.sources, ...other.sources],
    };
  });
  return [...merged, ...right.filter((column) => !isKey(column))];
}

/** The columns that `a`, `t.a`, `a.field` or a bare `t` stands for in this frame, not looking at outer ones. */
export function lookUp(frame: Frame, parts: readonly string[]): LeafColumn[] | undefined {
  for (let at = 0; at < parts.length - 1 && isWorkspacePath(parts.slice(0, at)); at++) {
    for (const { leaf, name, columns } of frame.leaves) {
      const index = sameName(name, parts[at]) ? columns.findIndex((column) => sameName(column, parts[at + 1])) : -1;
      if (index >= 0) return [{ leaf, index }];
    }
  }
  const visible = frame.star.filter(({ name }) => sameName(name, parts[0]));
  if (visible.length > 0) return visible.flatMap(({ sources }) => sources);
  const row = parts.length === 1 ? frame.leaves.find(({ name }) => sameName(name, parts[0])) : undefined;
  return row?.columns.map((_, index) => ({ leaf: row.leaf, index }));
}
