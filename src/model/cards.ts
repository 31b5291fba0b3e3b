import { Refusal } from "./refusal.ts";
import { findNode, getNode, type Node, type NodeId, type Note, type Workspace } from "./workspace.ts";

/** What the notebook lists. */
export type Card = Node | Note;

/** Nodes and notes, in the notebook's order. A note whose node is unknown comes last. */
export function cardsOf(workspace: Workspace): readonly Card[] {
  const { nodes, notes } = workspace;
  if (notes.length === 0) return nodes;
  const above = new Map<NodeId | undefined, Note[]>();
  for (const note of notes) {
    const id = findNode(workspace, note.before ?? "")?.id;
    if (!above.get(id)?.push(note)) above.set(id, [note]);
  }
  return [...nodes.flatMap((node) => [...(above.get(node.id) ?? []), node]), ...(above.get(undefined) ?? [])];
}

/** The workspace whose `cardsOf` is `cards`. */
export function withCards(workspace: Workspace, cards: readonly Card[]): Workspace {
  const notes: Note[] = [];
  let before: NodeId | null = null;
  for (const card of cards.toReversed()) {
    if (card.kind !== "note") before = card.id;
    else notes.push(card.before === before ? card : { ...card, before });
  }
  return { ...workspace, nodes: cards.filter((card) => card.kind !== "note"), notes: notes.reverse() };
}

/** From 0; -1 for a card that is not there. */
export function placeOfCard(workspace: Workspace, id: Card["id"]): number {
  return cardsOf(workspace).findIndex((card) => card.id === id);
}

export function getCard(workspace: Workspace, id: Card["id"]): Card {
  return workspace.notes.find((note) => note.id === id) ?? getNode(workspace, id);
}

export function getNote(workspace: Workspace, id: Note["id"]): Note {
  const found = workspace.notes.find((note) => note.id === id);
  if (!found) throw new Refusal("unknown-note", "That note has been deleted.");
  return found;
}

/** As it stands in a sentence. */
export function nameOfCard(card: Card): string {
  return card.kind === "note" ? "a note" : card.name;
}
