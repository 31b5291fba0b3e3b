import { parse } from "../grammar/parse.ts";
import { wordSet } from "../keywords.ts";
import { foldName } from "../names.ts";
import { calledAt, cteTest, parameterAt } from "../references/mentions.ts";
import { scanTableArguments, scanTables } from "../table-scan.ts";
import {
  closesBracket,
  keyAt,
  matchBrackets,
  opensBracket,
  startsQuery,
  withoutClosingSemicolons,
} from "../token-list.ts";
import { tokenize, type Token } from "../tokens.ts";
import { nodesOf } from "../tree/walk.ts";
import { depthProblem, MAX_SQL_TERMS } from "./depth.ts";
import { catalogViewRefusal, functionRefusal, isCatalogView, systemCallRefusal } from "./off-limits.ts";

/** In UTF-16 units. */
export const MAX_SQL_LENGTH = 200_000;
/** Of brackets inside one another. */
export const MAX_SQL_NESTING = 100;

export type SingleQuery = { ok: true; query: string } | { ok: false; message: string };

const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };
const CATALOG_LISTS = wordSet("tables databases schemas variables all");

/** Checks that the text is one query that only reads, and stays one inside parentheses on lines of their own. */
export function checkSingleQuery(sql: string): SingleQuery {
  if (sql.length > MAX_SQL_LENGTH) {
    const limit = MAX_SQL_LENGTH.toLocaleString("en");
    return {
      ok: false,
      message: `The SQL is longer than ${limit} characters. Split it into cells, or import its data as a file.`,
    };
  }
  if (sql.includes("\0"))
    return { ok: false, message: "The SQL holds a NUL character, where DuckDB stops reading. Remove it." };
  const all = tokenize(sql);
  const tokens = withoutClosingSemicolons(all);
  const message =
    shapeProblem(tokens) ??
    bracketProblem(tokens) ??
    statementProblem(tokens) ??
    tableProblem(sql, tokens) ??
    callProblem(sql, tokens) ??
    // Shorter SQL cannot pass either limit, and so need not be parsed.
    (tokens.length > MAX_SQL_TERMS ? depthProblem(sql) : undefined);
  return message ? { ok: false, message } : { ok: true, query: sql.slice(0, all[tokens.length]?.start) };
}

function shapeProblem(tokens: Token[]): string | undefined {
  const last = tokens.at(-1);
  if (!last) return "The cell is empty. Write one query in it.";
  if (last.kind === "unclosed") {
    const thing = last.text.startsWith("/*") ? "comment" : last.text.startsWith('"') ? "quoted name" : "string";
    return `The ${thing} that starts with ${last.text.slice(0, 20).trim()} is never closed. Close it.`;
  }
  if (tokens.some(({ key }) => key === ";"))
    return "A cell holds exactly one query. Move what follows the semicolon to a cell of its own.";
  const name = tokens.find(({ key }) => /^\$[^\d$]/.test(key))?.text.slice(1);
  return name && `A cell reads a parameter as getvariable('${name}'). Write that in place of $${name}.`;
}

function bracketProblem(tokens: Token[]): string | undefined {
  const open: string[] = [];
  for (const token of tokens) {
    if (opensBracket(token) && open.push(token.key) > MAX_SQL_NESTING) {
      return `The SQL nests brackets more than ${MAX_SQL_NESTING} deep. Split it into cells.`;
    }
    if (closesBracket(token) && CLOSERS[open.pop() ?? ""] !== token.key) {
      return `Syntax error: a "${token.key}" has no opening bracket to match. Add one, or remove it.`;
    }
  }
  const unclosed = open.at(-1);
  return unclosed && `Syntax error: a "${unclosed}" is never closed. Add the "${CLOSERS[unclosed]}".`;
}

function statementProblem(tokens: Token[]): string | undefined {
  const index = mainWordIndex(tokens);
  const first = tokens[index];
  if (first && !startsQuery(tokens, index)) {
    return `A cell holds one query, and "${first.text.slice(0, 40)}" does not start one. Check the syntax, and start with SELECT, FROM or WITH.`;
  }
  const listsCatalog = tokens.some(({ key }, at) => {
    if ([".", "as"].includes(keyAt(tokens, at - 1))) return false;
    const isDescribe = key === "describe" || key === "desc";
    return key === "show" || (isDescribe && CATALOG_LISTS.has(foldName(tokens[at + 1]?.value ?? "")));
  });
  return listsCatalog
    ? "A cell holds one query, and cannot list the engine's catalog. To see a table's columns, use DESCRIBE and its name."
    : undefined;
}

/** Where the statement proper starts, behind parentheses and WITH. Past the end where a WITH is too broken to tell. */
function mainWordIndex(tokens: Token[]): number {
  const partners = matchBrackets(tokens);
  let isInWith = false;
  for (let at = 0; at < tokens.length; at++) {
    const key = keyAt(tokens, at);
    if (isInWith && key === "(") {
      const isBody = ["as", "materialized"].includes(keyAt(tokens, at - 1));
      at = partners.get(at) ?? at;
      isInWith = !isBody || keyAt(tokens, at + 1) === ",";
    } else if (key === "with") isInWith = true;
    else if (!isInWith && key !== "(") return at;
  }
  return tokens.length;
}

function tableProblem(sql: string, tokens: Token[]): string | undefined {
  const named = scanTableArguments(tokens);
  for (const { name, qualifiers, isCall } of scanTables(tokens)) {
    const refusal = isCall ? functionRefusal(name.value, "table") : undefined;
    if (refusal) return refusal;
    if (!isCall) named.push({ token: name, name: name.value, qualifiers: qualifiers.map(({ value }) => value) });
  }
  const suspects = named.filter(({ name, qualifiers }) => isCatalogView(name, qualifiers));
  if (suspects.length === 0) return undefined;
  const parsed = parse(sql);
  const isCte = parsed.ok ? cteTest(parsed) : undefined;
  const view = suspects.find(({ name, qualifiers, token }) => qualifiers.length > 0 || !isCte?.(name, token));
  return view && catalogViewRefusal([...view.qualifiers, view.name]);
}

function callProblem(sql: string, tokens: Token[]): string | undefined {
  let calls: Set<number> | undefined;
  for (const index of tokens.keys()) {
    const called = calledAt(tokens, index);
    if (called === "getvariable" && !parameterAt(tokens, index)) {
      return "getvariable takes the name of a parameter as one plain string, as in getvariable('month').";
    }
    if (!called) continue;
    const refusal = functionRefusal(called, "scalar");
    if (refusal && (calls ??= callStarts(sql)).has(tokens[index].start)) return refusal;
    const bypass = systemCallRefusal(called, qualifiersAt(tokens, index));
    if (bypass) return bypass;
  }
  return undefined;
}

/** In `WITH stats(n) AS …` a name only looks like a call. Where the parser gives up, any token may start one. */
function callStarts(sql: string): Set<number> {
  const parsed = parse(sql);
  if (!parsed.ok) return new Set(parsed.tokens.map(({ start }) => start));
  return new Set(nodesOf(parsed.query).flatMap((node) => (node.kind === "call" ? node.name.start : [])));
}

function qualifiersAt(tokens: Token[], index: number): string[] {
  const names: string[] = [];
  for (let at = index - 2; at >= 0 && keyAt(tokens, at + 1) === "."; at -= 2) names.unshift(tokens[at].value);
  return names;
}
