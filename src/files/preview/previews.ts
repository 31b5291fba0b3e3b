import type { Recipe, SourceFile } from "../../model/recipe.ts";
import { Refusal } from "../../model/refusal.ts";
import type { Value } from "../../model/table.ts";
import { MAX_COLUMNS } from "../grid/limits.ts";
import type { CellRange, Workbook } from "../grid/sheet.ts";
import { batchesOf, type RowBatch } from "../plan/batches.ts";
import { planSource, type ParsedFile, type Planned, type SourcePlan } from "../plan/plan.ts";
import { periodPattern } from "../reshape/unpivot.ts";
import { columnLabel } from "../table/headings.ts";
import type { FoundTable } from "../table/table.ts";
import { importMarks } from "./marks.ts";
import { cellsIn, shapeOf, type SheetShape, type SheetWindow } from "./sheet-window.ts";
import { spellingQuestionsOf, type SpellingQuestion } from "./spelling-questions.ts";
import { tracedMarks, type Traced } from "./traced-cells.ts";
import { typedRows } from "./typed-rows.ts";

export interface FoundColumn {
  position: number;
  label: string;
  /** Equal for the headers of one run of periods. */
  pattern?: string;
}

export interface FilePreview extends SheetShape {
  sheets: Workbook["sheets"] | null;
  text: SourceFile["text"];
  /** From the header to the last row of data. */
  found?: CellRange;
  /** The columns in which the table was looked for. */
  searched?: Pick<CellRange, "firstColumn" | "lastColumn">;
  /** The columns that the file has, before any is merged or unpivoted. */
  columns: FoundColumn[];
}

/** What a recipe would make of some files. Where it makes no table, the sheets can still be shown. */
export interface Preview {
  id: number;
  files: FilePreview[];
  spellings: SpellingQuestion[];
  plan?: SourcePlan;
  problem?: string;
}

export type SheetedFile = ParsedFile & Pick<FilePreview, "sheets">;

function rangeOf({ grid, header, rows, columns }: FoundTable): CellRange {
  const firstRow = grid.rowNumbers[header[0]?.row ?? rows[0]] ?? 1;
  return {
    firstRow,
    lastRow: rows.length > 0 ? grid.rowNumbers[rows[rows.length - 1]] : firstRow,
    firstColumn: columns[0].position,
    lastColumn: columns.at(-1)?.position ?? MAX_COLUMNS,
  };
}

function describe(reshaped: FoundTable | undefined): Pick<FilePreview, "found" | "searched" | "columns"> {
  const table = reshaped?.asFound ?? reshaped;
  if (!table) return { columns: [] };
  const { firstColumn, lastColumn } = table.region;
  const columns = table.columns.map((column) => {
    return { position: column.position, label: columnLabel(column), pattern: periodPattern(column.header) };
  });
  return { found: rangeOf(table), searched: { firstColumn, lastColumn }, columns };
}

/** Holds the newest preview, and the one that is still on screen. */
export class Previews {
  readonly #held = new Map<number, { parsed: ParsedFile[]; planned?: Planned }>();
  #nextId = 0;

  async add(parsed: SheetedFile[], recipe: Recipe, shown: number | undefined): Promise<Preview> {
    for (const id of this.#held.keys()) if (id !== shown) this.#held.delete(id);
    let problem: string | undefined;
    const planned = await planSource(parsed, recipe).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      const isRangeEmpty =
        error.code === "empty-file" && (recipe.overrides.range ?? parsed.some(({ file }) => file.range));
      problem = isRangeEmpty ? "There is no table in this range. Change the range, or clear it." : error.message;
      return undefined;
    });
    const id = this.#nextId++;
    this.#held.set(id, { parsed, planned });
    const files = parsed.map(({ grid, sheets, text }, index) => ({
      ...shapeOf(grid),
      sheets,
      text,
      ...describe(planned?.tables[index]),
    }));
    return { id, files, spellings: planned ? spellingQuestionsOf(planned) : [], plan: planned?.plan, problem };
  }

  window(id: number, file: number, block: CellRange, traced?: Traced): SheetWindow {
    const { parsed, planned } = this.#get(id);
    const marks = planned ? importMarks(planned.tables[file], planned.decisions, block) : [];
    if (planned && traced) marks.push(...tracedMarks(planned, file, traced));
    return { cells: cellsIn(parsed[file].grid, block), marks };
  }

  rows(id: number, offset: number, limit: number): Value[][] {
    const { planned } = this.#get(id);
    return planned ? typedRows(planned, offset, limit) : [];
  }

  batches(id: number): Generator<RowBatch, void> | undefined {
    const { planned } = this.#get(id);
    return planned && batchesOf(planned);
  }

  clear(): void {
    this.#held.clear();
  }

  #get(id: number): { parsed: ParsedFile[]; planned?: Planned } {
    const held = this.#held.get(id);
    if (!held) throw new Refusal("preview-gone", "The settings have changed since.");
    return held;
  }
}
