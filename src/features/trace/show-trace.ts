import { openTable, tableInfo } from "../../core/open-table.ts";
import type { Viewable } from "../../core/viewable.ts";
import type { StoredTable } from "../../engine/stored-table.ts";
import { freeName } from "../../model/naming.ts";
import { positionsIn, type SourceFile } from "../../model/recipe.ts";
import type { Column } from "../../model/table.ts";
import type { Source } from "../../model/workspace.ts";
import { spellColumns } from "../sources/settings/range.ts";
import type { Outgoing } from "../tables/save/outgoing.ts";
import { saveSheets, type Saved } from "../tables/save/save.ts";
import { countByFile, FILE_ROW, inFile, storedValue, textByFile } from "./queries/show-rows.ts";
import type { ExtractColumn, Extracts, Showing } from "./show-extracts.ts";
import type { CellStep, SourceStep } from "./trace.ts";

/** The rows of one file and sheet that took part. */
export interface FileRows {
  source: Source;
  /** Its place among the source's files. */
  index: number;
  file: SourceFile;
  rows: Viewable;
  /** Those of the source's columns whose values flow into the figure and that the file has, from 0. */
  columns: number[];
}

export function ownColumns(columns: readonly Column[], marked: readonly number[] = []): ExtractColumn[] {
  return columns.map((column, own) => ({ ...column, own, sql: storedValue(own), isMarked: marked.includes(own) }));
}

/** A column that the table lacks, under a name that none of its own has. */
export function addedColumn(others: readonly Column[], name: string, type: string, sql: string): ExtractColumn {
  const taken = others.map((column) => column.name);
  return { name: freeName(taken, name), type, sql };
}

function showingOf({ snapshot }: Extracts, { node, rows, columns }: CellStep | SourceStep): Showing {
  const { analysis } = snapshot;
  const info = tableInfo(analysis, node);
  const table = (): Promise<StoredTable> => openTable(snapshot, node);
  const counts = { rowCount: rows.count, lastNumber: info.rowCount };
  return { name: node.name, node: node.id, table, rows, columns: ownColumns(info.columns, columns), ...counts };
}

export function stepRows(extracts: Extracts, step: CellStep): Viewable {
  return extracts.viewable(showingOf(extracts, step));
}

/** In the file's own order, under its letters. */
function columnsInFile(columns: ExtractColumn[], file: SourceFile): ExtractColumn[] {
  const hasLetters = file.sheet !== null || file.text !== undefined;
  const place = ({ own = 0 }: ExtractColumn): number => positionsIn(file, own)[0] ?? Number.MAX_SAFE_INTEGER;
  return columns
    .map((column, i) => {
      const position = file.columns?.[i];
      if (position === null) return { ...column, caption: "not in file" };
      return { ...column, caption: position && hasLetters ? spellColumns(positionsIn(file, i)) : undefined };
    })
    .sort((a, b) => place(a) - place(b));
}

export async function fileRows(extracts: Extracts, step: SourceStep): Promise<FileRows[]> {
  const source = step.node;
  const showing = showingOf(extracts, step);
  const { origins } = await showing.table();
  if (!origins) throw new Error(`The row numbers of ${source.name} are not stored.`);
  const counts = await countByFile(extracts.snapshot.engine, step.rows, origins, extracts.signal);
  return counts.map(({ file: index, count, lastRow }) => {
    const file = source.files[index];
    const columns = columnsInFile(showing.columns, file);
    const own = { name: file.name, columns, where: inFile(index), rowCount: count, lastNumber: lastRow };
    const flowing = step.columns.filter((column) => file.columns?.[column]);
    return { source, index, file, columns: flowing, rows: extracts.viewable({ ...showing, ...own }) };
  });
}

/** A sheet of rows for each source, and a last one that says what they are. `about` has its lines. */
export function saveTracedRows(
  extracts: Extracts,
  steps: readonly SourceStep[],
  name: string,
  about: [topic: string, text: string][],
): Promise<Saved> {
  const sheetOf = (step: SourceStep): Viewable => {
    const showing = showingOf(extracts, step);
    const { files } = step.node;
    const places = [
      addedColumn(showing.columns, "File", "VARCHAR", textByFile(files.map((file) => file.name))),
      addedColumn(showing.columns, "Sheet", "VARCHAR", textByFile(files.map((file) => file.sheet))),
      addedColumn(showing.columns, "Row", "INTEGER", FILE_ROW),
    ];
    return extracts.viewable({ ...showing, columns: [...places, ...showing.columns] });
  };
  const columns = ["Topic", "Detail"].map((name) => ({ name, type: "VARCHAR" }));
  const last: Outgoing = { name: "About this trace", columns, rowCount: about.length, batches: [about] };
  return saveSheets(
    extracts.snapshot,
    name,
    () => steps.map(sheetOf),
    () => [last],
  );
}
