import { annotated, annotationsOf } from "../annotations.ts";
import { cardsOf, withCards, type Card } from "../cards.ts";
import { groupedBy } from "../collections.ts";
import { isTableNode } from "../kinds.ts";
import { freeName } from "../naming.ts";
import { findByName, findNode, type Node, type Workspace } from "../workspace.ts";
import { CARD_PARTS, inNamesOf, withKindsApart, type CardPart, type Difference } from "./differences.ts";
import { interleaved, isListPart, withItems } from "./items.ts";
import { textsOf } from "./texts.ts";

type Changed = Extract<Difference, { kind: "changed" }>;

/**
 * `mine` with these differences as `copy` has them. Every text goes on reading the nodes that it read, whatever they
 * are called now, or else reads nothing. A name that comes in and is taken gets a number. With `base`, a node that I
 * have made anew under its old name stands for the old one.
 */
export function merged(mine: Workspace, copy: Workspace, taken: readonly Difference[], base?: Workspace): Workspace {
  if (taken.length === 0) return mine;
  const theirs = withKindsApart(copy, mine);
  const changed = taken.filter((each) => each.kind === "changed");
  const changes = groupedBy(changed, ({ card }) => card);
  const [own, other] = [mine, theirs].map((each) => new Map(cardsOf(each).map((card) => [card.id, card])));
  const placed = orderOf([...own.keys()], [...other.keys()], taken).flatMap((id) => own.get(id) ?? other.get(id) ?? []);
  const isRenamed = ({ id }: Node): boolean => !own.has(id) || !!changes.get(id)?.some(({ part }) => part === "name");
  const named = { ...mine, nodes: withNames(placed, theirs, isRenamed) };
  const forMine = withAbsent(named, mine, (_, holder) => !own.has(holder.id));
  const forTheirs = withAbsent(
    named,
    theirs,
    (node, holder) => !!base && !!findNode(base, node.id) && !other.has(holder.id),
  );

  const cards = placed.map((card): Card => {
    const offered = other.get(card.id);
    // A text that they have too, and have not had to change, means there what it is to mean here.
    const names = offered && sameTexts(card, offered) ? named : forMine;
    const kept = own.has(card.id) ? inNamesOf(card, mine, names) : inNamesOf(card, theirs, forTheirs);
    const wanted = changes.get(card.id);
    const whole = offered && wanted ? withChanges(kept, inNamesOf(offered, theirs, forTheirs), wanted) : kept;
    const name = findNode(named, card.id)?.name;
    return whole.kind === "note" || name === undefined || name === whole.name ? whole : { ...whole, name };
  });
  const withSetting = (so: Workspace, each: Difference): Workspace => {
    if (each.kind !== "setting") return so;
    if (each.setting === "plan") return { ...so, plan: { ...so.plan, [each.item]: theirs.plan[each.item] } };
    return { ...so, [each.setting]: theirs[each.setting] };
  };
  return withCards(taken.reduce(withSetting, mine), cards);
}

function sameTexts(...cards: [Card, Card]): boolean {
  const [a, b] = cards.map((card) =>
    card.kind === "note"
      ? ""
      : textsOf([card])
          .map(({ text }) => text)
          .join("\0"),
  );
  return a === b;
}

/**
 * Where a node of `copy` is absent and something else has its name, it gets a name that nothing has. Its readers then
 * fail, and do not quietly read another table.
 */
function withAbsent(named: Workspace, copy: Workspace, isSuccessor: (node: Node, holder: Node) => boolean): Workspace {
  const names = [...named.nodes, ...copy.nodes].map(({ name }) => name);
  const absent = copy.nodes.flatMap((node) => {
    const holder = findByName(named, node.name);
    if (!holder || findNode(named, node.id) || isSuccessor(node, holder)) return [];
    names.push(freeName(names, node.name));
    return { ...node, name: names[names.length - 1] };
  });
  return absent.length === 0 ? named : { ...named, nodes: [...named.nodes, ...absent] };
}

function orderOf(own: Card["id"][], other: Card["id"][], taken: readonly Difference[]): Card["id"][] {
  const wanted = new Set(own);
  for (const each of taken) {
    if (each.kind === "added") wanted.add(each.card);
    if (each.kind === "removed") wanted.delete(each.card);
  }
  return taken.some(({ kind }) => kind === "order") ? interleaved(other, own, wanted) : interleaved(own, other, wanted);
}

function withNames(cards: readonly Card[], theirs: Workspace, isRenamed: (node: Node) => boolean): Node[] {
  const nodes = cards.filter((card) => card.kind !== "note");
  const names = nodes.filter((node) => !isRenamed(node)).map(({ name }) => name);
  return nodes.map((node) => {
    if (!isRenamed(node)) return node;
    const name = freeName(names, (findNode(theirs, node.id) ?? node).name);
    names.push(name);
    return { ...node, name };
  });
}

function withChanges(card: Card, from: Card, changes: readonly Changed[]): Card {
  return CARD_PARTS.reduce((so, part) => {
    const own = changes.filter((each) => each.part === part);
    const items = own.flatMap(({ item }) => item ?? []);
    return own.length === 0 ? so : withPart(so, own[0].combined ?? from, part, items);
  }, card);
}

function withPart(card: Card, from: Card, part: CardPart, items: readonly string[]): Card {
  if (card.kind === "note" || from.kind === "note") return from;
  if (part === "name") return card;
  if (part === "description") return { ...card, description: from.description };
  if (part === "content") {
    const node = { ...from, name: card.name, description: card.description };
    return isTableNode(node) && isTableNode(card) ? annotated(node, annotationsOf(card)) : node;
  }
  if (!isTableNode(card) || !isTableNode(from)) return card;
  return annotated(card, isListPart(part) ? withItems(card, from, part, items) : annotationsOf(from, [part]));
}
