import { wordSet } from "../keywords.ts";
import { isName, isWordOrQuoted, keyAt, startsQuery } from "../token-list.ts";
import type { Token } from "../tokens.ts";
import { named, type Catalog, type KnownColumn } from "./catalog.ts";
import { outline, splitAt, splitAtCommas, type TokenTree } from "./outline.ts";

/** A table, CTE or subquery under the name that the query knows it by. */
export interface KnownRelation {
  name: string;
  columns: readonly KnownColumn[];
}

export interface InScope {
  /** The innermost first. */
  relations: KnownRelation[];
  ctes: KnownRelation[];
  /** The names that the select list gives. */
  outputs: KnownColumn[];
}

const SET_OPERATORS = wordSet("union except intersect ;");
const CLAUSES = wordSet("select from where group having window qualify order limit offset");
const BEFORE_TABLES = wordSet("from pivot unpivot pivot_wider pivot_longer summarize describe");

/** What can be named at a place in SQL that may be unfinished. */
export function inScopeAt(tokens: readonly Token[], at: number, catalog: Catalog): InScope {
  const tables = catalog.tables.map(({ name, columns = [] }) => ({ name, columns }));
  const holds = ({ inner, start, end }: TokenTree): boolean => !!inner && start < at && at < end;
  let scope: InScope = { relations: [], ctes: [], outputs: [] };
  for (let pieces: TokenTree[] | undefined = outline(tokens), isTop = true; pieces; isTop = false) {
    const group: TokenTree | undefined = pieces.find(holds);
    if (isTop || startsQuery(pieces, 0)) {
      const { ctes, body } = readWith(pieces, [...scope.ctes, ...tables], at);
      scope = { ...scope, ctes: [...ctes, ...scope.ctes] };
      if (!group || body.includes(group)) {
        const earlier = body.filter(({ key, start }) => SET_OPERATORS.has(key) && start < at).length;
        const branch = branchesOf(body)[earlier] ?? [];
        const own = relationsOf(branch, [...scope.ctes, ...tables], group);
        const others = clause(branch, "select").filter(({ start }) => start !== at);
        scope = { ...scope, relations: [...own, ...scope.relations], outputs: selected(others, []) };
      }
    }
    pieces = group?.inner;
  }
  return scope;
}

function branchesOf(body: TokenTree[]): TokenTree[][] {
  return splitAt(body, ({ key }) => SET_OPERATORS.has(key));
}

/** The CTEs that are visible at a place, the latest first, and the query behind them. */
function readWith(
  pieces: TokenTree[],
  known: KnownRelation[],
  at = Infinity,
): { ctes: KnownRelation[]; body: TokenTree[] } {
  if (keyAt(pieces, 0) !== "with") return { ctes: [], body: pieces };
  const isRecursive = keyAt(pieces, 1) === "recursive";
  const ctes: KnownRelation[] = [];
  for (let first = isRecursive ? 2 : 1; ;) {
    const last = pieces.findIndex(
      ({ inner }, i) => i > first && inner && ["as", "materialized"].includes(keyAt(pieces, i - 1)),
    );
    const [name, query] = [pieces[first], pieces[last]];
    if (!name || !query?.inner) return { ctes, body: pieces.slice(first) };
    if (query.end <= at || (isRecursive && query.start < at)) {
      const columns = renamed(columnsOfQuery(query.inner, [...ctes, ...known]), pieces[first + 1]);
      ctes.unshift({ name: name.value, columns });
    }
    if (keyAt(pieces, last + 1) !== ",") return { ctes, body: pieces.slice(last + 1) };
    first = last + 2;
  }
}

function clause(branch: TokenTree[], key: string): TokenTree[] {
  const start = branch.findIndex((piece) => piece.key === key);
  const end = branch.findIndex((piece, index) => index > start && CLAUSES.has(piece.key));
  return start < 0 ? [] : branch.slice(start + 1, end < 0 ? undefined : end);
}

function relationsOf(branch: TokenTree[], known: KnownRelation[], except?: TokenTree): KnownRelation[] {
  const from = clause(branch, branch.find(({ key }) => BEFORE_TABLES.has(key))?.key ?? "from");
  return splitAt(from, ({ key }) => key === "," || key === "join").flatMap((written): KnownRelation[] => {
    const prefix = keyAt(written, 1) === ":" ? written[0] : undefined;
    let item = written.slice(prefix ? 2 : 0).filter(({ key }) => key !== "lateral" && key !== "as");
    while (keyAt(item, 1) === ".") item = item.slice(2);
    const [table] = item;
    if (!table || table === except) return [];
    if (table.inner && !startsQuery(table.inner, 0) && !table.inner[0]?.inner) {
      return relationsOf([{ ...table, key: "from" }, ...table.inner], known);
    }
    const isCall = !table.inner && !!item[1]?.inner;
    const [next, names] = item.slice(isCall ? 2 : 1);
    const alias = isName(next) ? next : undefined;
    const columns = table.inner ? columnsOfQuery(table.inner, known) : (named(known, table.value)?.columns ?? []);
    const name = (prefix ?? alias)?.value ?? (table.inner ? "" : table.value);
    return [{ name, columns: renamed(isCall ? [] : columns, alias && names) }];
  });
}

/** Applies a list such as the one in `t(a, b)`. */
function renamed(columns: readonly KnownColumn[], list: TokenTree | undefined): KnownColumn[] {
  const names = list?.inner?.filter(isWordOrQuoted) ?? [];
  return [...names.map(({ value }, i) => ({ ...columns[i], name: value })), ...columns.slice(names.length)];
}

function columnsOfQuery(pieces: TokenTree[], outer: KnownRelation[]): KnownColumn[] {
  const { ctes, body } = readWith(pieces, outer);
  const known = [...ctes, ...outer];
  const [branch = []] = branchesOf(body);
  if (branch[0]?.inner) return columnsOfQuery(branch[0].inner, known);
  const relations = relationsOf(branch, known);
  const list = clause(branch, "select");
  if (list.length > 0) return selected(list, relations);
  return keyAt(branch, 0) === "from" ? relations.flatMap(({ columns }) => columns) : [];
}

function selected(list: TokenTree[], relations: KnownRelation[]): KnownColumn[] {
  const modifiers = keyAt(list, 0) !== "distinct" ? 0 : keyAt(list, 1) === "on" ? 3 : 1;
  return splitAtCommas(list.slice(modifiers)).flatMap((item): KnownColumn[] => {
    const [first, last] = [item[0], item.at(-1)];
    if (!first || !last) return [];
    const isQualified = keyAt(item, 1) === ".";
    const columns = (isQualified ? [named(relations, first.value)] : relations).flatMap((each) => each?.columns ?? []);
    const rest = item.slice(isQualified ? 2 : 0);
    if (keyAt(rest, 0) === "*") {
      const excluded = keyAt(rest, 1) === "exclude" ? (rest[2]?.inner ?? rest.slice(2, 3)) : [];
      const names = excluded.map(({ value }) => ({ name: value }));
      return columns.filter(({ name }) => !named(names, name));
    }
    if (keyAt(item, 1) === ":") return [{ name: first.value }];
    const before = item.at(-2);
    if (!isName(last) && before?.key !== "as") return [];
    if (rest.length === 1) return [named(columns, last.value) ?? { name: last.value }];
    return before?.key === "as" || endsValue(before) ? [{ name: last.value }] : [];
  });
}

const VALUE_ENDS = wordSet(") ] } end null true false");

/** Whether a name behind this piece would be an alias. */
export function endsValue(piece: TokenTree | undefined): boolean {
  if (!piece) return false;
  const isLiteral = piece.kind === "number" || piece.kind === "string";
  return isLiteral || !!piece.inner || VALUE_ENDS.has(piece.key) || (isName(piece) && piece.key !== "between");
}
