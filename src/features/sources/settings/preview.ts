import { Queue } from "../../../core/queue.ts";
import { readOriginal, runJob } from "../../../core/reading-job.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import type { CellRange } from "../../../files/grid/sheet.ts";
import type { SheetHead } from "../../../files/preview/head.ts";
import type { Preview } from "../../../files/preview/previews.ts";
import type { SheetWindow } from "../../../files/preview/sheet-window.ts";
import type { Traced } from "../../../files/preview/traced-cells.ts";
import type { FileToRead, Reading } from "../../../files/reading.ts";
import type { RecipeColumn, SourceFile } from "../../../model/recipe.ts";
import type { Value } from "../../../model/table.ts";
import type { Source } from "../../../model/workspace.ts";
import type { TriedPlan } from "../reread.ts";
import {
  layoutKey,
  searchAfresh,
  settingsOf,
  shapeKey,
  withChanges,
  withChoices,
  withSavedColumns,
  withSavedTypes,
  type ImportSettings,
  type Proposal,
} from "./settings.ts";

export type { SpellingQuestion } from "../../../files/preview/spelling-questions.ts";
export type { FilePreview } from "../../../files/preview/previews.ts";
export type { SheetMark, SheetShape, SheetWindow, WindowCell } from "../../../files/preview/sheet-window.ts";
export type { CellRange, SheetHead };

export interface SourcePreview extends Preview {
  /** The columns before the settings' own changes to them, in the plan's order. */
  originals: RecipeColumn[];
  /** What `setRecipe` takes. Absent where the settings give no table. */
  proposal?: Proposal;
}

/** Tries settings on a source's files, and changes nothing. The files stay parsed until it is closed. */
export class Previewer {
  readonly #snapshot: Snapshot;
  readonly #source: Source;
  readonly #reading: Reading;
  readonly #calls = new Queue();
  readonly #blobs = new Map<string, Blob>();
  #found: { key: string; proposal: Proposal } | undefined;
  #shown: number | undefined;
  #turn = 0;

  constructor(snapshot: Snapshot, source: Source, onProgress?: (fraction: number) => void) {
    this.#snapshot = snapshot;
    this.#source = source;
    this.#reading = snapshot.reader.start(onProgress);
  }

  /** Gives undefined, and no error, if other settings are tried before these are done. */
  preview(settings: ImportSettings): Promise<SourcePreview | undefined> {
    const turn = ++this.#turn;
    return this.#calls.run(async () => {
      try {
        const preview = turn === this.#turn ? await this.#try(settings) : undefined;
        if (turn !== this.#turn) return undefined;
        this.#shown = preview?.id;
        return preview;
      } catch (error) {
        if (turn === this.#turn) throw error;
        return undefined;
      }
    });
  }

  /** The first rows of one file, to ask for before the first preview. Null where they cannot be had sooner than that. */
  head(file: number): Promise<SheetHead | null> {
    return this.#calls.run(async () => this.#reading.head(await this.#toRead(this.#source.files[file])));
  }

  readWindow({ id }: Preview, file: number, block: CellRange, traced?: Traced): Promise<SheetWindow> {
    return this.#calls.run(() => this.#reading.previewWindow(id, file, block, traced));
  }

  readRows({ id }: Preview, offset: number, limit: number): Promise<Value[][]> {
    return this.#calls.run(() => this.#reading.previewRows(id, offset, limit));
  }

  /** With this, `setRecipe` parses nothing again. Cancelling it stops between batches, and leaves the files parsed. */
  tried({ id, plan }: Preview): TriedPlan | undefined {
    const lent = { open: (): Reading => this.#reading, close: (): void => undefined };
    const withRows: TriedPlan["withRows"] = (control, job) =>
      this.#calls.run(async () => {
        await this.#reading.loadPreview(id);
        return runJob(lent, control, job);
      });
    return plan && { plan, withRows };
  }

  close(): void {
    this.#turn++;
    this.#reading.close();
  }

  async #try(settings: ImportSettings): Promise<SourcePreview> {
    const source = this.#source;
    const saved = settingsOf(source);
    const key = layoutKey(settings) + shapeKey(settings);
    let base: Proposal = source;
    if (key === this.#found?.key) base = this.#found.proposal;
    else if (key !== layoutKey(saved) + shapeKey(saved)) {
      // The columns are found first, so that the settings can name and type those that are new.
      const isMoved = layoutKey(settings) !== layoutKey(saved);
      const fresh = await this.#read(isMoved ? searchAfresh(source, settings) : withChoices(source, settings));
      if (!fresh.plan) return { ...fresh, originals: [] };
      const { files, recipe } = isMoved
        ? withSavedColumns(source.recipe, fresh.plan)
        : withSavedTypes(source.recipe, fresh.plan);
      base = { files, recipe: { ...recipe, overrides: source.recipe.overrides } };
      this.#found = { key, proposal: base };
    }
    const proposal = withChanges(base, settings);
    const { plan, ...preview } = await this.#read(proposal);
    if (!plan) return { ...preview, originals: [] };
    const byName = new Map(proposal.recipe.columns.map(({ name }, index) => [name, base.recipe.columns[index]]));
    const originals = plan.recipe.columns.map((column) => byName.get(column.name) ?? column);
    return { ...preview, plan, originals, proposal };
  }

  async #read({ files, recipe }: Proposal): Promise<Preview> {
    const toRead = [];
    for (const file of files) toRead.push(await this.#toRead(file));
    return this.#reading.preview(toRead, recipe, this.#shown);
  }

  async #toRead(file: SourceFile): Promise<FileToRead> {
    const blob = this.#blobs.get(file.sha256) ?? (await readOriginal(this.#snapshot, file));
    this.#blobs.set(file.sha256, blob);
    return { ...file, blob };
  }
}
