import { columnAt } from "../../../engine/stored-table.ts";
import { upstream } from "../../../model/graph/graph.ts";
import { isNumericType } from "../../../model/table.ts";
import { counted, listed, listSome } from "../../../model/wording.ts";
import { getNode } from "../../../model/workspace.ts";
import { foldName } from "../../../sql/names.ts";
import { nodesOf, ownNodesOf, type SqlNode } from "../../../sql/tree/walk.ts";
import { AVERAGES, SUMS } from "../../trace/contributions/operands.ts";
import type { Relation, Relations } from "../../trace/contributions/relations.ts";
import { shapeOf } from "../../trace/contributions/shapes.ts";
import type { RowsTerm, Term, Visit } from "../../trace/contributions/terms.ts";
import { unwind } from "../../trace/contributions/unwind.ts";
import { nameOfRelation, type Finder, type Finding } from "./finding.ts";
import { syntaxOf } from "./syntax.ts";

/** One table of one join, whose rows go into some figures more than once. */
interface Repeat {
  of: Relation;
  joiner: Relation;
  columns: Set<number>;
  /** Tables with `rid` and the `copies` of that row. */
  found: string[];
}

function adds(node: SqlNode): boolean {
  return node.kind === "call" && [SUMS, AVERAGES].some((names) => names.has(foldName(node.name.value)));
}

function joins(node: SqlNode): boolean {
  return node.kind === "join" || (node.kind === "from" && node.tables.length > 1);
}

/** The caution is on the cell that first adds the copies up. Until then, repeating a row is what a join is for. */
export const countedTwice: Finder = {
  readsAbove: true,
  applies: ({ analysis }, cell) =>
    syntaxOf(cell).some(adds) &&
    [...upstream(analysis.graph, cell.id)]
      .map((id) => getNode(analysis.workspace, id))
      .some((above) => above.kind === "cell" && syntaxOf(above).some(joins)),

  async find(relations, result) {
    const { engine, scratch, signal } = relations;
    const repeats = new Map<string, Repeat>();
    for (const column of await columnsToUnwind(relations, result)) {
      const { terms } = await unwind(relations, { table: result.owner, column });
      for (const term of summedIn(terms)) {
        const copies = term.isScaled || term.operands.length > 1 ? twinLookupsSql(term) : [];
        for (const visit of term.isScaled ? [] : term.path)
          copies.push([visit, await copiesSql(relations, term, visit)]);
        for (const [visit, sql] of copies) {
          const found = sql === undefined ? undefined : await scratch.store(engine, sql, signal);
          if (!found?.count || !visit.parent) continue;
          const [of, joiner] = [visit.relation, visit.parent.relation];
          const key = `${of.table} ${joiner.owner.node.id}`;
          const repeat: Repeat = repeats.get(key) ?? { of, joiner, columns: new Set(), found: [] };
          repeats.set(key, repeat);
          repeat.columns.add(column);
          repeat.found.push(found.table);
        }
      }
    }
    const findings: Finding[] = [];
    for (const repeat of repeats.values()) findings.push(await findingOf(relations, result, repeat));
    return findings;
  },
};

/** Unwinding runs the chain again, which is spared for keys, counts and whatever the cell only passes on. */
async function columnsToUnwind(relations: Relations, result: Relation): Promise<number[]> {
  const shape = await shapeOf(relations, result);
  const numbers = result.columns.flatMap(({ type }, i) => (isNumericType(type) ? [i] : []));
  if (!("block" in shape)) return numbers;
  const { query, block } = shape;
  const sumsIn = (node: SqlNode | undefined): number => nodesOf(node).filter(adds).length;
  const readsSum = (node: SqlNode | undefined): boolean =>
    sumsIn(node) > 0 ||
    ownNodesOf(node).some((each) => {
      const meaning = each.kind === "column" ? query.context.binder.resolve(each) : undefined;
      return meaning?.kind === "alias" && readsSum(meaning.item);
    });
  const hasOthers = sumsIn(query.root) > sumsIn(block.select.list);
  return hasOthers ? numbers : numbers.filter((i) => readsSum(block.outputs[i].item));
}

/** A count of joined rows means them all. */
function summedIn(terms: readonly Term[]): RowsTerm[] {
  return terms.flatMap((term) => {
    if (term.kind === "ratio") return summedIn([...term.numerator, ...term.denominator]);
    return term.kind === "rows" && term.role === "value" && term.isSummed ? [term] : [];
  });
}

/** The visits that were entered together with this one. A window enters the same tables a second time. */
function joinedWith({ visits }: RowsTerm, visit: Visit): Visit[] {
  let together: Visit[] = [];
  for (const each of visits.filter(({ parent, item }) => item && parent === visit.parent)) {
    if (together.some(({ item }) => item === each.item) || together[0]?.isSummed !== each.isSummed) {
      if (together.includes(visit)) break;
      together = [];
    }
    together.push(each);
  }
  return together.filter((each) => each !== visit);
}

/** Whether the visit's table is joined to one that has no rowids, such as that of `unnest`. */
async function meetsUnstored(relations: Relations, { parent, item }: Visit): Promise<boolean> {
  const shape = parent && (await shapeOf(relations, parent.relation));
  const parts = shape && "block" in shape ? shape.block.parts : [];
  return parts.some((part) => part === item) && parts.some(({ stored, decides }) => !stored && !decides);
}

/** The rows of the visit that one figure has with several partners of its join. Undefined where it is in no join. */
async function copiesSql(relations: Relations, term: RowsTerm, visit: Visit): Promise<string | undefined> {
  if (!visit.item || !visit.isSummed) return undefined;
  const place = term.path.indexOf(visit);
  const joined = joinedWith(term, visit);
  // Quantity times price is another amount for each pair.
  const partners = joined.filter((each) => !term.operands.includes(each));
  const own = [visit, ...joined.filter((each) => term.operands.includes(each))];
  const rids = (visits: readonly Visit[]): string => visits.map(({ rid }) => rid).join(", ");
  const [keys, copies] = (await meetsUnstored(relations, visit))
    ? [[...own, ...term.path.slice(place + 1)], "count(*)"]
    : [own, partners.length > 0 && `count(DISTINCT (0, ${rids(partners)}))`];
  if (!copies) return undefined;
  // Copies that all arrive in one row of an input were added up above, and have their caution there.
  const input = term.path.slice(1, place).find(({ relation }) => !relation.isPart);
  return `SELECT ${visit.rid} AS rid, ${copies} AS copies FROM ${term.rows} WHERE amount::DOUBLE <> 0
    GROUP BY figure, ${rids(keys)} HAVING copies > 1 ${input ? `AND min(${input.rid}) < max(${input.rid})` : ""}`;
}

/**
 * An amount that is scaled row by row may mean all its partners, as in an allocation. It does not where they are the same
 * row twice in the smaller table, as with an exchange rate that was pasted in again.
 */
function twinLookupsSql(term: RowsTerm): [Visit, string | undefined][] {
  const size = ({ relation }: Visit): string => `(SELECT count(*) FROM ${relation.table})`;
  return term.visits
    .filter(({ item, isSummed }) => item && isSummed)
    .flatMap((visit) =>
      joinedWith(term, visit).map((lookup): [Visit, string] => [
        visit,
        `SELECT t.${visit.rid} AS rid, count(DISTINCT l.rowid) AS copies
        FROM (FROM ${term.rows}) t JOIN ${lookup.relation.table} l ON l.rowid = t.${lookup.rid}
        WHERE t.amount::DOUBLE <> 0 AND t.${visit.rid} IS NOT NULL AND ${size(lookup)} < ${size(visit)}
        GROUP BY t.figure, t.${visit.rid}, ${lookup.relation.columns.map((_, i) => `l.${columnAt(i)}`)} HAVING copies > 1`,
      ]),
    );
}

async function findingOf(relations: Relations, result: Relation, repeat: Repeat): Promise<Finding> {
  const { engine, scratch, signal } = relations;
  const { of, joiner, found } = repeat;
  const all = `(SELECT rid, max(copies) AS copies FROM (${found.map((table) => `FROM ${table}`).join(" UNION ALL ")}) GROUP BY rid)`;
  const set = await scratch.store(engine, `SELECT rid FROM ${all}`, signal);
  const [[extent]] = await engine.query(`SELECT sum(copies)::BIGINT FROM ${all}`, signal);
  const columns = [...repeat.columns];
  const names = columns.map((column) => result.columns[column].name);
  const cause = joiner.owner.node;
  const isOwn = cause.id === result.owner.node.id;
  const message =
    `${names.length > 5 ? listSome(names) : listed(names)} count${names.length > 1 ? "" : "s"} ` +
    `${counted(set.count, "row")} of ${nameOfRelation(of)} more than once, ` +
    `since a join ${isOwn ? "" : `in ${cause.name} `}repeats ${set.count > 1 ? "them" : "it"}.`;
  return {
    subject: [cause.id, of.owner.node.id, ...(of.isPart ? [of.name] : [])].join(" "),
    message,
    columns,
    cause: isOwn ? undefined : cause.id,
    extent: Number(extent),
    rows: { of, set },
  };
}
