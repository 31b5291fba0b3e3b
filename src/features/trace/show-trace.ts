import { openTable, tableInfo } from "../../core/open-table.ts";
import type { Viewable } from "../../core/viewable.ts";
import type { StoredTable } from "../../engine/stored-table.ts";
import { localClock } from "../../model/clock.ts";
import { freeName } from "../../model/naming.ts";
import { positionsIn, type SourceFile } from "../../model/recipe.ts";
import type { Column } from "../../model/table.ts";
import { lastEntries } from "../../model/typed/log.ts";
import type { LogEntry } from "../../model/typed-table.ts";
import type { Source } from "../../model/workspace.ts";
import { spellColumns } from "../sources/settings/range.ts";
import { outgoingRows, type Outgoing } from "../tables/save/outgoing.ts";
import { saveSheets, type Saved } from "../tables/save/save.ts";
import { countByFile, FILE_ROW, inFile, notAmong, storedValue, textByFile, textByRow } from "./queries/show-rows.ts";
import type { ExtractColumn, Extracts, Showing } from "./show-extracts.ts";
import type { CellStep, GivingStep, SourceStep } from "./trace.ts";

/** The rows that took part, of one file and sheet or of a typed table. */
export interface FileRows {
  source: Source;
  /** Its place among the source's files. */
  index: number;
  /** Absent for a typed table. */
  file?: SourceFile;
  /** Those that give the figure, which may be none. */
  rows: Viewable;
  /** The others, which add nothing to it. */
  matched: Viewable;
  /** Those of the source's columns whose values flow into the figure and that the file has, from 0. */
  columns: number[];
}

export function givesFigure({ rows }: FileRows): boolean {
  return rows.info.rowCount > 0;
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

/** The rows that give the figure, and those that were only matched. */
function showingsOf(extracts: Extracts, step: GivingStep): [giving: Showing, matched: Showing] {
  const others = { where: notAmong(step.gives), rowCount: step.rows.count - step.gives.count };
  return [
    showingOf(extracts, { ...step, rows: step.gives }),
    { ...showingOf(extracts, { ...step, columns: [] }), ...others },
  ];
}

/** Who last put a value in each row of a typed table, why and when. None for any other source. */
export function signatureColumns({ typed, table }: Source): ExtractColumn[] {
  if (!typed) return [];
  const entries = lastEntries(typed.log, table.rowCount);
  const column = (name: string, textOf: (entry: LogEntry) => string | null): ExtractColumn =>
    addedColumn(table.columns, name, "VARCHAR", textByRow(entries.map((entry) => (entry ? textOf(entry) : null))));
  return [
    column("Entered by", ({ by }) => by),
    column("Reason", ({ reason }) => reason),
    column("Entered at", ({ at }) => (Number.isNaN(Date.parse(at)) ? at : localClock(new Date(at)).slice(0, 16))),
  ];
}

export async function typedRows(extracts: Extracts, step: GivingStep): Promise<FileRows[]> {
  if (step.rows.count === 0) return [];
  const signature = signatureColumns(step.node);
  const [rows, matched] = showingsOf(extracts, step).map((showing) =>
    extracts.viewable({ ...showing, columns: [...showing.columns, ...signature] }),
  );
  return [{ source: step.node, index: 0, columns: step.columns, rows, matched }];
}

export async function fileRows(extracts: Extracts, step: GivingStep): Promise<FileRows[]> {
  const { snapshot, signal } = extracts;
  const source = step.node;
  const [giving, matched] = showingsOf(extracts, step);
  const { origins } = await giving.table();
  if (!origins) throw new Error(`The row numbers of ${source.name} are not stored.`);
  const counts = await countByFile(snapshot.engine, step.rows, origins, signal);
  const givers = step.gives === step.rows ? counts : await countByFile(snapshot.engine, step.gives, origins, signal);
  return counts.map(({ file: index, count, lastRow }) => {
    const file = source.files[index];
    const part = (showing: Showing, rowCount: number): Viewable =>
      extracts.viewable({
        ...showing,
        name: file.name,
        columns: columnsInFile(showing.columns, file),
        where: `${inFile(index)} AND ${showing.where ?? "true"}`,
        rowCount,
        lastNumber: lastRow,
      });
    const given = givers.find((each) => each.file === index)?.count ?? 0;
    const columns = step.columns.filter((column) => file.columns?.[column]);
    return { source, index, file, columns, rows: part(giving, given), matched: part(matched, count - given) };
  });
}

/**
 * A sheet for each source's rows that give the figure, then one for each source's that were only matched, any `extra`
 * ones, and a last one that says what they are. `about` has its lines.
 */
export function saveTracedRows(
  extracts: Extracts,
  steps: readonly GivingStep[],
  name: string,
  about: [topic: string, text: string][],
  extra: Outgoing[] = [],
): Promise<Saved> {
  const sheetOf = (source: Source, showing: Showing): Viewable => {
    const { files, typed } = source;
    const origins = [
      addedColumn(showing.columns, "File", "VARCHAR", textByFile(files.map((file) => file.name))),
      addedColumn(showing.columns, "Sheet", "VARCHAR", textByFile(files.map((file) => file.sheet))),
    ];
    const places = [...(typed ? [] : origins), addedColumn(showing.columns, "Row", "INTEGER", FILE_ROW)];
    return extracts.viewable({ ...showing, columns: [...places, ...showing.columns, ...signatureColumns(source)] });
  };
  const sheets = (): Viewable[] => {
    const parts = steps.map((step) => [step.node, ...showingsOf(extracts, step)] as const);
    return [
      ...parts.map(([source, giving]) => sheetOf(source, giving)),
      // The mark comes first, since Excel cuts a long name at its end.
      ...parts.map(([source, , matched]) => sheetOf(source, { ...matched, name: `Only matched - ${source.name}` })),
    ].filter(({ info }) => info.rowCount > 0);
  };
  const columns = ["Topic", "Detail"].map((name) => ({ name, type: "VARCHAR" }));
  const last = outgoingRows("About this trace", columns, about);
  return saveSheets(extracts.snapshot, name, sheets, () => [...extra, last]);
}
