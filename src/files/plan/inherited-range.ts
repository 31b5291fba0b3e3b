import type { Notice, Overrides, Recipe, SourceFile } from "../../model/recipe.ts";
import { lowerBound } from "../grid/cells.ts";
import type { Grid } from "../grid/grid.ts";
import { MAX_COLUMNS } from "../grid/limits.ts";
import { headingsOf } from "../table/headings.ts";
import { headerKey, linesFrom, type RowSample } from "../table/region.ts";
import type { FoundTable } from "../table/table.ts";

type Range = NonNullable<Overrides["range"]>;
type Arrival = Pick<SourceFile, "name" | "range" | "inheritedRange" | "account">;
interface FileSheet {
  file: Arrival;
  grid: Grid;
}
interface Heading {
  column: number;
  key: string;
}

const LINES_SEARCHED = 200;
const HEADER_DEPTHS = [1, 2, 3, 4];
const EDGES = ["firstRow", "firstColumn", "lastRow", "lastColumn"] as const;

/** The range that a file is read by as it stands: its own, or the recipe's where that was set for it. */
export function ownRange(file: Pick<Arrival, "range" | "inheritedRange">, { range }: Overrides): Range | undefined {
  const inherits = EDGES.every((edge) => file.inheritedRange?.[edge] === range?.[edge]);
  return file.range ?? (inherits ? undefined : range);
}

function linesOf(grid: Grid, firstRow: number, limit: number): RowSample[] {
  const sheet = { grid, start: 0, end: grid.rowNumbers.length, firstColumn: 1, lastColumn: MAX_COLUMNS };
  return linesFrom(sheet, lowerBound(grid.rowNumbers, firstRow), limit);
}

function headingsIn(grid: Grid, lines: RowSample[]): Heading[] {
  return [...headingsOf(grid, lines)]
    .map(([column, text]) => ({ column, key: headerKey(text) }))
    .sort((a, b) => a.column - b.column);
}

function isWithin({ firstColumn, lastColumn = MAX_COLUMNS }: Range): (heading: Heading) => boolean {
  return ({ column }) => column >= firstColumn && column <= lastColumn;
}

const countKeys = (headings: Heading[]): number => new Set(headings.map(({ key }) => key)).size;

/**
 * Each file's range. The recipe's was chosen on one file. In any other it moves to the header, takes in the columns
 * that are new there, and runs to the table's end.
 */
export class Ranges {
  /** The headers that the recipe's range was chosen to leave out. */
  readonly beside: string[] | undefined;
  readonly #overrides: Overrides;
  readonly #known: ReadonlySet<string>;

  constructor(sheets: FileSheet[], { overrides, besideRange }: Recipe, known: ReadonlySet<string>) {
    const { range, headerRows } = overrides;
    const model = sheets.find(({ file }) => {
      const own = ownRange(file, overrides);
      return EDGES.every((edge) => edge === "lastRow" || own?.[edge] === range?.[edge]);
    });
    this.#overrides = overrides;
    this.#known = known;
    this.beside = range && besideRange;
    if (!range || !model) return;
    const depth = headerRows ?? model.file.account?.headerRows.length ?? 1;
    const headings = headingsIn(model.grid, linesOf(model.grid, range.firstRow, depth));
    const isInside = isWithin(range);
    this.beside = headings.filter((heading) => !isInside(heading)).map(({ key }) => key);
    if (known.size === 0) this.#known = new Set(headings.filter(isInside).map(({ key }) => key));
  }

  overridesFor({ file, grid }: FileSheet): Overrides {
    const { range } = this.#overrides;
    const own = ownRange(file, this.#overrides);
    return { ...this.#overrides, range: own ?? (range && this.#fit(range, grid)) };
  }

  /** A column that the range leaves out stays out, wherever a later file has it. */
  narrow(table: FoundTable): FoundTable {
    const { beside = [] } = this;
    if (beside.length === 0) return table;
    const isBeside = (key: string): boolean => beside.includes(key) && !this.#known.has(key);
    const columns = table.columns.filter(({ header }) => !isBeside(headerKey(header)));
    return columns.length > 0 ? { ...table, columns } : table;
  }

  #fit(range: Range, grid: Grid): Range | undefined {
    const known = this.#known;
    const { headerRows } = this.#overrides;
    const lines = linesOf(grid, 1, LINES_SEARCHED);
    const depths = headerRows ? [headerRows] : HEADER_DEPTHS;
    const distance = (row: number): number => Math.abs(row - range.firstRow);
    const best = depths
      .flatMap((depth) =>
        lines.map((line, at) => {
          const all = headingsIn(grid, lines.slice(at, at + depth));
          const found = all.filter(({ key }) => known.has(key));
          return { row: grid.rowNumbers[line.row], depth, all, found, score: countKeys(found) };
        }),
      )
      .sort((a, b) => b.score - a.score || a.depth - b.depth || distance(a.row) - distance(b.row))
      .at(0);
    if (!best || best.score * 2 < known.size || best.score === 0) {
      // A row number says nothing of a file with other headers, and could cut off its first rows.
      return known.size === 0 ? { ...range, lastRow: undefined } : undefined;
    }
    return { firstRow: best.row, ...this.#span(range, best.all, best.found) };
  }

  /** The known headers, and the new ones that adjoin them. Past a gap may stand another table, if one ever did. */
  #span(range: Range, all: Heading[], found: Heading[]): Omit<Range, "firstRow"> {
    const inside = found.filter(isWithin(range));
    const isInPlace = countKeys(inside) === countKeys(found);
    const core = isInPlace ? inside : found.filter(({ key }, at) => found.findIndex((each) => each.key === key) === at);
    const [first, last] = [all.indexOf(core[0]), all.indexOf(core[core.length - 1])];
    const adjoins = ({ column }: Heading, at: number): boolean => {
      const edge = Math.min(Math.max(at, first), last);
      return edge === at || column - all[edge].column === at - edge || this.beside?.length === 0;
    };
    const taken = all.filter(
      (each, at) => core.includes(each) || (adjoins(each, at) && !this.beside?.includes(each.key)),
    );
    const columns = taken.map(({ column }) => column);
    // A column with no header is known only by its place.
    const hasBareEdge = (edge: number): boolean => isInPlace && !all.some(({ column }) => column === edge);
    for (const edge of [range.firstColumn, range.lastColumn]) if (edge && hasBareEdge(edge)) columns.push(edge);
    return { firstColumn: Math.min(...columns), ...(range.lastColumn && { lastColumn: Math.max(...columns) }) };
  }
}

export function rangeNotices(file: Arrival, overrides: Overrides): Notice[] {
  const { range } = overrides;
  if (range?.lastRow === undefined || ownRange(file, overrides)) return [];
  const message = `The range was set to end at row ${range.lastRow} for another file. ${file.name} is read to the end of its table.`;
  return [{ code: "range-extended", message, file: file.name }];
}
