import type { Token } from "markdown-it";
import { newId } from "../../../model/ids.ts";
import { paced } from "../../../model/pace.ts";
import type { ParsedEmbed } from "../../../model/report/syntax.ts";
import { splice } from "../../../sql/splice.ts";
import { SAFE_LINK } from "./safe-html.ts";
import { SectionParser } from "./sections.ts";

export const DROPPED =
  "Markdown shows nothing in this place, which is beyond a table's last heading or in the definition of a link. " +
  "Give the table another heading, or move this.";

/** A report's Markdown, parsed with a word that nobody can guess in the place of each embed. */
export class MarkedProse {
  readonly #word = `w${newId().replaceAll("-", "")}n`;
  /** Captures the index of the embed. */
  readonly marks = new RegExp(`${this.#word}(\\d+)z`, "g");
  readonly #parser = new SectionParser({ html: false, breaks: true });
  #sections: Token[][] = [];
  /** The indexes of the embeds that Markdown leaves out. They are put back in the sections, as near as can be. */
  readonly dropped = new Set<number>();

  private constructor() {
    // An indented line stays prose, as it does for `parseReport`.
    this.#parser.markdown.disable("code");
    this.#parser.markdown.validateLink = (url) => SAFE_LINK.test(url) && !url.includes(this.#word);
  }

  static async parse(text: string, parts: readonly ParsedEmbed[]): Promise<MarkedProse> {
    const prose = new MarkedProse();
    await prose.#parse(
      splice(
        text,
        parts.map(({ span }, index) => ({ ...span, text: prose.#mark(index) })),
      ),
      parts.length,
    );
    return prose;
  }

  /** The tokens of each section, with their words. They can be read once. */
  async *sections(): AsyncGenerator<Token[]> {
    for (const section of this.#sections.splice(0)) yield this.#parser.readWords(section);
  }

  indexesIn(content: string): number[] {
    return content.includes(this.#word) ? Array.from(content.matchAll(this.marks), ([, index]) => Number(index)) : [];
  }

  html(blocks: Token[]): string {
    const { renderer, options } = this.#parser.markdown;
    return renderer.render(blocks, options, {});
  }

  #mark(index: number): string {
    return `${this.#word}${index}z`;
  }

  async #parse(marked: string, count: number): Promise<void> {
    this.#sections = await this.#parser.sectionsOf(marked);
    const kept = new Set<number>();
    /** By the line of a table's row. */
    const lastCells = new Map<number, Token>();
    for await (const section of paced(this.#sections)) {
      let row = 0;
      for (const [at, { type, map, content, info }] of section.entries()) {
        for (const index of this.indexesIn(content + info)) kept.add(index);
        if (type === "tr_open") row = map?.[0] ?? 0;
        if (type === "tr_close") lastCells.set(row, section[at - 2]);
      }
    }
    if (kept.size < count) await this.#putBack(marked, kept, lastCells);
  }

  /** Into the last cell of the table's row on the same line, or else at the end. */
  async #putBack(marked: string, kept: ReadonlySet<number>, lastCells: ReadonlyMap<number, Token>): Promise<void> {
    const rest: string[] = [];
    for (const [at, line] of marked.split("\n").entries()) {
      for (const index of this.indexesIn(line).filter((each) => !kept.has(each))) {
        this.dropped.add(index);
        const cell = lastCells.get(at);
        if (cell) cell.content += ` ${this.#mark(index)}`;
        else rest.push(this.#mark(index));
      }
    }
    if (rest.length > 0) this.#sections.push(...(await new SectionParser({}).sectionsOf(rest.join("\n\n"))));
  }
}
