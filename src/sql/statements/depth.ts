import { parse } from "../grammar/parse.ts";
import { walk, type SqlNode } from "../tree/walk.ts";

// In Chromium, DuckDB overflows its stack from 600 to 750 terms, or 450 CTEs that read one another. The second overwrites
// the engine's other memory before it shows, so such SQL is refused and not tried.
export const MAX_SQL_TERMS = 500;
export const MAX_SQL_CTES = 400;

/** For SQL within the limits that is too deep all the same, as where each CTE holds subqueries. */
export const TOO_DEEP =
  `The SQL is nested too deeply for the engine, which takes at most ${MAX_SQL_TERMS} terms in one expression and ` +
  `${MAX_SQL_CTES} CTEs, and fewer with many joins, unions or subqueries. Split it into cells.`;

/** DuckDB makes one flat list of a run of ANDs or ORs. */
function isLink(node: SqlNode): boolean {
  if (node.kind === "operation") return node.operator !== "and" && node.operator !== "or";
  return ["call", "cast", "field", "subscript", "slice"].includes(node.kind);
}

export function depthProblem(sql: string): string | undefined {
  const parsed = parse(sql);
  if (!parsed.ok) return undefined;
  const termsAt: number[] = [];
  let [terms, ctes] = [0, 0];
  walk(parsed.query, (node, { length: depth }) => {
    termsAt[depth] = (termsAt[depth - 1] ?? 1) + Number(isLink(node));
    terms = Math.max(terms, termsAt[depth]);
    if (node.kind === "cte") ctes++;
  });
  const tooMany = (count: number, what: string, limit: number): string =>
    `The SQL has ${count.toLocaleString("en")} ${what}, and the limit is ${limit}.`;
  if (ctes > MAX_SQL_CTES) return `${tooMany(ctes, "CTEs", MAX_SQL_CTES)} Split it into cells.`;
  if (terms <= MAX_SQL_TERMS) return undefined;
  return `${tooMany(terms, "terms in one expression", MAX_SQL_TERMS)} Put groups of them in brackets, or split it into cells.`;
}
