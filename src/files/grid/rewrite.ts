import { viewOf } from "./copy-bytes.ts";
import { textOf, type Grid } from "./grid.ts";
import type { CellKind } from "./sheet.ts";
import { TextBuffer } from "./text-buffer.ts";

export function fieldsOf(grid: Grid, row: number): string[] {
  const first = grid.rowStarts[row];
  return Array.from({ length: grid.rowStarts[row + 1] - first }, (_, at) => textOf(grid, first + at));
}

/** A copy of a text file's grid, in which each of some stored rows gives way to one or more, on successive lines. */
export function rewritten(grid: Grid, changes: ReadonlyMap<number, string[][]>): Grid {
  const added = [...changes.values()].flat();
  const rowNumbers = new Uint32Array(grid.rowNumbers.length + added.length - changes.size);
  const rowStarts = new Uint32Array(rowNumbers.length + 1);
  const offsets = new Uint32Array(grid.offsets.length + added.flat().length);
  const source = viewOf(grid.bytes);
  const text = new TextBuffer(grid.offsets[grid.rowStarts[grid.rowNumbers.length]]);
  let [rows, cells] = [0, 0];
  grid.rowNumbers.forEach((number, row) => {
    const lines = changes.get(row);
    for (let line = 0; line < (lines?.length ?? 1); line++) {
      if (lines) for (const field of lines[line]) offsets[++cells] = text.append(field);
      else {
        for (let cell = grid.rowStarts[row]; cell < grid.rowStarts[row + 1]; cell++) {
          offsets[++cells] = text.appendBytes(source, grid.offsets[cell], grid.offsets[cell + 1]);
        }
      }
      rowNumbers[rows] = number + line;
      rowStarts[++rows] = cells;
    }
  });
  return { ...grid, rowNumbers, rowStarts, offsets, bytes: text.bytes };
}

/** A sheet's grid with other text in some cells, and maybe another kind. The grid itself still shows what is stored. */
export function revised(grid: Grid, texts: ReadonlyMap<number, string>, kind?: CellKind): Grid {
  if (texts.size === 0) return grid;
  const count = grid.offsets.length - 1;
  const source = viewOf(grid.bytes);
  const text = new TextBuffer(grid.offsets[count] + 8 * texts.size);
  const offsets = new Uint32Array(count + 1);
  for (let cell = 0; cell < count; cell++) {
    const other = texts.get(cell);
    offsets[cell + 1] =
      other === undefined ? text.appendBytes(source, grid.offsets[cell], grid.offsets[cell + 1]) : text.append(other);
  }
  const kinds = kind === undefined ? grid.kinds : grid.kinds?.map((own, cell) => (texts.has(cell) ? kind : own));
  return { ...grid, bytes: text.bytes, offsets, kinds: kinds ?? null };
}
