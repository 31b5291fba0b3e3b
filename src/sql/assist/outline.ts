import { MAX_SQL_NESTING } from "../statements/single-query.ts";
import { closesBracket, opensBracket } from "../token-list.ts";
import type { Token } from "../tokens.ts";

/** A token, or a pair of brackets with all between them. */
export interface TokenTree extends Token {
  inner?: TokenTree[];
}

/** Nests tokens by their brackets, which is all the structure that unfinished SQL can be trusted to have. */
export function outline(tokens: readonly Token[]): TokenTree[] {
  const top: TokenTree[] = [];
  const open: TokenTree[] = [];
  for (const [index, token] of tokens.entries()) {
    const level = open.at(-1)?.inner ?? top;
    if (closesBracket(token)) {
      const group = open.pop();
      if (group) group.end = token.end;
    } else if (opensBracket(token)) {
      if (open.length >= MAX_SQL_NESTING) break;
      const group = { ...token, end: Infinity, inner: [] };
      level.push(group);
      open.push(group);
    } else {
      const before = tokens[index - 1]?.key;
      const isPlainName = token.kind === "word" && before === ".";
      const isComparison = token.key === "from" && before === "distinct";
      level.push(isPlainName || isComparison ? { ...token, key: "" } : token);
    }
  }
  return top;
}

/** The runs of pieces between separators. */
export function splitAt(pieces: readonly TokenTree[], separates: (piece: TokenTree) => boolean): TokenTree[][] {
  const parts: TokenTree[][] = [[]];
  for (const piece of pieces) {
    if (separates(piece)) parts.push([]);
    else parts.at(-1)?.push(piece);
  }
  return parts;
}

export function splitAtCommas(pieces: readonly TokenTree[]): TokenTree[][] {
  return splitAt(pieces, ({ key }) => key === ",");
}
