import { referenceOf } from "../../../files/grid/cells.ts";
import type { Picture } from "../../../files/xlsx-writer/drawing.ts";
import { addressOf, type Place, type Row, type Run, type Sheet } from "../../../files/xlsx-writer/sheet.ts";
import type { Style } from "../../../files/xlsx-writer/styles.ts";
import { MARGINS, TALLEST_ROW } from "../../../files/xlsx-writer/write.ts";
import { sum } from "../../../model/collections.ts";
import { giveWay, paced } from "../../../model/pace.ts";
import type { Grid, GridCell } from "./grid.ts";
import { compacted, DIGIT_PIXELS, lineHeight, POINTS_PER_PIXEL, wrapped } from "./measure.ts";
import { BODY } from "./theme.ts";

/** In digits: what A4 holds at full size, and what it holds while the print is still easy to read. */
export const PAGE_WIDTH = 96;
const WIDEST_PORTRAIT = 116;
/** In points. */
const A4 = { short: 595, long: 842 };
const CELL_SPACE = 5;
const LINE_SPACE = 3;
const BATCH_ROWS = 200;

export interface Line {
  kind: "line";
  text: string | readonly Run[];
  style: Style;
  /** Stands in the first column, with the text beside it. */
  label?: GridCell;
  anchor?: string;
  /** The anchor that it links to. */
  to?: string;
}

/** `keeps` holds it on one printed page with what follows. A gap's `height` is in points. */
export type Item = { keeps?: boolean } & (
  Line | { kind: "gap"; height: number } | { kind: "grid"; grid: Grid } | ({ kind: "picture" } & Omit<Picture, "row">)
);

interface PageRow extends Row {
  cells: GridCell[];
  height: number;
  keeps?: boolean;
}

/** The anchor of the first cell that links to this place. */
export function wayBack(to: Place): string {
  return `back from ${addressOf(to)}`;
}

/** An anchor that such a cell has where it holds a number, which a formula can then read. */
export function numberAt(cell: Place): string {
  return `number at ${addressOf(cell)}`;
}

/** A sheet that reads from top to bottom. Its tables share the columns, and its lines of text run across them all. */
export class Page {
  readonly name: string;
  readonly items: Item[] = [];
  /** Whether it is made for one table, whose headings then stay in view. */
  readonly #isTable: boolean;
  #widths: number[];

  constructor(name: string, { widths = [], isTable = false }: { widths?: number[]; isTable?: boolean } = {}) {
    this.name = name;
    this.#widths = widths;
    this.#isTable = isTable;
  }

  hasRoomFor(grid: Grid): boolean {
    return sum(this.#widthsWith(grid)) <= WIDEST_PORTRAIT;
  }

  add(...items: Item[]): this {
    for (const item of items) {
      const last = this.items.at(-1);
      if (item.kind === "grid") this.#widths = this.#widthsWith(item.grid);
      if (item.kind === "gap" && last?.kind === "gap") last.height = Math.max(last.height, item.height);
      else this.items.push({ ...item });
    }
    return this;
  }

  #widthsWith({ widths }: Grid): number[] {
    const length = Math.max(widths.length, this.#widths.length);
    return Array.from({ length }, (_, i) => Math.max(widths[i] ?? 0, this.#widths[i] ?? 0));
  }

  /** It adds its own anchors to `anchors`, and looks links up there only once its rows are read. */
  async sheet(footer: string, anchors: Map<string, Place>): Promise<Sheet> {
    const widths = filled(this.#widths);
    const rows: PageRow[] = [];
    const pictures: Picture[] = [];
    let headerRow: number | undefined;
    for await (const item of paced(this.items.at(-1)?.kind === "gap" ? this.items.slice(0, -1) : this.items)) {
      const row = rows.length + 1;
      if (item.kind === "line" && item.anchor) anchors.set(item.anchor, { sheet: this.name, row, column: 1 });
      if (item.kind === "grid" && this.#isTable) headerRow ??= row;
      if (item.kind === "picture") pictures.push({ ...item, ...fitted(item, widths), row });
      for (const each of rowsOf(item, widths, row)) rows.push(each);
      rows[rows.length - 1].keeps = item.keeps ?? (item.kind === "gap" && rows.at(-2)?.keeps);
    }
    for (const [at, { cells }] of rows.entries()) {
      for (const [i, { link, number }] of cells.entries()) {
        if (!link || anchors.has(wayBack(link))) continue;
        const place = { sheet: this.name, row: at + 1, column: i + 1 };
        anchors.set(wayBack(link), place);
        if (number !== undefined) anchors.set(numberAt(place), place);
      }
    }
    const landscape = sum(widths) > WIDEST_PORTRAIT;
    if (!this.#isTable) breakPages(rows, sum(widths), landscape);

    const linked = (cell: GridCell): GridCell =>
      cell.to && !cell.link ? { ...cell, link: anchors.get(cell.to) } : cell;
    async function* batches(): AsyncGenerator<Row[]> {
      for (let at = 0; at < rows.length; at += BATCH_ROWS) {
        await giveWay();
        yield rows.slice(at, at + BATCH_ROWS).map((row) => ({ ...row, cells: row.cells.map(linked) }));
      }
    }
    const frozenColumns = this.#isTable && landscape ? 1 : 0;
    const print = { footer, landscape };
    return { name: this.name, widths, rows: batches(), pictures, headerRow, frozenColumns, hidesGrid: true, print };
  }
}

/** Narrow tables widen a little towards the page's edge, and a last column takes the rest. */
function filled(needed: readonly number[]): number[] {
  const stretch = Math.min(Math.max(PAGE_WIDTH / sum(needed), 1), 1.3);
  const widths = needed.map((width) => Math.floor(width * stretch));
  const rest = PAGE_WIDTH - sum(widths);
  return rest > widths.length ? [...widths, rest] : widths;
}

function fitted({ width, height }: Omit<Picture, "row">, widths: readonly number[]): Pick<Picture, "width" | "height"> {
  // A picture that reaches past the last column adds one to the printed page.
  const scale = Math.min(1, (0.97 * sum(widths) * DIGIT_PIXELS) / width);
  return { width: width * scale, height: height * scale };
}

function rowsOf(item: Item, widths: readonly number[], row: number): PageRow[] {
  switch (item.kind) {
    case "gap":
      return [{ cells: [], height: item.height }];
    case "line":
      return lineRows(item, widths);
    case "grid":
      return gridRows(item.grid, widths, row);
    case "picture": {
      const height = fitted(item, widths).height * POINTS_PER_PIXEL + CELL_SPACE;
      const length = Math.ceil(height / TALLEST_ROW);
      return Array.from({ length }, () => ({ cells: [], height: Math.ceil(height / length), keeps: true }));
    }
  }
}

function heightOf({ text, style = BODY }: GridCell, width: number): number {
  return (text && style.wrap ? wrapped(text, style, width).length : 1) * lineHeight(style);
}

/** A row is only so high, so a long text goes on in the next. */
function lineRows({ text, style, label, to }: Line, widths: readonly number[]): PageRow[] {
  const own = label ? widths.slice(1) : widths;
  const lines = wrapped(text, style, sum(own));
  const most = Math.floor((TALLEST_ROW - LINE_SPACE) / lineHeight(style));
  return Array.from({ length: Math.ceil(lines.length / most) }, (_, part) => {
    const some = lines.slice(part * most, (part + 1) * most);
    const runs = some.flat().filter((run, at, all) => run.text !== "\n" || at < all.length - 1);
    const before = label ? [part === 0 ? label : {}] : [];
    const height = Math.max(some.length * lineHeight(style), ...before.map((cell) => heightOf(cell, widths[0])));
    return { cells: [...before, { text: compacted(runs), style, span: own.length, to }], height: height + LINE_SPACE };
  });
}

function gridRows({ heads, rows }: Grid, widths: readonly number[], headerRow: number): PageRow[] {
  const withFormula = (cell: GridCell, column: number): GridCell => {
    if (!cell.sums) return cell;
    const at = (row: number): string => referenceOf({ row: headerRow + 1 + row, column: column + 1 });
    const ranges = cell.sums.map(([first, last]) => (first === last ? at(first) : `${at(first)}:${at(last)}`));
    return { ...cell, formula: `SUM(${ranges.join(",")})` };
  };
  return [heads, ...rows].map((cells) => ({
    cells: cells.map(withFormula),
    height: CELL_SPACE + cells.reduce((most, cell, column) => Math.max(most, heightOf(cell, widths[column])), 0),
    keeps: true,
  }));
}

/** Starts a page wherever rows that belong together would not fit on the one before. */
function breakPages(rows: PageRow[], width: number, landscape: boolean): void {
  const [across, down] = landscape ? [A4.long, A4.short] : [A4.short, A4.long];
  const scale = Math.min(1, (across - 2 * MARGINS.side * 72) / (width * DIGIT_PIXELS * POINTS_PER_PIXEL));
  // A page that ran over would leave a few rows alone on the next.
  const room = (0.985 * (down - (MARGINS.top + MARGINS.bottom) * 72)) / scale;
  let [used, start, height] = [0, 0, 0];
  for (const [at, row] of rows.entries()) {
    height += row.height;
    if (row.keeps && at < rows.length - 1) continue;
    if (used > 0 && used + height > room && height <= room) {
      rows[start].startsPage = true;
      used = 0;
    }
    used = height > room ? (used + height) % room : used + height;
    [start, height] = [at + 1, 0];
  }
}
