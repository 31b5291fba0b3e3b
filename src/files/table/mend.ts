import type { DecimalMark } from "../values/number.ts";
import type { Ask } from "./asking.ts";
import { readBody, type Body, type Layout } from "./body.ts";
import { cutRow, endsInShortRow } from "./cut-row.ts";
import { mendWideRows } from "./wide-rows.ts";

function deciding<T extends Layout>(layout: T, rows: number[], verdict: "data" | "chosen"): T {
  if (rows.length === 0) return layout;
  const damaged = new Set(rows);
  return { ...layout, decided: (row: number) => layout.decided?.(row) ?? (damaged.has(row) ? verdict : undefined) };
}

/** Reads a table's body by the answers about its rows that are split or cut short. */
export function readMended<T extends Layout>(found: T, mark: DecimalMark, ask: Ask): { layout: T; body: Body } {
  const { grid, damaged } = mendWideRows(found, ask);
  const layout = deciding({ ...found, region: { ...found.region, grid } }, damaged, "chosen");
  // A stump looks like a total too, which is not worth asking before it is known to be a whole row.
  const isShort = endsInShortRow(grid);
  const body = readBody(layout, mark, isShort ? ({ formerly }) => formerly : ask);
  const cut = cutRow(layout, body.rows, ask);
  if (!cut) return { layout, body: isShort ? readBody(layout, mark, ask) : body };
  return { layout, body: readBody(deciding(layout, [cut.row], cut.keep ? "data" : "chosen"), mark, ask) };
}
