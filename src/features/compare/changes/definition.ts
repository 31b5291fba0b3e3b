import { comparableText } from "../../../model/edits/present-names.ts";
import { fingerprintOf } from "../../../model/graph/references.ts";
import { isDerived, isVariable } from "../../../model/kinds.ts";
import { fileChoiceLines } from "../../../model/reshaping.ts";
import type { Node, Workspace } from "../../../model/workspace.ts";
import type { Side } from "./columns.ts";
import { recipeText } from "./recipe-text.ts";

/** What defines a node, as text on both sides: SQL, a recipe, a value or a report's text. */
export interface Definitions extends Record<Side, string> {
  /** "cosmetic": the SQL reads differently and means the same. */
  verdict: "same" | "cosmetic" | "edited";
}

/** In the names that nodes have in `names`. */
function definitionOf(node: Node, workspace: Workspace, names: Workspace): string {
  if (isDerived(node)) return comparableText(node, workspace, names);
  if (isVariable(node)) return `${node.value.text} (${node.value.type})`;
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
