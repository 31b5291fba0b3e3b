import type { ScratchTables } from "../../../engine/scratch.ts";
import { addTo } from "../../../model/collections.ts";
import type { Digits } from "../../../model/digits.ts";
import { isFloatType } from "../../../model/table.ts";
import type { Source } from "../../../model/workspace.ts";
import { precisionOf, WIDEST_DECIMAL } from "../../../sql/types.ts";
import { amountOf } from "../../breakdown/amounts.ts";
import type { Relations } from "../../trace/contributions/relations.ts";
import { lastVisit, type RatioTerm, type RowsTerm, type Term } from "../../trace/contributions/terms.ts";
import { MOST_ROWS_A_FIGURE, MOST_ROWS_A_FILE } from "./backing.ts";
import { settlingTerms, type NotedTerm } from "./statistics.ts";

/** Up to this many of a pass's rows all wait, since the file may come to hold them for other figures. */
const MOST_ROWS_KEPT = 3 * MOST_ROWS_A_FILE;

/** One pass over the figures of a column. In its SQL a figure is `shown`, its place among them. */
export interface Pass {
  relations: Relations;
  /** A table of `shown`, and as `figure` each rowid whose value that is or adds up. */
  figures: string;
  /** Where the largest rows wait, until it is known how many the file has room for. */
  kept: ScratchTables;
  /** In SQL, a source is its place here. */
  sources: readonly Source[];
}

/** What one term puts into one figure. `size` is the sum of its amounts without their signs. */
export interface Tally {
  term: NotedTerm;
  amount: Digits;
  size: number;
  count: number;
}

/** All the source rows that put something into one figure. */
export interface Givers {
  amount: Digits;
  count: number;
  /** It has `shown`, and as `largest` a list of `source`, `rid` and `amount`. Manual entries come first. */
  table: string;
  /** Whether that list has them all. */
  isWhole: boolean;
  shown: number;
}

/** Some terms added up, for each figure of a pass. */
export interface Sums {
  terms: RowsTerm[];
  tallies: Map<number, Tally[]>;
  givers: Map<number, Givers>;
  ratios: { term: RatioTerm; numerator: Sums; denominator: Sums }[];
}

/** Undefined where the term's amounts are no source rows' own. */
export function sourceOf(term: RowsTerm): Source | undefined {
  const { node } = lastVisit(term).relation.owner;
  return node.kind === "source" && (term.role === "value" || term.role === "count") ? node : undefined;
}

export function sumSql(type: string): string {
  return `${type === "DOUBLE" ? "fsum" : "sum"}(amount)`;
}

/** A row that puts in 0 gives nothing, so it stays behind. */
export function givingSql({ figures }: Pass, rows: string): string {
  return `FROM ${rows} JOIN ${figures} USING (figure) WHERE amount <> 0`;
}

async function readTallies(pass: Pass, terms: readonly RowsTerm[]): Promise<Sums["tallies"]> {
  const { engine, signal } = pass.relations;
  const selects = terms.map(
    ({ rows, type }, i) =>
      `SELECT shown, ${i} AS term, ${sumSql(type)}::VARCHAR, sum(abs(amount::DOUBLE))::VARCHAR, count(*)
      ${givingSql(pass, rows)} GROUP BY shown`,
  );
  const tallies: Sums["tallies"] = new Map();
  const found = terms.length > 0 ? await engine.query(`${selects.join(" UNION ALL ")} ORDER BY term`, signal) : [];
  for (const [shown, term, amount, size, count] of found) {
    const tally = { term: terms[Number(term)], amount: amountOf(amount), size: Number(size), count: Number(count) };
    addTo(tallies, Number(shown), tally);
  }
  return tallies;
}

/** A row that several terms take, or that a join repeats, is one row with all that it puts in. */
async function readGivers(pass: Pass, terms: readonly RowsTerm[], keepsAll: boolean): Promise<Sums["givers"]> {
  if (terms.length === 0) return new Map();
  const { relations, kept, sources } = pass;
  const { engine, signal } = relations;
  const scale = Math.max(...terms.map(({ type }) => precisionOf(type)?.scale ?? 0));
  const type = terms.some(({ type }) => isFloatType(type)) ? "DOUBLE" : `DECIMAL(${WIDEST_DECIMAL},${scale})`;
  const selects = terms.map((term) => {
    const place = sources.findIndex(({ id }) => id === sourceOf(term)?.id);
    return `SELECT shown, ${place} AS source, ${!sources[place].typed} AS is_read, ${lastVisit(term).rid} AS rid,
      amount::${type} AS amount ${givingSql(pass, term.rows)}`;
  });
  const rows = `SELECT shown, source, is_read, rid, ${sumSql(type)} AS amount
    FROM (${selects.join(" UNION ALL ")}) GROUP BY shown, source, is_read, rid`;
  const [entry, order] = ["{source: source, rid: rid, amount: amount}", "is_read, -abs(amount::DOUBLE), source, rid"];
  const largest = keepsAll ? `list(${entry} ORDER BY ${order})` : `min_by(${entry}, (${order}), ${MOST_ROWS_A_FIGURE})`;
  const { table } = await kept.store(
    engine,
    `SELECT shown, ${sumSql(type)} AS total, count(*) AS givers, ${largest} AS largest
    FROM (${rows}) WHERE amount <> 0 GROUP BY shown`,
    signal,
  );
  const found = await engine.query(`SELECT shown, total::VARCHAR, givers FROM ${table}`, signal);
  return new Map(
    found.map(([shown, amount, count]) => [
      Number(shown),
      { amount: amountOf(amount), count: Number(count), table, isWhole: keepsAll, shown: Number(shown) },
    ]),
  );
}

/** A statistic that no source rows settle counts as the one row that holds it. */
export async function readSums(pass: Pass, all: readonly Term[]): Promise<Sums> {
  const terms: NotedTerm[] = [];
  for (const term of all) {
    if (term.kind === "rows") terms.push(term);
    if (term.kind !== "statistic") continue;
    const isOfSources = term.members.length > 0 && term.members.every(sourceOf);
    terms.push(...((isOfSources && (await settlingTerms(pass.relations, term))) || [term.whole]));
  }
  const ratios: Sums["ratios"] = [];
  for (const term of all.filter((each) => each.kind === "ratio")) {
    const [numerator, denominator] = [await readSums(pass, term.numerator), await readSums(pass, term.denominator)];
    ratios.push({ term, numerator, denominator });
  }
  const tallies = await readTallies(pass, terms);
  const rowCount = [...tallies.values()].flat().reduce((sum, { count }) => sum + count, 0);
  const givers = await readGivers(pass, terms.filter(sourceOf), rowCount <= MOST_ROWS_KEPT);
  return { terms, tallies, givers, ratios };
}
