import type { Task } from "../../../core/jobs.ts";
import { statusOf, type Analysis } from "../../../model/freshness/freshness.ts";
import { checkSummary } from "../../../model/freshness/verdict.ts";
import { isRoutine } from "../../../model/notices.ts";
import { tableOf } from "../../../model/outcomes.ts";
import type { Mark } from "../../../model/received.ts";
import { counted } from "../../../model/wording.ts";
import { findNode, isTableNode, type Node, type NodeId } from "../../../model/workspace.ts";
import { KIND_WORDS } from "../../base/parts/kinds.ts";
import { shownState, showsState, STATES, type ShownState } from "../../base/parts/states.ts";
import { fileSize } from "../../base/parts/wording.ts";
import { MARKS } from "../../received/marks.ts";
import type { CardKind } from "./box.ts";
import { checksLine, type ChecksLine } from "./checks-line.ts";
import type { Light } from "./lighting.ts";
import { fileId, type ShapeId } from "./shape.ts";

/** What a node of the graph says. Where it stands is the layout's business. */
export interface GraphCard {
  kind: CardKind;
  name: string;
  /** The node that choosing it goes to: for a file, the first source that it feeds. */
  target: NodeId;
  /** A file has none. */
  state?: ShownState;
  reason?: string;
  mark?: Mark;
  /** A table's rows, a file's size or a parameter's value. */
  detail: string;
  notices: number;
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
): GraphCards {
  const cards = new Map<ShapeId, GraphCard>();
  for (const node of analysis.workspace.nodes) {
    for (const file of node.kind === "source" ? node.files : []) {
      if (cards.has(fileId(file))) continue;
      const detail = fileSize(file.size);
      cards.set(fileId(file), { kind: "file", name: file.name, target: node.id, detail, notices: 0, inputs: [] });
    }
    const card = cardOf(analysis, node, task);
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
    (key) => a[key] === b?.[key] || (typeof a[key] === "object" && JSON.stringify(a[key]) === JSON.stringify(b?.[key])),
  );
}

function cardOf(analysis: Analysis, node: Node, task: Task | null): GraphCard {
  const status = statusOf(analysis, node.id);
  const table = tableOf(node, analysis.outcomes);
  const rows = table ? counted(table.rowCount, "row") : node.kind === "source" ? "" : "No result";
  const inputs = (analysis.graph.inputs.get(node.id) ?? []).flatMap((id) => findNode(analysis.workspace, id) ?? []);
  return {
    kind: node.kind,
    name: node.name,
    target: node.id,
    state: shownState(node.id, status, task),
    reason: status.state === "fresh" ? undefined : status.reason,
    mark: table?.received,
    detail: node.kind === "parameter" ? `= ${node.value.text}` : node.kind === "report" ? KIND_WORDS.report : rows,
    notices: node.kind === "source" ? node.notices.filter((notice) => !isRoutine(notice)).length : 0,
    checks: isTableNode(node) ? checksLine(checkSummary(analysis, node)) : undefined,
    inputs: [...new Set((node.kind === "source" ? node.files : inputs).map(({ name }) => name))],
  };
}

/** Sources and parameters are never stale, so they say what they are instead. */
export function statusOfCard({ kind, state }: GraphCard): { word: string; tone: string } | undefined {
  if (!state) return undefined;
  return showsState(kind, state) ? STATES[state] : { word: KIND_WORDS[kind], tone: "accent" };
}

/** "paid, cell, stale, 3 rows" */
export function labelOf({ name, kind, state, detail, notices, checks, mark }: GraphCard): string {
  const size = kind !== "report" && detail;
  const facts = [name, kind, state && STATES[state].word.toLowerCase(), size, notices && counted(notices, "notice")];
  return [...facts, checks?.words, mark && MARKS[mark].word.toLowerCase()].filter(Boolean).join(", ");
}

export function tooltipOf({ kind, name, reason, notices, checks, inputs, mark }: GraphCard, light?: Light): string {
  return [
    `${KIND_WORDS[kind]} ${name}`,
    (light === "upstream" || light === "downstream") && `It is ${light} of the selected node.`,
    reason,
    mark && MARKS[mark].meaning,
    notices && `Its import left ${counted(notices, "notice")}.`,
    checks && `${checks.words}.`,
    inputs.length && `Reads ${inputs.join(", ")}.`,
  ]
    .filter(Boolean)
    .join("\n");
}
