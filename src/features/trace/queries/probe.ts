import { sameValuesSql } from "../../../engine/scratch.ts";
import { columnAt } from "../../../engine/stored-table.ts";
import { insertAt, type Splice } from "../../../sql/splice.ts";
import type { Select } from "../../../sql/tree/queries.ts";
import { LEAK, type SelectBlock } from "./block.ts";
import type { TraceContext } from "./context.ts";

/** The columns to add to a SELECT, so that each of its rows tells where it came from. */
export class LineageColumns {
  /** Changes inside its lateral subqueries. */
  readonly edits: Splice[];
  readonly #added = new Map<string, string>();
  readonly #outputs = new Set<number>();

  /** Probes that go into one run share their `edits`. */
  constructor(edits: Splice[] = []) {
    this.edits = edits;
  }

  /** Gives the new column's name. */
  add(expression: string): string {
    const name = this.#added.get(expression) ?? `__whence_x${this.#added.size}`;
    this.#added.set(expression, name);
    return name;
  }

  /** Asks for one of the SELECT's own columns, and gives its name. */
  keep(output: number): string {
    this.#outputs.add(output);
    return columnAt(output);
  }

  get items(): string[] {
    return Array.from(this.#added, ([expression, name]) => `${expression} AS ${name}`);
  }

  /** The added columns as one struct. */
  get struct(): string {
    return `{${Array.from(this.#added, ([expression, name]) => `${name}: ${expression}`).join(", ") || "none: 1"}}`;
  }

  get columns(): string[] {
    return [...Array.from(this.#outputs, columnAt), ...this.#added.values()];
  }
}

export function appendItems({ list, from, end }: Select, items: readonly string[]): Splice {
  const added = items.map((item) => `, ${item}`).join("");
  return list ? insertAt(list.items.at(-1)?.end ?? list.end, added) : insertAt(from?.end ?? end, ` SELECT *${added} `);
}

/** A SELECT as a table called `p`, whose first columns get these names. */
export function asProbed(select: string, names: readonly string[]): string {
  const cleaned = select.includes(LEAK)
    ? `SELECT COLUMNS(c -> NOT starts_with(c, '${LEAK}')) FROM (${select}\n)`
    : select;
  return `(${cleaned}\n) AS p${names.length > 0 ? `(${names.join(", ")})` : ""}`;
}

export function picksRows({ select, query }: SelectBlock): boolean {
  return Boolean(query?.limit ?? query?.offset ?? select.list?.distinctOn.length);
}

/** Whether equal rows collapse into one. All of them are then behind it, whichever a LIMIT keeps. */
export function collapses({ select: { list } }: SelectBlock): boolean {
  return list?.isDistinct === true && list.distinctOn.length === 0;
}

/** A join condition between the probed rows `p` and the sought ones `s`. */
export function sameIn(columns: readonly string[]): string {
  return sameValuesSql(columns.map((name) => [`p.${name}`, `s.${name}`]));
}

/** The block with the probe's columns. With `everyRow` it has the rows that its windows see, before any is picked. */
export async function probedSql(
  context: TraceContext,
  block: SelectBlock,
  probe: LineageColumns,
  everyRow = false,
): Promise<string> {
  const { select, query, outputs } = block;
  const { list, qualify } = select;
  const edits = [...block.edits, ...probe.edits];
  const isUnpicked = everyRow || collapses(block);
  const changes = [appendItems(select, probe.items)];
  if (list?.isDistinct && isUnpicked) changes.push({ start: list.start, end: list.items[0].start, text: "SELECT " });
  if (qualify && everyRow) changes.push({ start: qualify.start, end: qualify.end, text: "" });
  const modifiers = query && picksRows(block) && !isUnpicked ? await context.modifiers(query, edits) : "";
  const text = await context.text(select, [...changes, ...edits]);
  return asProbed(
    text + modifiers,
    outputs.map((_, i) => columnAt(i)),
  );
}
