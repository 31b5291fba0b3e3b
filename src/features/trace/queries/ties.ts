import type { Binder } from "../../../sql/binder/binder.ts";
import { AGGREGATES } from "../../../sql/binder/functions.ts";
import { wordSet } from "../../../sql/keywords.ts";
import { foldName } from "../../../sql/names.ts";
import { nodesOf, type SqlNode } from "../../../sql/tree/walk.ts";

/** Completes "It uses…". */
export const OTHER_TIES = "ties that fall otherwise when it is run again";

/** The aggregates whose value is the same in any order of rows, but for floating-point rounding. */
const ORDERLESS = wordSet(`
  avg bit_and bit_or bit_xor bool_and bool_or corr count count_if count_star countif covar_pop covar_samp favg fsum
  geomean geometric_mean grouping grouping_id kahan_sum max mean median min percentile_cont percentile_disc product
  quantile quantile_cont quantile_disc stddev stddev_pop stddev_samp sum sumkahan var_pop var_samp variance wavg
  weighted_avg`);
const SAME_FOR_PEERS = wordSet("rank dense_rank rank_dense percent_rank cume_dist");

const READ = new Set<SqlNode["kind"]>(["from", "join", "named-table", "sample", "set-operation", "subquery"]);

interface Bound {
  binder: Binder;
}

/** Whether this node picks or numbers rows by an order that the query may leave open. */
function breaksTies(node: SqlNode): boolean {
  switch (node.kind) {
    case "limit":
    case "offset":
    case "sample":
      return true;
    case "select-list":
      return node.distinctOn.length > 0;
    case "join":
      return node.isAsof || node.type === "positional";
    case "cte":
      return node.key.length > 0;
    case "operation":
      return node.operator === "array";
    case "frame":
      return node.unit === "rows";
    case "call": {
      const name = foldName(node.name.value);
      return (node.over !== undefined || AGGREGATES.has(name)) && !ORDERLESS.has(name) && !SAME_FOR_PEERS.has(name);
    }
    default:
      return false;
  }
}

/** A part of a query, and every CTE that it reads at any remove. */
export function partsReadBy(bound: Bound, part: SqlNode): Set<SqlNode> {
  const parts = new Set([part]);
  for (const each of parts) {
    for (const node of nodesOf(each)) {
      const cte = node.kind === "named-table" && bound.binder.ctes.of(node);
      if (cte) parts.add(cte);
    }
  }
  return parts;
}

/**
 * Whether a part may give other rows when it is run again. DuckDB breaks ties by the order in which rows arrive, and one
 * more column or one filter less can turn a join round.
 */
export function mayTie(bound: Bound, part: SqlNode): boolean {
  return [...partsReadBy(bound, part)].some((each) => nodesOf(each).some(breaksTies));
}

/** Whether ties may decide what a block reads, in its tables and subqueries, and not only what it makes of that. */
export function readsTies(bound: Bound, block: SqlNode): boolean {
  const nodes = nodesOf(block, ({ kind }) => !READ.has(kind));
  return nodes.some((node) => READ.has(node.kind) && mayTie(bound, node));
}
