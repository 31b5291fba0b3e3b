import { comparableText } from "../../../model/edits/present-names.ts";
import { fingerprintOf } from "../../../model/graph/references.ts";
import { isDerived, isVariable } from "../../../model/kinds.ts";
import { originColumns } from "../../../model/origin-columns.ts";
import { parameterWords } from "../../../model/parameter.ts";
import type { Recipe, RecipeColumn, Spelling } from "../../../model/recipe.ts";
import { fileChoiceLines, rulesOf } from "../../../model/reshaping.ts";
import type { Node, Workspace } from "../../../model/workspace.ts";
import type { Side } from "./columns.ts";

/** What defines a node, as text on both sides: SQL, a recipe, a value or a report's text. */
export interface Definitions extends Record<Side, string> {
  /** "cosmetic": the SQL reads differently and means the same. */
  verdict: "same" | "cosmetic" | "edited";
}

/** In the names that nodes have in `names`. */
function definitionOf(node: Node, workspace: Workspace, names: Workspace): string {
  if (isDerived(node)) return comparableText(node, workspace, names);
  if (isVariable(node)) return `${parameterWords(node.value)} (${node.value.type})`;
  return [recipeText(node.recipe), ...node.files.flatMap(fileChoiceLines)].join("\n");
}

/** The earlier text is put in the later names, so that a rename alone is no edit. A side that lacks the node is empty. */
export function compareDefinitions(
  nodes: Partial<Record<Side, Node>>,
  workspaces: Record<Side, Workspace>,
): Definitions {
  const before = nodes.before ? definitionOf(nodes.before, workspaces.before, workspaces.after) : "";
  const after = nodes.after ? definitionOf(nodes.after, workspaces.after, workspaces.after) : "";
  if (before === after) return { before, after, verdict: "same" };
  const meansTheSame =
    nodes.before?.kind === "cell" &&
    nodes.after?.kind === "cell" &&
    fingerprintOf(workspaces.before, nodes.before) === fingerprintOf(workspaces.after, nodes.after);
  return { before, after, verdict: meansTheSame ? "cosmetic" : "edited" };
}

const DATE_ORDERS = { dmy: "day first", mdy: "month first", ymd: "year first" };

function spellingWords({ decimalMark, dateOrder }: Spelling): string[] {
  return [
    ...(decimalMark ? [decimalMark === "," ? "decimal comma" : "decimal point"] : []),
    ...(dateOrder ? [`dates ${DATE_ORDERS[dateOrder]}`] : []),
  ];
}

function columnLine({ name, header, position, type, spelling, chosen, aliases = [] }: RecipeColumn): string {
  const from = header === "" ? [`column ${position}`] : [`“${header}”`];
  const choices = [
    ...(chosen?.type ? [chosen.type] : []),
    ...(chosen?.round ? ["rounded"] : []),
    ...spellingWords(chosen ?? {}),
  ];
  const facts = [
    type,
    ...(header === name && aliases.length === 0
      ? []
      : [`from ${[...from, ...aliases.map((alias) => `“${alias}”`)].join(" or ")}`]),
    ...spellingWords(spelling),
    ...(choices.length > 0 ? [`chosen as ${choices.join(" and ")}`] : []),
  ];
  return `Column ${name}: ${facts.join(", ")}`;
}

/** A recipe with one setting to a line, so that two can be compared as text. */
function recipeText(recipe: Recipe): string {
  const { sheet, table, overrides, columns, answers = {} } = recipe;
  const { range, headerRows, encoding, delimiter, allText, keepAllRows } = overrides;
  return [
    sheet !== null && `Sheet: ${sheet}`,
    table && `Table: number ${table.number} of ${table.count}`,
    range &&
      `Range: rows ${range.firstRow} to ${range.lastRow ?? "the last"}, columns ${range.firstColumn} to ${range.lastColumn ?? "the last"}`,
    headerRows !== undefined && `Header rows: ${headerRows}`,
    encoding !== undefined && `Encoding: ${encoding}`,
    delimiter !== undefined && `Delimiter: ${delimiter === "\t" ? "tab" : `“${delimiter}”`}`,
    allText && "Every column is read as text",
    keepAllRows && "Totals and notes are kept as rows",
    overrides.keepSpaces && "Spaces around text are kept",
    ...spellingWords(overrides).map((words) => `Read with: ${words}`),
    ...rulesOf(overrides).map(({ text }) => text),
    ...columns.map(columnLine),
    ...originColumns(recipe).map(({ name, words }) => `Column ${name}: the ${words}`),
    ...Object.entries(answers).map(([id, value]) => `Answer on ${id.replace(":", " “")}”: ${value}`),
  ]
    .filter(Boolean)
    .join("\n");
}
