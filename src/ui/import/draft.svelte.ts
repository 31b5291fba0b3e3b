import { readPage } from "../../core/rows.ts";
import type { Session } from "../../core/session/session.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { rangeOf, withEnd, withOverrides, withRange, withSheet } from "../../features/sources/settings/choices.ts";
import {
  Previewer,
  type FilePreview,
  type SheetHead,
  type SourcePreview,
} from "../../features/sources/settings/preview.ts";
import { readRange, spellRange, type TableRange } from "../../features/sources/settings/range.ts";
import { savedPlan } from "../../features/sources/settings/saved.ts";
import { setRecipe } from "../../features/sources/settings/set-recipe.ts";
import { settingsOf, type ColumnChange, type ImportSettings } from "../../features/sources/settings/settings.ts";
import type { Overrides, RecipeColumn } from "../../model/recipe.ts";
import { messageOf } from "../../model/refusal.ts";
import type { Value } from "../../model/table.ts";
import type { Source } from "../../model/workspace.ts";

/** The settings that a person is trying on a source, and the last preview that they gave. */
export class ImportDraft {
  readonly source: Source;
  readonly previewer: Previewer;
  readonly #session: Session;
  /** As it was when the screen opened. */
  readonly #snapshot: Snapshot;
  #settings: ImportSettings;
  #preview = $state.raw<SourcePreview>();
  #head = $state.raw<{ file: number; head: SheetHead | null }>();
  #failure = $state<string>();
  #isReading = $state(true);
  #fraction = $state(0);
  /** What is in the range's field, where that is no range. */
  #mistyped = $state.raw<{ text: string; problem: string }>();
  #isTouched = $state(false);
  #refreshing: Promise<void>;
  #applying: Promise<void> | undefined;

  /** `file` is the one that is shown first. */
  constructor(session: Session, source: Source, file: number) {
    this.#session = session;
    this.#snapshot = session.snapshot;
    this.source = source;
    this.previewer = new Previewer(session.snapshot, source, (fraction) => (this.#fraction = fraction));
    this.#settings = $state.raw(settingsOf(source));
    if (savedPlan(source)) {
      // The preview reports a file that cannot be read.
      this.previewer.head(file).then(
        (head) => (this.#head = { file, head }),
        () => undefined,
      );
    }
    this.#refreshing = this.#refresh();
  }

  get settings(): ImportSettings {
    return this.#settings;
  }

  /** While new settings are read, or cannot be, this is the preview of earlier ones. */
  get preview(): SourcePreview | undefined {
    return this.#preview;
  }

  /** Until the first preview has come, it is the saved one. */
  get plan(): SourcePreview["plan"] {
    if (this.#preview) return this.#preview.plan;
    return this.#isReading ? savedPlan(this.source) : undefined;
  }

  /** The plan's columns before the settings' own changes to them. */
  get originals(): RecipeColumn[] {
    return this.#preview?.originals ?? this.source.recipe.columns;
  }

  /** The first rows of a file, until the first preview has come. */
  headOf(file: number): SheetHead | undefined {
    return (!this.#preview && this.#head?.file === file && this.#head.head) || undefined;
  }

  /** Rows of the plan's table. */
  async readRows(offset: number, limit: number): Promise<Value[][]> {
    if (this.#preview) return this.previewer.readRows(this.#preview, offset, limit);
    return (await readPage(this.#snapshot, this.source.id, offset, limit)).rows;
  }

  get isReading(): boolean {
    return this.#isReading;
  }

  get fraction(): number {
    return this.#fraction;
  }

  get isTouched(): boolean {
    return this.#isTouched;
  }

  rangeText(file: number): string {
    return this.#mistyped?.text ?? spellRange(rangeOf(this.#settings, file));
  }

  get rangeProblem(): string | undefined {
    return this.#mistyped?.problem;
  }

  /** Why the settings give no table. */
  get problem(): string | undefined {
    return this.#failure ?? this.#preview?.problem;
  }

  /** Whether the preview shows just what the controls say. */
  get isCurrent(): boolean {
    return !this.#isReading && this.problem === undefined && this.#mistyped === undefined;
  }

  /** Waits for the preview of the present settings. */
  settled(): Promise<void> {
    return this.#refreshing;
  }

  change(edit: (settings: ImportSettings) => ImportSettings): void {
    this.#settings = edit(this.#settings);
    this.#isTouched = true;
    this.#refreshing = this.#refresh();
  }

  override(changes: Overrides): void {
    this.change((settings) => withOverrides(settings, changes));
  }

  setSheet(file: number, sheet: string): void {
    this.#mistyped = undefined;
    this.change((settings) => withSheet(settings, file, sheet));
  }

  setRange(file: number, range: TableRange | undefined): void {
    this.#mistyped = undefined;
    this.change((settings) => withRange(settings, file, range));
  }

  endAt(file: number, shown: FilePreview, row: number): void {
    this.#mistyped = undefined;
    this.change((settings) => withEnd(settings, file, shown, row));
  }

  typeRange(file: number, text: string): void {
    this.#isTouched = true;
    try {
      this.setRange(file, readRange(text));
    } catch (error) {
      this.#mistyped = { text, problem: messageOf(error) };
    }
  }

  /** A column as the controls have it. */
  column(original: RecipeColumn): RecipeColumn {
    return { ...original, ...this.#settings.columns.get(original.name) };
  }

  rename(original: RecipeColumn, name: string): void {
    this.#changeColumn(original, { name });
  }

  choose(original: RecipeColumn, choice: RecipeColumn["chosen"]): void {
    this.#changeColumn(original, { chosen: { ...this.column(original).chosen, ...choice } });
  }

  /** Back to the settings that the source has. */
  revert(): void {
    this.#mistyped = undefined;
    this.change(() => settingsOf(this.source));
    this.#isTouched = false;
  }

  /** Gives the source the settings of a preview. */
  async apply(preview: SourcePreview, evenIfCellsBreak: boolean | undefined): Promise<void> {
    const options = { evenIfCellsBreak, tried: this.previewer.tried(preview) };
    await (this.#applying = preview.proposal && setRecipe(this.#session, this.source, preview.proposal, options));
  }

  /** Frees the parsed files, once what is being applied has taken its rows from them. */
  async close(): Promise<void> {
    await this.#applying?.catch(() => undefined);
    this.previewer.close();
  }

  #changeColumn({ name }: RecipeColumn, change: ColumnChange): void {
    const { columns } = this.#settings;
    // eslint-disable-next-line svelte/prefer-svelte-reactivity -- It is replaced, never changed.
    const changed = new Map([...columns, [name, { ...columns.get(name), ...change }]]);
    this.change((settings) => ({ ...settings, columns: changed }));
  }

  async #refresh(): Promise<void> {
    this.#isReading = true;
    try {
      const preview = await this.previewer.preview(this.#settings);
      if (!preview) return;
      this.#preview = preview;
      this.#failure = undefined;
    } catch (error) {
      this.#failure = messageOf(error);
    }
    this.#isReading = false;
  }
}
