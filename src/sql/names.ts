import { COLUMN_WORDS, FUNCTION_WORDS, RESERVED_WORDS } from "./keywords.ts";

/** The form in which names are compared. DuckDB ignores the case of ASCII letters only: É and é differ. */
export function foldName(name: string): string {
  return name.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

export function sameName(a: string | undefined, b: string): boolean {
  return a !== undefined && foldName(a) === foldName(b);
}

/** Whether the names before a table's own lead to a cell's inputs, which are TEMP views. */
export function isWorkspacePath(qualifiers: readonly string[]): boolean {
  return ["", "main", "temp", "temp.main"].includes(foldName(qualifiers.join(".")));
}

export function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

export function quoteIfNeeded(name: string): string {
  const word = foldName(name);
  const isKeyword = RESERVED_WORDS.has(word) || FUNCTION_WORDS.has(word) || COLUMN_WORDS.has(word);
  return /^[a-z_][a-z0-9_]*$/.test(word) && !isKeyword ? name : quoteName(name);
}

/** A string literal. No literal can hold NUL, where DuckDB stops reading, so such text becomes an expression. */
export function quoteText(value: string): string {
  const literal = `'${value.replaceAll("'", "''")}'`;
  return value.includes("\0") ? `(${literal.replaceAll("\0", "' || chr(0) || '")})` : literal;
}
