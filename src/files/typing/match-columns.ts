import { freeName } from "../../model/naming.ts";
import type { RecipeColumn } from "../../model/recipe.ts";
import { foldName } from "../../sql/names.ts";
import { columnLetters } from "../grid/cells.ts";
import { headerKey } from "../table/region.ts";
import type { FoundTable, TableColumn } from "../table/table.ts";
import { TEXT } from "./column/column-type.ts";

/** A column of the source, and where each file has it. */
export interface ColumnMatch {
  column: RecipeColumn;
  inFiles: (TableColumn | undefined)[];
}

export function headersOf({ header, aliases = [] }: RecipeColumn): string[] {
  return [header, ...aliases].filter(Boolean).map(headerKey);
}

/** From the most exact to the loosest. A column with no header goes by its place. */
function keysOf({ header, position }: { header: string; position?: number }): string[] {
  return header ? [`text ${header}`, `key ${headerKey(header)}`] : [`place ${position}`, `place ${position}`];
}

/** Whether the file has the column under a header that the person mapped to it. */
export function isMapped(column: RecipeColumn, found: TableColumn): boolean {
  return headerKey(found.header) !== headerKey(column.header);
}

/** A column's own header wins over one that was mapped to it. */
const PASSES = [false, true].flatMap((byAlias) => [0, 1].map((looseness) => ({ byAlias, looseness })));

function matchFile(matches: ColumnMatch[], table: FoundTable, file: number): TableColumn[] {
  let unmatched = table.columns;
  for (const { byAlias, looseness } of PASSES) {
    const free = new Map<string, ColumnMatch[]>();
    for (const match of matches.filter(({ inFiles }) => !inFiles[file])) {
      for (const header of byAlias ? (match.column.aliases ?? []) : [match.column.header]) {
        const key = keysOf({ ...match.column, header })[looseness];
        free.set(key, [...(free.get(key) ?? []), match]);
      }
    }
    unmatched = unmatched.filter((column) => {
      const match = free.get(keysOf(column)[looseness])?.find(({ inFiles }) => !inFiles[file]);
      if (match) match.inFiles[file] = column;
      return !match;
    });
  }
  return unmatched;
}

/** Names stay as written. A blank or repeated one gives way to every name that is written out. */
function nameColumns(columns: TableColumn[], existing: string[]): string[] {
  const taken = new Set(existing.map(foldName));
  const claim = (name: string): string => {
    taken.add(foldName(name));
    return name;
  };
  const wanted = columns.map(
    ({ header, position }) => header.replace(/\s*\p{Cc}+\s*/gu, " ").trim() || `column_${columnLetters(position)}`,
  );
  const asWritten = wanted.map((name, index) =>
    columns[index].header && !taken.has(foldName(name)) ? claim(name) : undefined,
  );
  return wanted.map(
    (name, index) => asWritten[index] ?? claim(taken.has(foldName(name)) ? freeName(taken, name) : name),
  );
}

/** The recipe's columns in its own order, matched by header whatever the order or letter case, then any new ones. */
export function matchColumns(
  saved: readonly RecipeColumn[],
  tables: readonly FoundTable[],
  reserved: string[] = [],
): ColumnMatch[] {
  const matches: ColumnMatch[] = saved.map((column) => ({ column, inFiles: [] }));
  tables.forEach((table, file) => {
    const fresh = matchFile(matches, table, file);
    const names = nameColumns(fresh, [...reserved, ...matches.map(({ column }) => column.name)]);
    fresh.forEach((found, index) => {
      const { header, position } = found;
      const column = {
        header,
        ...(!header && { position }),
        name: names[index],
        type: TEXT,
        undecided: true,
        spelling: {},
      };
      const inFiles: ColumnMatch["inFiles"] = [];
      inFiles[file] = found;
      matches.push({ column, inFiles });
    });
  });
  return matches;
}
