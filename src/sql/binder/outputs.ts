import { sameName } from "../names.ts";
import type { Expression } from "../tree/expressions.ts";
import type { GroupBy, Select, SelectItem } from "../tree/queries.ts";
import type { Pivot } from "../tree/tables.ts";
import { nodesOf, withoutBrackets, type SqlNode } from "../tree/walk.ts";
import { Unbindable, type Binder } from "./binder.ts";
import type { ColumnDefinition, ResolvedColumn } from "./columns.ts";
import { isUnnest } from "./functions.ts";
import { expand, type Expansion } from "./stars.ts";

/** One column of a SELECT. */
export interface Output extends Expansion {
  /** Absent in a bare `FROM t`. */
  item?: SelectItem;
}

/** A key of GROUP BY or ORDER BY: the place of an output, or an expression of its own. */
export type KeyOrPlace = number | Expression;

/** An UNNEST counts as one output here, whatever it unpacks: see `spreadStructs`. */
export async function outputsOf(binder: Binder, { list, from }: Select): Promise<Output[]> {
  if (!list) return binder.star(from?.tables ?? []).map((column) => ({ starred: [column] }));
  const outputs: Output[] = [];
  for (const item of list.items) {
    for (const expansion of await expand(binder, item.expression)) outputs.push({ ...expansion, item });
  }
  return outputs;
}

/** Its name, unless DuckDB makes one of its text or of a pattern. */
export function nameOfOutput({ item, expression, starred }: Output): string | undefined {
  if (item?.alias) return starred.length === 0 ? item.alias.name.value : undefined;
  if (!expression) return starred[0].name;
  return expression.kind === "column" ? expression.parts.at(-1)?.value : undefined;
}

export function mayBeStruct({ expression }: Output): boolean {
  return expression !== undefined && isUnnest(withoutBrackets(expression));
}

/**
 * Lines the outputs up with the `width` columns that the SELECT has. An UNNEST of a struct has one for each field, which
 * only the engine knows. `widthOf` is asked where there are several.
 */
export async function spreadStructs(
  outputs: Output[],
  width: number,
  widthOf: (output: Output) => Promise<number> = async () => 1,
): Promise<Output[]> {
  const spare = width - outputs.length;
  if (spare === 0) return outputs;
  const isAlone = outputs.filter(mayBeStruct).length === 1;
  const spread: Output[] = [];
  for (const output of outputs) {
    const length = !mayBeStruct(output) ? 1 : isAlone ? spare + 1 : await widthOf(output);
    spread.push(...Array.from({ length }, () => output));
  }
  if (spare < 0 || spread.length !== width) throw new Unbindable("columns that cannot be told apart");
  return spread;
}

function numbered(key: Expression): number | undefined {
  return key.kind === "literal" && key.type === "number" ? Number(key.value) - 1 : undefined;
}

/** The keys of all grouping sets. A name means a column before it means an alias. */
export function groupKeys(binder: Binder, items: GroupBy["items"], outputs: readonly Output[]): KeyOrPlace[] {
  return items.flatMap((written): KeyOrPlace[] => {
    const key = written.kind === "grouping-sets" ? written : withoutBrackets(written);
    if (key.kind === "grouping-sets" || key.kind === "row") return groupKeys(binder, key.items, outputs);
    const meaning = key.kind === "column" ? binder.resolve(key) : undefined;
    if (meaning?.kind !== "alias") return [numbered(key) ?? key];
    const place = outputs.findLastIndex(({ item }) => item === meaning.item);
    return [place < 0 ? meaning.item.expression : place];
  });
}

/** A key of ORDER BY or DISTINCT ON, where a bare name means an alias, then another output, and only then a column. */
export function sortKey(written: Expression, outputs: readonly { name: string; item?: SelectItem }[]): KeyOrPlace {
  const key = withoutBrackets(written);
  if (key.kind === "operation" && key.operator === "collate") return sortKey(key.operands[0], outputs);
  if (key.kind === "position") return key.position - 1;
  if (key.kind !== "column" || key.parts.length > 1) return numbered(key) ?? key;
  const [{ value }] = key.parts;
  const aliased = outputs.findLastIndex(({ item }) => sameName(item?.alias?.name.value, value));
  const place = aliased < 0 ? outputs.findIndex(({ name }) => sameName(name, value)) : aliased;
  return place < 0 ? key : place;
}

/** The columns that these parts spell out. Those after EXCLUDE are just the ones that are not used. */
export function columnsNamedIn(binder: Binder, parts: readonly SqlNode[]): ResolvedColumn[] {
  const nodes = parts.flatMap((part) => nodesOf(part, ({ kind }) => kind !== "columns" && kind !== "star"));
  return nodes.flatMap((node) => {
    const meaning = node.kind === "column" ? binder.resolve(node) : undefined;
    return meaning?.kind === "column" || meaning?.kind === "field" ? meaning.column : [];
  });
}

/** The first outputs of a PIVOT. Without GROUP BY they are all the columns that it does not use. */
export function pivotGroups(binder: Binder, { source, groupBy, on, using }: Pivot): ResolvedColumn[] {
  if (groupBy) {
    const groups = columnsNamedIn(binder, [groupBy]);
    if (groups.length !== groupBy.items.length) throw new Unbindable("this form of PIVOT");
    return groups;
  }
  const used = columnsNamedIn(binder, [...on.map(({ expression }) => expression), ...using]);
  return on.length === 0 ? [] : withoutColumns(binder.star([source]), used);
}

export function withoutColumns<Column extends ColumnDefinition>(
  columns: readonly Column[],
  used: readonly ColumnDefinition[],
): Column[] {
  return columns.filter((column) => !used.some(({ name }) => sameName(name, column.name)));
}
