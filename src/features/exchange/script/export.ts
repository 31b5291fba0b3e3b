import type { Snapshot } from "../../../core/snapshot.ts";
import { viewableNode } from "../../../core/viewable.ts";
import { borrowClockSql } from "../../../engine/setup.ts";
import { allChecks } from "../../../model/checks/list.ts";
import { localClock } from "../../../model/clock.ts";
import { safeFileName } from "../../../model/escaping.ts";
import { statusOf, type Analysis } from "../../../model/freshness/freshness.ts";
import { referencesOf } from "../../../model/graph/references.ts";
import { isReadable, isTableNode, isVariable, type Variable } from "../../../model/kinds.ts";
import { parameterLiteral } from "../../../model/parameter.ts";
import { Refusal } from "../../../model/refusal.ts";
import { getNode, isTyped, type Cell, type Node, type Source } from "../../../model/workspace.ts";
import { quoteName } from "../../../sql/names.ts";
import { withoutClosingSemicolons } from "../../../sql/token-list.ts";
import { tokenize } from "../../../sql/tokens.ts";
import { rowsIn, type Outgoing } from "../../tables/save/outgoing.ts";
import { outgoing } from "../../tables/save/save.ts";
import { exactTexts, type ExactTexts } from "../shared/exact-sql.ts";
import { leftOut, leftOutSentences, otherResults, type ExportedFile } from "../shared/left-out.ts";
import { commentLines, queryForShell, shellObstacle, textOnOneLine } from "./shell-text.ts";

/** One script, with the sources' rows in it, that rebuilds every table in DuckDB's command line. */
export function exportScript(snapshot: Snapshot): Promise<ExportedFile> {
  return snapshot.job({ kind: "export", label: "Writing the SQL script" }, async (snapshot, control) => {
    const { analysis } = snapshot;
    if (!analysis.workspace.nodes.some(isTableNode)) {
      throw new Refusal("nothing-to-export", "There is no source or cell to put in a script. Add one first.");
    }
    const plan = planScript(analysis, await exactTexts(snapshot, control.signal));
    const data = plan.sources.map(({ id }) => outgoing(snapshot, viewableNode(snapshot, id), control));
    const blob = await writeScript(plan, data, localClock(snapshot.now()));
    return { blob, fileName: `${safeFileName(analysis.workspace.name)}.sql`, notCarried: plan.notCarried };
  });
}

/** DuckDB holds the whole tree of a statement in memory. */
const VALUES_PER_INSERT = 5000;

/** `data` has a table for each of the plan's sources. */
async function writeScript(plan: ScriptPlan, data: Outgoing[], now: string): Promise<Blob> {
  // Each part becomes a Blob at once, which the browser may keep on disk.
  const parts: Blob[] = [];
  const write = (...texts: string[]): void => void parts.push(new Blob(texts.map((text) => `${text}\n\n`)));

  write(heading(plan), "-- One thread keeps the order of rows, and of floating-point additions.\nSET threads = 1;");
  write("BEGIN;", ...plan.analysis.workspace.nodes.filter(isVariable).map(parameterSql));
  for (const [i, source] of plan.sources.entries()) {
    const columns = data[i].columns.map(({ name, type }) => `  ${quoteName(name)} ${type}`).join(",\n");
    write(described(source, `CREATE OR REPLACE TABLE ${quoteName(source.name)} (\n${columns}\n);`));
    for await (const insert of inserts(data[i])) write(insert);
  }
  write(...plan.fresh.map((cell) => cellSql(plan, cell, now)), "COMMIT;");
  if (plan.stale.length > 0)
    write("-- The cells below were stale.", ...plan.stale.map((cell) => cellSql(plan, cell, now)));
  write("RESET threads;");
  return new Blob(parts, { type: "application/sql" });
}

function heading({ analysis, notCarried }: ScriptPlan): string {
  return commentLines(
    [
      `${analysis.workspace.name}, from Whence. Run it with:`,
      "  duckdb -bail tables.duckdb < this-file.sql",
      "It replaces any tables of the same names.",
      "",
      "Not carried:",
      ...notCarried.map((sentence) => `- ${sentence}`),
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
  for await (const batch of batches) {
    const rows = rowsIn(batch);
    for (let at = 0; at < rows.length; at += size) {
      const tuples = rows
        .slice(at, at + size)
        .map((row) => `(${row.map((value) => (value === null ? "NULL" : textOnOneLine(value))).join(", ")})`);
      yield `INSERT INTO ${quoteName(name)} VALUES\n${tuples.join(",\n")};`;
    }
  }
}

function cellSql({ analysis, exact, fresh }: ScriptPlan, cell: Cell, now: string): string {
  const { workspace, outcomes, graph } = analysis;
  const sql = exact.sqlOf(cell);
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
    const { bind, release } = borrowClockSql((fresh.includes(cell) && outcomes[cell.id]?.result?.clock) || now);
    around(`-- The clock, as this cell read it in Whence.\n${bind}`, release);
  }
  return described(cell, statements.join("\n"));
}

export interface ScriptPlan {
  analysis: Analysis;
  exact: ExactTexts;
  sources: Source[];
  /** Each comes after its inputs. */
  fresh: Cell[];
  /** These may fail, so they come last. */
  stale: Cell[];
  notCarried: string[];
}

export function planScript(analysis: Analysis, exact: ExactTexts): ScriptPlan {
  const { workspace, graph } = analysis;
  const reasons = leftOut(analysis, (node) => obstacle(analysis, node));
  const kept = graph.order.filter((id) => !reasons.has(id)).map((id) => getNode(workspace, id));
  const cells = kept.filter((node) => node.kind === "cell");
  const isFresh = ({ id }: Cell): boolean => statusOf(analysis, id).state === "fresh";
  const stale = cells.filter((cell) => !isFresh(cell));
  const notCarried = [
    ...leftOutSentences(workspace, reasons),
    ...stale.map(({ name }) => `${name} is stale, so the script may fail there, or give other rows than Whence shows.`),
    ...exact.refused,
    ...cells.flatMap(otherResults),
    ...workspace.nodes
      .filter((node) => !isReadable(node))
      .map(({ kind, name }) => `The ${kind} ${name} is not in the script.`),
  ];
  if (allChecks(workspace).length > 0)
    notCarried.push("Checks and grains are not in the script, so nothing stops it on bad data.");
  if (workspace.notes.length > 0) notCarried.push("Notes are not in the script.");
  if (kept.some(isTyped)) notCarried.push("A typed table's rows are in the script, and its log of edits is not.");
  notCarried.push("The original files, charts, limitations, the Plan and the run history stay in Whence.");
  const sources = kept.filter((node) => node.kind === "source");
  return { analysis, exact, sources, fresh: cells.filter(isFresh), stale, notCarried };
}

function obstacle(analysis: Analysis, node: Node): string | undefined {
  const status = statusOf(analysis, node.id);
  if (status.state === "failed" || status.state === "blocked") return status.reason;
  return node.kind === "cell" ? shellObstacle(node.sql) : undefined;
}
