import type { Column } from "../../../model/table.ts";
import type { ColumnFlow, InputColumn } from "../../../sql/lineage/flow.ts";
import { foldName, sameName } from "../../../sql/names.ts";
import { isWordOrQuoted } from "../../../sql/token-list.ts";
import { tokenize } from "../../../sql/tokens.ts";

/** A table's columns. */
export interface TableSchema {
  /** Absent where no record says how the table was made. */
  columns?: Column[];
  /** What stands in for each name that may be a value of the data. */
  withheld?: ReadonlyMap<string, string>;
}

/** PIVOT names columns after values, and the cells below it can pass those names on in any spelling. */
export function shapeOfResult(sql: string, columns: Column[], inputs: readonly TableSchema[]): TableSchema {
  const mayQuoteData = /\bpivot(_wider)?\b/i.test(sql) || inputs.some((input) => !input.columns || input.withheld);
  if (!mayQuoteData) return { columns };
  const written = tokenize(sql).flatMap((token) => (isWordOrQuoted(token) ? token.value : []));
  const inherited = inputs.flatMap(({ columns = [], withheld }) =>
    columns.flatMap(({ name }) => (withheld?.has(name) ? [] : name)),
  );
  const harmless = new Set([...written, ...inherited].map(foldName));
  const standIns = columns.flatMap(({ name }, at) =>
    harmless.has(foldName(name)) ? [] : [[name, `(column ${at + 1})`] as const],
  );
  const isPlain = standIns.length === 0 && !columns.some(({ type }) => type.includes("STRUCT("));
  return isPlain ? { columns } : { columns, withheld: new Map(standIns) };
}

function nameToTell({ withheld }: TableSchema, column: string): string {
  return withheld?.get(column) ?? column;
}

/** A struct's type spells the names of its fields, which may be those of columns. */
export function columnsToTell(shape: TableSchema): Column[] | undefined {
  return shape.columns?.map(({ name, type }) => ({
    name: nameToTell(shape, name),
    type: shape.withheld && type.includes("STRUCT(") ? "STRUCT" : type,
  }));
}

export function flowsToTell(
  flows: readonly ColumnFlow[],
  result: TableSchema,
  inputs: readonly (TableSchema & { name: string })[],
): ColumnFlow[] {
  const told = <Read extends InputColumn>(read: Read): Read => {
    const input = inputs.find(({ name }) => sameName(name, read.table));
    return { ...read, column: nameToTell(input ?? {}, read.column) };
  };
  return flows.map((flow) => ({
    ...flow,
    column: nameToTell(result, flow.column),
    from: flow.from && flow.from.map(told),
    indirect: flow.indirect && flow.indirect.map(told),
  }));
}
