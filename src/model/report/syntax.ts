import { foldName } from "../../sql/names.ts";
import type { Span } from "../../sql/tokens.ts";
import { EmbedCursor, Misspelt, type Mention } from "./cursor.ts";
import type { Embed } from "./embed.ts";
import { readEmbed } from "./grammar.ts";
import { findEmbeds } from "./scan.ts";
import { quoted, spell, spellName } from "./spell.ts";

export type { Mention } from "./cursor.ts";
export { spell };

/** One `{{ … }}`. `source` is its text, braces included. A misspelt one has the mentions that come before the fault. */
export type ParsedEmbed = { span: Span; source: string; mentions: Mention[] } & (
  { embed: Embed; problem?: undefined } | { embed?: undefined; problem: string }
);

/** In the order of the text. Braces in a code span, in a fence or after a backslash are prose. */
export function parseReport(text: string): ParsedEmbed[] {
  return findEmbeds(text).map((span) => {
    const source = text.slice(span.start, span.end);
    const isClosed = source.endsWith("}}");
    const cursor = new EmbedCursor(source.slice(2, isClosed ? -2 : undefined), span.start + 2);
    const part = { span, source, mentions: cursor.mentions };
    const unclosed = {
      ...part,
      problem: "This {{ is never closed. End it with }}, or write \\{{ for the braces alone.",
    };
    try {
      const embed = readEmbed(cursor);
      return isClosed ? { ...part, embed } : unclosed;
    } catch (error) {
      if (!(error instanceof Misspelt)) throw error;
      return isClosed ? { ...part, problem: error.message } : unclosed;
    }
  });
}

/** Changes the name wherever it stands for a source, cell or parameter, and not one character besides. */
export function renameInReport(text: string, from: string, to: string): string {
  return parseReport(text)
    .flatMap((part) => part.mentions)
    .filter(({ name }) => foldName(name) === foldName(from))
    .reduceRight((renamed, { span: { start, end } }) => {
      // As in `table"a b"first 3`, where the quotes are all that parts the words.
      const touchesWord = /[\p{L}\p{N}_]/u.test(text[start - 1] + text.charAt(end));
      return renamed.slice(0, start) + (touchesWord ? quoted(to, '"') : spellName(to)) + renamed.slice(end);
    }, text);
}

/** The text with the embed as its last paragraph. A fence that was left open would swallow it, so that is closed. */
export function withEmbed(text: string, embed: Embed): string {
  const before = text.trim() === "" ? "" : text.replace(/\n?\n?$/, "\n");
  const fences = new Set(before.match(/`{3,}|~{3,}/g)?.toReversed());
  const ending = `${before && "\n"}${spell(embed)}\n`;
  const tries = [before, ...[...fences].map((fence) => `${before}${fence}\n`)].map((closed) => closed + ending);
  return tries.find((grown) => findEmbeds(grown).at(-1)?.end === grown.length - 1) ?? tries[0];
}
