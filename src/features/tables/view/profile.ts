import type { Engine } from "../../../engine/engine.ts";
import { columnAt, type StoredTable } from "../../../engine/stored-table.ts";
import type { Value } from "../../../model/table.ts";
import { comparisonKind } from "./settings.ts";

const TOP_VALUES = 8;
const BINS = 20;

export interface ValueProfile {
  nulls: number;
  emptyTexts: number;
  /** NULL is not counted as a value. */
  distinct: number;
  least: Value;
  most: Value;
  /** Commonest first. Empty where there is a histogram. */
  top: { value: Value; count: number }[];
  /** Counts in equal steps across the finite values, for numbers and dates with too many values to list. */
  histogram?: number[];
}

/** Floating point is good enough to place a value in a bar. */
function positionSql(column: string, type: string): string | undefined {
  const family = comparisonKind(type);
  if (family === "exact" || family === "float") return `${column}::DOUBLE`;
  if (family === "date") return `epoch(${column})`;
  return family === "timestamp" ? `epoch(${column}::TIMESTAMP)` : undefined;
}

export async function profileOf(
  engine: Engine,
  { data }: StoredTable,
  index: number,
  type: string,
  signal: AbortSignal,
): Promise<ValueProfile> {
  const column = columnAt(index);
  const isText = type === "VARCHAR";
  const filled = isText ? `nullif(${column}, '')` : column;
  const [[nulls, emptyTexts, distinct, least, most]] = await engine.query(
    `SELECT count(*) - count(${column}), count(${column}) - count(${filled}), count(DISTINCT ${column}),
       min(${filled})::VARCHAR, max(${filled})::VARCHAR FROM ${data}`,
    signal,
  );
  const counts = { nulls: Number(nulls), emptyTexts: Number(emptyTexts), distinct: Number(distinct), least, most };

  const position = positionSql(column, type);
  if (position === undefined || counts.distinct <= TOP_VALUES) {
    // One more where all values fit, so that NULL crowds none out.
    const limit = counts.distinct <= TOP_VALUES ? TOP_VALUES + 1 : TOP_VALUES;
    const top = await engine.query(
      `SELECT ${column}::VARCHAR, count(*) FROM ${data} GROUP BY 1 ORDER BY 2 DESC, min(rowid) LIMIT ${limit}`,
      signal,
    );
    return { ...counts, top: top.map(([value, count]) => ({ value, count: Number(count) })) };
  }

  // Halved, so that the distance between the ends of DOUBLE is finite.
  const points = `(SELECT ${position} / 2 AS x FROM ${data} WHERE isfinite(${position}))`;
  const bins = await engine.query(
    `SELECT CASE WHEN high > low THEN least(floor((x - low) / (high - low) * ${BINS}), ${BINS - 1}) ELSE 0 END::INTEGER, count(*)
     FROM ${points}, (SELECT min(x) AS low, max(x) AS high FROM ${points}) GROUP BY 1`,
    signal,
  );
  const histogram = Array.from({ length: BINS }, () => 0);
  for (const [bin, count] of bins) histogram[Number(bin)] = Number(count);
  return { ...counts, top: [], histogram };
}
