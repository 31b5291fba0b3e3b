import type { Annotations } from "../../model/annotations.ts";
import { canonical } from "../../model/canonical.ts";
import { cardsOf, nameOfCard, type Card } from "../../model/cards.ts";
import { describeCheck } from "../../model/checks/describe.ts";
import { CARD_PARTS, inNamesOf, type CardPart, type Difference } from "../../model/edits/differences.ts";
import { isListPart, itemsOf, type Item } from "../../model/edits/items.ts";
import { isTableNode } from "../../model/kinds.ts";
import type { Plan } from "../../model/plan.ts";
import type { SourceFile } from "../../model/recipe.ts";
import { typeLabel } from "../../model/type-words.ts";
import type { LogEntry } from "../../model/typed-table.ts";
import { counted } from "../../model/wording.ts";
import { findNode, isTyped, type Source, type Workspace } from "../../model/workspace.ts";
import { compareDefinitions } from "../compare/changes/definition.ts";
import { originalOf, type Copies } from "./align.ts";
import type { Change } from "./review.ts";

const PART_WORDS: Record<Exclude<CardPart, "content">, string> = {
  name: "name",
  description: "description",
  checks: "check",
  grain: "grain",
  limitations: "limitation",
  chart: "chart",
  acceptances: "accepted caution",
  looks: "column's look",
};
const CONTENT_WORDS = {
  cell: "SQL",
  source: "files and import settings",
  parameter: "value",
  report: "text",
  note: "text",
};

const cardIn = (workspace: Workspace, id: Card["id"]): Card | undefined =>
  findNode(workspace, id) ?? workspace.notes.find((note) => note.id === id);

/** "total: SQL", "New cell margin" */
export function titleOf({ difference, copies, standing }: Change): string {
  if (difference.kind === "order") return "The order of the cards";
  if (difference.kind === "setting") {
    return difference.setting === "plan" ? `The Plan: ${difference.item}` : `The ${difference.setting}`;
  }
  const [card] = [copies.mine, copies.theirs].flatMap((copy) => cardIn(copy, difference.card) ?? []);
  if (difference.kind !== "changed") {
    const what = card.kind === "note" ? "note" : `${card.kind} ${card.name}`;
    if (difference.kind === "removed") return `Delete the ${what}`;
    return standing === "conflict" ? `Add the ${what}, which you do not have` : `Add the ${what}`;
  }
  const content = card.kind === "source" && card.typed ? "typed rows" : CONTENT_WORDS[card.kind];
  return `${card.kind === "note" ? "A note" : card.name}: ${difference.part === "content" ? content : PART_WORDS[difference.part]}`;
}

/** Settings that have no words of their own, one to a line. */
function settingLines(settings: object): string {
  const entries = Object.entries(JSON.parse(canonical(settings)) as Record<string, unknown>);
  const words = (value: unknown): string =>
    typeof value === "object" && value ? Object.values(value).map(words).join(", ") : String(value);
  const line = ([key, value]: [string, unknown]): string =>
    value && typeof value === "object" && !Array.isArray(value) ? settingLines(value) : `${key}: ${words(value)}`;
  return entries.map(line).join("\n");
}

function itemText(item: Item, workspace: Workspace): string {
  if (typeof item === "string") return item;
  if ("caution" in item) return `“${item.reason}”, on ${item.at.slice(0, 10)}`;
  if ("column" in item) return settingLines(item);
  const { rule, severity, blockOver } = item;
  const effect = severity === "warn" ? "warns" : `blocks${blockOver ? ` over ${counted(blockOver, "row")}` : ""}`;
  const more = rule.kind === "query" ? [rule.sql] : rule.kind === "accepted-values" ? rule.values : [];
  return [`${describeCheck(workspace, item)} (${effect})`, ...more].join("\n");
}

function sourceText(source: Source, workspace: Workspace, known: readonly SourceFile[]): string {
  const { typed, table, files } = source;
  if (typed) {
    const header = table.columns.map(({ name, type }) => `${name} (${typeLabel(type)})`);
    const rows = [header, ...typed.rows].map((row) => row.join(" | "));
    const settings = [
      typed.requiresReason && "Each edit needs a reason",
      typed.spelling && settingLines(typed.spelling),
    ];
    return [...rows, ...settings.filter(Boolean)].join("\n");
  }
  const lines = files.map((file) => {
    const namesakes = known.filter(({ name }) => name === file.name);
    const isOther = namesakes.length > 0 && namesakes.every((each) => originalOf(each) !== originalOf(file));
    const facts = [
      file.sheet && `sheet ${file.sheet}`,
      counted(file.rowCount, "row"),
      isOther && "with other contents",
    ];
    return [`File ${file.name}`, ...facts.filter(Boolean)].join(", ");
  });
  return [...lines, compareDefinitions({ after: source }, { before: workspace, after: workspace }).after].join("\n");
}

function annotationText(
  holder: Annotations,
  part: keyof Annotations,
  key: string | undefined,
  names: Workspace,
): string {
  if (part === "grain") return holder.grain ? `One row per ${holder.grain.join(", ") || "table"}` : "";
  if (!isListPart(part)) return holder[part] ? settingLines(holder[part]) : "";
  const items = [...itemsOf(holder, part)].filter(([each]) => key === undefined || each === key);
  return items.map(([, item]) => itemText(item, names)).join("\n");
}

function partText(card: Card, part: CardPart, item: string | undefined, { base, theirs }: Copies): string {
  if (card.kind === "note") return part === "content" ? card.text : "";
  if (part === "name" || part === "description") return card[part];
  if (part !== "content") return isTableNode(card) ? annotationText(card, part, item, theirs) : "";
  if (card.kind !== "source") return compareDefinitions({ after: card }, { before: theirs, after: theirs }).after;
  const was = findNode(base, card.id);
  return sourceText(card, theirs, was?.kind === "source" ? was.files : []);
}

function planText(field: Plan[keyof Plan]): string {
  if (typeof field === "string") return field;
  return field.map((each) => (typeof each === "string" ? each : `${each.metric}: ${each.meaning}`)).join("\n");
}

/** What the difference is about, as one copy has it. A whole card shows all that comes with it. */
export function textIn({ difference, copies }: Change, side: keyof Copies): string {
  const copy = copies[side];
  if (difference.kind === "order") {
    const shared = cardsOf(copy).filter(({ id }) => cardIn(copies.mine, id));
    return shared
      .flatMap(({ id }) => cardIn(copies.theirs, id) ?? [])
      .map(nameOfCard)
      .join("\n");
  }
  if (difference.kind === "setting") {
    return difference.setting === "plan" ? planText(copy.plan[difference.item]) : (copy[difference.setting] ?? "");
  }
  const found = cardIn(copy, difference.card);
  const card = found && inNamesOf(found, copy, copies.theirs);
  if (!card) return "";
  if (difference.kind === "changed") return partText(card, difference.part, difference.item, copies);
  const parts = CARD_PARTS.filter((part) => part !== "name").flatMap((part) => {
    const text = partText(card, part, undefined, copies);
    return text === "" ? [] : part === "content" ? text : `(${PART_WORDS[part]}) ${text}`;
  });
  return parts.join("\n");
}

/** The entries that taking a difference adds to a typed table's log. */
export function entriesOf(difference: Difference, mine: Workspace): LogEntry[] {
  if (difference.kind !== "changed" || !difference.combined) return [];
  const own = findNode(mine, difference.card);
  return difference.combined.typed.log.slice(isTyped(own) ? own.typed.log.length : 0);
}
