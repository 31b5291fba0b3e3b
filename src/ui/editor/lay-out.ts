import { duckdb, formatDialect } from "sql-formatter";
import { Refusal } from "../../model/refusal.ts";
import { tokenize } from "../../sql/tokens.ts";

/** The formatter has a lexer of its own, which DuckDB's does not always agree with, so its work is checked. */
export function layOutSql(sql: string): string {
  let formatted: string;
  try {
    formatted = formatDialect(sql, { dialect: duckdb, expressionWidth: 70 });
  } catch (cause) {
    const message = "The formatter cannot read this SQL, so it is unchanged. Look for an open bracket or quote.";
    throw new Refusal("cannot-format", message, { cause });
  }
  if (sameWording(sql, formatted)) return formatted;
  throw new Refusal(
    "cannot-format",
    "Formatting could change what this SQL means, so it is unchanged. Fix any error in it, or lay it out by hand.",
  );
}

/** True where two texts differ only in the space between their tokens and within their comments. */
function sameWording(before: string, after: string): boolean {
  return wording(before) === wording(after);
}

function wording(sql: string): string {
  const tokens = tokenize(sql);
  const gaps = [...tokens, { start: sql.length }].map(({ start }, i) => sql.slice(tokens[i - 1]?.end ?? 0, start));
  return JSON.stringify([
    // `01_orders` is a number and a name to the lexer. A space between them would hide the slip.
    tokens.map(({ kind, text }, i) => [text, kind === "word" && tokens[i - 1]?.kind === "number" && !gaps[i]]),
    gaps.join("").replace(/\s/g, ""),
  ]);
}
