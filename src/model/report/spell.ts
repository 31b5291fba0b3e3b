import { foldName } from "../../sql/names.ts";
import type { ChartSpec, NumberFormat } from "../annotations.ts";
import type { Embed, EmbedColumn, EmbedCondition } from "./embed.ts";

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
      return [`${node}.${spellName(embed.column)}${whereClause(embed.where)}`, formatWords(embed.format)];
    case "table": {
      const first = embed.limit === undefined ? "" : ` first ${embed.limit}`;
      return [`table ${node}${whereClause(embed.where)}${first}`, (embed.columns ?? []).map(spellColumn)];
    }
    case "chart":
      return [`chart ${embed.chart.type} ${node}${whereClause(embed.where)}`, chartOptions(embed.chart)];
    case "bridge": {
      const { column, where, label, since } = embed;
      const value = `${node}.${spellName(column)}${whereClause(where)}`;
      const named = label === undefined ? "" : ` as ${quoted(label, "'")}`;
      const run = since.run === undefined ? "" : ` run ${quoted(since.run, "'")}`;
      return [`bridge ${value}${named} since ${quoted(since.pin, "'")}${run}`, formatWords(embed.format)];
    }
  }
}

export function spellName(name: string): string {
  return /^[\p{L}\p{N}_]+$/u.test(name) && !KEYWORDS.has(foldName(name)) ? name : quoted(name, '"');
}

export function spellConditions(where: readonly EmbedCondition[]): string {
  const test = (condition: EmbedCondition): string => {
    if ("parameter" in condition) return `= $${spellName(condition.parameter)}`;
    return condition.value === null ? "is null" : `= ${quoted(condition.value, "'")}`;
  };
  return where.map((condition) => `${spellName(condition.column)} ${test(condition)}`).join(" and ");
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

function formatWords(format: NumberFormat | undefined): string[] {
  if (!format) return [];
  const { style, currency, decimals, parentheses } = format;
  const words = [
    ...(decimals === undefined ? [] : [`${decimals} decimal${decimals === 1 ? "" : "s"}`]),
    ...(parentheses ? ["parentheses"] : []),
  ];
  if (style === "number" && words.length > 0) return words;
  return [style === "currency" && currency ? `currency ${currency}` : style, ...words];
}

function spellColumn({ name, label, format }: EmbedColumn): string {
  const heading = label === undefined ? "" : ` as ${quoted(label, "'")}`;
  return spellName(name) + heading + (format ? ` (${formatWords(format).join(", ")})` : "");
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
