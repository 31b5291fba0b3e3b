import { quoteName } from "../names.ts";
import type { Cte, Query, QueryBody, SetOperation, Values, With } from "../tree/queries.ts";
import { walk } from "../tree/walk.ts";
import { gap, isCalled, namesIn, NO_TABLES, spaceOf } from "./columns/names.ts";
import {
  deciding,
  merged,
  NOTHING,
  producedBy,
  strandsOf,
  Unreadable,
  weightOf,
  type Relation,
  type Strand,
} from "./dependencies.ts";
import { describeAt, type Place, type Surrounding } from "./describe.ts";
import { evaluateAll } from "./expressions.ts";
import { readPivoting } from "./pivots.ts";
import { readSelect, sortKeys, type Block } from "./select.ts";
import { readFrom, readNamed, renamed } from "./tables.ts";

export async function readQuery(query: Query, around: Place): Promise<Block> {
  const place = query.with ? await readWith(query.with, around) : around;
  const block = await readBody(query.body, place);
  const names = block.names ?? namesIn(place, spaceOf(block, undefined, []));
  const keys: Strand[] = [];
  for (const { expression } of query.orderBy?.items ?? []) {
    keys.push(...(expression ? await sortKeys(expression, block, names) : strandsOf(block)));
  }
  const counts = await evaluateAll([query.limit, query.offset], namesIn(place, NO_TABLES));
  return { ...block, rows: merged([block.rows, deciding("order", keys), deciding("filter", counts)]) };
}

async function readWith(clause: With, around: Place): Promise<Place> {
  const { reading } = around;
  const wrap: Surrounding["wrap"] = (inner, quote, at) => {
    const last = clause.ctes.findLast((cte) => cte.end <= at.start || reading.findCte(cte.name.value, at) === cte);
    return last ? `${quote({ start: clause.start, end: last.end })}\nSELECT * FROM (\n${inner}\n)` : inner;
  };
  const place = { ...around, surroundings: [{ isCorrelation: false, wrap }, ...around.surroundings] };
  for (const cte of clause.ctes) {
    if (clause.isRecursive && readsItself(cte, place)) await readRecursive(cte, place);
    else reading.ctes.set(cte, renamed(await readQuery(cte.body.query, place), cte.columns));
  }
  return place;
}

function readsItself(cte: Cte, { reading }: Place): boolean {
  let found = false;
  walk(cte.body, (node) => {
    if (node.kind === "named-table" && reading.findCte(node.name.value, node.name) === cte) found = true;
  });
  return found;
}

/** Starts from columns that depend on nothing, and reads the body again until they gain no more. */
async function readRecursive(cte: Cte, place: Place): Promise<void> {
  const described = await describeAt(
    place,
    { start: cte.end, end: cte.end },
    () => `FROM ${quoteName(cte.name.value)}`,
  );
  if (!described || cte.key.length > 0) throw new Unreadable();
  let known: Relation = { columns: described.map((column) => ({ ...column, strand: NOTHING })), rows: NOTHING };
  for (let weight = -1; weight < weightOf(known);) {
    weight = weightOf(known);
    place.reading.ctes.set(cte, known);
    const next = await readQuery(cte.body.query, place);
    if (next.columns.length !== described.length) throw new Unreadable();
    const columns = next.columns.map(({ strand }, i) => ({
      ...described[i],
      // A counter reads no column, and yet is no constant.
      strand: strand.making === "constant" ? merged([strand], "computed") : strand,
    }));
    known = { columns, rows: next.rows };
  }
  place.reading.ctes.set(cte, known);
}

async function readBody(body: QueryBody, place: Place): Promise<Block> {
  switch (body.kind) {
    case "select":
      return readSelect(body, place);
    case "subquery":
      return readQuery(body.query, place);
    case "set-operation":
      return combine(body, await readBody(body.left, place), await readBody(body.right, place));
    case "values":
      return readValues(body, place);
    case "table-query":
      return readNamed(body.table, place);
    case "pivot":
    case "unpivot":
      return readPivoting(body, await readFrom([body.source], place), place, false);
    case "describe": {
      const described = await describeAt(place, body, (quote) => quote(body));
      if (!described) throw new Unreadable();
      const strand = gap(place.reading);
      return { columns: described.map((column) => ({ ...column, strand })), rows: strand };
    }
  }
}

function combine({ operator, isAll, isByName }: SetOperation, left: Relation, right: Relation): Relation {
  if (!isByName && left.columns.length !== right.columns.length) throw new Unreadable();
  const columns = left.columns.map((column, i) => {
    const other = isByName ? right.columns.find(({ name }) => isCalled(column, name)) : right.columns[i];
    return other && operator !== "except" ? { ...column, strand: merged([column.strand, other.strand]) } : column;
  });
  if (isByName) columns.push(...right.columns.filter(({ name }) => !left.columns.some((each) => isCalled(each, name))));
  const compared = operator === "union" && isAll ? [] : [...strandsOf(left), ...strandsOf(right)];
  return {
    columns,
    rows: merged([left.rows, right.rows, deciding(operator === "union" ? "group" : "filter", compared)]),
  };
}

async function readValues(values: Values, place: Place): Promise<Relation> {
  const names = namesIn(place, NO_TABLES);
  const rows: Strand[][] = [];
  for (const { items } of values.rows) rows.push(await evaluateAll(items, names));
  if (rows.some(({ length }) => length !== rows[0].length)) throw new Unreadable();
  const columns = rows[0].map((_, i) => ({
    name: `col${i}`,
    strand: producedBy(values, merged(rows.map((row) => row[i]))),
  }));
  return { columns, rows: NOTHING };
}
