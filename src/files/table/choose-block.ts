import type { Notice, TableChoice } from "../../model/recipe.ts";
import { Refusal } from "../../model/refusal.ts";
import { listSome } from "../../model/wording.ts";
import type { Grid } from "../grid/grid.ts";
import { blocksOf, type TableBlock } from "./blocks.ts";

/** What a source knows of its table before it looks at a file. */
export interface TableHints {
  headers: ReadonlySet<string>;
  /** The header's row numbers from an earlier reading of the same file, which must not move as the recipe learns new headers. */
  headerRows?: readonly number[];
  table?: TableChoice;
  file: { name: string; recorded?: true };
}

export interface Chosen {
  /** Absent where the whole grid is searched for the header. */
  block?: TableBlock;
  /** All of the grid's tables. */
  blocks: TableBlock[];
}

function holdsRow({ region: { grid, start, end } }: TableBlock, number: number): boolean {
  return grid.rowNumbers[start] <= number && number <= grid.rowNumbers[end - 1];
}

/** The block with most of the source's headers. Between equals the title decides, and then the place. */
export function chooseBlock(grid: Grid, { headers, headerRows, table, file }: TableHints): Chosen {
  const isKnown = table !== undefined && table.headers.length > 0;
  const { tables, others } = blocksOf(grid, { search: !file.recorded, evenEmpty: isKnown });
  const known = new Set([...headers, ...(table?.headers ?? [])]);
  const number = table?.number ?? 1;
  const isPlain = tables.length === 1 && !tables[0].excelTable && tables[0].from === tables[0].region.start;
  if (isPlain && !isKnown) return { blocks: tables };
  if (known.size === 0) return { block: tables[number - 1] ?? tables[0], blocks: tables };

  const pinned = headerRows?.[0];
  const distance = (block: TableBlock): number =>
    block.title !== undefined && block.title === table?.title ? -1 : Math.abs(tables.indexOf(block) + 1 - number);
  const [best] = [...tables, ...others]
    .filter((block) => pinned === undefined || holdsRow(block, pinned))
    .map((block) => ({ block, shared: [...block.keys].filter((key) => known.has(key)).length }))
    .sort(
      (a, b) =>
        b.shared - a.shared ||
        (a.shared > 0 ? a.block.keys.size - b.block.keys.size : 0) ||
        distance(a.block) - distance(b.block),
    );
  const fits = best !== undefined && best.shared * 2 >= (table?.headers.length || headers.size);
  if (fits || (best?.block.excelTable && !isKnown)) return { block: best.block, blocks: tables };
  if (isKnown && tables.length > 0 && headers.size > 0 && pinned === undefined) {
    const cause = `${file.name} has no table with the columns ${listSome(table.headers)}`;
    throw new Refusal(
      "table-not-found",
      `${cause}. Check that it is the right file, or add it as a source of its own.`,
    );
  }
  return { block: tables.length > 1 ? (best?.shared ? best.block : tables[0]) : undefined, blocks: tables };
}

/** What a new source keeps of the table that it was made from. A file's only table needs no telling apart. */
export function choiceOf(asked: TableChoice | undefined, { block, blocks }: Partial<Chosen>): TableChoice | undefined {
  if (!asked || asked.headers.length > 0) return asked;
  if (!block || !blocks || blocks.length < 2) return undefined;
  const { keys, title } = block;
  return { number: asked.number, count: blocks.length, headers: [...keys], ...(title && { title }) };
}

/** Tells of tables that the file has beyond those for which sources were made. */
export function otherTableNotices(
  { block, blocks = [] }: Partial<Chosen>,
  choice: TableChoice | undefined,
  file: string,
): Notice[] {
  if (!block || !blocks.includes(block) || blocks.length <= (choice?.count ?? 1)) return [];
  const row = block.region.grid.rowNumbers[block.from];
  const message = `${file} holds ${blocks.length} tables, and this source reads just the one from row ${row}. Add the file as new sources to get them all.`;
  return [{ code: "several-tables", message, file, row }];
}
