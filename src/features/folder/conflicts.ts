import type { FolderConflict } from "../../core/session/folder-status.ts";
import { canonical } from "../../model/canonical.ts";
import { cardsOf, nameOfCard, type Card } from "../../model/cards.ts";
import { differencesOf, partOf, type Difference } from "../../model/edits/differences.ts";
import { isTyped, type Workspace } from "../../model/workspace.ts";
import { contentsOf } from "../../model/typed/changes.ts";
import { csvText } from "./layout/csv.ts";
import { ORIGINALS } from "./layout/paths.ts";
import type { Agreement } from "./link-records.ts";

export function keyOf(difference: Difference): string {
  if (difference.kind === "order") return "/order";
  const item = "item" in difference && difference.item !== undefined ? `/${JSON.stringify(difference.item)}` : "";
  if (difference.kind === "setting") return `/${difference.setting}${item}`;
  return difference.kind === "changed" ? `${difference.card}/${difference.part}${item}` : difference.card;
}

/** What leads from one workspace to the other. Taking a typed table's gives it as it is there, with its log. */
export function stepsBetween(from: Workspace, to: Workspace): Difference[] {
  return differencesOf(from, from, to).map((each) => ({ ...each, combined: undefined }));
}

/** A card may be deleted, or brought back, while there is a conflict about it. */
export function isAmong(keys: readonly string[], difference: Difference): boolean {
  const key = keyOf(difference);
  return keys.some((each) => each === key || each.startsWith(`${key}/`) || key.startsWith(`${each}/`));
}

/** The workspace under the name that the folder knows it by. */
export function asShared(mine: Workspace, { alias, image }: Agreement): Workspace {
  return mine.name === alias ? { ...mine, name: image.workspace.name } : mine;
}

/** Where the folder stays as it is, whatever this browser has: in a conflict, and in a file that cannot be read. */
export function heldBack(mine: Workspace, agreement: Agreement): { conflicts: Difference[]; others: Difference[] } {
  const { conflicts, image } = agreement;
  const unread = image.unreadable.flatMap(({ node, path }) =>
    node === undefined || path.startsWith(ORIGINALS) ? [] : [`${node}/content`, `${node}/name`],
  );
  const shared = asShared(mine, agreement);
  const all = conflicts.length + unread.length > 0 ? stepsBetween(shared, image.workspace) : [];
  return {
    conflicts: all.filter((each) => isAmong(conflicts, each)),
    others: all.filter((each) => !isAmong(conflicts, each) && isAmong(unread, each)),
  };
}

function cardIn(workspace: Workspace, id: string): Card | undefined {
  return cardsOf(workspace).find((card) => card.id === id);
}

const CONTENTS = { cell: "SQL", report: "text", note: "text", parameter: "value", source: "data" };

/** "the SQL of paid" */
function nounOf(difference: Difference, mine: Workspace, theirs: Workspace): string {
  if (difference.kind === "order") return "the order of the cards";
  if (difference.kind === "setting")
    return "item" in difference ? `the ${difference.item} of the Plan` : `the ${difference.setting} of the workspace`;
  const card = cardIn(mine, difference.card) ?? cardIn(theirs, difference.card);
  if (!card) return "a card";
  if (difference.kind !== "changed") return nameOfCard(card);
  return `the ${difference.part === "content" ? CONTENTS[card.kind] : difference.part} of ${nameOfCard(card)}`;
}

/** "changed the SQL of paid" */
export function phraseOf(difference: Difference, mine: Workspace, theirs: Workspace): string {
  const verb = difference.kind === "added" ? "added" : difference.kind === "removed" ? "deleted" : "changed";
  return `${verb} ${nounOf(difference, mine, theirs)}`;
}

function contentText(card: Card): string {
  if (card.kind === "cell") return card.sql;
  if (card.kind === "parameter") return card.value.text;
  if (card.kind !== "source") return card.text;
  if (isTyped(card)) return csvText(contentsOf(card)).replace("\ufeff", "");
  return [...card.files.map(({ name, rowCount }) => `${name}, ${rowCount} rows`), canonical(card.recipe, 2)].join("\n");
}

function versionIn(workspace: Workspace, difference: Difference): string | null {
  const spelled = (value: unknown): string => (typeof value === "string" ? value : value ? canonical(value, 2) : "");
  if (difference.kind === "order") return cardsOf(workspace).map(nameOfCard).join("\n");
  if (difference.kind === "setting")
    return spelled("item" in difference ? workspace.plan[difference.item] : workspace[difference.setting]);
  const card = cardIn(workspace, difference.card);
  if (!card) return null;
  if (difference.kind !== "changed" || difference.part === "content") return contentText(card);
  const value = partOf(card, difference.part, difference.item);
  return value === undefined ? null : spelled(value);
}

export function conflictsOf(mine: Workspace, agreement: Agreement): FolderConflict[] {
  const theirs = agreement.image.workspace;
  return heldBack(mine, agreement).conflicts.map((difference) => ({
    id: keyOf(difference),
    what: nounOf(difference, mine, theirs),
    node: mine.nodes.find(({ id }) => "card" in difference && id === difference.card)?.id,
    mine: versionIn(mine, difference),
    theirs: versionIn(theirs, difference),
  }));
}
