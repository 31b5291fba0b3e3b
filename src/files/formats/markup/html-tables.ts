import { Tokenizer, type TokenizerCallbacks } from "htmlparser2";
import { CUT_SHORT, Damage } from "../../grid/unreadable.ts";

export type Attributes = Partial<Record<string, string>>;

export interface HtmlCell {
  /** As it shows. */
  text: string;
  attributes: Attributes;
}

export interface HtmlTable {
  rows: HtmlCell[][];
  attributes: Attributes;
}

export interface HtmlPage {
  tables: HtmlTable[];
  /** The text of its `<style>` elements. */
  styles: string;
}

interface OpenTable extends HtmlTable {
  row?: HtmlCell[];
  cell?: HtmlCell;
}

const UNSHOWN = new Set(["script", "style", "title", "xml", "select", "template"]);
const BREAKS = new Set(["br", "p", "div", "li"]);
const ignore = (): void => undefined;

/**
 * Only a table's own tags open and end its rows and cells, as in a browser. The library's `Parser` lets a stray
 * `</div>` or `</form>` end the table that it stands in, which would lose the rows below.
 */
class PageBuilder {
  readonly #tables: HtmlTable[] = [];
  readonly #open: OpenTable[] = [];
  #styles = "";
  #unshown: string | undefined;
  #hasEnded = false;

  start(name: string, attributes: Attributes, isEmpty: boolean): void {
    if (this.#unshown) return;
    const table = this.#open.at(-1);
    if (UNSHOWN.has(name)) this.#unshown = isEmpty ? undefined : name;
    else if (name === "table") {
      const opened = { rows: [], attributes };
      this.#tables.push(opened);
      this.#open.push(opened);
    } else if (table && name === "tr") {
      table.cell = undefined;
      table.rows.push((table.row = []));
    } else if (table && (name === "td" || name === "th")) {
      if (!table.row) table.rows.push((table.row = []));
      table.row.push((table.cell = { text: "", attributes }));
    } else this.#breakLine(name);
    this.#hasEnded = false;
  }

  end(name: string): void {
    const table = this.#open.at(-1);
    if (this.#unshown) this.#unshown = name === this.#unshown ? undefined : this.#unshown;
    else if (name === "table") this.#endTable();
    else if (table && name === "tr") table.cell = table.row = undefined;
    else if (table && (name === "td" || name === "th")) table.cell = undefined;
    else if (name === "body" || name === "html") this.#hasEnded = true;
    else this.#breakLine(name);
  }

  text(text: string): void {
    const cell = this.#open.at(-1)?.cell;
    if (this.#unshown === "style") this.#styles += text;
    else if (cell && !this.#unshown) cell.text += text;
  }

  finish(): HtmlPage {
    if (this.#unshown || (this.#open.length > 0 && !this.#hasEnded)) throw new Damage(CUT_SHORT);
    const tables = this.#tables.filter(({ rows }) => rows.some((row) => row.some(({ text }) => text.trim())));
    return { tables, styles: this.#styles };
  }

  #breakLine(name: string): void {
    const cell = this.#open.at(-1)?.cell;
    if (cell && BREAKS.has(name) && (name === "br" || !cell.text.endsWith("\n"))) cell.text += "\n";
  }

  #endTable(): void {
    const rows = this.#open.pop()?.rows ?? [];
    const outer = this.#open.at(-1)?.cell;
    // A table of one row inside a cell only lays out that cell's text.
    if (!outer || rows.length !== 1) return;
    const [row] = rows.splice(0);
    outer.text += row.map(({ text }) => text).join(" ");
  }
}

/** A page's tables in order. End tags of cells and rows may be missing, as HTML allows; that of a table may not. */
export function parsePage(html: string): HtmlPage {
  const page = new PageBuilder();
  const nameAt = (start: number, end: number): string => html.slice(start, end).toLowerCase();
  let [tag, name, value] = ["", "", ""];
  let attributes: Attributes = {};
  const callbacks: TokenizerCallbacks = {
    onopentagname(start, end) {
      tag = nameAt(start, end);
      attributes = {};
    },
    onattribname(start, end) {
      name = nameAt(start, end);
      value = "";
    },
    onattribdata: (start, end) => void (value += html.slice(start, end)),
    onattribentity: (point) => void (value += String.fromCodePoint(point)),
    onattribend: () => void (attributes[name] ??= value),
    onopentagend: () => page.start(tag, attributes, false),
    onselfclosingtag: () => page.start(tag, attributes, true),
    onclosetag: (start, end) => page.end(nameAt(start, end)),
    ontext: (start, end) => page.text(html.slice(start, end).replace(/[ \t\r\n]+/g, " ")),
    ontextentity: (point) => page.text(String.fromCodePoint(point)),
    oncomment(_, end) {
      if (end >= html.length) throw new Damage(CUT_SHORT);
    },
    oncdata: ignore,
    ondeclaration: ignore,
    onprocessinginstruction: ignore,
    onend: ignore,
  };
  const tokenizer = new Tokenizer({ recognizeSelfClosing: true }, callbacks);
  tokenizer.write(html);
  tokenizer.end();
  return page.finish();
}
