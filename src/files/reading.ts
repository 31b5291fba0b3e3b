import type { Recipe } from "../model/recipe.ts";
import type { Value } from "../model/table.ts";
import type { TypedContents } from "../model/typed-table.ts";
import type { BookAnswer, BookFile, BookQuestion, BookQuestions } from "./formulas/questions.ts";
import type { SheetCell } from "./grid/cells.ts";
import type { CellRange } from "./grid/sheet.ts";
import type { RowBatch } from "./plan/batches.ts";
import type { FileToRead, StoredFiles } from "./plan/members.ts";
import type { SourcePlan } from "./plan/plan.ts";
import type { SheetHead } from "./preview/head.ts";
import type { Preview } from "./preview/previews.ts";
import type { SheetWindow } from "./preview/sheet-window.ts";
import type { Traced } from "./preview/traced-cells.ts";
import type { Inventory } from "./trim/trim.ts";

export type { RowBatch, FileToRead, SheetCell, SourcePlan, StoredFiles, Inventory };

/** A file's bytes as they were when it was handed over, whatever happens to it on disk afterwards. */
export interface FileCopy {
  blob: Blob;
  sha256: string;
  /** Null for a file that has no sheets. */
  sheets: { name: string; hidden: boolean }[] | null;
}

export interface PlanOptions {
  withEffects?: boolean;
  /** The files follow these, and only their own rows are planned. Their questions then get no effects. */
  after?: StoredFiles;
}

/** One job of reading, whose calls must not overlap. It holds the parsed files in memory until it is closed. */
export interface Reading {
  copy(file: Blob, name: string): Promise<FileCopy>;
  /** Those of a stored file. */
  sheets(file: Pick<FileToRead, "blob" | "name" | "sha256">): Promise<FileCopy["sheets"]>;
  /** Refuses with the code "empty-file" where a file or its sheet holds no table. */
  plan(files: FileToRead[], recipe: Recipe, options?: PlanOptions): Promise<SourcePlan>;
  /** In place of a plan, for a table that is typed in. */
  planTyped(contents: TypedContents): Promise<void>;
  /** The headers of the table that the recipe finds in the file, or null for a sheet that has none. */
  headers(file: FileToRead, recipe: Recipe): Promise<string[] | null>;
  /** The next rows of the last plan, or null after the last. */
  nextBatch(): Promise<RowBatch | null>;
  readCells(file: Blob, name: string, sheet: string, references: string[]): Promise<SheetCell[]>;
  hasFormulas(file: Blob, name: string, sheet?: string): Promise<boolean>;
  /** Asks about a workbook's formulas. The workbook is read whole for the first question, and then kept. */
  askBook<Name extends keyof BookQuestions>(
    file: BookFile,
    name: Name,
    question: BookQuestion<Name>,
  ): Promise<BookAnswer<Name>>;
  survey(file: Blob, name: string, read: string[]): Promise<Inventory>;
  /** An xlsx file with the values of just these sheets, which reads as they do. */
  trim(file: Blob, name: string, kept: string[]): Promise<Omit<FileCopy, "sheets">>;
  /** A stored file's first rows, where its format gives them long before the rest. */
  head(file: FileToRead): Promise<SheetHead | null>;
  /** Plans for the screen, and keeps the files parsed for the next try. Of earlier previews, only `shown` stays readable. */
  preview(files: FileToRead[], recipe: Recipe, shown?: number): Promise<Preview>;
  previewWindow(preview: number, file: number, block: CellRange, traced?: Traced): Promise<SheetWindow>;
  previewRows(preview: number, offset: number, limit: number): Promise<Value[][]>;
  /** In place of a plan: the next batches are the rows of this preview. */
  loadPreview(preview: number): Promise<void>;
  close(): void;
}

export interface SourceReader {
  /** `onProgress` follows each `plan` from 0 to 1. */
  start(onProgress?: (fraction: number) => void): Reading;
}
