import { parseDecimal } from "../../../engine/decimal.ts";
import type { Engine } from "../../../engine/engine.ts";
import { QueryError } from "../../../engine/errors.ts";
import { columnAt } from "../../../engine/stored-table.ts";
import { digitsText, plus, type Digits } from "../../../model/digits.ts";
import { Refusal } from "../../../model/refusal.ts";
import type { Column } from "../../../model/table.ts";
import { rowsSql, type Area, type Arranged } from "./rows.ts";
import { comparisonKind } from "./settings.ts";

export interface AreaTotals {
  /** Values that are not NULL. */
  count: number;
  /** Absent where there is no number. */
  sum?: string;
  /** False where floating-point values went in. The sum then has 15 significant digits. */
  isExact: boolean;
}

function sumSql(column: string, type: string): string {
  // Widened directly, the FLOAT that shows as 0.1 is 0.10000000149.
  if (type === "FLOAT") return `fsum(${column}::VARCHAR::DOUBLE)`;
  if (type === "DOUBLE") return `fsum(${column})`;
  // DuckDB would add these as DOUBLE.
  if (type === "UHUGEINT") return `sum(${column}::HUGEINT)`;
  return comparisonKind(type) === "exact" ? `sum(${column})` : "NULL";
}

export async function totalsOf(
  engine: Engine,
  arranged: Arranged,
  columns: readonly Column[],
  area: Area,
  signal: AbortSignal,
): Promise<AreaTotals> {
  const chosen = columns.slice(area.columns.start, area.columns.end);
  const parts = chosen.map(({ type }, i) => {
    const column = columnAt(area.columns.start + i);
    return `count(${column}), ${sumSql(column, type)}::VARCHAR`;
  });
  const [found] = await engine
    .query(`SELECT ${parts.join(", ")} FROM ${rowsSql(arranged, area.rows)}`, signal)
    .catch((error: unknown) => {
      if (!(error instanceof QueryError && /overflow|out of range/i.test(error.message))) throw error;
      throw new Refusal("sum-too-large", "The sum is too large to add up exactly. Select fewer values.");
    });

  let count = 0;
  let exact: Digits | undefined;
  let floating: number | undefined;
  for (const [i, { type }] of chosen.entries()) {
    count += Number(found[2 * i]);
    const sum = found[2 * i + 1];
    if (sum === null) continue;
    const decimal = comparisonKind(type) === "exact" ? parseDecimal(sum) : undefined;
    if (decimal) exact = exact ? plus(exact, decimal) : decimal;
    else floating = (floating ?? 0) + Number(sum.replace("inf", "Infinity"));
  }
  const sum = exact && digitsText(exact);
  if (floating === undefined) return { count, sum, isExact: true };
  return { count, sum: String(Number((floating + Number(sum ?? 0)).toPrecision(15))), isExact: false };
}
