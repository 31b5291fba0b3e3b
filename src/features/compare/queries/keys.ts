import { columnAt } from "../../../engine/stored-table.ts";
import type { SharedColumn } from "../changes/columns.ts";
import type { DetectedKey } from "../changes/key.ts";
import type { EqualRows } from "./equal-rows.ts";
import { findKeyParts, isLabel, type KeyParts } from "./key-parts.ts";
import { equalSql, SIDES, type Sides } from "./sides.ts";
import { isUnique, pairsUniqueInSample, uniqueInSample } from "./uniqueness.ts";

/** Each may cost a pass over both tables. */
const MOST_PAIRS = 6;

interface Candidate {
  key: SharedColumn[];
  matches: number;
}

/** Every unique key matches the equal rows, so keys differ only in how many of the others they match. */
async function countMatches(sides: Sides, { rest }: EqualRows, key: SharedColumn[]): Promise<number> {
  if (rest.before.count === 0 || rest.after.count === 0) return 0;
  const keys = SIDES.map((side) => `SELECT ${sides.formNames(key)} FROM (${sides.formsSql(side, key, rest)})`);
  return sides.number(`SELECT count(*) FROM (${keys.join(" INTERSECT ")})`);
}

/** An amount gives itself away by changing in rows that are otherwise the same, more often than the key matches one. */
async function persists(sides: Sides, equal: EqualRows, { unproven }: KeyParts, found: Candidate): Promise<boolean> {
  for (const column of found.key.filter((each) => unproven.has(each))) {
    const others = sides.columns.shared.filter((other) => other !== column);
    if (others.length > 0 && (await countMatches(sides, equal, others)) > found.matches) return false;
  }
  return true;
}

/** The unique key that matches most rows, the first on a tie. One that matches no row at all does not serve. */
async function bestOf(
  sides: Sides,
  equal: EqualRows,
  parts: KeyParts,
  keys: SharedColumn[][],
): Promise<Candidate | undefined> {
  const perfect = Math.min(equal.rest.before.count, equal.rest.after.count);
  let best: Candidate | undefined;
  for (const key of keys) {
    const matches = await countMatches(sides, equal, key);
    const toBeat = best?.matches ?? (equal.count > 0 ? -1 : 0);
    if (matches <= toBeat || !(await persists(sides, equal, parts, { key, matches }))) continue;
    if (await isUnique(sides, equal, key)) best = { key, matches };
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
  const others = candidates.filter((other) => other !== column);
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
 * The column that is unique once exact duplicates are set aside and that matches most rows, or else two such columns.
 * A cell's result is mostly labels and the figures computed for them, so there the labels come before any figure.
 */
export async function findKey(
  sides: Sides,
  equal: EqualRows,
  kind: "source" | "cell",
  summed: ReadonlySet<string> = new Set(),
): Promise<DetectedKey> {
  if (kind === "cell" && equal.rowCounts.before === 1 && equal.rowCounts.after === 1) return { columns: [] };
  const parts = await findKeyParts(sides, equal, summed);
  const candidates = await uniqueInSample(sides, parts);
  const among = (keys: SharedColumn[][]): Promise<Candidate | undefined> => bestOf(sides, equal, parts, keys);
  const single = (columns: SharedColumn[]): Promise<Candidate | undefined> =>
    among(candidates.filter((column) => columns.includes(column)).map((column) => [column]));
  let sampled: SharedColumn[][] | undefined;
  const pairs = async (columns: SharedColumn[]): Promise<SharedColumn[][]> =>
    (sampled ??= await pairsUniqueInSample(sides, equal, parts.possible))
      .filter((pair) => pair.every((column) => columns.includes(column)))
      .slice(0, MOST_PAIRS);

  let best = await single(parts.likely);
  if (kind === "cell" && !best?.key.every(isLabel)) {
    const labels = parts.likely.filter(isLabel);
    const together = labels.length > 2 ? [labels] : [];
    const labelled = (await single(labels)) ?? (await among([...(await pairs(labels)), ...together]));
    if (labelled && (!best || labelled.matches >= best.matches)) best = labelled;
  }
  best ??= await among(await pairs(parts.likely));
  if (parts.possible.length > parts.likely.length) {
    best ??= (await single(parts.possible)) ?? (await among(await pairs(parts.possible)));
  }
  if (!best) return { columns: null };

  const columns = best.key.map(({ name }) => name);
  if (best.key.length > 1 || best.matches === 0) return { columns };
  const instead = await keyBehindRowNumber(sides, equal, best.key[0], candidates);
  if (!instead) return { columns };
  return kind === "cell"
    ? { columns: [instead.name] }
    : { columns, doubt: { kind: "row-number", instead: instead.name } };
}
