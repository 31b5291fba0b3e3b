import { foldName } from "../../sql/names.ts";
import type { ChartSpec, ValueFormat } from "../annotations.ts";
import type {
  AddedTotal,
  Embed,
  EmbedColumn,
  EmbedCondition,
  EmbedDimension,
  EmbedNarrowing,
  EmbedValue,
  RowMark,
  SplitEmbed,
} from "./embed.ts";

/** These would read as part of the syntax, to a person if not to the parser. */
const KEYWORDS = new Set(["where", "and", "is", "null", "first", "as"]);

/** The text that `parseReport` reads back as this embed, braces included. It is always one line. */
export function spell(embed: Embed): string {
  const [subject, options] = halvesOf(embed);
  return `{{ ${subject}${options.length > 0 ? ` | ${options.join(", ")}` : ""} }}`;
}

function halvesOf(embed: Embed): [subject: string, options: string[]] {
  const node = spellName(embed.node);
  switch (embed.kind) {
    case "parameter":
      return [node, formatWords(embed.format)];
    case "value":
      return [spellValue(embed), formatWords(embed.format)];
    case "table": {
      const first = embed.limit === undefined ? "" : ` first ${embed.limit}`;
      const totals = markClauses(embed.marks) + totalClause(embed.total);
      return [`table ${node}${whereClause(embed.where)}${first}${totals}`, (embed.columns ?? []).map(spellColumn)];
    }
    case "chart": {
      const rows = whereClause(embed.where) + markClauses(embed.marks);
      return [`chart ${embed.chart.type} ${node}${rows}`, chartOptions(embed.chart)];
    }
    case "bridge": {
      const { label, since } = embed;
      const run = since.run === undefined ? "" : ` run ${quoted(since.run, "'")}`;
      const subject = `bridge ${spellValue(embed)}${asClause(label)} since ${quoted(since.pin, "'")}${run}`;
      return [subject, formatWords(embed.format)];
    }
    case "breakdown":
    case "difference":
      return [spellSplit(embed), formatWords(embed.format)];
  }
}

function spellValue({ node, column, where }: EmbedValue): string {
  return `${spellName(node)}.${spellName(column)}${whereClause(where)}`;
}

function spellSplit(embed: SplitEmbed): string {
  const { kind, against, within = [], by, quantity, label } = embed;
  const clauses = [
    `${kind} ${spellValue(embed)}`,
    against && `against ${against === "row-before" ? "the row before" : spellValue(against)}`,
    within.length > 0 && `within ${spellNarrowings(within)}`,
    by && `by ${by === "term" ? by : spellDimension(by)}`,
    quantity && `quantity ${spellDimension(quantity)}`,
  ];
  return clauses.filter(Boolean).join(" ") + asClause(label);
}

export function spellDimension({ node, block, column }: EmbedDimension): string {
  if (node === undefined && foldName(column) === "term") return quoted(column, '"');
  return [node, block, column].flatMap((name) => (name === undefined ? [] : spellName(name))).join(".");
}

function spellNarrowings(within: readonly EmbedNarrowing[]): string {
  const spellOne = (step: EmbedNarrowing): string => {
    if ("term" in step) return `term ${quoted(step.term, "'")}`;
    return `${spellDimension(step)} ${"lacking" in step ? `lacking ${quoted(step.lacking, "'")}` : spellTest(step)}`;
  };
  return within.map(spellOne).join(" and ");
}

export function spellName(name: string): string {
  return /^[\p{L}\p{N}_]+$/u.test(name) && !KEYWORDS.has(foldName(name)) ? name : quoted(name, '"');
}

function spellTest(condition: EmbedCondition): string {
  if ("parameter" in condition) return `= $${spellName(condition.parameter)}`;
  return condition.value === null ? "is null" : `= ${quoted(condition.value, "'")}`;
}

export function spellConditions(where: readonly EmbedCondition[]): string {
  return where.map((condition) => `${spellName(condition.column)} ${spellTest(condition)}`).join(" and ");
}

/** A backtick is escaped too, since it could close a code span that a stray one in the prose has opened. */
export function quoted(text: string, quote: "'" | '"'): string {
  const escaped = text.replace(/[\\`\p{Cc}\p{Cs}\u2028\u2029]/gu, (character) => {
    if (character === "\\") return "\\\\";
    return character === "\n" ? "\\n" : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
  return quote + escaped.replaceAll(quote, quote + quote) + quote;
}

function whereClause(where: readonly EmbedCondition[]): string {
  return where.length > 0 ? ` where ${spellConditions(where)}` : "";
}

function markClauses(marks: readonly RowMark[] = []): string {
  return marks.map(({ role, where }) => ` ${role}${whereClause(where)}`).join("");
}

function totalClause(total: AddedTotal | undefined): string {
  if (!total) return "";
  return ` add total${total.columns ? ` of ${total.columns.map(spellName).join(" and ")}` : ""}${asClause(total.label)}`;
}

function asClause(label: string | undefined): string {
  return label === undefined ? "" : ` as ${quoted(label, "'")}`;
}

export function formatWords(format: ValueFormat | undefined): string[] {
  if (!format) return [];
  if (format.style === "date") return [`date ${quoted(format.pattern, "'")}`];
  const { style, currency, scale, decimals, parentheses, better } = format;
  const words = [
    ...(scale ? [scale] : []),
    ...(decimals === undefined ? [] : [`${decimals} decimal${decimals === 1 ? "" : "s"}`]),
    ...(parentheses ? ["parentheses"] : []),
    ...(better ? [`${better} is better`] : []),
  ];
  if (style === "number" && words.length > 0) return words;
  return [style === "currency" && currency ? `currency ${currency}` : style, ...words];
}

function spellColumn({ name, label, format }: EmbedColumn): string {
  return spellName(name) + asClause(label) + (format ? ` (${formatWords(format).join(", ")})` : "");
}

function chartOptions({ x, y, series, title, format }: ChartSpec): string[] {
  return [
    `x ${spellName(x)}`,
    ...y.map((name) => `y ${spellName(name)}`),
    ...(series === undefined ? [] : [`series ${spellName(series)}`]),
    ...(title === undefined ? [] : [`title ${quoted(title, "'")}`]),
    ...formatWords(format),
  ];
}
