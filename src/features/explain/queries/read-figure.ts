import type { Connection } from "../../../engine/connection.ts";
import type { Engine } from "../../../engine/engine.ts";
import { exactQuery } from "../../../engine/exact.ts";
import { withScope, type Scope, type ScopeTable } from "../../../engine/scope.ts";
import { columnAt, describeColumns, scratchName } from "../../../engine/stored-table.ts";
import { Refusal } from "../../../model/refusal.ts";
import { spellingsOf } from "../../../model/report/matching.ts";
import type { Column } from "../../../model/table.ts";
import { foldName, quoteName, quoteText, sameName } from "../../../sql/names.ts";
import type { Figure } from "../steps/bridge.ts";
import type { FigureValue } from "../steps/figure-value.ts";

export class MissingColumn extends Refusal {
  readonly column: string;

  constructor(column: string) {
    super("unknown-column", `There is no column called ${column}.`);
    this.column = column;
  }
}

/** A figure, to be found in either run or between them. */
export interface FigureAddress extends Figure {
  /** The earlier names of renamed columns, by their present ones, folded. */
  renamed: ReadonlyMap<string, string>;
}

export function columnIndex(columns: readonly Column[], name: string, { renamed }: FigureAddress): number {
  const placeOf = (wanted: string): number => columns.findIndex((column) => sameName(column.name, wanted));
  const index = placeOf(name) >= 0 ? placeOf(name) : placeOf(renamed.get(foldName(name)) ?? name);
  if (index < 0) throw new MissingColumn(name);
  return index;
}

/** A condition on c0, c1… that picks the figure's row. */
export function rowCondition(columns: readonly Column[], figure: FigureAddress): string {
  const tests = Object.entries(figure.where).map(([name, value]) => {
    const index = columnIndex(columns, name, figure);
    if (value === null) return `${columnAt(index)} IS NULL`;
    // The column may have had another type, in which a date was its midnight.
    const { type } = columns[index];
    const spellings = spellingsOf(type === "DATE" ? value.replace(/ 00:00:00$/, "") : value, type);
    // As bytes, because a cast keeps a column's collation.
    const wanted = spellings.map((text) => `encode(${quoteText(text ?? "")})`);
    return `encode(${columnAt(index)}::VARCHAR) IN (${wanted.join(", ")})`;
  });
  return tests.join(" AND ") || "true";
}

export async function readFigure(
  on: Engine | Connection,
  { table, columns }: ScopeTable,
  figure: FigureAddress,
  signal: AbortSignal,
): Promise<FigureValue> {
  const index = columnIndex(columns, figure.column, figure);
  const found = await on.query(
    `SELECT ${columnAt(index)}::VARCHAR FROM ${table.data} WHERE ${rowCondition(columns, figure)} LIMIT 2`,
    signal,
  );
  return { type: columns[index].type, rows: found.length, value: found[0]?.[0] ?? null };
}

/** Cells that run as one query, so that the engine computes only the columns and rows that the figure needs. */
export interface Chain {
  scope: Scope;
  /** Each after those that it reads. The queries must have passed `checkSingleQuery`. */
  views: { name: string; query: string }[];
  query: string;
}

export function computeFigure(
  engine: Engine,
  chain: Chain,
  figure: FigureAddress,
  signal: AbortSignal,
): Promise<FigureValue> {
  const result = scratchName();
  const views = [...chain.views, { name: result, query: chain.query }];
  return withScope(engine, chain.scope, async (connection) => {
    for (const { name, query } of views) {
      const { sql } = await exactQuery(connection, query, chain.scope, signal);
      await connection.query(`CREATE TEMP VIEW ${quoteName(name)} AS FROM (\n${sql}\n)`, signal);
    }
    const columns = await describeColumns((sql) => connection.query(sql), result);
    const data = `${result} t(${columns.map((_, index) => columnAt(index)).join(", ")})`;
    return readFigure(connection, { table: { data }, columns }, figure, signal);
  });
}
