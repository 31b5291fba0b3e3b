import { parse } from "../grammar/parse.ts";
import { foldName, quoteName } from "../names.ts";
import { splice, type Splice } from "../splice.ts";
import { contains, tokenize, type Span } from "../tokens.ts";
import { readTypes, type SqlType } from "../types.ts";
import { Inexact, rowOf, type CastEdit, type Site } from "./site.ts";
import { sitesIn } from "./sites.ts";

/** Binds a query, and computes no row of it. Gives the engine's objection, or undefined where it has none. */
export type Bind = (query: string) => Promise<string | undefined>;

/** A query with the casts that keep DuckDB from rounding its decimals. Its columns have the names that they had. */
export interface ExactSql {
  sql: string;
  /** The place in the query as written that an offset in `sql` stands for. */
  written(offset: number): number;
}

export function writtenSpan({ written }: ExactSql, { start, end }: Span): Span {
  return { start: written(start), end: written(end) };
}

export function asWritten(sql: string): ExactSql {
  return { sql, written: (offset) => offset };
}

// `pi` takes no arguments, and the engine's objection lists the types of those that it was given. Unlike DESCRIBE, this
// answers from anywhere in a query: a lambda, a correlated subquery, a GROUP BY.
const ask = (operands: string[]): string => ` pi(${operands.join(", ")})`;
const ANSWER = "argument types 'pi(";

/** A recursion that has not settled by then multiplies, and gains decimals for ever. */
const MOST_WIDENINGS = 3;

async function typesIn(probe: string, bind: Bind): Promise<SqlType[] | "unused" | "unknown"> {
  const objection = await bind(probe);
  if (objection === undefined) return "unused";
  const at = objection.indexOf(ANSWER);
  return at < 0 ? "unknown" : readTypes(objection.slice(at + ANSWER.length));
}

/** Throws `Inexact` where a value would be rounded all the same. A query with a fault comes back for the engine to refuse. */
export async function exactSql(sql: string, bind: Bind): Promise<ExactSql> {
  const parsed = parse(sql);
  const sites = parsed.ok ? sitesIn(parsed.query) : [];
  // A closing semicolon cannot stand inside a probe.
  const whole = { start: 0, end: parsed.tokens.at(-1)?.end ?? 0 };
  const { casts, unknown } = await settle(sql.slice(0, whole.end), sites, bind);
  const unchecked = parsed.ok ? unknown[0]?.nodes[0] : parsed.span;
  if (unchecked && (await bind(withCasts(sql, whole, casts))) === undefined) {
    throw new Inexact(
      "Whence cannot check that this part of the query keeps all its decimals. Write it another way, or in a cell of its own.",
      unchecked.start,
    );
  }
  if (!parsed.ok || casts.length === 0) return asWritten(sql);

  const naming = await keepNames(sql, parsed.query, casts, bind);
  const edits = editsOf([...casts, ...naming]);
  return { sql: splice(sql, edits), written: (offset) => offsetBefore(edits, offset) };
}

/** Asks about the sites in turn, round and round, until a whole round changes nothing. */
async function settle(sql: string, sites: Site[], bind: Bind): Promise<{ casts: CastEdit[]; unknown: Site[] }> {
  const chosen = new Map<Site, CastEdit[]>();
  const answers = new Map<Site, SqlType[]>();
  const widenings = new Map<Site, number>();
  const unknown = new Set<Site>();

  for (let at = 0, quiet = 0; quiet < sites.length; at = (at + 1) % sites.length, quiet++) {
    const site = sites[at];
    const own = chosen.get(site) ?? [];
    const all = [...chosen.values()].flat();
    const others = all.filter((cast) => !own.includes(cast));
    const probe = site.probe(ask, (span) => withCasts(sql, span, others));
    const around = all.filter((cast) => !contains(probe, cast));
    let types = await typesIn(splice(sql, editsOf(around, probe)), bind);
    if (Array.isArray(types)) answers.set(site, types);
    // In HAVING, say, an expression binds only as the repetition of one elsewhere, and needs the same casts.
    if (types === "unknown") types = [...answers].find(([other]) => isTwin(sql, site, other))?.[1] ?? types;
    if (types === "unknown") unknown.add(site);
    else unknown.delete(site);

    const casts = Array.isArray(types) ? site.casts(types) : own;
    if (JSON.stringify(casts) === JSON.stringify(own)) continue;
    chosen.set(site, casts);
    quiet = site.isRecursive ? -1 : 0;
    widenings.set(site, (widenings.get(site) ?? 0) + 1);
    if (site.isRecursive && (widenings.get(site) ?? 0) > MOST_WIDENINGS) {
      throw new Inexact(
        "Each step of this recursion adds decimals, which DuckDB would round away. Round the step yourself, as in round(balance * 1.05, 2), or start from a DOUBLE.",
        site.nodes[1].start,
      );
    }
  }
  return { casts: [...chosen.values()].flat(), unknown: [...unknown] };
}

function isTwin(sql: string, a: Site, b: Site): boolean {
  const wording = ({ nodes }: Site): string =>
    nodes
      .flatMap(({ start, end }) => tokenize(sql.slice(start, end)))
      .filter(({ key }, i, tokens) => key !== "." && tokens[i + 1]?.key !== ".")
      .map(({ value }) => foldName(value))
      .join(" ");
  return a !== b && a.nodes.length === b.nodes.length && wording(a) === wording(b);
}

/** DuckDB names a column without an alias after its expression, casts and all. */
async function keepNames(sql: string, query: Span, casts: CastEdit[], bind: Bind): Promise<CastEdit[]> {
  const namesWith = async (some: CastEdit[]): Promise<string | undefined> => {
    const [row] = await typesIn(`SELECT ${ask([rowOf(withCasts(sql, query, some))])}`, bind);
    if (typeof row === "string" || row.kind !== "struct") return undefined;
    return row.fields.map(({ name }) => quoteName(name ?? "")).join(", ");
  };
  const names = await namesWith([]);
  if (names === undefined || names === (await namesWith(casts))) return [];
  return [{ start: query.start, end: query.end, before: "SELECT * FROM (", after: `) AS named(${names})` }];
}

function withCasts(sql: string, span: Span, casts: CastEdit[]): string {
  const edits = editsOf(casts.filter((cast) => contains(span, cast)));
  return splice(sql.slice(0, span.end), edits).slice(span.start);
}

/** In the order of the text. Of two casts around one span, the later is the outer. */
function editsOf(casts: CastEdit[], ...more: Splice[]): Splice[] {
  const innerFirst = casts.toSorted((a, b) => a.end - a.start - (b.end - b.start));
  const closings = innerFirst.map(({ end, after }) => ({ start: end, end, text: after }));
  const openings = innerFirst.map(({ start, skip = 0, before }) => ({ start, end: start + skip, text: before }));
  return [...closings, ...openings.reverse(), ...more].sort((a, b) => a.start - b.start || a.end - b.end);
}

function offsetBefore(edits: Splice[], offset: number): number {
  let grown = 0;
  for (const { start, end, text } of edits) {
    if (offset < start + grown + text.length) return Math.min(offset - grown, start);
    grown += text.length - (end - start);
  }
  return offset - grown;
}
