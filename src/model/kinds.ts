import { originOf, ORIGINS } from "./origins.ts";
import type { Outcome, Outcomes } from "./outcomes.ts";
import { parameterLiteral } from "./parameter.ts";
import type { Notice, SourceFile } from "./recipe.ts";
import { Refusal } from "./refusal.ts";
import type { TableInfo } from "./table.ts";
import type { Node, NodeOf, Workspace } from "./workspace.ts";

/** What a kind of node can do. Code that is not about one kind asks for an ability, through the functions below. */
interface Kind<N extends Node> {
  /** How SQL and reports read it, if at all. A table also takes annotations, and a variable has a `value`. */
  readAs: "table" | "variable" | null;
  /** It is made from the nodes that it reads, and so can be stale. Any other holds what a person gave it. */
  isDerived: boolean;
  /** A table that is loaded, and not computed, has a second one that gives each row's file and place. */
  hasRowOrigins?: true;
  table?(node: N, outcome: Outcome | undefined): TableInfo | undefined;
  /** What its readers record of it, where that is not its table's version. */
  version?(node: N): string;
  /** The original files, which storage and bundles keep for it. */
  files?(node: N): readonly SourceFile[];
  notices?(node: N): readonly Notice[];
  /** The text in which it names what it reads. */
  text?(node: N): string;
}

export const KINDS = {
  source: {
    readAs: "table",
    isDerived: false,
    hasRowOrigins: true,
    table: (source) => (ORIGINS[originOf(source)].awaits ? undefined : source.table),
    files: ({ files }) => files,
    notices: ({ notices }) => notices,
  },
  cell: { readAs: "table", isDerived: true, table: (_, outcome) => outcome?.result?.table, text: ({ sql }) => sql },
  parameter: { readAs: "variable", isDerived: false, version: ({ value }) => parameterLiteral(value) },
  // Nothing reads a report, so none is ever in a cycle. It stores no result: its figures are read when it is shown.
  report: { readAs: null, isDerived: true, text: ({ text }) => text },
} satisfies { [K in Node["kind"]]: Kind<NodeOf<K>> };

export const NODE_KINDS = Object.keys(KINDS) as Node["kind"][];

type NodeWith<Ability> = { [K in Node["kind"]]: (typeof KINDS)[K] extends Ability ? NodeOf<K> : never }[Node["kind"]];
export type TableNode = NodeWith<{ readAs: "table" }>;
export type Variable = NodeWith<{ readAs: "variable" }>;
export type DerivedNode = NodeWith<{ isDerived: true }>;

function kindOf({ kind }: Node): Kind<Node> {
  return KINDS[kind];
}

export function isTableNode(node: Node | undefined): node is TableNode {
  return node !== undefined && kindOf(node).readAs === "table";
}

export function asTableNode(node: Node): TableNode {
  if (isTableNode(node)) return node;
  throw new Refusal("wrong-kind", `${node.name} is a ${node.kind}, not a source or cell.`);
}

export function isVariable(node: Node | undefined): node is Variable {
  return node !== undefined && kindOf(node).readAs === "variable";
}

export function isReadable(node: Node | undefined): node is TableNode | Variable {
  return isTableNode(node) || isVariable(node);
}

export function isDerived(node: Node): node is DerivedNode {
  return kindOf(node).isDerived;
}

export function hasRowOrigins(node: Node): boolean {
  return kindOf(node).hasRowOrigins === true;
}

/** A source's table, or a cell's last good one. */
export function tableOf(node: Node, outcomes: Outcomes): TableInfo | undefined {
  return kindOf(node).table?.(node, outcomes[node.id]);
}

export function versionOf(node: Node, outcomes: Outcomes): string | undefined {
  return kindOf(node).version?.(node) ?? tableOf(node, outcomes)?.version;
}

export function filesOf(node: Node | undefined): readonly SourceFile[] {
  return (node && kindOf(node).files?.(node)) ?? [];
}

export function allFiles({ nodes }: Workspace): SourceFile[] {
  return nodes.flatMap(filesOf);
}

export function noticesOf(node: Node): readonly Notice[] {
  return kindOf(node).notices?.(node) ?? [];
}

export function ownText(node: Node): string | undefined {
  return kindOf(node).text?.(node);
}
