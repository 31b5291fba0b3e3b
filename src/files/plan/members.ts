import { fileLabels } from "../../model/file-names.ts";
import { originColumns } from "../../model/origin-columns.ts";
import { periodOf } from "../../model/period.ts";
import type { Notice, Recipe, SourceFile } from "../../model/recipe.ts";
import { Refusal } from "../../model/refusal.ts";
import { foldName } from "../../sql/names.ts";
import type { Ask, Asking } from "../table/asking.ts";
import type { FoundTable } from "../table/table.ts";

/** What an earlier reading settled about the file (`text`, `account`) is kept, so that it reads the same again. */
export type FileToRead = Omit<SourceFile, "rowCount"> & {
  blob: Blob;
  /** That of the source's earlier files, which a new one has too unless it is Unicode. */
  usualEncoding?: string;
};

/** The files that a source has already, where its stored rows stand in for them. */
export interface StoredFiles {
  version: string;
  files: SourceFile[];
  /** For each stored row that the new files repeat, in order: its file, and the place of an equal one among the new rows. */
  repeats: [file: number, newRow: number][];
}

/** One file of a source, or one sheet of a stack. */
export interface Member {
  file: FileToRead;
  label: string;
  table: FoundTable;
  ask: Ask;
}

/** The sheets of one workbook share its hash, so an answer for one of them carries the sheet's name. */
export function asksOf(files: FileToRead[], asking: Asking): Ask[] {
  return fileLabels(files).map((label, index): Ask => {
    const file = files[index];
    const ask = asking.about({ ...file, name: label });
    if (!files.some(({ sha256, sheet }) => sha256 === file.sha256 && sheet !== file.sheet)) return ask;
    return (doubt) => ask(doubt.holds === "file" ? { ...doubt, id: `${doubt.id} in ${file.sheet}` } : doubt);
  });
}

export function checkOriginNames(recipe: Recipe): void {
  for (const origin of originColumns(recipe)) {
    if (!recipe.columns.some(({ name }) => foldName(name) === foldName(origin.name))) continue;
    throw new Refusal("name-taken", `There is already a column called ${origin.name}. Choose another name.`);
  }
}

export function periodNotices({ file, label }: Member, { periodColumn: column }: Recipe): Notice[] {
  if (column === undefined || periodOf(file)) return [];
  return [
    { code: "no-period", message: `${label} names no period, so ${column} is NULL in its rows.`, file: label, column },
  ];
}
