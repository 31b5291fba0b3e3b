import { materializedCtes } from "../../../../../sql/binder/ctes.ts";
import { parse } from "../../../../../sql/grammar/parse.ts";
import { foldName, quoteIfNeeded } from "../../../../../sql/names.ts";
import { cteTest } from "../../../../../sql/references/mentions.ts";
import { insertAt, splice, type Splice } from "../../../../../sql/splice.ts";
import { isWordOrQuoted, keyAt } from "../../../../../sql/token-list.ts";
import { contains, type Span } from "../../../../../sql/tokens.ts";
import type { NamedTable } from "../../../../../sql/tree/tables.ts";
import { walk } from "../../../../../sql/tree/walk.ts";

/** Where SQL reads a node. `identifier` is the name by which the rest of the query knows that table. */
export interface Placed extends Span {
  name: string;
  identifier: string;
}

/**
 * Writes node names in, along with other edits. dbt's names have a schema, which no CTE can capture, and end in an
 * identifier that may qualify columns. Both must still hold.
 */
export function placeNames(sql: string, places: readonly Placed[], others: readonly Splice[] = []): string {
  const named = places.map((place) => {
    const text = quoteIfNeeded(/^\s*\./.test(sql.slice(place.end, place.end + 20)) ? place.identifier : place.name);
    return { ...place, text };
  });
  // dbt's names are in quotes, so `from"db"."orders"where` needs no spaces, as a bare name does.
  const spaces = places.flatMap(({ start, end }) => [
    ...(/\b(from|join)$/i.test(sql.slice(Math.max(0, start - 5), start)) ? [insertAt(start, " ")] : []),
    ...(/^["`]\w/.test(sql.slice(end - 1, end + 1)) ? [insertAt(end, " ")] : []),
  ]);
  const all = [...spaces, ...named, ...others];
  const text = splice(sql, all);
  const parsed = parse(text);
  const isCte = cteTest(parsed);
  const tables = new Map<number, NamedTable>();
  if (parsed.ok) walk(parsed.query, (node) => void (node.kind === "named-table" && tables.set(node.name.start, node)));
  const indexes = new Map(parsed.tokens.map(({ start }, index) => [start, index]));

  const spans = new Map<Splice, Span>();
  let shift = 0;
  for (const edit of all.toSorted((a, b) => a.start - b.start)) {
    spans.set(edit, { start: edit.start + shift, end: edit.start + shift + edit.text.length });
    shift += edit.text.length - (edit.end - edit.start);
  }
  const placedStarts = new Set(named.map((place) => spans.get(place)?.start));
  const used = new Set(
    parsed.tokens
      .filter(
        (token, index) =>
          isWordOrQuoted(token) && (!placedStarts.has(token.start) || keyAt(parsed.tokens, index + 1) === "."),
      )
      .map(({ value }) => foldName(value)),
  );

  const edits = named.flatMap((place): Splice | [] => {
    const span = spans.get(place);
    const index = span && indexes.get(span.start);
    // In a comment or a string, or before a column's name.
    if (!span || index === undefined || keyAt(parsed.tokens, index + 1) === ".") return [];
    const isCaptured =
      isCte(place.name, span) ||
      (parsed.ok && materializedCtes(parsed.query, place.name).some((cte) => contains(cte, span)));
    const table = tables.get(span.start);
    const known = foldName(place.identifier);
    const alias = table && !table.alias && known !== foldName(place.name) && used.has(known);
    return {
      ...span,
      text: `${isCaptured ? "main." : ""}${place.text}${alias ? ` AS ${quoteIfNeeded(place.identifier)}` : ""}`,
    };
  });
  return splice(text, edits);
}
