import { bandsOf, MOST_DISTINCT_COUNTS, selectInBands } from "../../../engine/bands.ts";
import { valueForms } from "../../../engine/row-equality.ts";
import type { RowSet } from "../../../engine/scratch.ts";
import { columnAt } from "../../../engine/stored-table.ts";
import { namesLabels } from "../../../model/labels.ts";
import type { Value } from "../../../model/table.ts";
import type { SharedColumn, Side } from "../changes/columns.ts";
import type { EqualRows } from "./equal-rows.ts";
import type { KeyParts } from "./key-parts.ts";
import { formsOf, namedForms, SIDES, type Sides } from "./sides.ts";

const SAMPLE_ROWS = 2048;
/** Among this many rows from all over a table of millions, a pair that is far from unique repeats. */
const SPREAD_ROWS = 8192;
/** The pairs grow with the square of this. */
const MOST_PAIRED_COLUMNS = 12;
/** Each is tried as the key, at the cost of several queries. */
const MOST_CANDIDATES = 32;

/** For a FROM clause: the rows of one side that meet `condition`, with exact duplicates set aside. */
async function distinctRows(sides: Sides, side: Side, condition: string): Promise<string> {
  const { table, columns } = sides[side];
  const forms = columns.flatMap(({ type }, i) => valueForms(`t.${columnAt(i)}`, type));
  const firsts = await sides.store(
    `SELECT min(t.rowid) FROM ${table.data} t WHERE ${condition} GROUP BY ${forms.join(", ")}`,
  );
  return `(FROM ${table.data} WHERE rowid IN (FROM ${firsts.table}))`;
}

/** The order in which a wide table's columns get their chance: the first few, those named like a key, the others. */
function byPromise(columns: SharedColumn[], isLikely: (column: SharedColumn) => boolean = () => true): SharedColumn[] {
  const ranks = new Map(
    columns.map((column, at) => [column, at < 4 ? 0 : namesLabels(column.name) ? 1 : isLikely(column) ? 2 : 3]),
  );
  return columns.toSorted((a, b) => Number(ranks.get(a)) - Number(ranks.get(b)));
}

/** The columns that do not repeat a value within the first rows, which rules out most at little cost. */
export async function uniqueInSample(sides: Sides, { possible, likely }: KeyParts): Promise<SharedColumn[]> {
  const samples: Partial<Record<Side, string>> = {};
  const found = new Set<SharedColumn>();
  const promising = byPromise(possible, (column) => likely.includes(column));
  for (let band of bandsOf(promising, MOST_DISTINCT_COUNTS)) {
    for (const side of SIDES) {
      if (band.length === 0) break;
      const tests = band.map((column) => `count(DISTINCT row(${formsOf([column], side, "t").join(", ")})) = count(*)`);
      samples[side] ??= await distinctRows(sides, side, `t.rowid < ${SAMPLE_ROWS}`);
      const [passed] = await sides.query(`SELECT ${tests.join(", ")} FROM ${samples[side]} t`);
      band = band.filter((_, i) => passed[i] === "true");
    }
    for (const column of band) found.add(column);
    if (found.size >= MOST_CANDIDATES) break;
  }
  return possible.filter((column) => found.has(column));
}

/**
 * The pairs of columns that do not repeat in a sample, from the left. Of a wide table it takes the first columns, and
 * any that is named like a key. The sample is spread, since the first rows may all be of one month.
 */
export async function pairsUniqueInSample(
  sides: Sides,
  { rowCounts }: EqualRows,
  columns: SharedColumn[],
): Promise<SharedColumn[][]> {
  const chosen = byPromise(columns)
    .slice(0, MOST_PAIRED_COLUMNS)
    .map((column) => columns.indexOf(column))
    .sort((a, b) => a - b);
  let pairs = chosen.flatMap((second, at) => chosen.slice(0, at).map((first) => [first, second]));
  for (const side of SIDES) {
    if (pairs.length === 0) break;
    const step = Math.max(1, Math.ceil(rowCounts[side] / SPREAD_ROWS));
    const sample = await distinctRows(sides, side, `t.rowid < ${SAMPLE_ROWS} OR hash(t.rowid) % ${step} = 0`);
    // Ranks and not hashes, so that a pair is ruled out only where its values repeat.
    const ranks = chosen.map(
      (at) => `dense_rank() OVER (ORDER BY ${formsOf([columns[at]], side, "t").join(", ")}) AS r${at}`,
    );
    const tests = pairs.map(([a, b]) => `count(DISTINCT (r${a} << 24) + r${b}) = count(*)`);
    const ranked = await sides.store(`SELECT ${ranks.join(", ")} FROM ${sample} t`);
    const select = (list: string): Promise<Value[][]> => sides.query(`SELECT ${list} FROM ${ranked.table}`);
    const [passed] = await selectInBands(tests, select, MOST_DISTINCT_COUNTS);
    pairs = pairs.filter((_, i) => passed[i] === "true");
  }
  return pairs.map((pair) => pair.map((at) => columns[at]));
}

/** Whether the later table is sorted by a key of one form, with no repeat. It gives up at the first step down. */
async function ascends(sides: Sides, key: readonly SharedColumn[]): Promise<boolean> {
  const forms = formsOf(key, "after", "t");
  if (forms.length !== 1) return false;
  const steps = `SELECT f, lag(f) OVER () AS last FROM (SELECT ${forms[0]} AS f FROM ${sides.after.table.data} t)`;
  // Shorter text comes first, so that A9 and A10 are in order.
  const isNoStepUp =
    key[0].after.type === "VARCHAR"
      ? "if(octet_length(f) = octet_length(last), f <= last, octet_length(f) < octet_length(last))"
      : "f <= last";
  return (await sides.query(`SELECT 1 FROM (${steps}) WHERE f IS NULL OR ${isNoStepUp} LIMIT 1`)).length === 0;
}

/**
 * Whether no two different rows of either table have the same key. NULL counts as a value.
 * Keys whose hashes differ are different, so only the rows that share a hash are compared by value.
 */
export async function isUnique(sides: Sides, equal: EqualRows, key: readonly SharedColumn[]): Promise<boolean> {
  const hash = (side: Side): string => `hash(${formsOf(key, side, "t").join(", ") || "true"})`;
  const repeatsAmong = (side: Side, condition: string): Promise<RowSet> =>
    sides.store(
      `SELECT ${hash(side)} AS h FROM ${sides[side].table.data} t WHERE ${condition} GROUP BY h HAVING count(*) > 1`,
    );
  async function clashes(side: Side, repeats: RowSet): Promise<boolean> {
    if (repeats.count === 0) return false;
    const rows = await distinctRows(sides, side, `${hash(side)} IN (FROM ${repeats.table})`);
    const { list, names } = namedForms(formsOf(key, side, "t"));
    const found = await sides.query(
      `SELECT 1 FROM (SELECT ${list} FROM ${rows} t) GROUP BY ${names} HAVING count(*) > 1 LIMIT 1`,
    );
    return found.length > 0;
  }

  const later = await repeatsAmong("after", (await ascends(sides, key)) ? "false" : "true");
  if (await clashes("after", later)) return false;
  // Every other earlier row has its equal in the later table, where a repeat of its key would have shown.
  const suspects = `FROM ${later.table} UNION ALL SELECT ${hash("before")} FROM ${equal.rest.before.table} t`;
  return !(await clashes("before", await repeatsAmong("before", `${hash("before")} IN (${suspects})`)));
}
