import type { SourcePlan } from "../../../files/reading.ts";
import { familyOf, TEXT } from "../../../files/typing/column/column-type.ts";
import { headersOf } from "../../../files/typing/match-columns.ts";
import { AS_NULL, misfitQuestionId } from "../../../files/typing/misfits.ts";
import { checkName } from "../../../model/naming.ts";
import { originColumns } from "../../../model/origin-columns.ts";
import type { Answers } from "../../../model/question.ts";
import type { Overrides, Recipe, RecipeColumn, SourceFile } from "../../../model/recipe.ts";
import { Refusal } from "../../../model/refusal.ts";
import type { Source } from "../../../model/workspace.ts";
import { foldName } from "../../../sql/names.ts";
import { spellRange } from "./range.ts";

export type ColumnChange = Partial<Pick<RecipeColumn, "name" | "chosen">>;

export type FileChoices = Pick<SourceFile, "sha256" | "range" | "inheritedRange" | "chosenRows" | "answers">;

/** What a person has set on the import screen. */
export interface ImportSettings {
  /** One for each file. */
  sheets: (string | null)[];
  files: FileChoices[];
  overrides: Overrides;
  answers: Answers | undefined;
  /** By the name that the column has without the change. A change outlasts a range that leaves its column out. */
  columns: ReadonlyMap<string, ColumnChange>;
}

/** All that a reading needs but the files' bytes. */
export interface Proposal {
  files: SourceFile[];
  recipe: Recipe;
}

export function settingsOf({ files, recipe }: Source): ImportSettings {
  return {
    sheets: files.map(({ sheet }) => sheet),
    files: files.map(({ sha256, range, inheritedRange, chosenRows, answers }) => {
      return { sha256, range, inheritedRange, chosenRows, answers };
    }),
    overrides: recipe.overrides,
    answers: recipe.answers,
    columns: new Map(),
  };
}

/** Equal for settings that look for the same headers in the same way. */
function searchKey({ sheets, overrides }: ImportSettings): string {
  const { range, headerRows, encoding, delimiter, keepAllRows } = overrides;
  return JSON.stringify([sheets, spellRange(range), headerRows, encoding, delimiter, keepAllRows]);
}

/** Equal for settings that find the same cells. */
export function layoutKey(settings: ImportSettings): string {
  return JSON.stringify([searchKey(settings), settings.files.map(({ range }) => spellRange(range))]);
}

/** Equal for settings that make the same columns of those cells. */
export function shapeKey({ files, answers, overrides: { rowRules, merges, unpivot } }: ImportSettings): string {
  return JSON.stringify([files.map((file) => [file.answers, file.chosenRows]), answers, rowRules, merges, unpivot]);
}

/** With all of the settings but those of single columns. */
export function withChoices(
  { files, recipe }: Proposal,
  { files: choices, overrides, answers }: ImportSettings,
): Proposal {
  const { besideRange, ...rest } = recipe;
  return {
    files: files.map((file, index) => ({ ...file, ...choices[index] })),
    recipe: { ...rest, overrides, ...(answers && { answers }), ...(overrides.range && besideRange && { besideRange }) },
  };
}

/** A saved type only ever widens, so it must go when the reading that gave it was wrong. */
function untyped(column: RecipeColumn): RecipeColumn {
  return { ...column, type: TEXT, undecided: true, storedAsText: undefined };
}

/** Forgets where the table was and which headers it had, since those would lead the search back to the same place. */
export function searchAfresh(source: Source, settings: ImportSettings): Proposal {
  const { files, recipe } = withChoices(source, settings);
  const { sheets, overrides } = settings;
  const changed = sheets.findLast((sheet, index) => sheet !== files[index].sheet);
  // A range that stays is fitted to each later file by the saved headers, and one file's end moves no header.
  const keepsRange = overrides.range && spellRange(overrides.range) === spellRange(source.recipe.overrides.range);
  const keepsHeaders = keepsRange || searchKey(settings) === searchKey(settingsOf(source));
  // The delimiter is found again, but a guess must not replace the encoding that a file was stored with.
  const keepsEncoding = overrides.encoding === source.recipe.overrides.encoding;
  const keptText = ({ text }: SourceFile): SourceFile["text"] =>
    text && keepsEncoding ? { encoding: text.encoding, delimiter: "" } : undefined;
  return {
    files: files.map((file, index) => ({ ...file, sheet: sheets[index], text: keptText(file), account: undefined })),
    recipe: {
      ...recipe,
      sheet: changed ?? recipe.sheet,
      columns: recipe.columns.filter(({ aliases }) => keepsHeaders || aliases?.length),
    },
  };
}

/** Gives newly found columns the names and choices of the saved ones with the same headers. */
export function withSavedColumns(saved: Recipe, { files, recipe }: SourcePlan): Proposal {
  const free = new Set(saved.columns);
  const pairs = recipe.columns.map((column) => {
    const [key] = headersOf(column);
    const old = [...free].find((each) => (key ? headersOf(each).includes(key) : each.position === column.position));
    if (old) free.delete(old);
    return { column, old, place: old ? saved.columns.indexOf(old) : -1 };
  });
  // Cells that take columns by their place rely on the saved order.
  if (pairs.every(({ old }) => old)) pairs.sort((a, b) => a.place - b.place);
  const columns = pairs.map(({ column, old }) =>
    untyped(old ? { ...old, spelling: saved.sheet === recipe.sheet ? old.spelling : {} } : { ...column, spelling: {} }),
  );
  return { files, recipe: { ...recipe, columns } };
}

/** The columns that a plan found, each as it was saved: a setting that is tried and taken back must teach them nothing. */
export function withSavedTypes(saved: Recipe, { files, recipe }: SourcePlan): Proposal {
  const byName = new Map(saved.columns.map((column) => [column.name, column]));
  const columns = recipe.columns.map((column) => byName.get(column.name) ?? { ...untyped(column), spelling: {} });
  return { files, recipe: { ...recipe, columns } };
}

function checkColumnNames(recipe: Recipe): void {
  const taken = new Set(originColumns(recipe).map(({ name }) => foldName(name)));
  for (const { name } of recipe.columns) {
    if (taken.has(foldName(name))) throw new Refusal("name-taken", `Two columns are called ${name}. Rename one.`);
    taken.add(foldName(name));
  }
}

/** A type that is chosen here shows what it cannot hold in these files, so only a later file need ask. */
function withMisfitsSeen(files: SourceFile[], retyped: RecipeColumn[]): SourceFile[] {
  const seen = Object.fromEntries(retyped.map((column) => [misfitQuestionId(column), AS_NULL]));
  return retyped.length > 0 ? files.map((file) => ({ ...file, answers: { ...seen, ...file.answers } })) : files;
}

export function withChanges(base: Proposal, settings: ImportSettings): Proposal {
  const { recipe } = base;
  const { overrides, columns: changes } = settings;
  const columns = recipe.columns.map((column) => {
    const { name = column.name, chosen = column.chosen } = changes.get(column.name) ?? {};
    if (name !== column.name) checkName(name);
    const isRespelled = (["decimalMark", "dateOrder"] as const).some(
      (field) =>
        chosen?.[field] !== column.chosen?.[field] ||
        (column.spelling[field] && overrides[field] !== recipe.overrides[field]),
    );
    const next = { ...column, name, ...(chosen && { chosen }) };
    // An answer that is taken back must not live on as something that the files have shown.
    if (isRespelled) return { ...untyped(next), spelling: {} };
    return chosen?.type !== column.chosen?.type || overrides.allText !== recipe.overrides.allText
      ? untyped(next)
      : next;
  });
  const next = withChoices(base, settings);
  const changed = { ...next.recipe, columns };
  checkColumnNames(changed);
  const retyped = columns.filter(({ chosen }, at) => {
    const before = recipe.columns[at].chosen;
    return familyOf(chosen?.type) === "number" && (chosen?.type !== before?.type || chosen?.round !== before?.round);
  });
  return { files: withMisfitsSeen(next.files, retyped), recipe: changed };
}
