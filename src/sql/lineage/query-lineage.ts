import { cteFinder } from "../binder/ctes.ts";
import { parse } from "../grammar/parse.ts";
import { checkSingleQuery } from "../statements/single-query.ts";
import { flowOf, Unreadable } from "./dependencies.ts";
import {
  describeSafely,
  dynamicPivotCount,
  quoteWithStandIns,
  type Described,
  type Judge,
  type Reading,
} from "./describe.ts";
import type { ColumnFlow, InputColumn } from "./flow.ts";
import { readQuery } from "./queries.ts";
import { agrees } from "./select.ts";

/** Each part is absent where it cannot be told. */
export interface QueryLineage {
  columns?: Described;
  flows?: ColumnFlow[];
  /** The input columns that the SQL spells out, whether or not they bear on an output. */
  named?: InputColumn[];
}

export function hasDynamicPivot(sql: string): boolean {
  return dynamicPivotCount(sql) > 0;
}

export async function readLineage(sql: string, inputs: Reading["inputs"], judge: Judge): Promise<QueryLineage> {
  if (!checkSingleQuery(sql).ok) return {};
  const pivots = hasDynamicPivot(sql);
  const plain = pivots ? judge.recorded : await judge.describe(sql);
  const parsed = parse(sql);
  if (!plain || !parsed.ok) return { columns: plain };
  const { query } = parsed;
  const reading: Reading = {
    sql,
    inputs,
    judge,
    findCte: cteFinder(query),
    ctes: new Map(),
    standIns: new Map(),
    named: new Map(),
    hasGaps: false,
  };
  try {
    const { columns, rows } = await readQuery(query, { reading, surroundings: [], readQuery });
    const described = pivots ? await describeSafely(judge, quoteWithStandIns(reading, query)) : plain;
    const fits = (found: Described | undefined): boolean =>
      found?.length === columns.length && columns.every(({ name }, i) => agrees(found[i].name, name));
    if (!fits(described) || !fits(plain)) return { columns: plain };
    return {
      columns: plain,
      flows: plain.map(({ name }, i) => flowOf(name, columns[i].strand, rows)),
      named: reading.hasGaps ? undefined : [...reading.named.values()],
    };
  } catch (error) {
    if (error instanceof Unreadable) return { columns: plain };
    throw error;
  }
}
