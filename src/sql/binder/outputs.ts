import { foldName, quoteName } from "../names.ts";
import type { Columns, Expression, Star } from "../tree/expressions.ts";
import type { Select, SelectItem } from "../tree/queries.ts";
import { childrenOf, type SqlNode } from "../tree/walk.ts";
import { lookUp, ownColumns, sameName, Unbindable, type Frame, type LeafColumn, type Visible } from "./columns.ts";

/** One column of a SELECT. */
export interface Output {
  name: string;
  /** Absent in a bare `FROM t`. */
  item?: SelectItem;
  /** What computes it: nothing for a column that a star copies, and two for a REPLACE inside COLUMNS(). */
  expressions: Expression[];
  /** The columns that a star or COLUMNS() stands for in this output. */
  starred: LeafColumn[];
}

/** Gives the column names of a query that reads no table. */
export type Describe = (sql: string) => Promise<string[]>;

interface Entry extends Visible {
  replacement?: Expression;
}

/** An item's outputs. One that unpacks a struct has as many as the struct has fields, which only the engine knows. */
interface Expansion {
  outputs: Omit<Output, "name">[];
  mayRepeat?: boolean;
}

/** `names` are the SELECT's true column names. Throws `Unbindable` where they cannot be lined up with its items. */
export async function outputsOf(
  sql: string,
  select: Select,
  frame: Frame,
  names: readonly string[],
  describe: Describe,
): Promise<Output[]> {
  const expansions: Expansion[] = [];
  for (const item of select.list?.items ?? []) expansions.push(await expand(sql, item, frame, describe));
  if (!select.list)
    expansions.push({ outputs: frame.star.map(({ sources }) => ({ expressions: [], starred: sources })) });

  const spare = names.length - expansions.reduce((sum, { outputs }) => sum + outputs.length, 0);
  const elastic = expansions.filter(({ mayRepeat }) => mayRepeat);
  if (spare < 0 || (spare > 0 && elastic.length !== 1)) throw new Unbindable("columns that cannot be told apart");
  if (spare > 0) elastic[0].outputs = Array.from({ length: spare + 1 }, () => elastic[0].outputs[0]);
  return expansions.flatMap(({ outputs }) => outputs).map((output, i) => ({ ...output, name: names[i] }));
}

async function expand(sql: string, item: SelectItem, frame: Frame, describe: Describe): Promise<Expansion> {
  const { expression } = item;
  const copies = (entries: Entry[], around: Expression[]): Expansion => ({
    outputs: entries.map(({ sources, replacement }) => ({
      item,
      expressions: replacement ? [...around, replacement] : around,
      starred: replacement ? [] : sources,
    })),
  });

  if (expression.kind === "star" && expression.qualifiers.length > 0 && !tableOf(expression, frame)) {
    const struct = lookUp(
      frame,
      expression.qualifiers.map(({ value }) => value),
    );
    if (!struct || expression.replace.length > 0) throw new Unbindable("a star on something that is no table");
    return { outputs: [{ item, expressions: [expression], starred: struct }], mayRepeat: true };
  }
  if (isStarLike(expression)) return copies(await entriesOf(sql, expression, frame, describe), []);

  const selectors = selectorsIn(expression);
  const spread = selectors.find(({ isUnpacked }) => !isUnpacked);
  const unpacked: Entry[] = [];
  for (const each of selectors) if (each.isUnpacked) unpacked.push(...(await entriesOf(sql, each, frame, describe)));
  if (spread && unpacked.length > 0) throw new Unbindable("COLUMNS() both spread and unpacked");
  if (spread) return copies(await entriesOf(sql, spread, frame, describe), expression === spread ? [] : [expression]);

  const parts = copies(unpacked, []).outputs;
  const expressions = [expression, ...parts.flatMap((part) => part.expressions)];
  const mayRepeat = expression.kind === "call" && ["unnest", "unlist"].includes(foldName(expression.name.value));
  return { outputs: [{ item, expressions, starred: parts.flatMap(({ starred }) => starred) }], mayRepeat };
}

function isStarLike(expression: Expression): boolean {
  return expression.kind === "star" || (expression.kind === "operation" && expression.operands.some(isStarLike));
}

function selectorsIn(node: SqlNode): Columns[] {
  if (node.kind === "columns") return [node];
  return node.kind === "subquery" ? [] : childrenOf(node).flatMap(selectorsIn);
}

function tableOf({ qualifiers }: Star, frame: Frame): Frame["leaves"][number] | undefined {
  return frame.leaves.find(({ name }) => sameName(name, qualifiers.at(-1)?.value ?? ""));
}

/** The columns that a star, a star with a pattern or a COLUMNS() picks. */
async function entriesOf(sql: string, picker: Expression, frame: Frame, describe: Describe): Promise<Entry[]> {
  if (picker.kind === "star") return starEntries(picker, frame);
  if (picker.kind === "columns" && isStarLike(picker.selector)) return entriesOf(sql, picker.selector, frame, describe);
  const star = picker.kind === "operation" ? picker.operands[0] : undefined;
  if (picker.kind !== "columns" && star?.kind !== "star") throw new Unbindable("a star inside an expression");

  const entries = star?.kind === "star" ? starEntries(star, frame) : frame.star;
  const selector =
    picker.kind === "columns"
      ? `COLUMNS(${sql.slice(picker.selector.start, picker.selector.end)})`
      : `* ${sql.slice(star?.end, picker.end)}`;
  // Patterns and lambdas are the engine's to match.
  const distinct = [...new Map(entries.map(({ name }) => [foldName(name), name])).values()];
  const matched = await describe(
    `SELECT ${selector} FROM (SELECT ${distinct.map((name) => `NULL AS ${quoteName(name)}`).join(", ")})`,
  );
  const picked = new Set(matched.map(foldName));
  return entries.filter(({ name }) => picked.has(foldName(name)));
}

function starEntries(star: Star, frame: Frame): Entry[] {
  const table = tableOf(star, frame);
  if (star.qualifiers.length > 0 && !table) throw new Unbindable("a star on something that is no table");
  const isExcluded = ({ name, sources }: Visible): boolean =>
    star.exclude.some(({ parts }) => {
      if (parts.length === 1) return sameName(name, parts[0].value);
      const [named] =
        lookUp(
          frame,
          parts.map(({ value }) => value),
        ) ?? [];
      return sources.some(({ leaf, index }) => leaf === named?.leaf && index === named.index);
    });
  return (table ? ownColumns(table.leaf, table.columns) : frame.star)
    .filter((column) => !isExcluded(column))
    .map((column) => ({
      ...column,
      replacement: star.replace.find(({ alias }) => sameName(alias?.name.value, column.name))?.expression,
    }));
}
