import { quoteText } from "../../../sql/names.ts";
import { splice, type Splice } from "../../../sql/splice.ts";
import { tokenize } from "../../../sql/tokens.ts";

// DuckDB's command line reads by lines. It drops a carriage return, ends a statement at a semicolon by rules simpler
// than the parser's, and then takes a line that starts with a dot for a command of its own.

/** Control characters, and the spaces that DuckDB replaces before it parses. */
const UNWRITABLE = /([\p{Cc}\u00a0\u2000-\u200f\u2028\u2029\u202f\u205f\u2060\u3000\ufeff])/u;

/** Any text as an expression on one line. */
export function textOnOneLine(text: string): string {
  if (!UNWRITABLE.test(text)) return quoteText(text);
  const parts = text.split(UNWRITABLE).map((part, i) => (i % 2 ? `chr(${part.charCodeAt(0)})` : quoteText(part)));
  // A chain of || would pass DuckDB's limit on the depth of an expression.
  return `concat(${parts.filter((part) => part !== "''").join(", ")})`;
}

export function commentLines(text: string): string {
  return text
    .split(/\r\n?|\n/)
    .map((line) => `-- ${line.replace(/\p{Cc}/gu, " ")}`.trimEnd())
    .join("\n");
}

export function shellObstacle(query: string): string | undefined {
  return tokenize(query).some(({ kind, text }) => kind === "quoted" && /\r|;[^]*\n/.test(text))
    ? "A quoted name in it holds a line break that the command line would misread. Choose another name."
    : undefined;
}

/** The same query, with no line that ends inside a string, and no block comment that could end a statement. */
export function queryForShell(query: string): string {
  const edits: Splice[] = [];
  let start = 0;
  const blankUpTo = (end: number): void => {
    const blank = query.slice(start, end).replace(/\r\n?/g, "\n");
    edits.push({ start, end, text: blank.includes("/*") ? blank.replaceAll(";", ",") : blank });
  };
  for (const token of tokenize(query)) {
    blankUpTo(token.start);
    start = token.end;
    if (token.kind !== "string" || !/[\r\n]/.test(token.text) || /^[bx]/i.test(token.text)) continue;
    const escaped = token.value.replaceAll("\\", "\\\\").replaceAll("\n", "\\n").replaceAll("\r", "\\r");
    edits.push({ start: token.start, end: token.end, text: ` E${quoteText(escaped)}` });
  }
  blankUpTo(query.length);
  return splice(query, edits);
}
