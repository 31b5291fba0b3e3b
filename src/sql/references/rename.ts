import { materializedCtes } from "../binder/ctes.ts";
import { parse, type Parsed } from "../grammar/parse.ts";
import { foldName, quoteIfNeeded, quoteText, sameName } from "../names.ts";
import { insideAny, lastUpTo } from "../span-index.ts";
import { insertAt, splice, type Splice } from "../splice.ts";
import { isWordOrQuoted, keyAt } from "../token-list.ts";
import { spanOf, type Span } from "../tokens.ts";
import type { NamedTable } from "../tree/tables.ts";
import { fingerprint } from "./fingerprint.ts";
import { cteTest, parameterMentions, tableMentions, type TableMention } from "./mentions.ts";
import { readNameUses, type NameUses } from "./qualifiers.ts";
import { spelledOutSpans } from "./spelled-out.ts";

export type ReferenceKind = "table" | "parameter";

interface Renaming {
  sql: string;
  parsed: Parsed;
  from: string;
  to: string;
}

/** Makes the query follow a rename. Unless `renameObstacle` objects, its result and column names stay the same. */
export function renameReferences(sql: string, from: string, to: string, kind: ReferenceKind): string {
  const renaming = { sql, parsed: parse(sql), from, to };
  // The old spelling still finds the table, and may be part of a column's name.
  if (sameName(from, to) && changesMeaning(renaming, kind)) return sql;
  return rewrite(renaming, kind);
}

/** Why the query cannot follow a rename and stay the same, as a sentence that names the way out. */
export function renameObstacle(
  sql: string,
  from: string,
  to: string,
  kind: ReferenceKind = "table",
): string | undefined {
  const parsed = parse(sql);
  const renaming = { sql, parsed, from, to };
  if (sameName(from, to)) return undefined;
  const mentions = kind === "table" ? mentionsOf(renaming) : [];
  if (mentions.some(({ isArgument }) => isArgument) && to.includes('"')) {
    return `The query passes ${from} to a function, which cannot take a name with a double quote. Choose another name.`;
  }
  if (!parsed.ok || !changesMeaning(renaming, kind)) return undefined;
  const places = kind === "table" ? mentions.map(({ span }) => span) : parametersOf(renaming);
  const column = spelledOutSpans(parsed.query).find((outer) => holdsAny(outer, places));
  if (!column)
    return `The query would mean something else with ${to} for ${from}. Read it as FROM ${quoteIfNeeded(from)} AS an alias first.`;
  const text = sql.slice(column.start, column.end).replace(/\s+/g, " ");
  const excerpt = text.length > 60 ? `${text.slice(0, 60)}…` : text;
  return `The column ${excerpt} is named after its SQL, so the rename would change its name. Name it with AS first.`;
}

function changesMeaning(renaming: Renaming, kind: ReferenceKind): boolean {
  const renamed = rewrite(renaming, kind);
  if (renamed === renaming.sql) return false;
  // Both names count as one node on both sides, as the query may already mention the new one.
  const idOf = (name: string): string | undefined =>
    [renaming.from, renaming.to].map(foldName).includes(foldName(name)) ? "renamed" : undefined;
  return fingerprint(renaming.sql, idOf) !== fingerprint(renamed, idOf);
}

function rewrite(renaming: Renaming, kind: ReferenceKind): string {
  const { sql, to } = renaming;
  if (kind === "table") return splice(sql, tableEdits(renaming));
  return splice(
    sql,
    parametersOf(renaming).map((span) => ({ ...spanOf(span), text: quoteText(to) })),
  );
}

function parametersOf({ parsed, from }: Renaming): Span[] {
  return parameterMentions(parsed.tokens).filter(({ value }) => sameName(value, from));
}

function mentionsOf({ parsed, from }: Renaming): TableMention[] {
  return tableMentions(parsed).filter(({ name }) => sameName(name, from));
}

function tableEdits(renaming: Renaming): Splice[] {
  const { sql, parsed, to } = renaming;
  const mentions = mentionsOf(renaming);
  if (mentions.length === 0) return [];
  const isCte = cteTest(parsed);
  const nameUses = parsed.ok ? readNameUses(parsed.query, spelledOutSpans(parsed.query)) : undefined;
  const isInMaterialized = insideAny(parsed.ok ? materializedCtes(parsed.query, to) : []);
  const hasRival = rivalTest(renaming);

  const edits = mentions.flatMap(({ span, node, isArgument, isQualified }) => {
    // A CTE cannot capture a name that has a schema.
    const needsSchema = (isArgument || !isQualified) && (isCte(to, span) || isInMaterialized(span));
    const schema = isArgument ? "temp." : "main.";
    const name = `${needsSchema ? schema : ""}${quoteIfNeeded(to)}`;
    const uses = node && nameUses?.get(node);
    const rest = uses ? qualifierEdits(renaming, node, uses, hasRival(uses.reach)) : [];
    return [replaceToken(sql, span, isArgument ? quoteText(name) : name), ...rest];
  });
  return parsed.ok ? edits : [...edits, ...scannedQualifierEdits(renaming, mentions)];
}

/** Whether the new name already means something in a scope. As a qualifier it may reach a table anywhere. */
function rivalTest({ parsed, from, to }: Renaming): (scope: Span) => boolean {
  const wanted = foldName(to);
  if (!parsed.ok || foldName(from) === wanted) return () => false;
  const rivals = [...parsed.tokens.entries()].filter(
    ([, token]) => foldName(token.value) === wanted && token.kind !== "number" && !parsed.keywords.has(token),
  );
  if (rivals.some(([index]) => keyAt(parsed.tokens, index + 1) === ".")) return () => true;
  const places = rivals.map(([, token]) => token);
  return (scope) => holdsAny(scope, places);
}

/** `tokens` are in the order of the text. */
function holdsAny({ start, end }: Span, tokens: readonly Span[]): boolean {
  return (lastUpTo(tokens, end - 1)?.start ?? -1) >= start;
}

function qualifierEdits({ sql, to }: Renaming, table: NamedTable, uses: NameUses, isTaken: boolean): Splice[] {
  const { alias, name } = table;
  if (alias) {
    // Renaming back drops the alias that the first rename added.
    const between = sql.slice(name.end, alias.name.start);
    const isRedundant = alias.name.value === to && alias.columns.length === 0 && between === " AS ";
    return isRedundant ? [{ start: name.end, end: alias.end, text: "" }] : [];
  }
  if ((uses.isPinned || isTaken) && uses.allowsAlias) {
    return [insertAt(name.end, ` AS ${quoteIfNeeded(name.value)}${touches(sql, name.end) ? " " : ""}`)];
  }
  return uses.qualifiers.map((qualifier) => replaceToken(sql, qualifier, quoteIfNeeded(to)));
}

/** Without a tree, qualifiers follow unless the old name is also given as an alias. */
function scannedQualifierEdits({ sql, parsed: { tokens }, from, to }: Renaming, mentions: TableMention[]): Splice[] {
  const renamed = new Set(mentions.map(({ span }) => span.start));
  const others = [...tokens.entries()].filter(
    ([, token]) => isWordOrQuoted(token) && sameName(token.value, from) && !renamed.has(token.start),
  );
  if (others.some(([index]) => keyAt(tokens, index - 1) === "as" && !/^(,|from)$/.test(keyAt(tokens, index + 1))))
    return [];
  return others
    .filter(([index]) => keyAt(tokens, index + 1) === "." && keyAt(tokens, index - 1) !== ".")
    .map(([, token]) => replaceToken(sql, token, quoteIfNeeded(to)));
}

/** Keeps the new text from joining up with its neighbours, as it would in `FROM"orders"WHERE`. */
function replaceToken(sql: string, { start, end }: Span, text: string): Splice {
  return { start, end, text: `${touches(sql, start - 1) ? " " : ""}${text}${touches(sql, end) ? " " : ""}` };
}

function touches(sql: string, offset: number): boolean {
  return /[\w$"'\u0080-\uffff]/.test(sql.charAt(offset));
}
