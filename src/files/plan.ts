import { counted } from "../model/counted.ts";
import { sha256Of } from "../model/hash.ts";
import type { Notice, Recipe, SourceFile } from "../model/recipe.ts";
import { Refusal } from "../model/refusal.ts";
import { foldName } from "../sql/names.ts";
import { columnNotices, spellingNotices } from "./differences.ts";
import { driftNotices } from "./drift.ts";
import { overridesFor, rangeNotices } from "./inherited-range.ts";
import { emptyFile, MAX_TABLE_CELLS, tooLarge } from "./limits.ts";
import { headersOf, matchColumns, type Match } from "./match-columns.ts";
import type { FileGrid } from "./open-file.ts";
import { overlapNotices } from "./overlap.ts";
import type { FileToRead, SourcePlan } from "./reading.ts";
import { Scratch } from "./scratch.ts";
import { accountOf, tableNotices } from "./table/account.ts";
import { cellsOf, findTable, type Table } from "./table/table.ts";
import { TEXT } from "./typing/column-type.ts";
import { decideColumn, type Decision } from "./typing/decide.ts";
import type { Part } from "./typing/part.ts";
import { profileColumn } from "./typing/profile.ts";

export interface ParsedFile extends FileGrid {
  file: FileToRead;
}

/** A plan, and what it takes to produce its rows. */
export interface Planned {
  plan: SourcePlan;
  tables: Table[];
  decisions: Decision[];
}

function tableOf({ file, grid, text }: ParsedFile, recipe: Recipe): Table {
  const headers = new Set(recipe.columns.flatMap(headersOf));
  const table = findTable(grid, overridesFor(file, grid, recipe.overrides, headers), {
    headers,
    headerRows:
      recipe.overrides.headerRows === undefined && !recipe.overrides.range ? file.account?.headerRows : undefined,
    decimalMark: recipe.overrides.decimalMark ?? (text?.delimiter === ";" ? "," : "."),
  });
  if (!table) throw emptyFile(file.sheet === null ? file.name : `Sheet ${file.sheet} of ${file.name}`);
  return table;
}

function partsOf({ file, text }: ParsedFile, table: Table, allText: boolean): Map<number, Part> {
  const scratch = new Scratch();
  const neighbours = table.columns.map((column) => {
    scratch.reset();
    return allText
      ? undefined
      : profileColumn(table.grid, cellsOf(table, column, 0, table.rows.length, scratch.allocate));
  });
  const shared = { file: file.name, table, delimiter: text?.delimiter, neighbours };
  return new Map(
    table.columns.map((column, index) => [column.position, { ...shared, column, profile: neighbours[index] }]),
  );
}

function describeFile(parsed: ParsedFile, table: Table, index: number, matches: Match[]): [SourceFile, Notice[]] {
  const { name, sha256, size, importedAt, modifiedAt, sheet, drift, inheritedRange, trimmedFrom } = parsed.file;
  const columns = matches.map(({ inFiles }) => inFiles[index]?.position ?? null);
  const names = new Map(columns.map((position, at) => [position, matches[at].column.name]));
  const nameOf = (position: number): string => names.get(position) ?? "";
  const found = {
    rowCount: table.rows.length,
    ...(parsed.text && { text: parsed.text }),
    columns,
    account: accountOf(table, nameOf),
    ...(modifiedAt && { modifiedAt }),
    ...(trimmedFrom && { trimmedFrom }),
    ...(drift && { drift }),
    ...(inheritedRange && { inheritedRange }),
  };
  const notices = [...parsed.notices, ...tableNotices(table, nameOf)].map((notice) => ({ ...notice, file: name }));
  return [{ name, sha256, size, importedAt, sheet, ...found }, notices];
}

/** Of just what determines the rows: not of when a file came, nor of its name unless that is a column. */
function versionOf(files: SourceFile[], decisions: Decision[], { overrides, fileNameColumn }: Recipe): Promise<string> {
  const determinants = [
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
export async function planSource(parsed: ParsedFile[], recipe: Recipe): Promise<Planned> {
  const fileNames = parsed.map(({ file }) => file.name);
  const tables = parsed.map((each) => tableOf(each, recipe));
  const extraNames = fileNameColumns(recipe);
  const matches = matchColumns(recipe.columns, tables, extraNames);
  const present = matches.filter(({ inFiles }) => inFiles.some(Boolean));
  const rowCount = tables.reduce((sum, { rows }) => sum + rows.length, 0);
  if (rowCount * present.length > MAX_TABLE_CELLS) {
    const size = `${counted(rowCount, "row")} of ${counted(present.length, "column")}`;
    throw tooLarge(fileNames.join(" with "), `it makes ${size}, and the limit is ${counted(MAX_TABLE_CELLS, "cell")}`);
  }

  const parts = parsed.map((each, index) => partsOf(each, tables[index], recipe.overrides.allText === true));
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
  return { plan: { files, recipe: { ...recipe, columns }, notices, table }, tables, decisions };
}
