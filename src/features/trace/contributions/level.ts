import { describeColumns } from "../../../engine/stored-table.ts";
import type { ColumnBinding } from "../../../sql/binder/columns.ts";
import type { StarColumn } from "../../../sql/binder/stars.ts";
import { quoteName } from "../../../sql/names.ts";
import type { Expression } from "../../../sql/tree/expressions.ts";
import { nodesOf } from "../../../sql/tree/walk.ts";
import type { SelectBlock, StoredItem } from "../queries/block.ts";
import { Untraceable } from "../queries/context.ts";
import { isGrouped } from "../queries/flow.ts";
import { keysOf, membersSql, type KeyColumn } from "../queries/groups.ts";
import { LineageColumns, probedSql } from "../queries/probe.ts";
import { columnNames, entriesSql, movedTo, type Entries } from "./entries.ts";
import type { OpenQuery } from "./relations.ts";

/** Entries whose table has a probe's columns too. */
export interface Probed extends Entries {
  types: ReadonlyMap<string, string>;
}

/** Turns entries for some rows into entries for the rows that each of those reads. Undefined where there are none. */
export type Expand = (entries: Entries) => Promise<Probed | undefined>;

/** The rows on which an expression is computed: those of a FROM clause, or their groups. */
export interface Level {
  query: OpenQuery;
  /** The tables of the FROM clause. */
  items: readonly StoredItem[];
  /** What COLUMNS() stands for. */
  starred: readonly StarColumn[];
  /** Absent inside VALUES, PIVOT and a correlated subquery. */
  block?: SelectBlock;
  typeOf(sql: string): Promise<string>;
  /** Present for groups. It adds to `probe` what it needs to find their members, with the columns of `members`. */
  planMembers?(probe: LineageColumns, members: LineageColumns): Promise<Expand>;
}

/** The level of the rows that are grouped. */
export function membersLevel(level: Level): Level {
  return { ...level, planMembers: undefined, typeOf: (sql) => level.typeOf(`first(${sql})`) };
}

/** `sql` gives the entries' `columnNames`, and a probe's columns. */
export async function storeProbed({ context }: OpenQuery, entries: Entries, sql: string): Promise<Probed | undefined> {
  const { table, count } = await context.store(sql);
  if (count === 0) return undefined;
  const columns = await describeColumns((each) => context.query(each), table);
  return { ...movedTo(table, entries), types: new Map(columns.map(({ name, type }) => [name, type])) };
}

/** `list` is a column of the entries' table, with a struct of a probe's columns for each row that is read. */
export function unnested(query: OpenQuery, list: string): Expand {
  return (entries) => {
    const rows = entriesSql(entries, [`unnest(${list}) AS member`]);
    return storeProbed(
      query,
      entries,
      `SELECT ${columnNames(entries)}, member.* FROM ${rows} WHERE member IS NOT NULL`,
    );
  };
}

function columnSql({ query, items }: Level, { table, index }: ColumnBinding): string {
  const item = items.find(({ leaf }) => leaf === table);
  if (!item?.stored) throw new Untraceable("a column of a table function or a lateral subquery");
  return `${quoteName(item.alias)}.${quoteName(query.context.define(item.leaf, item.stored.relation)[index])}`;
}

export function textAt(level: Level, expression: Expression): Promise<string> {
  const [first, ...others] = level.starred;
  const pickers = nodesOf(expression, ({ kind }) => kind !== "subquery").filter(({ kind }) => kind === "columns");
  if (pickers.length > 0 && (others.length > 0 || first?.sources.length !== 1))
    throw new Untraceable("this form of COLUMNS()");
  const edits = pickers.map(({ start, end }) => ({ start, end, text: columnSql(level, first.sources[0]) }));
  return level.query.context.text(expression, edits);
}

/** The level of a SELECT's own columns. `readsKeys`: the groups' keys can be read from its stored rows. */
export function selectLevel(
  query: OpenQuery,
  block: SelectBlock,
  starred: readonly StarColumn[],
  readsKeys = true,
): Level {
  const { context } = query;
  const level: Level = {
    query,
    block,
    starred,
    items: block.parts,
    async typeOf(sql) {
      const probe = new LineageColumns();
      const name = probe.add(sql);
      return (await context.describe(`SELECT ${name} FROM ${await probedSql(context, block, probe)}`))[0].type;
    },
  };
  if (!isGrouped(block)) return level;

  level.planMembers = async (probe, members) => {
    const hasSets = block.select.groupBy?.items.some(({ kind }) => kind === "grouping-sets");
    const keys: KeyColumn[] = [];
    for (const key of keysOf(context, block)) {
      const output = block.outputs[key.output ?? -1];
      const written = key.expression ?? output.expression;
      const text = written ? await context.text(written) : columnSql(level, output.starred[0].sources[0]);
      const value = key.output !== undefined && readsKeys ? probe.keep(key.output) : probe.add(text);
      keys.push({ key, value, isRolledUp: hasSets ? probe.add(`GROUPING(${text})`) : undefined });
    }
    const keyColumns = [
      ...new Set(keys.flatMap(({ value, isRolledUp }) => (isRolledUp ? [value, isRolledUp] : value))),
    ];
    return async (entries) => {
      const groups = await context.store(`FROM ${entriesSql(entries, keyColumns)}`);
      if (groups.count === 0) return undefined;
      const chosen = { groups: groups.table, keys, filter: "true", carried: columnNames(entries) };
      return storeProbed(query, entries, await membersSql(context, block, members, chosen));
    };
  };
  return level;
}
