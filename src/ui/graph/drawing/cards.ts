import type { Task } from "../../../core/jobs.ts";
import type { Caution } from "../../../features/cautions/caution.ts";
import { sameJson } from "../../../model/canonical.ts";
import { statusOf, type Analysis } from "../../../model/freshness/freshness.ts";
import { checkSummary } from "../../../model/freshness/verdict.ts";
import { filesOf, isDerived, isTableNode, isVariable, noticesOf, tableOf } from "../../../model/kinds.ts";
import { isRoutine } from "../../../model/notices.ts";
import { parameterWords } from "../../../model/parameter.ts";
import { MARK_WORDS, type SenderMark } from "../../../model/received.ts";
import type { TableInfo } from "../../../model/table.ts";
import { counted } from "../../../model/wording.ts";
import { findNode, type Node, type NodeId } from "../../../model/workspace.ts";
import { KIND_LOOKS, type ShownKind } from "../../base/parts/kinds.ts";
import { shownState, showsState, STATES, type ShownState } from "../../base/parts/states.ts";
import { fileSize } from "../../base/parts/wording.ts";
import { checksLine, type ChecksLine } from "./checks-line.ts";
import type { Light } from "./lighting.ts";
import { fileId, type ShapeId } from "./shape.ts";

/** What a node of the graph says. Where it stands is the layout's business. */
export interface GraphCard {
  kind: ShownKind;
  name: string;
  /** The node that choosing it goes to: for a file, the first source that it feeds. */
  target: NodeId;
  /** A file has none. */
  state?: ShownState;
  reason?: string;
  mark?: SenderMark;
  /** A table's rows, a file's size or a parameter's value. */
  detail: string;
  notices: number;
  /** The messages of its open cautions. */
  cautions?: string[];
  /** Of a fresh report: how many its file opens with. */
  warnings?: number;
  checks?: ChecksLine;
  /** The names of what it reads, for those who cannot see the edges. */
  inputs: string[];
}

export type GraphCards = ReadonlyMap<ShapeId, GraphCard>;

/** A card that equals the one in `previous` is that same object, so that only what has changed is drawn again. */
export function graphCardsOf(
  analysis: Analysis,
  task: Task | null,
  previous?: GraphCards,
  faulty: NodeId[] = [],
  cautions: readonly Caution[] = [],
  warningsOf: (report: NodeId) => number = () => 0,
): GraphCards {
  const cards = new Map<ShapeId, GraphCard>();
  for (const node of analysis.workspace.nodes) {
    for (const file of filesOf(node)) {
      if (cards.has(fileId(file))) continue;
      const detail = fileSize(file.size);
      cards.set(fileId(file), { kind: "file", name: file.name, target: node.id, detail, notices: 0, inputs: [] });
    }
    const own = cautions.filter((caution) => caution.node === node.id).map(({ message }) => message);
    const card = { ...cardOf(analysis, node, task), cautions: own.length > 0 ? own : undefined };
    if (node.kind === "report" && card.state === "fresh") {
      card.warnings = warningsOf(node.id);
      if (card.warnings > 0) card.detail = counted(card.warnings, "warning");
    }
    const isFaulty = card.state === "fresh" && faulty.includes(node.id);
    cards.set(
      node.id,
      isFaulty ? { ...card, state: "failed", reason: "It shows an error in place of a figure." } : card,
    );
  }
  for (const [id, old] of previous ?? []) if (isSame(old, cards.get(id))) cards.set(id, old);
  return cards;
}

function isSame(a: GraphCard, b: GraphCard | undefined): boolean {
  return (Object.keys(a) as (keyof GraphCard)[]).every(
    (key) => a[key] === b?.[key] || (typeof a[key] === "object" && sameJson(a[key], b?.[key])),
  );
}

function cardOf(analysis: Analysis, node: Node, task: Task | null): GraphCard {
  const status = statusOf(analysis, node.id);
  const table = tableOf(node, analysis.outcomes);

  const inputs = (analysis.graph.inputs.get(node.id) ?? []).flatMap((id) => findNode(analysis.workspace, id) ?? []);
  return {
    kind: node.kind,
    name: node.name,
    target: node.id,
    state: shownState(node.id, status, task),
    reason: status.state === "fresh" ? undefined : status.reason,
    mark: table?.received,
    detail: detailOf(node, table),
    notices: noticesOf(node).filter((notice) => !isRoutine(notice)).length,
    checks: isTableNode(node) ? checksLine(checkSummary(analysis, node)) : undefined,
    inputs: [...new Set([...filesOf(node), ...inputs].map(({ name }) => name))],
  };
}

function detailOf(node: Node, table: TableInfo | undefined): string {
  if (isVariable(node)) return `= ${parameterWords(node.value)}`;
  if (!isTableNode(node)) return KIND_LOOKS[node.kind].word;
  return table ? counted(table.rowCount, "row") : isDerived(node) ? "No result" : "";
}

/** Sources and parameters are never stale, so they say what they are instead. */
export function statusOfCard({ kind, state, warnings }: GraphCard): { word: string; tone: string } | undefined {
  if (!state) return undefined;
  if (state === "fresh" && warnings) return { word: STATES.fresh.word, tone: "stale" };
  return showsState(kind, state) ? STATES[state] : { word: KIND_LOOKS[kind].word, tone: "accent" };
}

/** "paid, cell, stale, 3 rows" */
export function labelOfCard({ name, kind, state, detail, notices, cautions, checks, mark }: GraphCard): string {
  const size = detail !== KIND_LOOKS[kind].word && detail;
  const facts = [name, kind, state && STATES[state].word.toLowerCase(), size, notices && counted(notices, "notice")];
  return [
    ...facts,
    cautions && counted(cautions.length, "caution"),
    checks?.words,
    mark && MARK_WORDS[mark].word.toLowerCase(),
  ]
    .filter(Boolean)
    .join(", ");
}

export function tooltipOf(
  { kind, name, reason, notices, cautions, checks, inputs, mark }: GraphCard,
  light?: Light,
): string {
  return [
    `${KIND_LOOKS[kind].word} ${name}`,
    (light === "upstream" || light === "downstream") && `It is ${light} of the selected node.`,
    reason,
    mark && MARK_WORDS[mark].meaning,
    notices && `Its import left ${counted(notices, "notice")}.`,
    ...(cautions ?? []),
    checks && `${checks.words}.`,
    inputs.length && `Reads ${inputs.join(", ")}.`,
  ]
    .filter(Boolean)
    .join("\n");
}
