import { QueryError } from "../../../engine/errors.ts";
import { columnAt } from "../../../engine/stored-table.ts";
import { buildFrame, leavesOf, nameOf, sameName, type Frame, type Leaf } from "../../../sql/binder/columns.ts";
import { outputsOf, type Output } from "../../../sql/binder/outputs.ts";
import { foldName, quoteName } from "../../../sql/names.ts";
import type { Splice } from "../../../sql/splice.ts";
import type { Query, Select } from "../../../sql/tree/queries.ts";
import type { Table } from "../../../sql/tree/tables.ts";
import { Untraceable, type Lab, type Relation } from "./lab.ts";

/** Starts the names of helper columns that a star in the person's query would pick up. */
export const LEAK = "__whence_leak";

export const ROWLESS_FUNCTIONS = ["range", "generate_series", "unnest", "repeat", "repeat_row"];

/** One table of a FROM clause. A table function has neither `stored` nor `lateral`: its rows are no file's. */
export interface Part {
  leaf: Leaf;
  alias: string;
  decides: boolean;
  /** `rid` is the expression for its rowid. */
  stored?: { relation: Relation; rid: string };
  /** A subquery that reads the tables to its left, and so stays where it is. */
  lateral?: { query: Query; from: From };
}

/** A FROM clause over stored tables. Pass `edits` to `Lab.text` with any clause of its SELECT. */
export interface From {
  parts: Part[];
  edits: Splice[];
}

/** One SELECT, with its names resolved. */
export interface Block extends From {
  select: Select;
  /** The query whose ORDER BY and LIMIT apply to it. */
  query?: Query;
  frame: Frame;
  outputs: Output[];
}

async function relationOf(lab: Lab, leaf: Leaf): Promise<Relation | undefined> {
  const name = nameOf(leaf);
  if (leaf.kind === "named-table") return lab.relationOf(leaf);
  if (leaf.kind === "pivoted-table") return lab.materialise(leaf, name);
  if (leaf.kind === "derived-table") {
    return lab
      .materialise(leaf.body.kind === "subquery" ? leaf.body.query : leaf.body, name)
      .catch((error: unknown) => {
        if (error instanceof QueryError && error.code === "query-failed") return undefined;
        throw error;
      });
  }
  const called = foldName(leaf.call.name.value);
  const [first, ...others] = leaf.call.arguments;
  if (called === "query_table" && first?.kind === "literal" && others.length === 0 && !lab.cteAt(first.value, leaf)) {
    return lab.inputCalled(first.value);
  }
  if (!ROWLESS_FUNCTIONS.includes(called)) throw new Untraceable(`${called}()`);
  return undefined;
}

export async function openFrom(lab: Lab, tables: readonly Table[]): Promise<From> {
  const from: From = { parts: [], edits: [] };
  for (const { leaf, decides } of leavesOf(tables)) {
    const relation = await relationOf(lab, leaf);
    const isCalledByText = leaf.kind === "function-table" && !leaf.alias;
    const alias = (isCalledByText ? relation?.name : undefined) ?? nameOf(leaf) ?? `__whence_t${leaf.start}`;
    const part: Part = { leaf, alias, decides };
    from.parts.push(part);
    if (relation) {
      const names = lab.namesOf(leaf, relation);
      const isShadowed = names.some((name) => sameName(name, "rowid"));
      const rid = isShadowed ? `${LEAK}_r${leaf.start}` : "rowid";
      const renamed = names.map((name, i) => `${columnAt(i)} AS ${quoteName(name)}`).join(", ");
      const plain = lab.reference(leaf, relation, alias);
      const text = isShadowed
        ? `(SELECT ${renamed}, rowid AS ${rid} FROM ${relation.table}) AS ${quoteName(alias)}`
        : plain;
      from.edits.push({ start: leaf.start, end: leaf.end, text });
      part.stored = { relation, rid: `${quoteName(alias)}.${rid}` };
    } else if (leaf.kind === "derived-table" && leaf.body.kind === "subquery") {
      const { query } = leaf.body;
      part.lateral = { query, from: await openFrom(lab, inlineSelect(query).from?.tables ?? []) };
      from.edits.push(...part.lateral.from.edits);
      if (!leaf.alias) from.edits.push({ start: leaf.end, end: leaf.end, text: ` AS ${alias}` });
    }
  }
  return from;
}

/** The SELECT of a correlated subquery, which is traced in place by adding columns to it. */
export function inlineSelect({ body, with: ctes }: Query): Select {
  if (ctes || body.kind !== "select" || (body.list?.isDistinct && body.list.distinctOn.length === 0)) {
    throw new Untraceable("a correlated subquery with WITH, DISTINCT or a set operation");
  }
  return body;
}

/** `names` are the SELECT's output names. `around` is the block that a correlated subquery stands in. */
export async function openBlock(
  lab: Lab,
  { select, query, names }: { select: Select; query?: Query; names: readonly string[] },
  around?: { block: Block; from?: From },
): Promise<Block> {
  if (select.sample) throw new Untraceable("a sample");
  const tables = select.from?.tables ?? [];
  const from = around?.from ?? (await openFrom(lab, tables));
  const columns = new Map<Leaf, string[]>();
  for (const { leaf, alias, stored } of from.parts) {
    const described = async (): Promise<string[]> =>
      lab.describe(`SELECT ${quoteName(alias)}.* ${await lab.text(select.from ?? select, from.edits)}`);
    const found = stored ? lab.namesOf(leaf, stored.relation) : await described();
    columns.set(
      leaf,
      found.filter((name) => !name.startsWith(LEAK)),
    );
  }
  const frame = buildFrame(tables, (leaf) => columns.get(leaf) ?? [], around?.block.frame);
  frame.leaves.forEach((entry, i) => (entry.name = from.parts[i].alias));
  return { ...from, select, query, frame, outputs: await outputsOf(lab.sql, select, frame, names, lab.describe) };
}
