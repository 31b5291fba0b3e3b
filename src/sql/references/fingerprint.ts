import { parse, type Parsed } from "../grammar/parse.ts";
import { foldName } from "../names.ts";
import { insideAny, lastUpTo } from "../span-index.ts";
import { scanTables } from "../table-scan.ts";
import type { Span, Token } from "../tokens.ts";
import { parameterMentions, tableMentions } from "./mentions.ts";
import { readNameUses } from "./qualifiers.ts";
import { spelledOutSpans } from "./spelled-out.ts";

type IdOf = (name: string) => string | undefined;

/** What stands in for a span of tokens. An empty text leaves them out. */
type StandIns = Map<number, { end: number; text: string }>;

/**
 * The query by its tokens, with tables and parameters as ids. Comments, white space, closing semicolons, the case of
 * keywords and a rename leave it unchanged. Equal fingerprints mean equal results, column names included.
 */
export function fingerprint(sql: string, idOf: IdOf): string {
  const parsed = parse(sql);
  const standIns = parsed.ok ? standInsByTree(parsed, idOf) : standInsByTokens(parsed, idOf);
  const parts: string[] = [];
  let resumeAt = 0;
  for (const token of parsed.tokens) {
    if (token.start < resumeAt) continue;
    const standIn = standIns.get(token.start);
    resumeAt = standIn?.end ?? 0;
    const text = standIn?.text ?? (parsed.ok && parsed.keywords.has(token) ? token.key : spell(token));
    if (text) parts.push(text);
  }
  return parts.join(" ");
}

function spell(token: Token): string {
  // A literal continued on the next line holds white space and comments.
  if (token.kind === "string" && token.text.startsWith("'")) return `'${token.value.replaceAll("'", "''")}'`;
  return token.text;
}

/** It has the form of a comment, which no token has. */
function marker(...facts: (string | number)[]): string {
  return `/*${JSON.stringify(facts).replaceAll("*", "\\u002a")}*/`;
}

function standInsByTree(parsed: Parsed & { ok: true }, idOf: IdOf): StandIns {
  const standIns: StandIns = new Map();
  const put = ({ start, end }: Span, text: string): void => void standIns.set(start, { end, text });
  const spelledOut = spelledOutSpans(parsed.query);
  const isSpelledOut = insideAny(spelledOut);
  const nameUses = readNameUses(parsed.query, spelledOut);

  for (const token of parameterMentions(parsed.tokens)) {
    const id = idOf(token.value);
    if (id !== undefined) put(token, marker("parameter", id, isSpelledOut(token) ? token.value : ""));
  }
  tableMentions(parsed).forEach(({ name, span, node }, position) => {
    const id = idOf(name);
    if (id === undefined) return;
    const uses = node && nameUses.get(node);
    if (isSpelledOut(span)) return put(span, marker("spelled", id, name, node ? "" : textAt(parsed.tokens, span)));
    if (!uses) return put(span, marker("table", id));
    const path = { start: node.qualifiers[0]?.start ?? span.start, end: span.end };
    put(path, marker("table", id, uses.isPinned ? uses.name.value : ""));
    if (node.alias?.columns.length === 0) put(node.alias, "");
    if (!uses.isPinned) for (const qualifier of uses.qualifiers) put(qualifier, marker("row", position));
  });
  return standIns;
}

function textAt(tokens: readonly Token[], span: Span): string {
  return lastUpTo(tokens, span.start)?.text ?? "";
}

/** Without a tree, a table's name is left out only where it cannot reach a column's name. */
function standInsByTokens(parsed: Parsed, idOf: IdOf): StandIns {
  const standIns: StandIns = new Map();
  const outermost = new Set(scanTables(parsed.tokens).flatMap(({ name, depth }) => (depth === 0 ? name.start : [])));
  const usedElsewhere = new Set(
    parsed.tokens.flatMap(({ start, value }) => (outermost.has(start) ? [] : foldName(value))),
  );
  const mentions = [
    ...tableMentions(parsed),
    ...parameterMentions(parsed.tokens).map((span) => ({ name: span.value, span })),
  ];
  for (const { name, span } of mentions) {
    const id = idOf(name);
    const spelling = usedElsewhere.has(foldName(name)) ? textAt(parsed.tokens, span) : "";
    if (id !== undefined) standIns.set(span.start, { end: span.end, text: marker("unparsed", id, spelling) });
  }
  return standIns;
}
