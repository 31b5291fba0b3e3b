import { MAX_COLUMNS } from "../../../files/grid/limits.ts";
import { ownRange } from "../../../files/plan/inherited-range.ts";
import type { FilePreview } from "../../../files/preview/previews.ts";
import type { WindowCell } from "../../../files/preview/sheet-window.ts";
import { columnLabel } from "../../../files/table/headings.ts";
import { withAnswer, type Question } from "../../../model/question.ts";
import type { Overrides, RecipeColumn } from "../../../model/recipe.ts";
import { likenessText, type RowRule } from "../../../model/reshaping.ts";
import type { TableRange } from "./range.ts";
import type { FileChoices, ImportSettings } from "./settings.ts";

export { columnLabel };
export type Likeness = Omit<RowRule, "keep">;

const MOST_TEXTS_OFFERED = 6;
const LONGEST_TEXT_OFFERED = 200;

/** An empty list, like `undefined`, takes a setting away. */
export function withOverrides(settings: ImportSettings, changes: Overrides): ImportSettings {
  const entries = Object.entries({ ...settings.overrides, ...changes });
  const isSet = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : value !== undefined);
  return { ...settings, overrides: Object.fromEntries(entries.filter(([, value]) => isSet(value))) };
}

function withFile(settings: ImportSettings, file: number, changes: Partial<FileChoices>): ImportSettings {
  return { ...settings, files: settings.files.with(file, { ...settings.files[file], ...changes }) };
}

export function rangeOf({ files, overrides }: ImportSettings, file: number): TableRange | undefined {
  return ownRange(files[file], overrides);
}

/** The range holds as it stands for this file. Those with none of their own follow its header and columns. */
export function withRange(settings: ImportSettings, file: number, range: TableRange | undefined): ImportSettings {
  const files = settings.files.map((each, index) => {
    const own = index === file ? range : rangeOf(settings, index);
    return { ...each, range: own, inheritedRange: own ? undefined : range };
  });
  return withOverrides({ ...settings, files }, { range });
}

/** Where one file ends says nothing of any other. */
export function withEnd(
  settings: ImportSettings,
  file: number,
  { found, searched }: FilePreview,
  lastRow: number,
): ImportSettings {
  const { firstColumn = 1, lastColumn = MAX_COLUMNS } = searched ?? {};
  const start = { firstRow: found?.firstRow ?? 1, firstColumn, ...(lastColumn < MAX_COLUMNS && { lastColumn }) };
  return withFile(settings, file, { range: { ...(rangeOf(settings, file) ?? start), lastRow } });
}

/** Row numbers belong to the sheet that they were chosen on. */
export function withSheet(settings: ImportSettings, file: number, sheet: string): ImportSettings {
  const moved = withFile({ ...settings, sheets: settings.sheets.with(file, sheet) }, file, { chosenRows: undefined });
  if (settings.files.length === 1) return withOverrides(withRange(moved, file, undefined), { headerRows: undefined });
  return withFile(moved, file, { range: undefined, inheritedRange: settings.overrides.range });
}

export function withAnswerTo(settings: ImportSettings, question: Question, value: string): ImportSettings {
  const { files, recipe } = withAnswer(
    { files: settings.files, recipe: { answers: settings.answers } },
    question,
    value,
  );
  return { ...settings, files, answers: recipe.answers };
}

/** `undefined` leaves the row to the rules again. */
export function withRow(
  settings: ImportSettings,
  file: number,
  row: number,
  keep: boolean | undefined,
): ImportSettings {
  const others = settings.files[file].chosenRows?.filter((each) => each.row !== row) ?? [];
  const chosenRows = keep === undefined ? others : [...others, { row, keep }].sort((a, b) => a.row - b.row);
  return withFile(settings, file, { chosenRows: chosenRows.length > 0 ? chosenRows : undefined });
}

export function withRowRule(settings: ImportSettings, rule: RowRule): ImportSettings {
  const others = settings.overrides.rowRules?.filter((each) => likenessText(each) !== likenessText(rule)) ?? [];
  return withOverrides(settings, { rowRules: [...others, rule] });
}

/** What other rows could have in common with this one: its first words, or its first gap. */
export function likenessesOf(
  cells: readonly WindowCell[],
  { columns }: FilePreview,
  { fillDown = [] }: Overrides = {},
): Likeness[] {
  // A rule goes by the file's own cells, so a label that is filled down would stand for its first row alone.
  const textAt = (position: number): string => cells.find(({ column }) => column === position)?.text.trim() ?? "";
  const all = columns
    .filter(({ label }) => !fillDown.includes(label))
    .map(({ position, label }) => ({ column: label, text: textAt(position) }));
  // A rule finds its column by the header, so one that repeats stands for its first column only.
  const named = all.filter(({ column }, at) => all.findIndex((each) => each.column === column) === at);
  const words = named.filter(({ text }) => /\p{L}|^[^\d]+$/u.test(text) && text.length <= LONGEST_TEXT_OFFERED);
  const numbered = words.slice(0, 1).filter(({ text }) => /\d/.test(text));
  return [
    ...words.slice(0, MOST_TEXTS_OFFERED),
    ...numbered.map((each) => ({ ...each, anyNumber: true as const })),
    ...named.filter(({ text }) => text === "").slice(0, 2),
  ];
}

export function withMerge(settings: ImportSettings, column: RecipeColumn, into: RecipeColumn): ImportSettings {
  const added = [columnLabel(column), ...(column.aliases ?? [])].map((from) => ({ from, into: columnLabel(into) }));
  return withOverrides(settings, { merges: [...(settings.overrides.merges ?? []), ...added] });
}

/** The headers of the run of periods that a column belongs to. None, if it is no period. */
export function periodsLike(column: RecipeColumn, { columns }: FilePreview): string[] {
  const { pattern } = columns.find(({ label }) => label === column.header) ?? {};
  const run = columns.filter((each) => pattern !== undefined && each.pattern === pattern).map(({ label }) => label);
  return run.length > 1 || pattern?.includes("<month>") ? run : [];
}
