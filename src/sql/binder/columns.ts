import { foldName, isWorkspacePath, sameName } from "../names.ts";
import type { QueryBody } from "../tree/queries.ts";
import type { Join } from "../tree/tables.ts";
import { onlyFilters, type FromItem } from "./bindings.ts";

export interface ColumnDefinition {
  name: string;
  /** As DuckDB spells it. */
  type?: string;
}

/** One column of one table. */
export interface ColumnBinding {
  table: FromItem | QueryBody;
  index: number;
}

/** A column as a name gives it. The key of a FULL JOIN … USING has a source on each side. */
export interface ResolvedColumn extends ColumnDefinition {
  sources: ColumnBinding[];
}

/** A column of a FROM clause, which `qualifier.name` gives. */
export interface ColumnInView {
  qualifier?: string;
  own: ResolvedColumn;
  /** The one column that USING or NATURAL makes of this and its namesakes, which the bare name gives. */
  merged?: ResolvedColumn;
}

/** DuckDB adds a number to a name that is taken. */
export function withDistinctNames<Column extends ColumnDefinition>(columns: readonly Column[]): Column[] {
  const taken = new Set<string>();
  return columns.map((column) => {
    let { name } = column;
    for (let number = 1; taken.has(foldName(name)); number++) name = `${column.name}_${number}`;
    taken.add(foldName(name));
    return { ...column, name };
  });
}

/** What `*` gives, in which a merged column stands once. */
export function starColumns(columns: readonly ColumnInView[]): ResolvedColumn[] {
  return [...new Set(columns.map(({ own, merged }) => merged ?? own))];
}

/** The columns of the table that `t` or `main.t` names. */
export function columnsOfTable(columns: readonly ColumnInView[], path: readonly string[]): ColumnInView[] {
  return isWorkspacePath(path.slice(0, -1))
    ? columns.filter(({ qualifier }) => sameName(qualifier, path[path.length - 1]))
    : [];
}

/** A merged column comes before its other namesakes. Any other choice the engine has refused as ambiguous. */
function columnCalled(columns: readonly ColumnInView[], name: string): ResolvedColumn | undefined {
  const namesakes = columns.filter(({ own }) => sameName(own.name, name));
  return namesakes.find(({ merged }) => merged)?.merged ?? namesakes[0]?.own;
}

/** The column with which a dotted name starts. `a.b` is a column of the table `a` before it is a field of the column `a`. */
export function resolveColumn(
  columns: readonly ColumnInView[],
  path: readonly string[],
): { column: ResolvedColumn; hasField: boolean } | undefined {
  for (let at = Math.min(path.length - 1, 3); at > 0; at--) {
    const found = columnsOfTable(columns, path.slice(0, at)).find(({ own }) => sameName(own.name, path[at]));
    if (found) return { column: found.own, hasField: at < path.length - 1 };
  }
  const column = columnCalled(columns, path[0]);
  return column && { column, hasField: path.length > 1 };
}

/** The pairs of columns that USING or NATURAL compares. */
export function keyPairs(join: Join, left: ColumnInView[], right: ColumnInView[]): [ResolvedColumn, ResolvedColumn][] {
  const names = join.isNatural ? left.map(({ own }) => own.name) : (join.using ?? []).map(({ value }) => value);
  return names.flatMap((name) => {
    const [a, b] = [columnCalled(left, name), columnCalled(right, name)];
    return a && b ? [[a, b]] : [];
  });
}

export function joinColumns(join: Join, left: ColumnInView[], right: ColumnInView[]): ColumnInView[] {
  const merges = new Map<ResolvedColumn, ResolvedColumn>();
  for (const [a, b] of keyPairs(join, left, right)) {
    const sources = join.type === "full" ? [...a.sources, ...b.sources] : join.type === "right" ? b.sources : a.sources;
    const merged = { ...a, sources };
    merges.set(a, merged).set(b, merged);
  }
  return (onlyFilters(join) ? left : [...left, ...right]).map((column) => {
    const merged = merges.get(column.merged ?? column.own);
    return merged ? { ...column, merged } : column;
  });
}
