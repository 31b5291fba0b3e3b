import type { Analysis } from "../../../model/freshness/freshness.ts";
import { referencesOf } from "../../../model/graph/references.ts";
import { isTableNode, isVariable, type Variable } from "../../../model/kinds.ts";
import { parameterLiteral } from "../../../model/parameter.ts";
import { getNode, type Cell, type Node } from "../../../model/workspace.ts";
import { quoteName } from "../../../sql/names.ts";
import { withoutClosingSemicolons } from "../../../sql/token-list.ts";
import { tokenize } from "../../../sql/tokens.ts";
import type { Outgoing } from "../../tables/save/outgoing.ts";
import type { ExactTexts } from "../shared/exact-sql.ts";
import type { ScriptPlan } from "./plan.ts";
import { commentLines, queryForShell, textOnOneLine } from "./shell-text.ts";

/** DuckDB holds the whole tree of a statement in memory. */
const VALUES_PER_INSERT = 5000;

export interface ScriptInputs {
  analysis: Analysis;
  plan: ScriptPlan;
  exact: ExactTexts;
  /** One for each of the plan's sources. */
  data: Outgoing[];
  /** The statements around a cell that reads the clock. */
  clockOf(cell: Cell): { bind: string; release: string };
}

export async function writeScript(inputs: ScriptInputs): Promise<Blob> {
  const { analysis, plan, data } = inputs;
  // Each part becomes a Blob at once, which the browser may keep on disk.
  const parts: Blob[] = [];
  const write = (...texts: string[]): void => void parts.push(new Blob(texts.map((text) => `${text}\n\n`)));

  write(heading(inputs), "-- One thread keeps the order of rows, and of floating-point additions.\nSET threads = 1;");
  write("BEGIN;", ...analysis.workspace.nodes.filter(isVariable).map(parameterSql));
  for (const [i, source] of plan.sources.entries()) {
    const columns = data[i].columns.map(({ name, type }) => `  ${quoteName(name)} ${type}`).join(",\n");
    write(described(source, `CREATE OR REPLACE TABLE ${quoteName(source.name)} (\n${columns}\n);`));
    for await (const insert of inserts(data[i])) write(insert);
  }
  write(...plan.fresh.map((cell) => cellSql(inputs, cell)), "COMMIT;");
  if (plan.stale.length > 0)
    write("-- The cells below were stale.", ...plan.stale.map((cell) => cellSql(inputs, cell)));
  write("RESET threads;");
  return new Blob(parts, { type: "application/sql" });
}

function heading({ analysis, plan }: ScriptInputs): string {
  return commentLines(
    [
      `${analysis.workspace.name}, from Whence. Run it with:`,
      "  duckdb -bail tables.duckdb < this-file.sql",
      "It replaces any tables of the same names.",
      "",
      "Not carried:",
      ...plan.notCarried.map((sentence) => `- ${sentence}`),
    ].join("\n"),
  );
}

function described({ description }: Node, sql: string): string {
  return description.trim() ? `${commentLines(description.trim())}\n${sql}` : sql;
}

function parameterSql(parameter: Variable): string {
  const { name, value } = parameter;
  const literal =
    value.type === "text" || value.type === "choice" ? textOnOneLine(value.text) : parameterLiteral(value);
  return described(parameter, `SET VARIABLE ${quoteName(name)} = ${literal};`);
}

/** Every value goes as text, which its column's type reads exactly. */
async function* inserts({ name, columns, batches }: Outgoing): AsyncGenerator<string> {
  const size = Math.ceil(VALUES_PER_INSERT / columns.length);
  for await (const rows of batches) {
    for (let at = 0; at < rows.length; at += size) {
      const tuples = rows
        .slice(at, at + size)
        .map((row) => `(${row.map((value) => (value === null ? "NULL" : textOnOneLine(value))).join(", ")})`);
      yield `INSERT INTO ${quoteName(name)} VALUES\n${tuples.join(",\n")};`;
    }
  }
}

function cellSql(inputs: ScriptInputs, cell: Cell): string {
  const { workspace, graph } = inputs.analysis;
  const sql = inputs.exact.sqlOf(cell);
  const tokens = tokenize(sql);
  const query = queryForShell(sql.slice(0, tokens[withoutClosingSemicolons(tokens).length]?.start));
  const statements = [`CREATE OR REPLACE TABLE ${quoteName(cell.name)} AS FROM (\n${query}\n);`];
  const around = (before: string, after: string): void => {
    statements.unshift(before);
    statements.push(after);
  };

  // In Whence a cell's inputs are temporary, so its SQL may call one temp.orders.
  if (/\btemp\W*\./i.test(query)) {
    const tables = (graph.inputs.get(cell.id) ?? []).map((id) => getNode(workspace, id)).filter(isTableNode);
    for (const name of tables.map((table) => quoteName(table.name)))
      around(`CREATE TEMP TABLE ${name} AS FROM ${name};`, `DROP TABLE temp.main.${name};`);
  }
  if (referencesOf(cell).readsClock) {
    const { bind, release } = inputs.clockOf(cell);
    around(`-- The clock, as this cell read it in Whence.\n${bind}`, release);
  }
  return described(cell, statements.join("\n"));
}
