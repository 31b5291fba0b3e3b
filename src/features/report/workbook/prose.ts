import type { Token } from "markdown-it";
import type { Run } from "../../../files/xlsx-writer/sheet.ts";
import type { Font, Style } from "../../../files/xlsx-writer/styles.ts";
import { hasRightToLeft, isolate } from "../../../model/bidi.ts";
import { giveWay } from "../../../model/pace.ts";
import { parseReport, type ParsedEmbed } from "../../../model/report/syntax.ts";
import { MarkedProse } from "../render/marked-prose.ts";
import type { ResolvedReport } from "../resolved.ts";
import { gap, heading, line } from "./book.ts";
import { addEmbed, type ShownBlock, type Stage } from "./embeds.ts";
import { figureCell, type ProseFigure } from "./figures.ts";
import { gridOf, type GridCell, type Heading } from "./grid.ts";
import { compacted, plainText } from "./measure.ts";
import { aligned, BODY, CELL, CODE, COLOURS } from "./theme.ts";

const EMPHASES: Record<string, Font | undefined> = {
  strong: { bold: true },
  em: { italic: true },
  s: { struck: true },
};
const ALIGNMENTS = ["left", "center", "right"] as const;

type Piece = Run | ShownBlock;

const isRun = (piece: Piece): piece is Run => !("kind" in piece);

/** A report's Markdown, as it is set on the reading sheet. */
export class Prose {
  /** Those of the text that has been read, once each, by their source. */
  readonly figures = new Map<string, ProseFigure>();
  /** The heading that the report opens with, if it does. */
  readonly title: string | undefined;
  readonly #stage: Stage;
  readonly #resolved: ResolvedReport;
  readonly #parts: readonly ParsedEmbed[];
  readonly #marked: MarkedProse;
  readonly #tokens: Token[];
  #section = "";

  static async read(stage: Stage, text: string, resolved: ResolvedReport): Promise<Prose> {
    const parts = parseReport(text);
    const marked = await MarkedProse.parse(text, parts);
    const sections: Token[][] = [];
    for await (const section of marked.sections()) sections.push(section);
    return new Prose(stage, resolved, parts, marked, sections.flat());
  }

  private constructor(
    stage: Stage,
    resolved: ResolvedReport,
    parts: readonly ParsedEmbed[],
    marked: MarkedProse,
    tokens: Token[],
  ) {
    this.#stage = stage;
    this.#resolved = resolved;
    this.#parts = parts;
    this.#marked = marked;
    this.#tokens = tokens;
    const [first, words] = tokens;
    const pieces = first?.tag === "h1" ? this.#piecesOf(words) : [];
    this.title = (pieces.every(isRun) && plainText(pieces)) || undefined;
  }

  /** Adds all but the title. */
  async add(): Promise<void> {
    const { report } = this.#stage;
    const tokens = this.#tokens;
    /** For each open list, the number of its next item if it has numbers. */
    const lists: (number | undefined)[] = [];
    let [marker, quotes] = ["", 0];
    for (let at = this.title ? 3 : 0; at < tokens.length; at++) {
      await giveWay();
      const token = tokens[at];
      const { type, nesting } = token;
      if (type.endsWith("_list_open")) lists.push(token.tag === "ol" ? Number(token.attrGet("start") ?? 1) : undefined);
      else if (type.endsWith("_list_close")) lists.pop();
      else if (type.startsWith("blockquote_")) quotes += nesting;
      else if (type === "list_item_open") {
        const number = lists.pop();
        marker = number === undefined ? "•  " : `${number}.  `;
        lists.push(number === undefined ? number : number + 1);
      } else if (type === "hr") report.add(line("", { ...BODY, size: 2, below: COLOURS.strongRule }));
      else if (type === "fence") report.add(line(this.#unmarked(token.content).trimEnd(), CODE));
      else if (type === "table_open") {
        let end = at;
        while (tokens[end].type !== "table_close") end++;
        await this.#addTable(tokens.slice(at, end));
        at = end;
      } else if (type === "inline" && tokens[at - 1].type === "heading_open") {
        await this.#addHeading(token, Number(tokens[at - 1].tag[1]));
      } else if (type === "inline") {
        const indent = lists.length + quotes;
        const style: Style = { ...BODY, ...(indent > 0 && { align: "left", indent: 2 * indent - 1 }) };
        await this.#addParagraph(
          [{ text: marker }, ...this.#piecesOf(token)],
          quotes ? { ...style, colour: COLOURS.muted } : style,
        );
        marker = "";
      }
      if (token.level === 0 && nesting <= 0) report.add(gap(type === "heading_close" ? 3 : 8));
    }
  }

  async #addHeading(token: Token, level: number): Promise<void> {
    const pieces = this.#piecesOf(token);
    this.#section = plainText(pieces.filter(isRun));
    this.#stage.report.add(gap(14), heading(pieces.filter(isRun), level));
    for (const piece of pieces) if (!isRun(piece)) await addEmbed(this.#stage, piece);
  }

  /** A table or a chart in a paragraph parts it. */
  async #addParagraph(pieces: readonly Piece[], style: Style): Promise<void> {
    let runs: Run[] = [];
    for (const piece of [...pieces, undefined]) {
      if (piece && isRun(piece)) runs.push(piece);
      else {
        const hasWords = runs.map(({ text }) => text.trim() !== "");
        const words = runs.slice(hasWords.indexOf(true), hasWords.lastIndexOf(true) + 1);
        if (words.length > 0) this.#stage.report.add(line(words, style, { keeps: piece !== undefined }));
        if (piece) await addEmbed(this.#stage, piece);
        runs = [];
      }
    }
  }

  async #addTable(tokens: readonly Token[]): Promise<void> {
    const { book, report } = this.#stage;
    const headings: Heading[] = [];
    const rows: GridCell[][] = [];
    const blocks: ShownBlock[] = [];
    for (const [at, token] of tokens.entries()) {
      if (token.type === "tr_open" && headings.length > 0) rows.push([]);
      if (token.type !== "inline") continue;
      const align = ALIGNMENTS.find((side) => tokens[at - 1].attrGet("style") === `text-align:${side}`);
      const pieces = this.#piecesOf(token);
      const runs = pieces.filter(isRun).filter(({ text }) => text !== "");
      blocks.push(...pieces.filter((piece): piece is ShownBlock => !isRun(piece)));
      // A cell that is one figure and no more holds its value.
      const [index] = runs.length === 1 ? this.#marked.indexesIn(token.content) : [];
      const figure = this.figures.get(this.#parts[index]?.source)?.shown;
      const isFigure = figure?.text === runs[0]?.text && figure;
      const cell = isFigure ? figureCell(book, figure) : { text: compacted(runs), style: { ...CELL, wrap: true } };
      const style = aligned({ ...cell.style, ...(isFigure && { bold: runs[0].bold }) }, align);
      if (rows.length === 0) headings.push({ label: plainText(runs), align });
      else rows[rows.length - 1].push({ ...cell, style });
    }
    book.place(report, this.#section || "Table", gridOf(headings, rows));
    for (const block of blocks) await addEmbed(this.#stage, block);
  }

  #unmarked(content: string): string {
    return content.replace(this.#marked.marks, (_, index: string) => this.#parts[Number(index)].source);
  }

  #piecesOf({ children, content }: Token): Piece[] {
    const fonts: Font[] = [{}];
    let address = "";
    return (children ?? []).flatMap((token, at, all): Piece[] => {
      const [font, emphasis] = [fonts[fonts.length - 1], EMPHASES[token.tag]];
      if (emphasis && token.nesting > 0) fonts.push({ ...font, ...emphasis });
      else if (emphasis) fonts.pop();
      else if (token.type === "link_open") address = String(token.attrGet("href")).replace(/^mailto:/i, "");
      // Part of a cell cannot be a link, so the address is written out.
      else if (token.type === "link_close") return all[at - 1].content === address ? [] : [{ text: ` (${address})` }];
      else if (token.tag === "br") return [{ text: "\n" }];
      else if (token.type === "code_inline") return [{ ...font, mono: true, text: this.#unmarked(token.content) }];
      return token.content
        .split(this.#marked.marks)
        .map((text, i) =>
          i % 2 === 0 ? { ...font, text } : this.#embedded(Number(text), font, hasRightToLeft(content)),
        );
    });
  }

  #embedded(index: number, font: Font, isAmongRightToLeft: boolean): Piece {
    const { source, embed } = this.#parts[index];
    const shown = this.#resolved.shown.get(source);
    if (!shown || !embed || shown.kind === "error") throw new Error(`${source} has not been read.`);
    if (shown.kind !== "value" && shown.kind !== "parameter") return shown;
    if (!this.figures.has(source)) this.figures.set(source, { shown, embed, section: this.#section });
    const colour = shown.tone && { colour: shown.tone === "favourable" ? COLOURS.good : COLOURS.bad };
    return { ...font, ...colour, text: isolate(shown.text, isAmongRightToLeft) };
  }
}
