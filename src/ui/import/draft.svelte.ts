import type { Session } from "../../core/session/session.ts";
import { rangeOf, withEnd, withOverrides, withRange, withSheet } from "../../features/sources/settings/choices.ts";
import { Previewer, type FilePreview, type SourcePreview } from "../../features/sources/settings/preview.ts";
import { readRange, spellRange, type TableRange } from "../../features/sources/settings/range.ts";
import { settingsOf, type ColumnChange, type ImportSettings } from "../../features/sources/settings/settings.ts";
import type { Overrides, RecipeColumn } from "../../model/recipe.ts";
import { messageOf } from "../../model/refusal.ts";
import type { Source } from "../../model/workspace.ts";

/** The settings that a person is trying on a source, and the last preview that they gave. */
export class ImportDraft {
  readonly source: Source;
  readonly previewer: Previewer;
  #settings: ImportSettings;
  #preview = $state.raw<SourcePreview>();
  #failure = $state<string>();
  #isReading = $state(true);
  #fraction = $state(0);
  /** What is in the range's field, where that is no range. */
  #mistyped = $state.raw<{ text: string; problem: string }>();
  #isTouched = $state(false);
  #refreshing: Promise<void>;

  constructor(session: Session, source: Source) {
    this.source = source;
    this.previewer = new Previewer(session.snapshot, source, (fraction) => (this.#fraction = fraction));
    this.#settings = $state.raw(settingsOf(source));
    this.#refreshing = this.#refresh();
  }

  get settings(): ImportSettings {
    return this.#settings;
  }

  /** While new settings are read, or cannot be, this is the preview of earlier ones. */
  get preview(): SourcePreview | undefined {
    return this.#preview;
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
