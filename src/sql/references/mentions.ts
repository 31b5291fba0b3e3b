import { Ctes } from "../binder/ctes.ts";
import type { Parsed } from "../grammar/parse.ts";
import { foldName, isWorkspacePath } from "../names.ts";
import { scanTableArguments, scanTables } from "../table-scan.ts";
import { isWordOrQuoted, keyAt, matchBrackets } from "../token-list.ts";
import { spanOf, type Span, type Token } from "../tokens.ts";
import type { NamedTable } from "../tree/tables.ts";
import { nodesOf } from "../tree/walk.ts";

/** A place where a query names a table outside itself. */
export interface TableMention {
  name: string;
  /** The token that holds the name. */
  span: Span;
  isQualified: boolean;
  /** Whether it is the argument of a function, as in `query_table('orders')`. */
  isArgument: boolean;
  /** Absent for an argument, and where the parser gave up. */
  node?: NamedTable;
}

export function tableMentions(parsed: Parsed): TableMention[] {
  const isCte = cteTest(parsed);
  const found: TableMention[] = [];
  const add = (name: string, span: Span, path: string[], rest: Pick<TableMention, "isArgument" | "node">): void => {
    const isQualified = path.length > 0;
    if (isQualified ? isWorkspacePath(path) : !isCte(name, span))
      found.push({ name, span: spanOf(span), isQualified, ...rest });
  };
  const values = (names: { value: string }[]): string[] => names.map(({ value }) => value);

  if (parsed.ok) {
    for (const node of nodesOf(parsed.query).filter((each) => each.kind === "named-table")) {
      add(node.name.value, node.name, values(node.qualifiers), { isArgument: false, node });
    }
  } else {
    for (const { name, qualifiers, isCall } of scanTables(parsed.tokens)) {
      if (!isCall) add(name.value, name, values(qualifiers), { isArgument: false });
    }
  }
  for (const { name, token, qualifiers } of scanTableArguments(parsed.tokens))
    add(name, token, qualifiers, { isArgument: true });
  return found.sort((a, b) => a.span.start - b.span.start);
}

/** Without a tree, a name that looks like a CTE anywhere counts as one everywhere: a false edge could make a cycle. */
export function cteTest(parsed: Parsed): (name: string, place: Span) => boolean {
  if (parsed.ok) {
    const ctes = new Ctes(parsed.query);
    return (name, place) => ctes.at(name, place) !== undefined;
  }
  const { tokens } = parsed;
  const partners = matchBrackets(tokens);
  const names = new Set<string>();
  tokens.forEach((token, index) => {
    const before = keyAt(tokens, index - 1);
    const next = (keyAt(tokens, index + 1) === "(" ? (partners.get(index + 1) ?? index) : index) + 1;
    const isDefined = /^(as (\(|not|materialized)|using key)$/.test(
      `${keyAt(tokens, next)} ${keyAt(tokens, next + 1)}`,
    );
    if (before === "with" || before === "recursive" || isDefined) names.add(foldName(token.value));
  });
  return (name) => names.has(foldName(name));
}

/** The name of the function that the token calls, folded. Empty where it calls none. */
export function calledAt(tokens: readonly Token[], index: number): string {
  const token = tokens[index];
  const isCall = isWordOrQuoted(token) && keyAt(tokens, index + 1) === "(" && keyAt(tokens, index - 1) !== "as";
  return token && isCall ? foldName(token.value) : "";
}

/** The string of `getvariable('name')`, given the index of the function's name. */
export function parameterAt(tokens: readonly Token[], index: number): Token | undefined {
  const name = tokens[index + 2];
  const isPlain = name?.kind === "string" && !/^[bx]/i.test(name.text) && keyAt(tokens, index + 3) === ")";
  return isPlain && calledAt(tokens, index) === "getvariable" ? name : undefined;
}

export function parameterMentions(tokens: readonly Token[]): Token[] {
  return tokens.flatMap((_, index) => parameterAt(tokens, index) ?? []);
}
