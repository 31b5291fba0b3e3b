import { inPresentNames } from "../../../model/edits/present-names.ts";
import { fingerprintOf, partsOf } from "../../../model/graph/references.ts";
import { Refusal } from "../../../model/refusal.ts";
import { renameInReport } from "../../../model/report/syntax.ts";
import { fileChoiceLines } from "../../../model/reshaping.ts";
import { findByName, findNode, type Cell, type Node, type Report, type Workspace } from "../../../model/workspace.ts";
import type { Side } from "./columns.ts";
import { recipeText } from "./recipe-text.ts";

/** What defines a node, as text on both sides: SQL, a recipe, a value or a report's text. */
export interface Definitions extends Record<Side, string> {
  /** "cosmetic": the SQL reads differently and means the same. */
  verdict: "same" | "cosmetic" | "edited";
}

function sqlInLaterNames(cell: Cell, then: Workspace, now: Workspace): string {
  try {
    return inPresentNames(cell, then, now, cell.name);
  } catch (error) {
    if (error instanceof Refusal) return cell.sql;
    throw error;
  }
}

function textInLaterNames(report: Report, then: Workspace, now: Workspace): string {
  const read = new Set(
    partsOf(report).flatMap(({ mentions }) => mentions.flatMap(({ name }) => findByName(then, name) ?? [])),
  );
  const renamed = [...read].flatMap(({ id, name }) => {
    const to = findNode(now, id)?.name ?? name;
    return to === name ? [] : [{ id, name, to }];
  });
  // By way of the ids, since two nodes may have swapped names.
  const aside = renamed.reduce((text, { id, name }) => renameInReport(text, name, id), report.text);
  return renamed.reduce((text, { id, to }) => renameInReport(text, id, to), aside);
}

/** In the names that nodes have in `names`. */
function definitionOf(node: Node, workspace: Workspace, names: Workspace): string {
  switch (node.kind) {
    case "cell":
      return sqlInLaterNames(node, workspace, names);
    case "report":
      return textInLaterNames(node, workspace, names);
    case "source":
      return [recipeText(node.recipe), ...node.files.flatMap(fileChoiceLines)].join("\n");
    case "parameter":
      return `${node.value.text} (${node.value.type})`;
  }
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
