import { valueForms } from "../../../engine/row-equality.ts";
import type { RowSet } from "../../../engine/scratch.ts";
import { columnAt } from "../../../engine/stored-table.ts";
import { namesLabels } from "../../../model/labels.ts";
import { isNumericType } from "../../../model/table.ts";
import type { SharedColumn, Side } from "../changes/columns.ts";
import type { DetectedKey } from "../changes/key.ts";
import type { EqualRows } from "./equal-rows.ts";
import { equalSql, formsOf, namedForms, SIDES, type Sides } from "./sides.ts";

interface Candidate {
  key: SharedColumn[];
  matches: number;
}

const hasFractions = ({ after }: SharedColumn): boolean => /^(DOUBLE|FLOAT|DECIMAL\(\d+,[1-9]\d*\))$/.test(after.type);
const isLabel = (column: SharedColumn): boolean =>
  !isNumericType(column.after.type) || (!hasFractions(column) && namesLabels(column.name));

/** Every unique key matches the equal rows, so keys differ only in how many of the others they match. */
async function countMatches(sides: Sides, { rest }: EqualRows, key: SharedColumn[]): Promise<number> {
  if (rest.before.count === 0 || rest.after.count === 0) return 0;
  const keys = SIDES.map((side) => `SELECT ${sides.formNames(key)} FROM (${sides.formsSql(side, key, rest)})`);
  return sides.number(`SELECT count(*) FROM (${keys.join(" INTERSECT ")})`);
}

/** The unique key that matches most rows, the first on a tie. One that matches no row at all does not serve. */
async function bestOf(sides: Sides, equal: EqualRows, keys: SharedColumn[][]): Promise<Candidate | undefined> {
  const perfect = Math.min(equal.rest.before.count, equal.rest.after.count);
  let best: Candidate | undefined;
  for (const key of keys) {
    const matches = await countMatches(sides, equal, key);
    const toBeat = best?.matches ?? (equal.count > 0 ? -1 : 0);
    if (matches > toBeat && (await isUnique(sides, equal, key))) best = { key, matches };
    if (best?.matches === perfect) break;
  }
  return best;
}

async function countsTheRows(sides: Sides, column: SharedColumn): Promise<boolean> {
  for (const side of SIDES) {
    if (!/^(INTEGER|BIGINT)$/.test(column[side].type)) return false;
    const gap = `${columnAt(column[side].index)}::HUGEINT - rowid`;
    const others = await sides.query(
      `SELECT 1 FROM ${sides[side].table.data} WHERE coalesce(${gap} NOT IN (0, 1, 2), true) LIMIT 1`,
    );
    if (others.length > 0) return false;
  }
  return true;
}

/** Where `column` merely counts the rows: another key, by which most of the changed rows have been renumbered. */
async function keyBehindRowNumber(
  sides: Sides,
  equal: EqualRows,
  column: SharedColumn,
  candidates: SharedColumn[],
): Promise<SharedColumn | undefined> {
  const others = candidates.filter((other) => other !== column && !hasFractions(other));
  if (others.length === 0 || !(await countsTheRows(sides, column))) return undefined;
  for (const other of others) {
    if ((await countMatches(sides, equal, [other])) === 0 || !(await isUnique(sides, equal, [other]))) continue;
    const lead = await sides.number(`
      SELECT coalesce(sum(if(${equalSql([column], "a", "b")}, -1, 1)), 0)::BIGINT
      FROM ${equal.rest.before.table} a JOIN ${equal.rest.after.table} b ON ${equalSql([other], "a", "b")}`);
    if (lead > 0) return other;
  }
  return undefined;
}

/**
 * The column that is unique once exact duplicates are set aside and that matches most rows, the leftmost on a tie.
 * A cell's result is mostly labels and the figures computed for them, so there the labels come before any figure.
 */
export async function findKey(sides: Sides, equal: EqualRows, kind: "source" | "cell"): Promise<DetectedKey> {
  if (kind === "cell" && equal.rowCounts.before === 1 && equal.rowCounts.after === 1) return { columns: [] };
  const candidates = await uniqueInSample(sides);
  const singles = (columns: SharedColumn[]): SharedColumn[][] => columns.map((column) => [column]);
  let best = await bestOf(sides, equal, singles(candidates));

  if (kind === "cell" && !best?.key.every(isLabel)) {
    const labels = sides.columns.shared.filter(isLabel);
    const together = labels.length > 1 ? [labels] : [];
    const labelled = await bestOf(sides, equal, [...singles(candidates.filter(isLabel)), ...together]);
    if (labelled && (!best || labelled.matches >= best.matches || hasFractions(best.key[0]))) best = labelled;
  }
  if (!best) return { columns: null };

  const columns = best.key.map(({ name }) => name);
  if (best.key.length > 1 || (best.matches === 0 && !hasFractions(best.key[0]))) return { columns };
  if (hasFractions(best.key[0])) return { columns, doubt: { kind: "amount" } };
  const instead = await keyBehindRowNumber(sides, equal, best.key[0], candidates);
  if (!instead) return { columns };
  return kind === "cell"
    ? { columns: [instead.name] }
    : { columns, doubt: { kind: "row-number", instead: instead.name } };
}

const SAMPLE_ROWS = 2048;

/** A query for the rows of one side that meet `condition`, with exact duplicates set aside. */
function distinctRowsSql(sides: Sides, side: Side, condition: string): string {
  const { table, columns } = sides[side];
  const forms = columns.flatMap(({ type }, i) => valueForms(`t.${columnAt(i)}`, type));
  return `SELECT DISTINCT ON (${forms.join(", ")}) * FROM ${table.data} t WHERE ${condition}`;
}

/** The shared columns that do not repeat a value within the first rows, which rules out most at little cost. */
export async function uniqueInSample(sides: Sides): Promise<SharedColumn[]> {
  let candidates = sides.columns.shared;
  for (const side of SIDES) {
    if (candidates.length === 0) break;
    const tests = candidates.map(
      (column) => `count(DISTINCT row(${formsOf([column], side, "t").join(", ")})) = count(*)`,
    );
    const sample = distinctRowsSql(sides, side, `t.rowid < ${SAMPLE_ROWS}`);
    const [passed] = await sides.query(`SELECT ${tests.join(", ")} FROM (${sample}) t`);
    candidates = candidates.filter((_, i) => passed[i] === "true");
  }
  return candidates;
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
    const rows = distinctRowsSql(sides, side, `${hash(side)} IN (FROM ${repeats.table})`);
    const { list, names } = namedForms(formsOf(key, side, "t"));
    const found = await sides.query(
      `SELECT 1 FROM (SELECT ${list} FROM (${rows}) t) GROUP BY ${names} HAVING count(*) > 1 LIMIT 1`,
    );
    return found.length > 0;
  }

  const later = await repeatsAmong("after", (await ascends(sides, key)) ? "false" : "true");
  if (await clashes("after", later)) return false;
  // Every other earlier row has its equal in the later table, where a repeat of its key would have shown.
  const suspects = `FROM ${later.table} UNION ALL SELECT ${hash("before")} FROM ${equal.rest.before.table} t`;
  return !(await clashes("before", await repeatsAmong("before", `${hash("before")} IN (${suspects})`)));
}
