import { parse } from "../grammar/parse.ts";
import { spanOf, type Span } from "../tokens.ts";
import { parameterMentions, tableMentions } from "./mentions.ts";
import { isRandom, readsClock } from "./volatility.ts";

/** The name as written but without quotes, and the span of its token with them. */
export interface Reference {
  name: string;
  span: Span;
}

export interface References {
  /** Each mention of a table outside the query, in the order of the text. */
  tables: Reference[];
  parameters: Reference[];
  readsClock: boolean;
  isRandom: boolean;
}

/** All that a query's result depends on, besides its text. Where the parser gives up, tables may be missing. */
export function readReferences(sql: string): References {
  const parsed = parse(sql);
  return {
    tables: tableMentions(parsed).map(({ name, span }) => ({ name, span })),
    parameters: parameterMentions(parsed.tokens).map((token) => ({ name: token.value, span: spanOf(token) })),
    readsClock: readsClock(parsed.tokens),
    isRandom: isRandom(parsed.tokens),
  };
}
