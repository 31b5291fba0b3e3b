import { fileLabels } from "../../model/file-names.ts";
import { originColumns } from "../../model/origin-columns.ts";
import { openQuestions, withAnswer, type Question } from "../../model/question.ts";
import type { Notice, Recipe, SourceFile } from "../../model/recipe.ts";
import type { SourceTable } from "../../model/table.ts";
import { counted } from "../../model/wording.ts";
import { BufferPool } from "../grid/buffer-pool.ts";
import type { FileGrid } from "../grid/file-grid.ts";
import type { Grid } from "../grid/grid.ts";
import { emptyFile, MAX_TABLE_CELLS, tooLarge } from "../grid/limits.ts";
import { asMeant } from "../meaning/meant.ts";
import { withSides } from "../meaning/sides.ts";
import { knownHeaders, reshape, reshapingOf } from "../reshape/reshape.ts";
import { tableNotices } from "../table/account.ts";
import { Asking, type Ask } from "../table/asking.ts";
import { choiceOf, otherTableNotices } from "../table/choose-block.ts";
import { decidingBy } from "../table/chosen-rows.ts";
import { accountOf } from "../table/left-out.ts";
import { cellsOf, findTable, type FoundTable, type TableColumn } from "../table/table.ts";
import type { ColumnPart } from "../typing/column/part.ts";
import { profileColumn, type TypeProfile } from "../typing/column/profile.ts";
import type { Decision } from "../typing/decide.ts";
import { matchColumns, type ColumnMatch } from "../typing/match-columns.ts";
import { decideAsStored, findAsStored } from "./as-stored.ts";
import { mayHideDates, withFileFormat } from "./column-formats.ts";
import { columnNotices, withSpellingsAsked } from "./differences.ts";
import { askIfEmptied, driftNotices } from "./drift.ts";
import { effectsOf, summariseTable } from "./effects.ts";
import { rangeNotices, Ranges } from "./inherited-range.ts";
import { mannersOf } from "./manners.ts";
import { asksOf, checkOriginNames, periodNotices, type FileToRead, type Member, type StoredFiles } from "./members.ts";
import { settleOverlaps } from "./overlap.ts";
import { settleRenames } from "./renamed.ts";
import { settleSummarySheets } from "./summary-sheets.ts";
import { versionOf } from "./version.ts";

/** Trying a choice plans the whole source again. The other questions get their effects as their turn comes. */
const MOST_TRIED = 5;
const MOST_CELLS_TRIED = 200_000;

export interface ParsedFile extends FileGrid {
  file: FileToRead;
}

/** Everything about a source but its rows. Planning again from its files and recipe gives the same table. */
export interface SourcePlan {
  files: SourceFile[];
  recipe: Recipe;
  notices: Notice[];
  questions: Question[];
  table: SourceTable;
}

/** A plan, and what it takes to produce its rows. */
export interface Planned {
  plan: SourcePlan;
  tables: FoundTable[];
  decisions: Decision[];
}

function tableOf({ file, grid, text }: ParsedFile, recipe: Recipe, ranges: Ranges, ask: Ask): FoundTable {
  const headers = knownHeaders(recipe);
  const overrides = ranges.overridesFor({ file, grid });
  const hints = {
    deciding: decidingBy(file, recipe),
    headers,
    file,
    table: recipe.table,
    headerRows: overrides.headerRows === undefined && !overrides.range ? file.account?.headerRows : undefined,
    decimalMark: recipe.overrides.decimalMark ?? (text?.delimiter === ";" ? "," : "."),
  };
  const table = findAsStored(grid, file, recipe, ask, (asking, pin) =>
    findTable(grid, { ...overrides, ...pin?.overrides }, { ...hints, ask: asking, ...pin?.hints }),
  );
  if (!table) throw emptyFile(file.sheet === null ? file.name : `Sheet ${file.sheet} of ${file.name}`);
  return reshape(ranges.narrow(table), recipe, ask);
}

/** The headers that the recipe finds in a file, without typing it. */
export function headersIn(parsed: ParsedFile, recipe: Recipe): string[] {
  const ranges = new Ranges([parsed], recipe, knownHeaders(recipe));
  return tableOf(parsed, recipe, ranges, new Asking(recipe).about(parsed.file)).columns.map(({ header }) => header);
}

/** By grid, and then by the cells' place. A file is planned again for each choice, and once it is told where to go. */
const profiles = new WeakMap<Grid, Map<string, TypeProfile | undefined>>();

function profileOf(table: FoundTable, column: TableColumn, scratch: BufferPool): TypeProfile | undefined {
  const { grid, rows, evenWidth } = table;
  const known = profiles.get(grid) ?? new Map<string, TypeProfile | undefined>();
  const key = String([rows[0], rows.length, column.position]);
  const isOneBlock = evenWidth !== undefined && !column.cells && column.fills.length === 0;
  if (isOneBlock && known.has(key)) return known.get(key);
  scratch.reset();
  const profile = profileColumn(grid, cellsOf(table, column, 0, rows.length, scratch.allocate));
  if (isOneBlock) profiles.set(grid, known.set(key, profile));
  return profile;
}

function partsOf({ text }: ParsedFile, { file, label, table, ask }: Member, allText: boolean): Map<number, ColumnPart> {
  const scratch = new BufferPool();
  const neighbours = table.columns.map((column) => (allText ? undefined : profileOf(table, column, scratch)));
  const shared = { file: label, table, delimiter: text?.delimiter, neighbours, ask, recorded: file.recorded };
  return new Map(
    table.columns.map((column, index) => [column.position, { ...shared, column, profile: neighbours[index] }]),
  );
}

function describeFile(
  parsed: ParsedFile,
  { table, label }: Member,
  index: number,
  matches: ColumnMatch[],
): [SourceFile, Notice[]] {
  const { name, sha256, size, importedAt, modifiedAt, sheet, drift, inheritedRange, answers, trimmedFrom } =
    parsed.file;
  const columns = matches.map(({ inFiles }) => inFiles[index]?.position ?? null);
  const names = new Map(columns.map((position, at) => [position, matches[at].column.name]));
  const asFound = table.asFound ?? table;
  const nameOf = (position: number): string =>
    names.get(position) ?? asFound.columns.find((column) => column.position === position)?.header ?? "";
  const found = {
    rowCount: table.rows.length,
    ...(parsed.text && { text: parsed.text }),
    columns,
    account: accountOf(asFound, nameOf),
    ...reshapingOf(parsed.file, table),
    ...(modifiedAt && { modifiedAt }),
    ...(trimmedFrom && { trimmedFrom }),
    ...(drift && { drift }),
    ...(inheritedRange && { inheritedRange }),
    ...(answers && { answers }),
    ...(parsed.file.recorded && { recorded: true as const }),
    ...(table.isPinned && { pinned: true as const }),
  };
  const notices = [...parsed.notices, ...tableNotices(asFound, nameOf)].map((notice) => ({ ...notice, file: label }));
  return [{ name, sha256, size, importedAt, sheet, ...found }, notices];
}

/**
 * Finds each file's table, lines their columns up with the recipe's, and types each column over all the files.
 * With `after`, it is the plan of just the rows that these files add. `finding` is the recipe that finds the tables.
 */
export async function planByAnswers(
  parsed: ParsedFile[],
  recipe: Recipe,
  after?: StoredFiles,
  finding = recipe,
): Promise<Planned> {
  const asking = new Asking(recipe);
  const toRead = parsed.map(({ file }) => file);
  const [asks, fileNames] = [asksOf(toRead, asking), fileLabels(toRead)];
  const ranges = new Ranges(parsed, finding, knownHeaders(finding));
  const find = (file: ParsedFile, ask: Ask): FoundTable => tableOf(file, finding, ranges, ask);
  const stored = withSides(parsed, recipe, asks, find).map((each, index) => find(each, asks[index]));
  const membersOf = (found: FoundTable[]): Member[] =>
    toRead.map((file, at) => ({ file, label: fileNames[at], table: found[at], ask: asks[at] }));
  checkOriginNames(recipe);
  const origins = originColumns(recipe);
  const matches = matchColumns(
    recipe.columns,
    stored,
    origins.map(({ name }) => name),
  );
  const renamed = settleRenames(matches, membersOf(stored), recipe);
  // A rule that names a column must hold under its new header now, as it will at every later reading.
  if (renamed !== recipe && finding === recipe) return planByAnswers(parsed, recipe, after, renamed);
  const present = matches.filter(({ inFiles }) => inFiles.some(Boolean));
  const tables = asMeant(stored, present, parsed, asks);
  const members = membersOf(tables);
  members.forEach(askIfEmptied);
  const countRows = (): number => tables.reduce((sum, { rows }) => sum + rows.length, 0);
  if (countRows() * present.length > MAX_TABLE_CELLS) {
    const size = `${counted(countRows(), "row")} of ${counted(present.length, "column")}`;
    throw tooLarge(fileNames.join(" with "), `it makes ${size}, and the limit is ${counted(MAX_TABLE_CELLS, "cell")}`);
  }

  const parts = parsed.map((each, index) => partsOf(each, members[index], recipe.overrides.allText === true));
  const decisions = present.map(({ column, inFiles }) =>
    decideAsStored(
      column,
      withSpellingsAsked(
        column,
        parts.flatMap((byPosition, index) => byPosition.get(inFiles[index]?.position ?? 0) ?? []),
        recipe.overrides,
      ),
      recipe.overrides,
    ),
  );
  const shared = decisions.filter(
    (_, at) =>
      tables.every((_, file) => present[at].inFiles[file]) && !after?.files.some(({ columns }) => !columns?.[at]),
  );
  const repeats = [...settleSummarySheets(members, shared), ...settleOverlaps(members, shared, after)];
  const described = parsed.map((each, index) => describeFile(each, members[index], index, present));
  const files = described.map(([file]) => file);
  const copies = fileNames.filter((_, at) => toRead[at].trimmedFrom);
  const columns = await Promise.all(decisions.map((decision) => withFileFormat(decision, copies)));
  const { table: wanted, ...settings } = recipe;
  const choice = choiceOf(wanted, tables[0]);
  const notices = [
    ...files.flatMap((_, index) => driftNotices(files, index, columns)),
    ...repeats,
    ...present.flatMap((match) => columnNotices(match, fileNames)),
    ...members.flatMap((member) => periodNotices(member, recipe)),
    ...files.flatMap((file) => rangeNotices(file, recipe.overrides)),
    ...tables.flatMap((table, index) => otherTableNotices(table, choice, fileNames[index])),
    ...described.flatMap(([, ofFile]) => ofFile),
    ...decisions.flatMap((decision) => decision.notices),
  ];
  const version = await versionOf(files, tables, decisions, recipe, after?.version);
  // One file is as quick to read again as to build on.
  const mayBeBuiltOn = (members.length > 1 || after) && !columns.some(mayHideDates);
  const manners = mayBeBuiltOn && (await mannersOf(members, decisions, recipe.overrides));
  const typed = [...columns, ...origins];
  const table = {
    version,
    columns: typed.map(({ name, type }) => ({ name, type })),
    rowCount: countRows(),
    ...(manners && { manners }),
  };
  return {
    plan: {
      files,
      recipe: {
        ...settings,
        ...(choice && { table: choice }),
        columns,
        ...(ranges.beside && { besideRange: ranges.beside }),
      },
      notices,
      questions: asking.questions,
      table,
    },
    tables,
    decisions,
  };
}

/** Each choice is tried by planning again, so that the sum on its button is the sum that a click gives. */
export async function planSource(parsed: ParsedFile[], recipe: Recipe): Promise<Planned> {
  const planned = await planByAnswers(parsed, recipe);
  const { rowCount, columns } = planned.plan.table;
  const open = openQuestions(planned.plan).slice(0, rowCount * columns.length > MOST_CELLS_TRIED ? 1 : MOST_TRIED);
  const present = open.length > 0 ? summariseTable(planned) : new Map();
  for (const question of open) {
    const summaries = [present];
    for (const { value } of question.choices.slice(1)) {
      const tried = withAnswer({ files: parsed.map(({ file }) => file), recipe }, question, value);
      const files = parsed.map((each, index) => ({ ...each, file: tried.files[index] }));
      summaries.push(summariseTable(await planByAnswers(files, tried.recipe)));
    }
    const effects = effectsOf(summaries, question.column);
    question.choices = question.choices.map((choice, index) => ({ ...choice, effect: effects[index] }));
  }
  return planned;
}
