import { usualEncoding } from "../model/encodings.ts";
import type { Recipe } from "../model/recipe.ts";
import { Refusal } from "../model/refusal.ts";
import type { Value } from "../model/table.ts";
import type { TypedContents } from "../model/typed-table.ts";
import { FileParser, type ParsedGrid, type StoredFile } from "./file-parser.ts";
import { openFile } from "./formats/formats.ts";
import { bytesOf } from "./formats/open-file.ts";
import type { Book } from "./formulas/book/book.ts";
import { hasFormulas } from "./formulas/book/open-package.ts";
import type { BookAnswer, BookFile, BookQuestion, BookQuestions } from "./formulas/questions.ts";
import { readCell } from "./grid/cells.ts";
import { tooLarge } from "./grid/limits.ts";
import type { CellRange } from "./grid/sheet.ts";
import { batchesOf } from "./plan/batches.ts";
import { headersIn, planByAnswers, planSource, type ParsedFile } from "./plan/plan.ts";
import { readHead, type SheetHead } from "./preview/head.ts";
import { Previews, type Preview, type SheetedFile } from "./preview/previews.ts";
import type { SheetWindow } from "./preview/sheet-window.ts";
import type { Traced } from "./preview/traced-cells.ts";
import type {
  FileCopy,
  FileToRead,
  Inventory,
  PlanOptions,
  Reading,
  RowBatch,
  SheetCell,
  SourcePlan,
  SourceReader,
} from "./reading.ts";
import { surveyWorkbook, trimWorkbook } from "./trim/trim.ts";
import { typedBatches } from "./typed/batch.ts";
import type { Inflate } from "./workbook/inflate.ts";

/** The share of planning that goes into parsing, as against finding and typing. */
const PARSING_SHARE = 0.7;

async function withinMemory<T>(name: string, read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    const isFull = error instanceof RangeError && /alloc|array length/i.test(error.message);
    throw isFull ? tooLarge(name, "it does not fit in the browser's memory") : error;
  }
}

class LocalReading implements Reading {
  readonly #onProgress: (fraction: number) => void;
  readonly #inflate: Inflate | undefined;
  readonly #parser: FileParser;
  readonly #previews = new Previews();
  /** The grids of the last preview, by all that goes into parsing them. */
  #grids = new Map<string, ParsedGrid>();
  #batches: Generator<RowBatch, void> | undefined;
  #book: (BookFile & { book: Book }) | undefined;

  constructor(onProgress: (fraction: number) => void, inflate: Inflate | undefined) {
    this.#inflate = inflate;
    this.#parser = new FileParser(inflate);
    this.#onProgress = onProgress;
  }

  copy(file: Blob, name: string): Promise<FileCopy> {
    return withinMemory(name, () => this.#parser.copy(file, name));
  }

  sheets(file: StoredFile): Promise<FileCopy["sheets"]> {
    return withinMemory(file.name, async () => (await this.#parser.open(file)).workbook?.sheets ?? null);
  }

  plan(files: FileToRead[], recipe: Recipe, { withEffects = true, after }: PlanOptions = {}): Promise<SourcePlan> {
    this.#batches = undefined;
    return withinMemory(files.map(({ name }) => name).join(" with "), async () => {
      const parsed: ParsedFile[] = [];
      for (const [index, file] of files.entries()) {
        const toRead = { ...file, usualEncoding: file.usualEncoding ?? usualEncoding(parsed) };
        parsed.push({ file, ...(await this.#parse(files.with(index, toRead), index, recipe)) });
      }
      const planned = await (withEffects && !after ? planSource(parsed, recipe) : planByAnswers(parsed, recipe, after));
      this.#batches = batchesOf(planned);
      this.#onProgress(1);
      return planned.plan;
    });
  }

  async planTyped(contents: TypedContents): Promise<void> {
    this.#batches = typedBatches(contents);
  }

  headers(file: FileToRead, recipe: Recipe): Promise<string[] | null> {
    return withinMemory(file.name, async () => {
      try {
        return headersIn({ file, ...(await this.#parse([file], 0, recipe)) }, recipe);
      } catch (error) {
        if (error instanceof Refusal && error.code === "empty-file" && file.sheet !== null) return null;
        throw error;
      }
    });
  }

  async nextBatch(): Promise<RowBatch | null> {
    return this.#batches?.next().value ?? null;
  }

  async readCells(file: Blob, name: string, sheetName: string, references: string[]): Promise<SheetCell[]> {
    const { workbook } = await openFile(await bytesOf(file, name), name, this.#inflate);
    if (!workbook) throw new Refusal("unknown-sheet", `${name} is a text file, and has no sheet named ${sheetName}.`);
    const sheet = await workbook.readSheet(sheetName);
    return references.map((reference) => readCell(sheet, reference));
  }

  hasFormulas(file: Blob, name: string, sheet?: string): Promise<boolean> {
    return withinMemory(name, () => hasFormulas(file, name, sheet));
  }

  askBook<Name extends keyof BookQuestions>(
    file: BookFile,
    name: Name,
    question: BookQuestion<Name>,
  ): Promise<BookAnswer<Name>> {
    return withinMemory(file.name, async () => {
      const { answer, readBook, readValues } = await import("./formulas/questions.ts");
      if (this.#book?.sha256 !== file.sha256 || this.#book.valuesOnly !== file.valuesOnly)
        this.#book = { ...file, book: await (file.valuesOnly ? readValues : readBook)(file, this.#onProgress) };
      return answer(this.#book.book, name, question, this.#onProgress);
    });
  }

  survey(file: Blob, name: string, read: string[]): Promise<Inventory> {
    return withinMemory(name, () => surveyWorkbook(file, name, read));
  }

  trim(file: Blob, name: string, kept: string[]): Promise<Omit<FileCopy, "sheets">> {
    return withinMemory(name, () => trimWorkbook(file, name, kept));
  }

  head(file: FileToRead): Promise<SheetHead | null> {
    return withinMemory(file.name, () => readHead(file));
  }

  preview(files: FileToRead[], recipe: Recipe, shown?: number): Promise<Preview> {
    return withinMemory(files.map(({ name }) => name).join(" with "), async () => {
      const { encoding, delimiter } = recipe.overrides;
      const grids = new Map<string, ParsedGrid>();
      const parsed: SheetedFile[] = [];
      for (const [index, file] of files.entries()) {
        const key = JSON.stringify([file.sha256, file.sheet, encoding, delimiter]);
        const grid = this.#grids.get(key) ?? (await this.#parse(files, index, recipe));
        grids.set(key, grid);
        parsed.push({ file, ...grid });
      }
      this.#grids = grids;
      return this.#previews.add(parsed, recipe, shown);
    });
  }

  async previewWindow(preview: number, file: number, block: CellRange, traced?: Traced): Promise<SheetWindow> {
    return this.#previews.window(preview, file, block, traced);
  }

  async previewRows(preview: number, offset: number, limit: number): Promise<Value[][]> {
    return this.#previews.rows(preview, offset, limit);
  }

  async loadPreview(preview: number): Promise<void> {
    this.#batches = this.#previews.batches(preview);
  }

  #parse(files: FileToRead[], index: number, { overrides }: Recipe): Promise<ParsedGrid> {
    return this.#parser.parse(files[index], overrides, (fraction) =>
      this.#onProgress((PARSING_SHARE * (index + fraction)) / files.length),
    );
  }

  close(): void {
    this.#previews.clear();
    this.#grids.clear();
    this.#parser.close();
    this.#batches = this.#book = undefined;
  }
}

/** Reads on the calling thread: in a worker, or in Node. `inflate` may do its part of that on another. */
export function createReader(inflate?: Inflate): SourceReader {
  return { start: (onProgress = (): void => undefined) => new LocalReading(onProgress, inflate) };
}
