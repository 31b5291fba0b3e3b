import { wordSet } from "../../sql/keywords.ts";
import { foldName } from "../../sql/names.ts";
import { isWordOrQuoted } from "../../sql/token-list.ts";
import { tokenize } from "../../sql/tokens.ts";
import { memoize } from "../memoize.ts";
import type { Cell } from "../workspace.ts";
import { referencesOf } from "./references.ts";

const PICKS_BY_PLACE = wordSet(`
  limit offset fetch over positional asof sample tablesample ordinality collate summarize describe show pivot
  pivot_wider array first last any_value arbitrary list array_agg string_agg group_concat listagg mode argmin argmax
  min_by max_by`);
const FAMILIES = /^(arg_m|approx_|reservoir_|query)/;

const ADDS_UP = wordSet(`
  group sum fsum kahan_sum sumkahan avg favg mean wavg weighted_avg product geomean geometric_mean variance corr sem
  skewness entropy`);
const STATISTICS = /^(stddev|var_(pop|samp)|covar_|regr_|kurtosis)/;

const wordsOf = memoize((cell: Cell): string[] =>
  tokenize(cell.sql).flatMap((token) => (isWordOrQuoted(token) ? foldName(token.value) : [])),
);

/** A sum of floating-point numbers depends on their order in its last digits. */
export function addsUp(cell: Cell): boolean {
  return wordsOf(cell).some((word) => ADDS_UP.has(word) || STATISTICS.test(word));
}

/**
 * Whether a cell gives the same rows however the engine orders those that it reads.
 * It errs towards no: a column that happens to be called "first" only costs time.
 */
export function ignoresRowOrder(cell: Cell): boolean {
  const words = wordsOf(cell);
  const minds = (word: string, at: number): boolean =>
    PICKS_BY_PLACE.has(word) || FAMILIES.test(word) || (word === "distinct" && words[at + 1] === "on");
  return !referencesOf(cell).isRandom && !words.some(minds);
}
