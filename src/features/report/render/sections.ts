import MarkdownIt, { type MarkdownIt as Parser, type MarkdownItOptions, type Token } from "markdown-it";
import { giveWay } from "../../../model/pace.ts";

/** In characters: as much as is parsed, made safe or laid out in a few milliseconds. */
const SECTION_LENGTH = 16_000;

/** Parses one text as markdown-it does, but a section at a time. A section is a run of whole, outermost blocks. */
export class SectionParser {
  readonly markdown: Parser;
  /** Holds the links' definitions, which apply across sections. */
  readonly #env = {};
  /** The first line that no section has yet. */
  #next = 0;

  constructor(options: MarkdownItOptions) {
    this.markdown = new MarkdownIt(options);
    this.markdown.block.ruler.before("table", "section_end", (state, line, end) => {
      if (state.level > 0 || state.bMarks[line] - state.bMarks[this.#next] < SECTION_LENGTH) return false;
      [this.#next, state.line] = [line, end];
      return true;
    });
  }

  /** Blocks alone: the words in them are left to `readWords`. */
  async sectionsOf(text: string): Promise<Token[][]> {
    const { markdown } = this;
    const source = text.replace(/\r\n?/g, "\n").replaceAll("\0", "\uFFFD");
    const state = new markdown.block.State(source, markdown, this.#env, []);
    const sections: Token[][] = [];
    for (let first = -1; first < this.#next;) {
      await giveWay();
      first = this.#next;
      markdown.block.tokenize(state, first, state.lineMax);
      sections.push(state.tokens.splice(0));
    }
    return sections;
  }

  /** Gives each inline token its children. Once for each section. */
  async readWords(section: Token[]): Promise<Token[]> {
    await giveWay();
    const state = new this.markdown.core.State("", this.markdown, this.#env);
    state.tokens = section;
    this.markdown.core.process(state);
    return state.tokens;
  }
}
