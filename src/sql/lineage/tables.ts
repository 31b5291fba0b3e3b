import { Unbindable } from "../binder/binder.ts";
import { isSubquery, type FromItem } from "../binder/bindings.ts";
import { wordSet } from "../keywords.ts";
import { foldName, isWorkspacePath, sameName } from "../names.ts";
import type { FunctionTable, NamedTable, Table } from "../tree/tables.ts";
import { define, gap, noteNamed, valueOf, type LineageContext } from "./context.ts";
import { copyOf, deciding, NOTHING, producedBy, union, type Dependencies, type TableLineage } from "./dependencies.ts";
import { describeAt } from "./describe.ts";
import { ofEach } from "./expressions.ts";
import { pivotLineage } from "./pivots.ts";
import { bodyLineage } from "./queries.ts";

/** These make their rows of their arguments alone. Others can read a table by its name. */
const GENERATORS = wordSet("range generate_series unnest repeat json_each json_tree");

/** Makes the tables known to the binder, from left to right. Gives what decides their joined rows. */
export async function defineTables(tables: readonly Table[], context: LineageContext): Promise<Dependencies> {
  const rows: Dependencies[] = [];
  for (const table of tables) {
    if (table.kind === "join") {
      rows.push(await defineTables([table.left, table.right], context));
      const keys = context.binder.keysOf(table).map((key) => noteNamed(context, valueOf(context, key)));
      rows.push(deciding("join", [...(await ofEach([table.on], context)), ...keys]));
    } else if (table.kind === "parenthesized-table" && !isSubquery(table)) {
      rows.push(await defineTables([table.table], context));
    } else {
      const lineage = await lineageOf(table, context);
      define(context, table, lineage);
      rows.push(lineage.rows);
    }
  }
  return union(rows);
}

/** As `FROM table`. */
export async function starLineage(table: Table, context: LineageContext): Promise<TableLineage> {
  const rows = await defineTables([table], context);
  const columns = context.binder.star([table]).map((column) => ({ ...column, value: valueOf(context, column) }));
  return { columns, rows };
}

async function lineageOf(table: FromItem, context: LineageContext): Promise<TableLineage> {
  switch (table.kind) {
    case "named-table":
      return namedLineage(table, context);
    case "function-table":
      return functionLineage(table, context);
    case "derived-table":
      return bodyLineage(table.body, context);
    case "pivoted-table":
      return pivotLineage(table.body, context, "FROM ");
    case "parenthesized-table":
      return starLineage(table.table, context);
  }
}

function namedLineage(table: NamedTable, { binder, ctes, inputs }: LineageContext): TableLineage {
  const cte = binder.ctes.of(table);
  const defined = cte && ctes.get(cte);
  if (defined) return defined;
  const input = inputs.find(({ name }) => sameName(name, table.name.value));
  if (cte || !input || !isWorkspacePath(table.qualifiers.map(({ value }) => value))) {
    throw new Unbindable(`${table.name.value}, which is no source or cell`);
  }
  const columns = input.columns.map((each) => ({ ...each, value: copyOf({ table: input.name, column: each.name }) }));
  return { columns, rows: NOTHING };
}

async function functionLineage(table: FunctionTable, context: LineageContext): Promise<TableLineage> {
  const { call, hasOrdinality } = table;
  const described = await describeAt(context, table, (quote) => `FROM ${quote(table)}`);
  if (!described) throw new Unbindable(`${call.name.value}()`);
  const values = GENERATORS.has(foldName(call.name.value)) ? await ofEach(call.arguments, context) : [gap(context)];
  const columns = described.map((column, i) => ({
    ...column,
    value: producedBy(call, union(hasOrdinality && i === described.length - 1 ? [] : values, "computed")),
  }));
  return { columns, rows: deciding("join", values) };
}
