import * as v from "valibot";
import { GridBuilder } from "../../grid/grid-builder.ts";
import type { Grid } from "../../grid/grid.ts";
import { CellKind } from "../../grid/sheet.ts";
import { TEXT } from "../../typing/column/column-type.ts";
import type { HtmlTable } from "./html-tables.ts";

const LayoutSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ hasNames: v.boolean(), kinds: v.array(v.picklist(["text", "number", "plain"])) }),
);
const ExactTextSchema = v.pipe(v.string(), v.parseJson(), v.string());

/**
 * Cells that were copied from a grid of Whence say what they are, so nothing is guessed: no row is a title or a total,
 * and text stays text. Undefined for any other table.
 */
export function ownCopyGrid({ rows, attributes }: HtmlTable, fileName: string): Grid | undefined {
  const layout = v.safeParse(LayoutSchema, attributes["data-whence"]);
  if (!layout.success || rows.some(({ length }) => length !== layout.output.kinds.length)) return undefined;
  const { hasNames, kinds } = layout.output;
  const texts = rows.map((row) =>
    row.map((cell) => {
      const exact = v.safeParse(ExactTextSchema, cell.attributes["data-text"]);
      return exact.success ? exact.output : cell.text || null;
    }),
  );
  const builder = new GridBuilder(fileName);
  for (let row = hasNames ? 1 : 0; row < rows.length; row++) {
    builder.startRow(row + 1);
    for (const [at, text] of texts[row].entries())
      if (text !== null) builder.add(at + 1, kinds[at] === "number" ? CellKind.Number : CellKind.Text, text);
  }
  const fields = kinds.map((kind, at) => ({
    name: hasNames ? (texts[0][at] ?? "") : "",
    type: kind === "text" ? TEXT : undefined,
  }));
  return { ...builder.finish(), fields };
}
