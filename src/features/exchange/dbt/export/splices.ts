import { isTableNode, isVariable } from "../../../../model/kinds.ts";
import { findByName, type NodeId, type Workspace } from "../../../../model/workspace.ts";
import type { Parsed } from "../../../../sql/grammar/parse.ts";
import { foldName, isWorkspacePath, quoteName, quoteText } from "../../../../sql/names.ts";
import { parameterAt, tableMentions } from "../../../../sql/references/mentions.ts";
import type { Splice } from "../../../../sql/splice.ts";
import { keyAt } from "../../../../sql/token-list.ts";
import { nodesOf, walk, type SqlNode } from "../../../../sql/tree/walk.ts";
import type { DbtNames } from "./names.ts";
import { parameterCall } from "./parameters.ts";
import { escapeJinja } from "./text.ts";

export interface TableSplices {
  /** Their text is Jinja. */
  edits: Splice[];
  /** Named where no relation can stand, as in `query_table('orders')`. */
  byName: Set<NodeId>;
}

export function tableSplices(parsed: Parsed, workspace: Workspace, names: DbtNames): TableSplices {
  const found: TableSplices = { edits: [], byName: new Set() };
  const bare = withoutAliases(parsed);
  for (const { name, span, node, isArgument, isQualified } of tableMentions(parsed)) {
    const table = findByName(workspace, name);
    if (!isTableNode(table)) continue;
    if (!node) {
      found.byName.add(table.id);
      if (isArgument && isQualified) found.edits.push({ ...span, text: escapeJinja(quoteText(quoteName(name))) });
      continue;
    }
    // The old name stays as an alias, so that orders.amount still finds its table.
    const isMapped = foldName(names.of(table.id)) !== foldName(name);
    const needsAlias = isMapped && !node.alias && !bare.has(node);
    const alias = needsAlias ? ` AS ${escapeJinja(quoteName(name))}` : "";
    const { start } = node.qualifiers[0] ?? span;
    found.edits.push({ start, end: span.end, text: `{{ ${names.relation(table.id)} }}${alias}` });
  }
  found.edits.push(...schemaRemovals(parsed, workspace));
  return found;
}

/** The tables of `TABLE t` and `DESCRIBE t`, which can take no alias. */
function withoutAliases(parsed: Parsed): Set<SqlNode> {
  const tables = new Set<SqlNode>();
  if (!parsed.ok) return tables;
  walk(parsed.query, (node, ancestors) => {
    if (["table-query", "describe"].includes(ancestors.at(-1)?.kind ?? "")) tables.add(node);
  });
  return tables;
}

/** In `main.orders.amount`, the schema is Whence's and not the project's. */
function schemaRemovals(parsed: Parsed, workspace: Workspace): Splice[] {
  return nodesOf(parsed.ok ? parsed.query : undefined).flatMap((node) => {
    const path = node.kind === "column" ? node.parts.slice(0, -1) : node.kind === "star" ? node.qualifiers : [];
    const values = path.map(({ value }) => value);
    const at = values.findIndex(
      (name, i) => i > 0 && isWorkspacePath(values.slice(0, i)) && isTableNode(findByName(workspace, name)),
    );
    return at > 0 ? { start: path[0].start, end: path[at].start, text: "" } : [];
  });
}

export function parameterSplices(parsed: Parsed, workspace: Workspace, names: DbtNames): Splice[] {
  const { tokens } = parsed;
  const keys = keyEnds(parsed);
  return [...tokens.keys()].flatMap((index) => {
    const mention = parameterAt(tokens, index);
    const parameter = mention && findByName(workspace, mention.value);
    if (!isVariable(parameter)) return [];
    let first = index;
    while (keyAt(tokens, first - 1) === ".") first -= 2;
    const { end } = tokens[index + 3];
    const call = parameterCall(parameter, names);
    // A bare literal would mean a column's place in GROUP BY or ORDER BY, and a list after IN.
    const mustBeValue = keys.has(end) || keyAt(tokens, first - 1) === "in";
    return [{ start: tokens[Math.max(first, 0)].start, end, text: mustBeValue ? `coalesce(${call})` : call }];
  });
}

/** Where each call ends that is a whole key of GROUP BY, ORDER BY or DISTINCT ON. */
function keyEnds(parsed: Parsed): Set<number> {
  const ends = new Set<number>();
  if (!parsed.ok) return ends;
  walk(parsed.query, (node, ancestors) => {
    if (node.kind !== "call") return;
    const holder = ancestors.findLast(({ kind }) => !["parenthesized", "row", "grouping-sets"].includes(kind));
    if (holder && ["group-by", "order-item", "select-list"].includes(holder.kind)) ends.add(node.end);
  });
  return ends;
}
