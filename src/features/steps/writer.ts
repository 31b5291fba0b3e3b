import { evaluate } from "../../core/evaluate.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { withScope } from "../../engine/scope.ts";
import type { Rule } from "../../model/check.ts";
import { Refusal } from "../../model/refusal.ts";
import type { Column, Value } from "../../model/table.ts";
import { newCell, type NodeId } from "../../model/workspace.ts";
import { quoteIfNeeded } from "../../sql/names.ts";
import type { Subject } from "../tables/view/conditions.ts";
import { comparisonKind } from "../tables/view/settings.ts";
import { stepTables, type StepTable } from "./step.ts";

/** What a person should know before the step is made. One that says "stop" prevents it. */
export interface Remark {
  tone: "note" | "warning" | "stop";
  text: string;
}

export interface Written {
  sql: string;
  remarks: Remark[];
  /** Whether the result must have just as many rows as the input. */
  keepsRows?: boolean;
  /** How many rows of a look-up find no match, and how many find several. */
  matches?: { none: number; several: number };
  /** What holds for these rows, and is to be checked for later ones. */
  guards?: Rule[];
}

/** What the writer of a step's SQL works with. */
export interface StepContext {
  snapshot: Snapshot;
  input: StepTable;
  signal: AbortSignal;
}

/** The choices do not make a step yet. The message says what to choose. */
export function incomplete(message: string): Refusal {
  return new Refusal("step-incomplete", message);
}

export function tableWith(snapshot: Snapshot, id: NodeId): StepTable {
  const table = stepTables(snapshot.analysis).find((each) => each.id === id);
  if (!table) throw incomplete("A table that this step reads is gone. Choose another.");
  return table;
}

export function columnOf(table: StepTable, name: string): Subject {
  const column = table.columns.find((each) => each.name === name);
  if (!column) throw incomplete(`${table.name} has no column called ${name}. Choose another.`);
  return { ...column, sql: quoteIfNeeded(name) };
}

/** The rows of a question about the tables, as text. */
export function inquire({ snapshot, signal }: StepContext, sql: string): Promise<Value[][]> {
  return evaluate(snapshot, { query: newCell("", sql), signal }, (checked, scope) =>
    withScope(snapshot.engine, scope, (on) => on.query(`SELECT COLUMNS(*)::VARCHAR FROM (\n${checked}\n)`, signal)),
  );
}

const LINE_LENGTH = 80;

/** On the keyword's line where the items fit, else one to a line. */
export function clause(keyword: string, items: readonly string[]): string {
  const line = `${keyword} ${items.join(", ")}`;
  return items.length === 1 || line.length <= LINE_LENGTH ? line : itemLines(keyword, items);
}

export function itemLines(keyword: string, items: readonly string[], indent = ""): string {
  const lines = items.length === 1 ? ` ${items[0]}` : items.map((item) => `\n${indent}  ${item}`).join(",");
  return indent + keyword + lines;
}

export function aliased(sql: string, name: string): string {
  return sql === quoteIfNeeded(name) ? sql : `${sql} AS ${quoteIfNeeded(name)}`;
}

/** Types of one family can share a column or be compared, and stay what they are. */
export function familyOf({ type }: Column): string {
  const kind = comparisonKind(type);
  if (kind === "exact" || kind === "float") return "a number";
  if (kind === "date" || kind === "timestamp") return "a date";
  return type === "VARCHAR" ? "text" : type;
}
