import { FIRST_PAGE_ROWS } from "../../core/rows.ts";
import type { IndexRange } from "../../features/tables/view/rows.ts";
import { messageOf } from "../../model/refusal.ts";
import type { Page, TableInfo, Value } from "../../model/table.ts";
import { indexesOf } from "./scrolling.ts";

export type ReadPage = (offset: number, limit: number) => Promise<Page>;

/** The first block is the page that is kept in storage, which shows before the engine has started. */
const BLOCK_ROWS = FIRST_PAGE_ROWS;
/** Rows beyond the view that are read ahead. */
const LOOKAHEAD = 30;
const MOST_VALUES = 400_000;
const MOST_BLOCKS = 30;
const FEWEST_BLOCKS = 4;
/** After a jump, the view must rest this long before it is read: a dragged scrollbar jumps at every frame. */
const REST_MS = 80;

/** What has been read. It is replaced, never changed. */
export interface Loaded {
  blocks: ReadonlyMap<number, readonly Value[][]>;
  /** Why some of the rows in view could not be read. */
  failure?: string;
}

export function rowAt({ blocks }: Loaded, index: number): Value[] | undefined {
  return blocks.get(Math.floor(index / BLOCK_ROWS))?.[index % BLOCK_ROWS];
}

function blocksOf({ start, end }: IndexRange): number[] {
  return end > start ? indexesOf({ start: Math.floor(start / BLOCK_ROWS), end: Math.ceil(end / BLOCK_ROWS) }) : [];
}

export interface RowListener {
  /** A block has arrived. */
  onrows(rows: readonly Value[][]): void;
  onchange(loaded: Loaded): void;
}

/** Reads the rows in view of one version of a table, a block at a time, and keeps those last seen. */
export class RowBlocks {
  readonly #table: TableInfo;
  readonly #read: ReadPage;
  readonly #listener: RowListener;
  /** The one that was in view longest ago comes first. */
  readonly #blocks = new Map<number, Value[][]>();
  readonly #failures = new Map<number, string>();
  #inView: number[] = [];
  #wanted: number[] = [];
  #resting: ReturnType<typeof setTimeout> | undefined;
  #isReading = false;
  #isClosed = false;

  constructor(table: TableInfo, read: ReadPage, listener: RowListener) {
    this.#table = table;
    this.#read = read;
    this.#listener = listener;
  }

  show(view: IndexRange): void {
    const ahead = {
      start: Math.max(0, view.start - LOOKAHEAD),
      end: Math.min(this.#table.rowCount, view.end + LOOKAHEAD),
    };
    const inView = blocksOf(view);
    const isJump = this.#wanted.length > 0 && !inView.some((block) => this.#wanted.includes(block));
    this.#inView = inView;
    this.#wanted = [...new Set([...inView, ...blocksOf(ahead)])];
    for (const block of this.#wanted) {
      const rows = this.#blocks.get(block);
      if (rows && this.#blocks.delete(block)) this.#blocks.set(block, rows);
    }
    if (this.#failures.size > 0) {
      for (const block of this.#failures.keys()) if (!this.#wanted.includes(block)) this.#failures.delete(block);
      this.#publish();
    }
    if (isJump) this.#rest();
    else void this.#readWanted();
  }

  retry(): void {
    this.#failures.clear();
    this.#publish();
    void this.#readWanted();
  }

  /** Nothing is asked for after this, and an answer that is on its way is dropped. */
  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#resting);
  }

  #rest(): void {
    clearTimeout(this.#resting);
    this.#resting = setTimeout(() => {
      this.#resting = undefined;
      void this.#readWanted();
    }, REST_MS);
  }

  async #readWanted(): Promise<void> {
    if (this.#isReading || this.#isClosed || this.#resting !== undefined) return;
    const block = this.#wanted.find((index) => !this.#blocks.has(index) && !this.#failures.has(index));
    if (block === undefined) return;

    this.#isReading = true;
    const answer = await this.#readBlock(block).catch(messageOf);
    this.#isReading = false;
    if (this.#isClosed) return;
    if (typeof answer === "string") this.#failures.set(block, answer);
    else this.#keep(block, answer);
    this.#publish();
    void this.#readWanted();
  }

  async #readBlock(block: number): Promise<Value[][]> {
    const { columns, rowCount } = this.#table;
    const offset = block * BLOCK_ROWS;
    const page = await this.#read(offset, BLOCK_ROWS);
    const fits =
      page.rowCount === rowCount &&
      page.columns.length === columns.length &&
      page.rows.length === Math.min(BLOCK_ROWS, rowCount - offset);
    if (!fits) throw new Error("The table changed while it was being read.");
    return page.rows;
  }

  #keep(block: number, rows: Value[][]): void {
    const affordable = Math.floor(MOST_VALUES / (BLOCK_ROWS * this.#table.columns.length));
    const capacity = Math.min(Math.max(affordable, FEWEST_BLOCKS), MOST_BLOCKS);
    this.#blocks.set(block, rows);
    for (const old of this.#blocks.keys()) {
      if (this.#blocks.size > capacity && !this.#wanted.includes(old)) this.#blocks.delete(old);
    }
    this.#listener.onrows(rows);
  }

  #publish(): void {
    const failure = this.#inView.map((block) => this.#failures.get(block)).find((message) => message !== undefined);
    this.#listener.onchange({ blocks: new Map(this.#blocks), failure });
  }
}
