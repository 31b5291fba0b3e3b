import MarkdownIt, { type Token } from "markdown-it";
import { newId } from "../../../model/ids.ts";
import type { ParsedEmbed } from "../../../model/report/syntax.ts";
import { SAFE_LINK } from "./safe-html.ts";

export const DROPPED =
  "Markdown shows nothing in this place, which is beyond a table's last heading or in the definition of a link. " +
  "Give the table another heading, or move this.";

/** A report's Markdown, parsed with a word that nobody can guess in the place of each embed. */
export class MarkedProse {
  readonly #word = `w${newId().replaceAll("-", "")}n`;
  /** Captures the index of the embed. */
  readonly marks = new RegExp(`${this.#word}(\\d+)z`, "g");
  // An indented line stays prose, as it does for `parseReport`.
  readonly #markdown = new MarkdownIt({ html: false, breaks: true }).disable("code");
  readonly blocks: Token[];
  /** The indexes of the embeds that Markdown leaves out. They are put back in `blocks`, as near as can be. */
  readonly dropped: ReadonlySet<number>;

  constructor(text: string, parts: readonly ParsedEmbed[]) {
    const marked = parts.reduceRight(
      (rest, { span }, index) => rest.slice(0, span.start) + this.#mark(index) + rest.slice(span.end),
      text,
    );
    this.#markdown.validateLink = (url) => SAFE_LINK.test(url) && !url.includes(this.#word);
    this.blocks = this.#markdown.parse(marked, {});
    const kept = new Set(this.blocks.flatMap(({ content, info }) => this.indexesIn(content + info)));
    this.dropped = new Set([...parts.keys()].filter((index) => !kept.has(index)));
    for (const index of this.dropped) {
      this.#putBack(index, marked.slice(0, marked.indexOf(this.#mark(index))).split("\n").length - 1);
    }
  }

  indexesIn(content: string): number[] {
    return Array.from(content.matchAll(this.marks), ([, index]) => Number(index));
  }

  html(): string {
    return this.#markdown.renderer.render(this.blocks, this.#markdown.options, {});
  }

  #mark(index: number): string {
    return `${this.#word}${index}z`;
  }

  /** Into the last cell of the table's row on this line, or else at the end. */
  #putBack(index: number, line: number): void {
    const row = this.blocks.findIndex(({ type, map }) => type === "tr_open" && map?.[0] === line);
    if (row < 0) return void this.blocks.push(...this.#markdown.parse(this.#mark(index), {}));
    const end = this.blocks.findIndex(({ type }, at) => at > row && type === "tr_close");
    const [{ children }] = this.#markdown.parseInline(` ${this.#mark(index)}`, {});
    this.blocks[end - 2].children?.push(...(children ?? []));
  }
}
