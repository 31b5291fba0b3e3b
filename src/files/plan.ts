import { counted } from "../model/counted.ts";
import { sha256Of } from "../model/hash.ts";
import { openQuestions, withAnswer } from "../model/question.ts";
import type { Notice, Recipe, SourceFile } from "../model/recipe.ts";
import { Refusal } from "../model/refusal.ts";
import { foldName } from "../sql/names.ts";
import { Asking, type Ask } from "./asking.ts";
import { columnNotices, spellingNotices } from "./differences.ts";
import { driftNotices } from "./drift.ts";
import { effectsOf, summarise } from "./effects.ts";
import { rangeNotices, Ranges } from "./inherited-range.ts";
import { emptyFile, MAX_TABLE_CELLS, tooLarge } from "./limits.ts";
import { matchColumns, type Match } from "./match-columns.ts";
import { asMeant } from "./meaning/meant.ts";
import { withSides } from "./meaning/sides.ts";
import type { FileGrid } from "./open-file.ts";
import { overlapNotices } from "./overlap.ts";
import type { FileToRead, SourcePlan } from "./reading.ts";
import { decidingBy } from "./reshape/chosen-rows.ts";
import { knownHeaders, reshape, reshapingOf } from "./reshape/reshape.ts";
import { Scratch } from "./scratch.ts";
import { tableNotices } from "./table/account.ts";
import { accountOf } from "./table/left-out.ts";
import { cellsOf, findTable, type Table } from "./table/table.ts";
import { TEXT } from "./typing/column-type.ts";
import { decideColumn, type Decision } from "./typing/decide.ts";
import type { Part } from "./typing/part.ts";
import { profileColumn } from "./typing/profile.ts";

/** Trying a choice plans the whole source again. The other questions get their effects as their turn comes. */
const MOST_TRIED = 5;
const MOST_CELLS_TRIED = 200_000;

export interface ParsedFile extends FileGrid {
  file: FileToRead;
}

/** A plan, and what it takes to produce its rows. */
export interface Planned {
  plan: SourcePlan;
  tables: Table[];
  decisions: Decision[];
}

function tableOf({ file, grid, text }: ParsedFile, recipe: Recipe, ranges: Ranges, ask: Ask): Table {
  const headers = knownHeaders(recipe);
  const overrides = ranges.overridesFor({ file, grid });
  const table = findTable(grid, overrides, {
    ask,
    deciding: decidingBy(file, recipe),
    headers,
    headerRows: overrides.headerRows === undefined && !overrides.range ? file.account?.headerRows : undefined,
    decimalMark: recipe.overrides.decimalMark ?? (text?.delimiter === ";" ? "," : "."),
  });
  if (!table) throw emptyFile(file.sheet === null ? file.name : `Sheet ${file.sheet} of ${file.name}`);
  return reshape(ranges.narrow(table, file), recipe, ask);
}

function partsOf({ file, text }: ParsedFile, table: Table, allText: boolean, ask: Ask): Map<number, Part> {
  const scratch = new Scratch();
  const neighbours = table.columns.map((column) => {
    scratch.reset();
    return allText
      ? undefined
      : profileColumn(table.grid, cellsOf(table, column, 0, table.rows.length, scratch.allocate));
  });
  const shared = { file: file.name, table, delimiter: text?.delimiter, neighbours, ask, recorded: file.recorded };
  return new Map(
    table.columns.map((column, index) => [column.position, { ...shared, column, profile: neighbours[index] }]),
  );
}

function describeFile(parsed: ParsedFile, table: Table, index: number, matches: Match[]): [SourceFile, Notice[]] {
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
  };
  const notices = [...parsed.notices, ...tableNotices(asFound, nameOf)].map((notice) => ({ ...notice, file: name }));
  return [{ name, sha256, size, importedAt, sheet, ...found }, notices];
}

/** Raise it when the same files and recipe come to give other rows, or a stored table would pass for a new reading. */
const RULES = 2;

/** Of just what determines the rows: not of when a file came, nor of its name unless that is a column. */
function versionOf(
  files: SourceFile[],
  decisions: Decision[],
  { overrides, fileNameColumn, answers }: Recipe,
): Promise<string> {
  const determinants = [
    RULES,
    [answers, files.map((file) => file.answers)],
    [overrides.rowRules, overrides.merges, overrides.fillDown, overrides.unpivot],
    [files.map(({ range, chosenRows }) => [range, chosenRows]), decisions.map(({ column }) => column.chosen?.round)],
    files.map(({ sha256, sheet, text, columns, rowCount, account }) => [
      sha256,
      sheet,
      text?.encoding,
      text?.delimiter,
      columns,
      rowCount,
      account?.headerRows,
    ]),
    decisions.map(({ column, parts }) => [column.name, column.type, parts.map(({ way }) => way)]),
    [overrides.range?.firstRow, overrides.range?.lastRow, overrides.allText === true],
    decisions.map(({ trims, parts }) => [trims, parts.map(({ conventions }) => conventions)]),
    fileNameColumn === undefined ? null : [fileNameColumn, files.map(({ name }) => name)],
  ];
  return sha256Of(new TextEncoder().encode(JSON.stringify(determinants)));
}

function fileNameColumns({ columns, fileNameColumn }: Recipe): string[] {
  if (fileNameColumn === undefined) return [];
  if (columns.some(({ name }) => foldName(name) === foldName(fileNameColumn))) {
    throw new Refusal("name-taken", `There is already a column called ${fileNameColumn}. Choose another name.`);
  }
  return [fileNameColumn];
}

/** Finds each file's table, lines their columns up with the recipe's, and types each column over all the files. */
async function planByAnswers(parsed: ParsedFile[], recipe: Recipe): Promise<Planned> {
  const asking = new Asking(recipe);
  const asks = parsed.map(({ file }) => asking.about(file));
  const fileNames = parsed.map(({ file }) => file.name);
  const ranges = new Ranges(parsed, recipe, knownHeaders(recipe));
  const find = (file: ParsedFile, ask: Ask): Table => tableOf(file, recipe, ranges, ask);
  const stored = withSides(parsed, recipe, asks, find).map((each, index) => find(each, asks[index]));
  const extraNames = fileNameColumns(recipe);
  const matches = matchColumns(recipe.columns, stored, extraNames);
  const present = matches.filter(({ inFiles }) => inFiles.some(Boolean));
  const tables = asMeant(stored, present, parsed, asks);
  const rowCount = tables.reduce((sum, { rows }) => sum + rows.length, 0);
  if (rowCount * present.length > MAX_TABLE_CELLS) {
    const size = `${counted(rowCount, "row")} of ${counted(present.length, "column")}`;
    throw tooLarge(fileNames.join(" with "), `it makes ${size}, and the limit is ${counted(MAX_TABLE_CELLS, "cell")}`);
  }

  const parts = parsed.map((each, index) =>
    partsOf(each, tables[index], recipe.overrides.allText === true, asks[index]),
  );
  const decisions = present.map(({ column, inFiles }) =>
    decideColumn(
      column,
      parts.flatMap((byPosition, index) => byPosition.get(inFiles[index]?.position ?? 0) ?? []),
      recipe.overrides,
    ),
  );
  const described = parsed.map((each, index) => describeFile(each, tables[index], index, present));
  const files = described.map(([file]) => file);
  const columns = decisions.map(({ column }) => column);
  const shared = decisions.filter((_, at) => tables.every((_, file) => present[at].inFiles[file]));
  const notices = [
    ...files.flatMap((file, index) => driftNotices(file, columns, index > 0)),
    ...overlapNotices(tables, shared, fileNames),
    ...present.flatMap((match) => columnNotices(match, fileNames)),
    ...decisions.flatMap(spellingNotices),
    ...files.flatMap((file) => rangeNotices(file, recipe.overrides)),
    ...described.flatMap(([, ofFile]) => ofFile),
    ...decisions.flatMap((decision) => decision.notices),
  ];
  const version = await versionOf(files, decisions, recipe);
  const typed = [...columns, ...extraNames.map((name) => ({ name, type: TEXT }))];
  const table = { version, columns: typed.map(({ name, type }) => ({ name, type })), rowCount };
  return {
    plan: {
      files,
      recipe: { ...recipe, columns, ...(ranges.beside && { besideRange: ranges.beside }) },
      notices,
      questions: asking.questions,
      table,
    },
    tables,
    decisions,
  };
}

/** Each choice is tried, so that its effect is what a click on it will really do. */
export async function planSource(parsed: ParsedFile[], recipe: Recipe): Promise<Planned> {
  const planned = await planByAnswers(parsed, recipe);
  const { rowCount, columns } = planned.plan.table;
  const open = openQuestions(planned.plan).slice(0, rowCount * columns.length > MOST_CELLS_TRIED ? 1 : MOST_TRIED);
  const present = open.length > 0 ? summarise(planned) : new Map();
  for (const question of open) {
    const summaries = [present];
    for (const { value } of question.choices.slice(1)) {
      const tried = withAnswer({ files: parsed.map(({ file }) => file), recipe }, question, value);
      const files = parsed.map((each, index) => ({ ...each, file: tried.files[index] }));
      summaries.push(summarise(await planByAnswers(files, tried.recipe)));
    }
    const effects = effectsOf(summaries, question.column);
    question.choices = question.choices.map((choice, index) => ({ ...choice, effect: effects[index] }));
  }
  return planned;
}
