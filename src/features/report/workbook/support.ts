import { addressOf, sheetNames, type Place, type Sheet } from "../../../files/xlsx-writer/sheet.ts";
import { sum } from "../../../model/collections.ts";
import type { NodeId } from "../../../model/workspace.ts";
import { figureKey, type Backing, type BackingSource, type Proof, type SourceRow } from "../backing/backing.ts";
import type { FigurePlace } from "../resolved.ts";
import { describer } from "./row-words.ts";
import { gridOf } from "./grid.ts";
import { numberAt, PAGE_WIDTH, wayBack } from "./page.ts";
import { blockOf, WIDTHS, type Block, type WrittenRow } from "./proof-rows.ts";
import { headingOf, shownCells } from "./table.ts";
import { aligned, CELL } from "./theme.ts";

function rowsSheet({ files, columns, rows }: BackingSource, name: string, footer: string, remarks: Set<string>): Sheet {
  const makers = columns.map((column) => shownCells(column, remarks));
  const style = aligned(CELL);
  const grid = gridOf(
    [{ label: "From" }, { label: "Row" }, ...columns.map(headingOf)],
    rows.map(({ file, number, values }) => [
      { text: files[file], style },
      { number: String(number), shown: String(number), style },
      ...values.map((value, i) => makers[i](value.value === null ? { ...value, text: "" } : value)),
    ]),
  );
  const print = { footer, landscape: sum(grid.widths) > PAGE_WIDTH, isLeftOut: true };
  const all = [grid.heads, ...grid.rows].map((cells) => ({ cells }));
  return { name, widths: grid.widths, rows: [all], headerRow: 1, hidesGrid: true, print };
}

/** The sheets that a report's figures link to: one of proofs, and one for each source, which has each row once. */
export class Support {
  readonly names: string[];
  readonly #backing: Backing;
  readonly #blocks = new Map<Proof, Block>();

  constructor(backing: Backing) {
    this.#backing = backing;
    this.names = sheetNames(["Backing", ...backing.sources.map(({ node }) => `Rows of ${node.name}`)]);
    const written = new Map<SourceRow, WrittenRow>();
    for (const [i, source] of backing.sources.entries()) {
      const describe = describer(source);
      for (const [at, row] of source.rows.entries())
        written.set(row, { place: { sheet: this.names[i + 1], row: at + 2, column: 1 }, description: describe(row) });
    }
    let row = 1;
    for (const proof of backing.proofs) {
      const block = blockOf(proof, { sheet: this.names[0], row, column: 1 }, written);
      this.#blocks.set(proof, block);
      row += block.rows.length;
    }
  }

  /** Where a figure is proved, if it is. */
  placeOf(node: NodeId, figure: FigurePlace): Place | undefined {
    return this.#blockOf(this.#backing.figures.get(figureKey(node, figure)))?.start;
  }

  /** `anchors` has the report's own sheets by now. */
  sheets(footer: string, anchors: ReadonlyMap<string, Place>, remarks: Set<string>): Sheet[] {
    for (const [{ partOf }, { start, back, shown, sides }] of this.#blocks) {
      const figure = anchors.get(wayBack(start));
      back.link = figure ?? this.#blockOf(partOf)?.start;
      // A figure that is typed over in the report then shows as a difference.
      if (figure && anchors.has(numberAt(figure))) shown.formula = addressOf(figure);
      for (const { side, cell } of sides)
        Object.assign(cell, { link: this.#blockOf(side)?.start, formula: this.#blockOf(side)?.sum });
    }
    const [name, ...others] = this.names;
    const rows = Array.from(this.#blocks.values(), (block) => block.rows);
    return [
      { name, widths: WIDTHS, rows, hidesGrid: true, print: { footer, landscape: true, isLeftOut: true } },
      ...this.#backing.sources.map((source, i) => rowsSheet(source, others[i], footer, remarks)),
    ];
  }

  #blockOf(proof: Proof | undefined): Block | undefined {
    return proof && this.#blocks.get(proof);
  }
}
