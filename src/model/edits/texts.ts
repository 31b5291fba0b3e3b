import { foldName } from "../../sql/names.ts";
import { renameObstacle, renameReferences, type ReferenceKind } from "../../sql/references/rename.ts";
import { queryOf } from "../checks/reads.ts";
import { namesIn, referencesOf } from "../graph/references.ts";
import { isDerived, isTableNode, isVariable, type DerivedNode, type TableNode } from "../kinds.ts";
import { renameInReport } from "../report/syntax.ts";
import type { Cell, Node } from "../workspace.ts";

/** A text that reads nodes by name: a cell's SQL, a check's query or a report. */
export interface ReaderText {
  /** Its place in the workspace, which no rename changes. */
  id: string;
  /** As it starts a sentence. */
  label: string;
  language: "sql" | "report";
  text: string;
  names: readonly string[];
}

export function textOfQuery(query: Cell, label: string, id = query.id): ReaderText {
  const { tables, parameters } = referencesOf(query);
  return { id, label, language: "sql", text: query.sql, names: [...tables, ...parameters].map(({ name }) => name) };
}

/** The same object where no text changes. */
export function mapTexts(node: Node, change: (text: ReaderText) => string): Node {
  const changed = isDerived(node) ? mapOwnText(node, change) : node;
  return isTableNode(changed) ? mapChecks(changed, change) : changed;
}

function mapOwnText(node: DerivedNode, change: (text: ReaderText) => string): DerivedNode {
  switch (node.kind) {
    case "cell": {
      const sql = change(textOfQuery(node, node.name));
      return sql === node.sql ? node : { ...node, sql };
    }
    case "report": {
      const text = change({ id: node.id, label: node.name, language: "report", text: node.text, names: namesIn(node) });
      return text === node.text ? node : { ...node, text };
    }
  }
}

function mapChecks(node: TableNode, change: (text: ReaderText) => string): TableNode {
  const checks = node.checks?.map((check) => {
    const { rule } = check;
    if (rule.kind !== "query") return check;
    const sql = change(
      textOfQuery(queryOf(rule), `The check “${rule.title}” on ${node.name}`, `${node.id}/${check.id}`),
    );
    return sql === rule.sql ? check : { ...check, rule: { ...rule, sql } };
  });
  return checks?.some((check, i) => check !== node.checks?.[i]) ? { ...node, checks } : node;
}

export function textsOf(nodes: readonly Node[]): ReaderText[] {
  const texts: ReaderText[] = [];
  const collect = (each: ReaderText): string => {
    texts.push(each);
    return each.text;
  };
  for (const node of nodes) mapTexts(node, collect);
  return texts;
}

export function reads({ names }: ReaderText, name: string): boolean {
  return names.some((each) => foldName(each) === foldName(name));
}

/** The text with `to` for each mention of `from`, or else why it would mean something else. */
export function renameIn(
  { language, text }: Pick<ReaderText, "language" | "text">,
  renamed: Node,
  from: string,
  to: string,
): string | { obstacle: string } {
  if (language === "report") return renameInReport(text, from, to);
  const reference: ReferenceKind = isVariable(renamed) ? "parameter" : "table";
  const obstacle = renameObstacle(text, from, to, reference);
  return obstacle ? { obstacle } : renameReferences(text, from, to, reference);
}
