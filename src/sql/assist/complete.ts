import { COLUMN_WORDS, FUNCTION_WORDS, RESERVED_WORDS } from "../keywords.ts";
import { foldName, quoteIfNeeded, quoteName, quoteText } from "../names.ts";
import { scanTables } from "../table-scan.ts";
import { keyAt } from "../token-list.ts";
import { tokenize, type Span, type Token } from "../tokens.ts";
import { named, readableTables, type Catalog } from "./catalog.ts";
import { endsValue, inScopeAt, type KnownRelation } from "./in-scope.ts";
import { typedNameAt, type TypedName } from "./typed-name.ts";

export interface Suggestion {
  kind: "table" | "column" | "function" | "parameter" | "keyword";
  name: string;
  insert: string;
  detail?: string;
}

export interface Suggestions extends Span {
  prefix: string;
  /** The best first. */
  options: Suggestion[];
  /** What is typed already means something, so Enter should start a line. */
  isFinished: boolean;
}

const OPENING_WORDS = ["select", "from", "with", "distinct", "case", "when", "not", "null", "true", "false", "all"];
const FOLLOWING_WORDS = ["from", "where", "join", "left join", "on", "group by", "having", "order by", "limit"];

/** Names that fit at the cursor. Unless `isAskedFor`, it keeps quiet where a person is making a name up. */
export function suggest(sql: string, at: number, catalog: Catalog, isAskedFor = false): Suggestions | undefined {
  const typed = typedNameAt(sql, at);
  const { start, end, prefix, form } = typed;
  const word = foldName(prefix);
  const rank = ({ name, kind }: Suggestion): number => {
    const folded = foldName(name);
    if (folded.startsWith(word)) return folded === word ? 0 : 1;
    const matchesPart = kind !== "function" && (folded.includes(`_${word}`) || folded.includes(` ${word}`));
    return matchesPart ? 1 : 2;
  };
  const seen = new Set<string>();
  const options = candidates(sql, typed, catalog, isAskedFor)
    .filter((option) => rank(option) < 2 && !seen.has(option.insert) && seen.add(option.insert))
    .sort((a, b) => rank(a) - rank(b));

  const written = foldName(sql.slice(start, end));
  const isWritten = ({ insert }: Suggestion): boolean => foldName(insert) === written;
  if (options.length === 0 || (!isAskedFor && options.every(isWritten))) return undefined;
  const isKeyword = [RESERVED_WORDS, FUNCTION_WORDS, COLUMN_WORDS].some((words) => words.has(written));
  const isFinished = form === "bare" && (isKeyword || options.some(isWritten) || !(prefix || isAskedFor));
  return { start, end, prefix, options, isFinished };
}

function candidates(sql: string, typed: TypedName, catalog: Catalog, isAskedFor: boolean): Suggestion[] {
  const { form, prefix } = typed;
  if (form === "parameter") return catalog.parameters.map((name) => ({ kind: form, name, insert: quoteText(name) }));

  // A plain name in place of what is half typed lets the rest be read. In a comment or a string it is no token.
  const tokens = tokenize(`${sql.slice(0, typed.start)} _ ${sql.slice(typed.end)}`);
  const index = tokens.findIndex(({ start }) => start === typed.start + 1);
  const before = keyAt(tokens, index - 1);
  const isUnprompted = !isAskedFor && form === "bare";
  if (index < 0 || (isUnprompted && !prefix && before !== ".")) return [];

  const scope = inScopeAt(tokens, typed.start + 1, catalog);
  const quote = form === "quoted" ? quoteName : quoteIfNeeded;
  const table = (name: string, detail: string): Suggestion => ({ kind: "table", name, insert: quote(name), detail });
  const columnsOf = ({ columns }: Pick<KnownRelation, "columns">): Suggestion[] =>
    columns.map(({ name, type }) => ({ kind: "column", name, insert: quote(name), detail: type }));
  const functions = (givesTable: boolean): Suggestion[] =>
    form === "quoted" || (isUnprompted && prefix.length < 2) ? [] : functionsOf(catalog, givesTable);

  if (scanTables(tokens).some((each) => each.index === index)) {
    return [
      ...scope.ctes.map(({ name }) => table(name, "CTE")),
      ...readableTables(catalog).map(({ name, kind }) => table(name, kind)),
      ...functions(true),
    ];
  }
  if (before === ".") return columnsOf(named(scope.relations, tokens[index - 2]?.value ?? "") ?? { columns: [] });
  if (isUnprompted && /^\d+$/.test(prefix)) return [];
  if (["as", "::", "with", "recursive"].includes(before)) return [];
  if (followsValue(tokens, index)) return isAskedFor ? keywords(FOLLOWING_WORDS, sql) : [];
  if (index === 0) return keywords(OPENING_WORDS.slice(0, 3), sql);

  const bareOnly: Suggestion[] = [
    ...catalog.parameters.map((name): Suggestion => {
      return { kind: "parameter", name, insert: `getvariable(${quoteText(name)})`, detail: "parameter" };
    }),
    ...keywords(OPENING_WORDS, sql),
  ];
  return [
    ...scope.relations.flatMap(columnsOf),
    ...columnsOf({ columns: scope.outputs }),
    ...scope.relations.filter(({ name }) => name && name !== "_").map(({ name }) => table(name, "table")),
    ...(form === "bare" ? bareOnly : []),
    ...functions(false),
  ];
}

function followsValue(tokens: readonly Token[], index: number): boolean {
  const before = keyAt(tokens, index - 1);
  if (before === "*") return ["select", ",", "."].includes(keyAt(tokens, index - 2));
  return before === "asc" || before === "desc" || endsValue(tokens[index - 1]);
}

function functionsOf(catalog: Catalog, givesTable: boolean): Suggestion[] {
  return catalog.functions
    .filter((each) => each.givesTable === givesTable)
    .sort((a, b) => a.name.length - b.name.length)
    .map(({ name, signatures }) => ({
      kind: "function",
      name,
      insert: `${name}()`,
      detail: signatures[0]?.slice(name.length).split(" → ")[0],
    }));
}

/** In the case that the query starts in. */
function keywords(words: string[], sql: string): Suggestion[] {
  const cased = /^\s*[a-z]/.test(sql) ? words : words.map((word) => word.toUpperCase());
  return cased.map((name) => ({ kind: "keyword", name, insert: name }));
}
