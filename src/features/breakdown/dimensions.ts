import { MOST_DISTINCT_COUNTS, selectInBands } from "../../engine/bands.ts";
import type { Engine } from "../../engine/engine.ts";
import { columnAt } from "../../engine/stored-table.ts";
import { namesAmounts } from "../../model/labels.ts";
import { Refusal } from "../../model/refusal.ts";
import { shortestSpelling } from "../../model/report/matching.ts";
import { isFloatType, isNumericType, type Value } from "../../model/table.ts";
import { sameName } from "../../sql/names.ts";
import type { Relation } from "../trace/contributions/relations.ts";
import type { Links } from "./links.ts";
import type { Dimension } from "./split.ts";
import type { TermColumn, TermTable } from "./term-table.ts";

const MOST_RANKED = 40;
const SAMPLE = 20_000;
/** In a sample this varied, a column is an id or a remark, and grouping by it would cost more than all the others. */
const MOSTLY_DISTINCT = 0.8;

function nameOf({ relation, index }: TermColumn): string {
  return relation.columns[index].name;
}

export function typeOf({ relation, index }: TermColumn): string {
  return relation.columns[index].type;
}

export function dimensionOf(column: TermColumn): Dimension {
  const { owner, isPart, name } = column.relation;
  return { table: isPart ? `${owner.node.name}.${name}` : name, column: nameOf(column) };
}

/** Whether it is no amount or count, and nothing nested. */
export function isLabel(column: TermColumn): boolean {
  const type = typeOf(column);
  if (isFloatType(type) || /^(DECIMAL|STRUCT|MAP|UNION|BLOB)|]$/.test(type)) return false;
  return !column.isTally && !(isNumericType(type) && namesAmounts(nameOf(column)));
}

function isCalled(column: TermColumn, { table, column: name }: Dimension): boolean {
  return sameName(nameOf(column), name) && sameName(dimensionOf(column).table, table);
}

/** The columns by which some terms can be split, and what each of them is in each term. */
export class Dimensions {
  /** One for each set of columns that mean the same. */
  readonly all: TermColumn[] = [];
  readonly #tables: readonly TermTable[];
  readonly #links: Links;
  readonly #paired = new Map<TermTable, Map<string, TermColumn | undefined>>();
  readonly #short = new Set<Relation>();

  constructor(tables: readonly TermTable[], links: Links) {
    this.#tables = tables;
    this.#links = links;
    const hasSums = tables.some(({ term }) => term.isSummed);
    for (const table of tables) {
      const taken = new Set(this.all.map((known) => this.#nameKey(this.pair(table, known))));
      for (const column of table.columns) {
        if (column.isCopy || (hasSums && !column.reach.isSummed) || taken.has(this.#nameKey(column))) continue;
        taken.add(this.#nameKey(column));
        this.all.push(column);
      }
    }
  }

  lookUp(dimension: Dimension): TermColumn | undefined {
    const columns = this.#tables.flatMap((table) => table.columns);
    const above = this.#links.find(dimension.table, dimension.column);
    return (
      columns.find((column) => isCalled(column, dimension)) ??
      columns.find(({ id }) => above !== undefined && this.#links.groupOf(id) === this.#links.groupOf(above))
    );
  }

  /** Refuses a column that no term has. */
  find(dimension: Dimension): TermColumn {
    const found = this.lookUp(dimension);
    if (found) return found;
    throw new Refusal(
      "unknown-column",
      `The rows behind this figure have no one value of ${dimension.column} in ${dimension.table}. Choose a column of a table above it.`,
    );
  }

  /** A term's column that is `wanted`, or is linked to it, or else has its name. Its own rows come before joined ones. */
  pair(table: TermTable, wanted: TermColumn): TermColumn | undefined {
    const paired = this.#paired.get(table) ?? new Map<string, TermColumn | undefined>();
    this.#paired.set(table, paired);
    if (!paired.has(wanted.id)) paired.set(wanted.id, this.#pair(table, wanted));
    return paired.get(wanted.id);
  }

  /** A value of a term's column, spelled as in the other terms, which may hold 4000 as 4000.0 or a day as its midnight. */
  keyOf(table: TermTable, wanted: TermColumn | undefined): (value: Value) => Value {
    const typeIn = (each: TermTable): string | undefined => {
      const own = wanted && this.pair(each, wanted);
      return own && typeOf(own);
    };
    const type = typeIn(table);
    if (!type || this.#tables.every((other) => (typeIn(other) ?? type) === type)) return (value) => value;
    return (value) => value && shortestSpelling(value, type);
  }

  /** Those that are worth ranking: labels, but no ids of a long table. */
  async candidates(engine: Engine, signal: AbortSignal): Promise<TermColumn[]> {
    const labels = this.all.filter(isLabel);
    const kept: TermColumn[] = [];
    for (const relation of new Set(labels.map((column) => column.relation))) {
      const own = labels.filter((column) => column.relation === relation);
      const sampled = own.slice(0, 2 * MOST_RANKED);
      const counts = sampled.map(({ index }) => `count(DISTINCT ${columnAt(index)})`);
      const [[size, ...distinct]] = await selectInBands(
        ["count(*)", ...counts],
        (list) => engine.query(`SELECT ${list} FROM ${relation.table} WHERE rowid < ${SAMPLE}`, signal),
        MOST_DISTINCT_COUNTS,
      );
      if (Number(size) < SAMPLE) this.#short.add(relation);
      kept.push(...sampled.filter((_, i) => this.isShort(relation) || Number(distinct[i]) < MOSTLY_DISTINCT * SAMPLE));
    }
    const isNumber = (column: TermColumn): number => Number(isNumericType(typeOf(column)));
    return kept.sort((a, b) => isNumber(a) - isNumber(b)).slice(0, MOST_RANKED);
  }

  /** Whether `candidates` has found that a table has few rows. */
  isShort(relation: Relation): boolean {
    return this.#short.has(relation);
  }

  #nameKey(column: TermColumn | undefined): string {
    return column ? `${this.#links.groupOf(column.id)} ${nameOf(column).toLowerCase()}` : "";
  }

  #pair({ columns }: TermTable, wanted: TermColumn): TermColumn | undefined {
    const groupOf = ({ id }: TermColumn): string => this.#links.groupOf(id);
    const linked = columns.filter((column) => groupOf(column) === groupOf(wanted));
    const best = (among: TermColumn[]): TermColumn | undefined =>
      among.find(({ id }) => id === wanted.id) ??
      among.find((column) => sameName(nameOf(column), nameOf(wanted))) ??
      among[0];
    // The other side of a full join is NULL where it has no match, though the rows have the key themselves.
    const isOfTerm = this.#tables.some((table) =>
      table.columns.some(({ id, reach }) => id === wanted.id && reach.isOnPath),
    );
    const exact = linked.find(({ id, reach }) => id === wanted.id && (reach.isOnPath || (reach.isSummed && !isOfTerm)));
    const found = exact ?? best(linked.filter(({ reach }) => reach.isOnPath)) ?? best(linked);
    if (found) return found;
    // A customer's name is not a product's, which shows where one term has both.
    const standApart = (column: TermColumn): boolean =>
      this.#tables.some((table) =>
        [column, wanted].every((one) => table.columns.some((other) => groupOf(other) === groupOf(one))),
      );
    return columns.find((column) => sameName(nameOf(column), nameOf(wanted)) && !standApart(column));
  }
}
