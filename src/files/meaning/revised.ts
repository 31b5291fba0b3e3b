import type { Grid } from "../grid/grid.ts";
import type { CellKind } from "../grid/sheet.ts";
import { TextBuffer } from "../grid/text-buffer.ts";

/** A sheet's grid with other text in some cells, and maybe another kind. The grid itself still shows what is stored. */
export function revised(grid: Grid, texts: ReadonlyMap<number, string>, kind?: CellKind): Grid {
  if (texts.size === 0) return grid;
  const count = grid.offsets.length - 1;
  const text = new TextBuffer(grid.offsets[count] + 8 * texts.size);
  const offsets = new Uint32Array(count + 1);
  for (let cell = 0; cell < count; cell++) {
    const other = texts.get(cell);
    offsets[cell + 1] =
      other === undefined
        ? text.appendBytes(grid.bytes, grid.offsets[cell], grid.offsets[cell + 1])
        : text.append(other);
  }
  const kinds = kind === undefined ? grid.kinds : grid.kinds?.map((own, cell) => (texts.has(cell) ? kind : own));
  return { ...grid, bytes: text.bytes, offsets, kinds: kinds ?? null };
}
