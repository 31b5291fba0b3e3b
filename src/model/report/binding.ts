import { nearMisses } from "../../sql/assist/near-miss.ts";
import { foldName } from "../../sql/names.ts";
import type { ChartSpec, Look, NumberFormat, ValueFormat } from "../annotations.ts";
import { isReadable, isTableNode, isVariable, type TableNode, type Variable } from "../kinds.ts";
import { Refusal } from "../refusal.ts";
import { isNumericType, type Column } from "../table.ts";
import { valuesLabel } from "../type-words.ts";
import { findByName, type Node, type Workspace } from "../workspace.ts";
import type { Embed, EmbedCondition } from "./embed.ts";
import { parameterColumn, suits } from "./format-number.ts";
import { spellingsOf, type RowTest } from "./matching.ts";
import { spellName } from "./spell.ts";

// Each function finds what a name in an embed stands for, or throws a `Refusal` to be shown in the embed's place.

export type RowsEmbed = Exclude<Embed, { kind: "parameter" }>;

type Named = Pick<Node, "name">;

export interface BoundColumn extends Column {
  index: number;
  label: string;
  format?: ValueFormat;
}

const MOST_LISTED = 8;

function suggestion(written: string, names: string[]): string | undefined {
  const close = nearMisses(written, names);
  return close.length > 0 ? `Did you mean ${close.join(" or ")}?` : undefined;
}

function bindNode(workspace: Workspace, name: string): Node {
  const node = findByName(workspace, name);
  if (node) return node;
  const names = workspace.nodes.filter(isReadable).map((other) => other.name);
  const wayOut = suggestion(name, names) ?? "Correct the name, or take this out of the report.";
  throw new Refusal("unknown-node", `Nothing in this workspace is called ${name}. ${wayOut}`);
}

export function bindTableNode(workspace: Workspace, name: string): TableNode {
  const node = bindNode(workspace, name);
  if (isTableNode(node)) return node;
  const wayOut = isVariable(node) ? `Write {{ ${spellName(node.name)} }}.` : "Name a cell or a source.";
  throw new Refusal("wrong-kind", `${node.name} is a ${node.kind}, and has no rows. ${wayOut}`);
}

function kindOf({ style }: ValueFormat): "date" | "number" {
  return style === "date" ? "date" : "number";
}

export function bindParameter(workspace: Workspace, name: string, format?: ValueFormat): Variable {
  const node = bindNode(workspace, name);
  if (!isVariable(node)) {
    const spelled = spellName(node.name);
    const wayOut = isTableNode(node) ? ` To show it, write {{ ${spelled}.column }} or {{ table ${spelled} }}.` : "";
    throw new Refusal("wrong-kind", `${node.name} is a ${node.kind}, not a parameter.${wayOut}`);
  }
  if (!format || suits(format, parameterColumn(node).type)) return node;
  const kind = kindOf(format);
  throw new Refusal(
    `not-a-${kind}`,
    `${node.name} is not a ${kind}, so it takes no ${kind} format. Take the format out.`,
  );
}

export function bindColumn(node: Named, columns: readonly Column[], name: string, format?: ValueFormat): BoundColumn {
  const index = columns.findIndex((column) => foldName(column.name) === foldName(name));
  if (index < 0) {
    const names = columns.map((column) => column.name);
    const listed = `It has ${names.slice(0, MOST_LISTED).join(", ")}${names.length > MOST_LISTED ? " and more" : ""}.`;
    throw new Refusal("unknown-column", `${node.name} has no column ${name}. ${suggestion(name, names) ?? listed}`);
  }
  const column = columns[index];
  if (format && !suits(format, column.type)) {
    const kind = kindOf(format);
    throw new Refusal(
      `not-a-${kind}`,
      `${column.name} in ${node.name} holds ${valuesLabel(column.type)}, so it takes no ${kind} format. ` +
        `Take the format out, or make the column a ${kind}.`,
    );
  }
  return { ...column, index, label: column.name, format };
}

/** The column of a value that is to be split. */
export function bindAmount(node: Named, columns: readonly Column[], name: string, format?: NumberFormat): BoundColumn {
  const column = { ...bindColumn(node, columns, name), format };
  if (isNumericType(column.type)) return column;
  const cause = `${column.name} in ${node.name} holds ${valuesLabel(column.type)}, so it has no parts.`;
  throw new Refusal("not-a-number", `${cause} Name a column of numbers.`);
}

/** The columns whose values the embed shows. Where it gives no label or format, the column's look does. */
export function bindColumns(
  node: TableNode,
  columns: readonly Column[],
  embed: RowsEmbed,
  looks: readonly Look[] = [],
): BoundColumn[] {
  const written = embed.kind === "table" ? embed.columns : undefined;
  return bindAsWritten(node, columns, embed).map((column, place) => {
    const { label = column.name, format } = looks[column.index] ?? {};
    return { ...column, label: written?.[place].label ?? label, format: column.format ?? format };
  });
}

function bindAsWritten(node: TableNode, columns: readonly Column[], embed: RowsEmbed): BoundColumn[] {
  switch (embed.kind) {
    case "value":
    case "bridge":
      return [bindColumn(node, columns, embed.column, embed.format)];
    case "breakdown":
    case "difference":
      return [bindAmount(node, columns, embed.column, embed.format)];
    case "table":
      if (!embed.columns) return columns.map((column, index) => ({ ...column, index, label: column.name }));
      return embed.columns.map(({ name, format }) => bindColumn(node, columns, name, format));
    case "chart":
      return bindChartColumns(node, columns, embed.chart);
  }
}

export function bindChartColumns(node: Named, columns: readonly Column[], chart: ChartSpec): BoundColumn[] {
  const labels = chart.series === undefined ? [chart.x] : [chart.x, chart.series];
  return [
    ...labels.map((name) => bindColumn(node, columns, name)),
    ...chart.y.map((name) => ({ ...bindColumn(node, columns, name), format: chart.format })),
  ];
}

/** The conditions with each parameter's present value in its place. */
export function bindValues(
  workspace: Workspace,
  where: readonly EmbedCondition[],
): Extract<EmbedCondition, { value: unknown }>[] {
  return where.map((condition) =>
    "parameter" in condition
      ? { column: condition.column, value: bindParameter(workspace, condition.parameter).value.text }
      : condition,
  );
}

export function bindTests(
  workspace: Workspace,
  node: TableNode,
  columns: readonly Column[],
  where: readonly EmbedCondition[],
): RowTest[] {
  return bindValues(workspace, where).map(({ column, value }) => {
    const { index, type } = bindColumn(node, columns, column);
    return { column: index, spellings: spellingsOf(value, type) };
  });
}
