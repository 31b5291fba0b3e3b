import { referenceOf } from "../../../files/grid/cells.ts";
import { type Cell, type Place, type Row } from "../../../files/xlsx-writer/sheet.ts";
import type { Style } from "../../../files/xlsx-writer/styles.ts";
import { cellMaker } from "../../../files/xlsx-writer/values.ts";
import { isolateRuns } from "../../../model/bidi.ts";
import { sum } from "../../../model/collections.ts";
import { digitsText, type Digits } from "../../../model/digits.ts";
import { shiftOf } from "../../../model/report/format-number.ts";
import { sumOf, toNumber, ZERO } from "../../breakdown/amounts.ts";
import type { Proof, SourceRow } from "../backing/backing.ts";
import { lineHeight, wrapped } from "./measure.ts";
import { aligned, BODY, CELL, COLOURS, HEAD, headingStyle, NOTE, ROLES } from "./theme.ts";

/** Of the label, the file, the row's number and the amount. */
export const WIDTHS = [62, 36, 10, 24];
const AMOUNTS = WIDTHS.length;
/** The digits of a sum that no order of adding moves. */
const SURE_DIGITS = 13;
const LINK = { ...CELL, colour: COLOURS.accent };

/** One proof's rows, and the cells in them that wait for a place elsewhere. */
export interface Block {
  start: Place;
  rows: Row[];
  back: Cell;
  /** The figure itself, and where its live sum is. An unsplit figure has no sum. */
  shown: Cell;
  sum: string;
  sides: { side: Proof; cell: Cell }[];
}

/** A source row on its own sheet. */
export interface WrittenRow {
  place: Place;
  description: string;
}

function tall(cells: Cell[]): Row {
  const [{ text = "", style = BODY, span = 1 }] = cells;
  return { cells, height: 5 + wrapped(text, style, sum(WIDTHS.slice(0, span))).length * lineHeight(style) };
}

function words(text: string, look: Style, span = AMOUNTS - 1): Cell {
  return { text: isolateRuns(text), style: aligned({ ...look, wrap: true }), span };
}

function heads(...labels: string[]): Row {
  return tall(labels.map((text, i) => ({ text: isolateRuns(text), style: aligned(HEAD, i > 1 ? "right" : "left") })));
}

/** The proof stands above its rows, since a link leads to the top and the rows may be many. */
export function blockOf(proof: Proof, start: Place, written: ReadonlyMap<SourceRow, WrittenRow>): Block {
  const { title, origin, value, format, partOf, unsplit, breakdown, listings, lines, notes } = proof;
  const rows: Row[] = [];
  const next = (offset = 0): string => referenceOf({ row: start.row + rows.length + offset, column: AMOUNTS });
  const maker = (look: Style, own = format): ((amount: Digits) => Cell) => {
    const make = cellMaker("DOUBLE", own, aligned(look, "right"));
    return (amount) => ({ ...make(digitsText(amount)) });
  };
  const plain = maker(CELL);
  function add(label: string, cell: Cell, look = CELL): Cell {
    rows.push(tall([words(label, look), cell]));
    return cell;
  }
  const note = (text: string, look = NOTE): number => rows.push(tall([words(text, look, AMOUNTS)]));
  const gap = (height = 8): number => rows.push({ cells: [], height });

  const back = {
    text: partOf ? "← Back to the ratio" : "← Back to the report",
    style: aligned({ ...NOTE, colour: COLOURS.accent }, "right"),
  };
  rows.push(tall([words(title, headingStyle(2)), back]));
  const [atShown, atSum] = [next(), next(1)];
  const shown = add(
    partOf ? `In the ratio that gives ${partOf.title}` : `In the report, from ${origin.name}`,
    plain(value),
  );
  const block: Block = { start, rows, back, shown, sum: atShown, sides: [] };
  const amounts = [...listings.flatMap(({ entries }) => entries), ...lines].map(({ amount }) => amount);
  if (unsplit || amounts.length === 0) {
    note([unsplit ?? [], notes].flat().join(" "), BODY);
    gap(24);
    return block;
  }

  const total = add("Sum of the amounts that give it", maker(ROLES.total)(sumOf(amounts)), ROLES.total);
  const size = sum(amounts.map((amount) => Math.abs(toNumber(amount))));
  const decimals = Math.min((format.decimals ?? 0) + shiftOf(format), SURE_DIGITS - Math.ceil(Math.log10(size + 1)));
  add("Difference", { ...plain(ZERO), formula: `ROUND(${atSum}-${atShown},${decimals})` });
  if (notes.length > 0) note(notes.join(" "));
  gap();
  if (breakdown) {
    rows.push(heads(breakdown.title, "", "", "Amount"));
    const formula = `SUM(${next()}:${next(breakdown.parts.length - 1)})`;
    for (const { label, amount } of breakdown.parts) add(label, plain(amount));
    add("Total", { ...maker(ROLES.subtotal)(value), formula }, ROLES.subtotal);
    gap();
  }
  const quotients = lines.map(({ ratio }) => {
    if (!ratio) return undefined;
    const formula = `${next()}/${next(1)}`;
    for (const [i, side] of ratio.entries()) {
      const cell = add(i === 0 ? side.title : `÷ ${side.title}`, maker(LINK, side.format)(side.value));
      block.sides.push({ side, cell });
    }
    gap();
    return formula;
  });

  rows.push(heads("What gives it", "From", "Row", "Puts in"));
  total.formula = `SUM(${next()}:${next(amounts.length - 1)})`;
  const [left, right] = [aligned({ ...CELL, wrap: true }), aligned(LINK, "right")];
  for (const { source, entries } of listings) {
    const files = source.files.map((name) => isolateRuns(source.node.typed ? `Manual entry in ${name}` : name));
    for (const { row, amount } of entries) {
      const { place, description } = written.get(row) ?? {};
      const texts = [description, files[row.file]].map((text) => ({ text, style: left }));
      rows.push({ cells: [...texts, { number: String(row.number), style: right, link: place }, plain(amount)] });
    }
  }
  lines.forEach(({ label, amount }, i) => add(label, { ...plain(amount), formula: quotients[i] }));
  gap(24);
  return { ...block, sum: atSum };
}
