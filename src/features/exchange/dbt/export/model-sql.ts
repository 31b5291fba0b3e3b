import { discoveredTables } from "../../../../model/graph/graph.ts";
import { fingerprintOf } from "../../../../model/graph/references.ts";
import { isTableNode } from "../../../../model/kinds.ts";
import { findByName, getNode, type Cell } from "../../../../model/workspace.ts";
import { parse } from "../../../../sql/grammar/parse.ts";
import { quoteName } from "../../../../sql/names.ts";
import { spelledOutSpans } from "../../../../sql/references/spelled-out.ts";
import type { Splice } from "../../../../sql/splice.ts";
import { contains, tokenize } from "../../../../sql/tokens.ts";
import type { ProjectDraft } from "./properties.ts";
import { parameterSplices, tableSplices } from "./splices.ts";
import { escapeJinja } from "./text.ts";

export interface ModelSql {
  text: string;
  /** A column is named after SQL that has changed, and no result says what its name was. */
  renamesColumns: boolean;
}

/** A cell's SQL as a dbt template. The cell must have no `queryObstacle`. */
export function modelSql({ analysis, names, exact }: ProjectDraft, cell: Cell): ModelSql {
  const { workspace, outcomes } = analysis;
  const sql = tidied(exact.sqlOf(cell));
  const parsed = parse(sql);
  const { edits, byName } = tableSplices(parsed, workspace, names);
  edits.push(...parameterSplices(parsed, workspace, names));
  const body = template(sql, edits);

  const discovered = discoveredTables(workspace, outcomes, cell).map((name) => findByName(workspace, name));
  for (const { id } of discovered.filter(isTableNode)) byName.add(id);
  const ctes = Array.from(
    byName,
    (id) => `${escapeJinja(quoteName(getNode(workspace, id).name))} AS (SELECT * FROM {{ ${names.relation(id)} }})`,
  );

  const spelledOut = parsed.ok ? spelledOutSpans(parsed.query) : [];
  const touchesNames = spelledOut.some((column) => edits.some((edit) => contains(column, edit)));
  const result = outcomes[cell.id]?.result;
  const columns = touchesNames && result?.evidence.sql === fingerprintOf(workspace, cell) ? result.table.columns : [];
  const list = columns.map(({ name }) => quoteName(name)).join(", ");

  // dbt puts a model in CREATE TABLE … AS (…), where DESCRIBE and SUMMARIZE cannot stand.
  const isWrapped = ctes.length > 0 || list !== "" || !parsed.ok || parsed.query.body.kind === "describe";
  const query = isWrapped ? `SELECT * FROM (\n${body}\n) AS cell${list && `(${escapeJinja(list)})`}` : body;
  return {
    text: `${ctes.length > 0 ? `WITH ${ctes.join(",\n  ")}\n` : ""}${query}\n`,
    renamesColumns: touchesNames && list === "",
  };
}

/** Without closing semicolons, and with plain line feeds wherever a line ending is no part of a value. */
function tidied(sql: string): string {
  let text = "";
  let at = 0;
  const blankUpTo = (end: number): string => sql.slice(at, end).replace(/\r\n?/g, "\n");
  for (const { start, end, key } of tokenize(sql)) {
    text += blankUpTo(start) + (key === ";" ? "" : sql.slice(start, end));
    at = end;
  }
  return text + blankUpTo(sql.length).trimEnd();
}

function template(sql: string, edits: readonly Splice[]): string {
  let text = "";
  let at = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    text += escapeJinja(sql.slice(at, edit.start)) + edit.text;
    at = edit.end;
  }
  return text + escapeJinja(sql.slice(at));
}
