import { foldName } from "../../sql/names.ts";
import { splice } from "../../sql/splice.ts";
import type { Span } from "../../sql/tokens.ts";
import { EmbedCursor, Misspelt, type Mention } from "./cursor.ts";
import type { Embed } from "./embed.ts";
import { readEmbed } from "./grammar.ts";
import { findEmbeds } from "./scan.ts";
import { quoted, spell, spellName } from "./spell.ts";

export type { Mention } from "./cursor.ts";
export { spell };

/** What an embed says. A misspelt one has the mentions that come before the fault. */
type Reading = { mentions: Mention[] } & (
  { embed: Embed; problem?: undefined } | { embed?: undefined; problem: string }
);

/** One `{{ … }}`. `source` is its text, braces included. */
export type ParsedEmbed = Reading & { span: Span; source: string };

const UNCLOSED = "This {{ is never closed. End it with }}, or write \\{{ for the braces alone.";

/** The mentions count from the start of `source`. */
function read(source: string): Reading {
  const isClosed = source.endsWith("}}");
  const cursor = new EmbedCursor(source.slice(2, isClosed ? -2 : undefined), 2);
  const { mentions } = cursor;
  try {
    const embed = readEmbed(cursor);
    return isClosed ? { mentions, embed } : { mentions, problem: UNCLOSED };
  } catch (error) {
    if (!(error instanceof Misspelt)) throw error;
    return { mentions, problem: isClosed ? error.message : UNCLOSED };
  }
}

/** The editor, the graph and the preview all ask about one text, and a keystroke changes one embed of it at most. */
let last = { text: "", parts: [] as readonly ParsedEmbed[], readings: new Map<string, Reading>() };

/** In the order of the text. Braces in a code span, in a fence or after a backslash are prose. */
export function parseReport(text: string): readonly ParsedEmbed[] {
  if (text === last.text) return last.parts;
  const readings = new Map<string, Reading>();
  const parts = findEmbeds(text).map((span): ParsedEmbed => {
    const source = text.slice(span.start, span.end);
    const reading = readings.get(source) ?? last.readings.get(source) ?? read(source);
    readings.set(source, reading);
    const mentions = reading.mentions.map(({ name, span: { start, end } }) => ({
      name,
      span: { start: span.start + start, end: span.start + end },
    }));
    return { ...reading, span, source, mentions };
  });
  last = { text, parts, readings };
  return parts;
}

/** Changes the name wherever it stands for a source, cell or parameter, and not one character besides. */
export function renameInReport(text: string, from: string, to: string): string {
  const renamings = parseReport(text)
    .flatMap((part) => part.mentions)
    .filter(({ name }) => foldName(name) === foldName(from))
    .map(({ span: { start, end } }) => {
      // As in `table"a b"first 3`, where the quotes are all that parts the words.
      const touchesWord = /[\p{L}\p{N}_]/u.test(text[start - 1] + text.charAt(end));
      return { start, end, text: touchesWord ? quoted(to, '"') : spellName(to) };
    });
  return splice(text, renamings);
}

/** The text with the embed as its last paragraph. A fence that was left open would swallow it, so that is closed. */
export function withEmbed(text: string, embed: Embed): string {
  const before = text.trim() === "" ? "" : text.replace(/\n?\n?$/, "\n");
  const fences = new Set(before.match(/`{3,}|~{3,}/g)?.toReversed());
  const ending = `${before && "\n"}${spell(embed)}\n`;
  const tries = [before, ...[...fences].map((fence) => `${before}${fence}\n`)].map((closed) => closed + ending);
  return tries.find((grown) => findEmbeds(grown).at(-1)?.end === grown.length - 1) ?? tries[0];
}
