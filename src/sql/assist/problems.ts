import { parse, type Parsed } from "../grammar/parse.ts";
import { foldName, quoteIfNeeded, quoteName, quoteText, sameName } from "../names.ts";
import { parameterMentions, tableMentions } from "../references/mentions.ts";
import { checkSingleQuery, MAX_SQL_LENGTH } from "../statements/single-query.ts";
import { closesBracket, keyAt, matchBrackets, opensBracket } from "../token-list.ts";
import { spanOf, type Span, type Token } from "../tokens.ts";
import { nodesOf } from "../tree/walk.ts";
import { named, readableTables, type Catalog } from "./catalog.ts";
import { dialectProblems } from "./dialects.ts";
import { inScopeAt } from "./in-scope.ts";
import { nearMisses } from "./near-miss.ts";
import type { Problem } from "./problem.ts";

/** The faults that show without the engine. An empty text has none. */
export function findProblems(sql: string, catalog: Catalog): Problem[] {
  const checked = checkSingleQuery(sql);
  if (!checked.ok && sql.length > MAX_SQL_LENGTH) return [{ start: 0, end: 1, message: checked.message, fixes: [] }];
  const parsed = parse(sql);
  const { tokens } = parsed;
  const last = tokens.at(-1);
  if (!last) return [];

  const unquoted = [...unquotedNames(tokens, catalog), ...spacedNames(sql, parsed, catalog)];
  if (unquoted.length > 0) return unquoted;
  if (!checked.ok)
    return [{ ...spanOf(placeOfRefusal(parsed, checked.message) ?? last), message: checked.message, fixes: [] }];
  const foreign = dialectProblems(sql, tokens, catalog);
  if (!parsed.ok) {
    if (foreign.length > 0) return foreign;
    const place = parsed.span.start < Math.min(parsed.span.end, last.end) ? parsed.span : last;
    return [{ ...spanOf(place), message: parsed.message, fixes: [], isDoubtful: true }];
  }
  return [...foreign, ...unknownTables(parsed, catalog), ...unknownParameters(tokens, catalog)];
}

/** DuckDB reads `01_clean_orders` as the number 01 and the name _clean_orders. */
function unquotedNames(tokens: Token[], catalog: Catalog): Problem[] {
  return tokens.flatMap((number, index): Problem[] => {
    const word = tokens[index + 1];
    if (number.kind !== "number" || word?.kind !== "word" || word.start !== number.end) return [];
    const name = number.text.replace(/^\./, "") + word.text;
    const span = { start: word.end - name.length, end: word.end };
    const message = `${name} starts with a digit, so it needs double quotes.`;
    const columns = (): { name: string }[] =>
      inScopeAt(tokens, number.start, catalog).relations.flatMap((relation) => relation.columns);
    if (named(catalog.tables, name) || named(columns(), name)) return [{ ...span, message, fixes: [quoteName(name)] }];
    if (!["from", "join"].includes(keyAt(tokens, index - 1)) || !word.text.startsWith("_")) return [];
    return [unknownTable(name, span, [], catalog)];
  });
}

/** A column's name of several words, bare or in another dialect's quotes. `SELECT Account name` runs, and gives Account. */
function spacedNames(sql: string, parsed: Parsed, catalog: Catalog): Problem[] {
  const { tokens } = parsed;
  const names = new Set(catalog.tables.flatMap(({ columns = [] }) => columns.map(({ name }) => name)));
  const spaced = [...names].filter((name) => name.includes(" "));
  if (spaced.length === 0) return [];
  const items = parsed.ok ? nodesOf(parsed.query).filter((node) => node.kind === "item") : [];
  const aliases = new Set(items.flatMap(({ alias }) => alias?.name.start ?? []));
  return tokens.flatMap(({ kind, start }, index): Problem[] => {
    if (kind !== "word") return [];
    const isHere = (name: string): boolean =>
      sameName(sql.slice(start, start + name.length), name) && !/[\p{L}\p{N}_]/u.test(sql[start + name.length] ?? "");
    const [name] = spaced.filter(isHere).sort((a, b) => b.length - a.length);
    // Where the query parses, it takes the second word for an alias, or else the words are SQL, as in "valid from".
    if (!name || (parsed.ok && !aliases.has(tokens.at(index + 1)?.start ?? -1))) return [];
    const { relations } = inScopeAt(tokens, start, catalog);
    if (!relations.some(({ columns }) => named(columns, name))) return [];
    const end = start + name.length;
    const quotes = ["[]", "``"].includes(sql[start - 1] + sql[end]) ? 1 : 0;
    const message = `${name} has a space in it, so it needs double quotes.`;
    return [{ start: start - quotes, end: end + quotes, message, fixes: [quoteName(name)] }];
  });
}

function unknownTables(parsed: Parsed, catalog: Catalog): Problem[] {
  return tableMentions(parsed).flatMap(({ name, span, isArgument }): Problem[] => {
    const table = named(catalog.tables, name);
    if (table?.isDownstream) {
      const message = `Reading ${table.name} here would make this cell depend on itself. Read another table.`;
      return [{ ...span, message, fixes: [] }];
    }
    if (table) return [];
    const ctes = inScopeAt(parsed.tokens, span.start, catalog).ctes.map((cte) => cte.name);
    return [unknownTable(name, span, ctes, catalog, isArgument ? quoteText : quoteIfNeeded)];
  });
}

function unknownTable(name: string, span: Span, ctes: string[], catalog: Catalog, quote = quoteIfNeeded): Problem {
  const fixes = nearMisses(name, [...ctes, ...readableTables(catalog).map((table) => table.name)]).map(quote);
  return { ...span, message: `There is no source or cell called ${name}.`, fixes };
}

function unknownParameters(tokens: Token[], { parameters }: Catalog): Problem[] {
  return parameterMentions(tokens)
    .filter(({ value }) => !parameters.some((name) => sameName(name, value)))
    .map((token) => ({
      ...spanOf(token),
      message: `There is no parameter called ${token.value}.`,
      fixes: nearMisses(token.value, parameters).map(quoteText),
    }));
}

/** `checkSingleQuery` gives no place, so this looks for the same faults in the same order. */
function placeOfRefusal(parsed: Parsed, message: string): Span | undefined {
  const { tokens } = parsed;
  const paired = new Set([...matchBrackets(tokens)].flat());
  const words = new Set(foldName(message).split(/\W+/));
  return (
    tokens.find(({ kind }) => kind === "unclosed") ??
    tokens.find(({ key }) => key === ";") ??
    tokens.findLast((token, index) => (opensBracket(token) || closesBracket(token)) && !paired.has(index)) ??
    (parsed.ok ? undefined : tokens.find(({ start }) => start >= parsed.span.start)) ??
    tokens.findLast(({ key }) => words.has(key) && /_|^(getvariable|show|system|stats|currval)$/.test(key)) ??
    tokens[0]
  );
}
