import type { Notice } from "../../model/recipe.ts";
import { listSome } from "../../model/wording.ts";
import { doubled } from "./buffer-pool.ts";
import type { Grid } from "./grid.ts";
import { checkColumnCount, MAX_TEXT_BYTES, tooLarge } from "./limits.ts";
import type { CellKind } from "./sheet.ts";
import { TextBuffer } from "./text-buffer.ts";

/** Collects cells that are already spelled, row after row and left to right, so that no number passes through a double. */
export class GridBuilder {
  readonly #fileName: string;
  readonly #text = new TextBuffer(4096);
  readonly #rowNumbers: number[] = [];
  readonly #rowStarts: number[] = [];
  #offsets = new Uint32Array(1024);
  #columns = new Uint16Array(1024);
  #kinds = new Uint8Array(1024);
  #count = 0;

  constructor(fileName: string) {
    this.#fileName = fileName;
  }

  startRow(number: number): void {
    this.#rowNumbers.push(number);
    this.#rowStarts.push(this.#count);
  }

  add(column: number, kind: CellKind, text: string): void {
    checkColumnCount(this.#fileName, column);
    const cell = this.#count++;
    if (this.#count === this.#kinds.length) {
      this.#offsets = doubled(this.#offsets);
      this.#columns = doubled(this.#columns);
      this.#kinds = doubled(this.#kinds);
    }
    this.#columns[cell] = column;
    this.#kinds[cell] = kind;
    this.#offsets[cell + 1] = this.#text.append(text);
    if (this.#offsets[cell + 1] > MAX_TEXT_BYTES) throw tooLarge(this.#fileName, "it holds more than 1 GB of text");
  }

  finish(): Grid & { columns: Uint16Array } {
    const rowStarts = new Uint32Array(this.#rowStarts.length + 1).fill(this.#count);
    rowStarts.set(this.#rowStarts);
    return {
      rowNumbers: Uint32Array.from(this.#rowNumbers),
      rowStarts,
      offsets: this.#offsets.subarray(0, this.#count + 1),
      bytes: this.#text.bytes,
      columns: this.#columns.subarray(0, this.#count),
      kinds: this.#kinds.subarray(0, this.#count),
      merges: [],
      tables: [],
      hiddenRows: [],
    };
  }
}

export function nestedNotices(names: string[]): Notice[] {
  if (names.length === 0) return [];
  return [{ code: "nested-values", message: `Nested values are kept as JSON text, in ${listSome(names)}.` }];
}
