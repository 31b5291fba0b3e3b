import { foldName } from "../names.ts";
import type { Expression } from "../tree/expressions.ts";
import type { GroupBy, Select, SelectItem } from "../tree/queries.ts";
import { walk } from "../tree/walk.ts";
import { gap, isCalled, namesIn, noteNamed, starSlots, type Names } from "./columns/names.ts";
import { isStarLike, repeaterIn } from "./columns/stars.ts";
import { deciding, merged, producedBy, strandsOf, Unreadable, type Relation, type Strand } from "./dependencies.ts";
import { describeAt, type Described, type Place } from "./describe.ts";
import { expand, unwrapped } from "./expressions.ts";
import { readFrom } from "./tables.ts";

/** `names` is for the ORDER BY that follows, which sees the block's tables. */
export interface Block extends Relation {
  names?: Names;
}

interface Output {
  /** Where it can be told without the engine. */
  name?: string;
  strand: Strand;
}

export async function readSelect(select: Select, place: Place): Promise<Block> {
  const { list, where, groupBy, having, qualify, windows } = select;
  const space = await readFrom(select.from?.tables ?? [], place);
  const names: Names = { ...namesIn(place, space), windows };
  const byItem: Output[][] = list ? [] : [starSlots(space.slots)];
  for (const item of list?.items ?? []) byItem.push(await readItem(item, names));
  const conditions = [
    ...(await strandsIn(where?.expression, names)),
    ...(await strandsIn(having?.expression, { ...names, prefersAliases: true })),
    ...(await strandsIn(qualify?.expression, names)),
  ];
  const columns = await nameOutputs(select, byItem, place);
  const block: Block = { columns, rows: space.rows, names };
  const keys = groupBy?.isAll ? await keysOfAll(select, names) : await groupKeys(groupBy?.items ?? [], block, names);
  for (const key of list?.distinctOn ?? []) keys.push(...(await sortKeys(key, block, names)));
  if (list?.isDistinct && list.distinctOn.length === 0) keys.push(...strandsOf(block));
  const rows = merged([space.rows, deciding("filter", conditions), deciding("group", keys), ...names.multipliers]);
  return { ...block, rows };
}

async function strandsIn(expression: Expression | undefined, names: Names): Promise<Strand[]> {
  return expression ? (await expand(expression, names)).map(({ strand }) => strand) : [];
}

async function readItem({ expression, alias }: SelectItem, names: Names): Promise<Output[]> {
  const outputs = (await expand(expression, names)).map(({ name, strand }) => ({
    name: isStarLike(expression) && !alias ? name : undefined,
    strand: producedBy(expression, strand),
  }));
  if (alias && outputs.length === 1) names.aliases.set(foldName(alias.name.value), outputs[0].strand);
  return outputs;
}

function mayWiden({ expression }: SelectItem): boolean {
  let unnests = false;
  walk(expression, (node) => {
    if (node.kind === "call" && ["unnest", "unlist"].includes(foldName(node.name.value))) unnests = true;
  });
  return unnests;
}

/** The engine adds a number to a name that is taken. */
export function agrees(described: string, expected: string): boolean {
  const [found, wanted] = [foldName(described), foldName(expected)];
  return found.startsWith(wanted) && /^(_\d+)*$/.test(found.slice(wanted.length));
}

async function nameOutputs(select: Select, byItem: Output[][], place: Place): Promise<Relation["columns"]> {
  const described = await describeAt(place, select, (quote) => quote(select));
  if (!described) return namePlainly(select, byItem);
  const fits = byItem.flat().length === described.length;
  const outputs = (fits ? byItem : await spreadStructs(select, byItem, described, place)).flat();
  if (outputs.length !== described.length) throw new Unreadable();
  if (outputs.some(({ name }, i) => name !== undefined && !agrees(described[i].name, name))) throw new Unreadable();
  return outputs.map(({ strand }, i) => ({ ...described[i], strand }));
}

/** For a subquery that binds only in its place, such as one that reads an outer alias. */
function namePlainly({ list }: Select, byItem: Output[][]): Relation["columns"] {
  return byItem.flatMap((outputs, i) => {
    const item = list?.items[i];
    if (item && (mayWiden(item) || repeaterIn(item.expression))) throw new Unreadable();
    const own = item?.alias?.name ?? (item?.expression.kind === "column" ? item.expression.parts.at(-1) : undefined);
    return outputs.map(({ name, strand }) => ({ name: name ?? own?.value ?? "", strand }));
  });
}

/** An UNNEST of a struct gives as many columns as the block gains when it is written twice. */
async function spreadStructs(select: Select, byItem: Output[][], all: Described, place: Place): Promise<Output[][]> {
  const items = select.list?.items ?? [];
  const spread: Output[][] = [];
  for (const [i, item] of items.entries()) {
    if (!mayWiden(item) || byItem[i].length !== 1) {
      spread.push(byItem[i]);
      continue;
    }
    const { end } = items[items.length - 1];
    const doubled = await describeAt(
      place,
      select,
      (quote) =>
        `${quote({ start: select.start, end })}, ${quote(item.expression)} ${quote({ start: end, end: select.end })}`,
    );
    if (!doubled) throw new Unreadable();
    spread.push(Array.from({ length: doubled.length - all.length }, () => byItem[i][0]));
  }
  return spread;
}

async function keysOfAll({ list }: Select, names: Names): Promise<Strand[]> {
  const keys = list ? [] : starSlots(names.space.slots).map(({ strand }) => strand);
  for (const item of list?.items ?? [])
    keys.push(...(await strandsIn(item.expression, { ...names, skipsAggregates: true })));
  return keys;
}

function numbered(key: Expression, { columns }: Relation): Strand | undefined {
  return key.kind === "literal" && key.type === "number" ? columns[Number(key.value) - 1]?.strand : undefined;
}

async function groupKeys(items: GroupBy["items"], block: Relation, names: Names): Promise<Strand[]> {
  const keys: Strand[] = [];
  for (const item of items) {
    const key = item.kind === "grouping-sets" ? item : unwrapped(item);
    if (key.kind === "grouping-sets" || key.kind === "row") keys.push(...(await groupKeys(key.items, block, names)));
    else {
      const output = numbered(key, block);
      keys.push(...(output ? [output] : await strandsIn(key, names)));
    }
  }
  return keys;
}

/** A key of ORDER BY or DISTINCT ON, where a number or a bare name means an output first. */
export async function sortKeys(written: Expression, block: Relation, names: Names): Promise<Strand[]> {
  const { reading } = names.place;
  const key = unwrapped(written);
  if (key.kind === "operation" && key.operator === "collate") return sortKeys(key.operands[0], block, names);
  if (key.kind === "position") return [block.columns[key.position - 1]?.strand ?? gap(reading)];
  const name = key.kind === "column" && key.parts.length === 1 ? foldName(key.parts[0].value) : undefined;
  const output = name
    ? (names.aliases.get(name) ?? block.columns.find((column) => isCalled(column, name))?.strand)
    : numbered(key, block);
  return output ? [noteNamed(reading, output)] : strandsIn(key, names);
}
