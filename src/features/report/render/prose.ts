import type { Token } from "markdown-it";
import { isBlock as isBlockEmbed } from "../../../model/report/embed.ts";
import type { ParsedEmbed } from "../../../model/report/syntax.ts";
import { DROPPED, type MarkedProse } from "./marked-prose.ts";
import { sanitise, tame } from "./safe-html.ts";

/** An embed's place in the prose. */
export interface Slot {
  part: ParsedEmbed;
  /** A link cannot hold another. */
  isInLink: boolean;
}

const isBlock = ({ embed }: ParsedEmbed): boolean => isBlockEmbed(embed);

/**
 * A section of a report as safe HTML, cut at each embed. The embeds pass through Markdown and the sanitiser as words that
 * nobody can guess, so that their bars split no table, no data is read as Markdown, and no prose can pose as a figure.
 */
export function proseAround(
  prose: MarkedProse,
  blocks: Token[],
  parts: readonly ParsedEmbed[],
  topHeading: number,
): (string | Slot)[] {
  const { marks, dropped } = prose;
  const unmarked = (content: string): string => content.replace(marks, (_, index: string) => parts[+index].source);
  const inLinks = new Set<number>();
  for (const [i, block] of blocks.entries()) {
    let isInLink = false;
    for (const token of [block, ...(block.children ?? [])]) {
      // Only text gets a figure's markup.
      if (token.type === "fence" || token.type === "code_inline") token.content = unmarked(token.content);
      token.info = unmarked(token.info);
      if (token.attrGet("title")) token.attrSet("title", unmarked(String(token.attrGet("title"))).replace(/[<>]/g, ""));
      if (token.type.startsWith("link_")) isInLink = token.nesting > 0;
      if (isInLink) for (const index of prose.indexesIn(token.content)) inLinks.add(index);
    }
    if (block.type === "inline" && prose.indexesIn(block.content).some((index) => isBlock(parts[index]))) {
      // A paragraph cannot hold a table.
      for (const edge of [blocks[i - 1], blocks[i + 1]]) if (edge.tag === "p") edge.tag = "div";
    }
  }
  const levels = blocks.filter(({ type }) => type === "heading_open").map(({ tag }) => tag[1]);
  tame(blocks, topHeading);
  const html = sanitise(prose.html(blocks), ["div"])
    .replace(/<(h\d)>/g, (_, tag: string) => `<${tag} class="report-heading-${levels.shift()}">`)
    .replaceAll("<table>", '<div class="report-scroll" tabindex="0"><table>')
    .replaceAll("</table>", "</table></div>");

  const pieces = html.split(marks);
  const standsAlone = (at: number): boolean => at in pieces && isBlock(parts[Number(pieces[at])]);
  return pieces.map((piece, at) => {
    if (at % 2 === 1) {
      const part = parts[Number(piece)];
      const shown = dropped.has(Number(piece)) ? { ...part, embed: undefined, problem: DROPPED } : part;
      return { part: shown, isInLink: inLinks.has(Number(piece)) };
    }
    const afterBlock = standsAlone(at - 1) ? piece.replace(/^<br>\n/, "") : piece;
    return standsAlone(at + 1) ? afterBlock.replace(/<br>\n$/, "") : afterBlock;
  });
}
