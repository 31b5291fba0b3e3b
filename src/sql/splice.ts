import { contains, type Span } from "./tokens.ts";

/** Replaces a span with text. An empty span inserts. */
export interface Splice extends Span {
  text: string;
}

/** Two characters that can be of one name, number, string, operator or comment mark. */
const JOINS_UP = /^([\w$"'\u0080-\uffff]{2}|[-~!@^&|`+*/%<>=]{2})$/;

/** Applies edits whose offsets all refer to the original text. Insertions at one offset keep their order. */
export function splice(sql: string, edits: readonly Splice[]): string {
  return piecesOf(sql, edits).join("");
}

/** A span's text, with the outermost of the edits that lie inside it. They are edits of whole tokens. */
export function spliceWithin(sql: string, span: Span, edits: readonly Splice[]): string {
  const inside = edits.filter((edit) => contains(span, edit));
  const outermost = inside.filter((edit) => !inside.some((other) => other !== edit && contains(other, edit)));
  const moved = outermost.map(({ start, end, text }) => ({ start: start - span.start, end: end - span.start, text }));
  return spliceTokens(sql.slice(span.start, span.end), moved);
}

/** As `splice`, for edits of whole tokens: none joins up with a neighbour, as a name put after the `JOIN` of `JOIN(` would. */
export function spliceTokens(sql: string, edits: readonly Splice[]): string {
  return piecesOf(sql, edits)
    .filter((piece) => piece !== "")
    .map((piece, i, pieces) => (i > 0 && JOINS_UP.test(pieces[i - 1].slice(-1) + piece[0]) ? ` ${piece}` : piece))
    .join("");
}

function piecesOf(sql: string, edits: readonly Splice[]): string[] {
  const pieces: string[] = [];
  let at = 0;
  for (const edit of [...edits].sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (edit.start < at || edit.end < edit.start || edit.end > sql.length) {
      throw new RangeError(`The edit at ${edit.start}–${edit.end} overlaps another or lies outside the text.`);
    }
    pieces.push(sql.slice(at, edit.start), edit.text);
    at = edit.end;
  }
  return [...pieces, sql.slice(at)];
}

export function insertAt(offset: number, text: string): Splice {
  return { start: offset, end: offset, text };
}
