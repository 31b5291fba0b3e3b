import { foldName, quoteName } from "../../names.ts";
import type { Columns, Expression, Operation, Star } from "../../tree/expressions.ts";
import { childrenOf, type SqlNode } from "../../tree/walk.ts";
import { computed, producedBy, Unreadable, type Strand } from "../dependencies.ts";
import { describeAt } from "../describe.ts";
import { isCalled, noteNamed, resolve, slotsOfTable, starSlots, type Names, type Slot } from "./names.ts";

type Evaluate = (expression: Expression, names: Names) => Promise<Strand>;

export function isStarLike(node: SqlNode): node is Star | Operation {
  return node.kind === "star" || (node.kind === "operation" && node.operands[0]?.kind === "star");
}

/** The COLUMNS() that repeats the expression around it. DuckDB allows several only where they are the same. */
export function repeaterIn(node: SqlNode): Columns | undefined {
  if (node.kind === "columns") return node.isUnpacked ? undefined : node;
  if (node.kind === "subquery" || (node.kind === "call" && foldName(node.name.value) === "unpack")) return undefined;
  return childrenOf(node).map(repeaterIn).find(Boolean);
}

/** The columns that a star, or the selector of COLUMNS(), stands for. */
export async function selectedBy(selector: Expression, names: Names, evaluate: Evaluate): Promise<Slot[]> {
  if (selector.kind === "star") return expandStar(selector, names, evaluate);
  const star = selector.kind === "operation" && isStarLike(selector) ? selector.operands[0] : undefined;
  const offered = star ? await selectedBy(star, names, evaluate) : starSlots(names.space.slots);
  // The engine applies the pattern, to a table of the same names.
  const distinct = [...new Set(offered.map(({ name }) => name))];
  const table = distinct.map((name) => `NULL AS ${quoteName(name)}`).join(", ");
  const chosen = await describeAt({ ...names.place, surroundings: [] }, selector, (quote) => {
    const item = star ? `* ${quote({ start: star.end, end: selector.end })}` : `COLUMNS(${quote(selector)})`;
    return `SELECT ${item} FROM (SELECT ${table})`;
  });
  if (!chosen || new Set(distinct.map(foldName)).size < distinct.length) throw new Unreadable();
  return offered.filter((slot) => chosen.some(({ name }) => name === slot.name));
}

async function expandStar(star: Star, names: Names, evaluate: Evaluate): Promise<Slot[]> {
  const { reading } = names.place;
  const path = star.qualifiers.map(({ value }) => value);
  const isMeant = (slot: Slot, by: Expression): boolean => {
    if (by.kind !== "column" || !isCalled(slot, by.parts[by.parts.length - 1].value)) return false;
    const table = by.parts.at(-2);
    if (table && slot.table !== foldName(table.value)) return false;
    noteNamed(reading, slot.strand);
    return true;
  };
  const offered = path.length === 0 ? names.space.slots : await qualifiedSlots(star, path, names);
  const kept = offered.filter((slot) => !star.exclude.some((column) => isMeant(slot, column)));
  const slots: Slot[] = [];
  const replaced = new Set<SqlNode>();
  for (const slot of path.length === 0 ? starSlots(kept) : kept) {
    const replacement = star.replace.find(({ alias }) => alias && isCalled(slot, alias.name.value));
    const name = star.rename.find(({ expression }) => isMeant(slot, expression))?.alias?.name.value ?? slot.name;
    if (!replacement) slots.push({ ...slot, name });
    else if (!replaced.has(replacement)) {
      replaced.add(replacement);
      noteNamed(reading, slot.strand);
      slots.push({ name, strand: producedBy(replacement.expression, await evaluate(replacement.expression, names)) });
    }
  }
  return slots;
}

/** The columns of `t.*`, or the fields where `t` is a struct. */
async function qualifiedSlots(star: Star, path: string[], names: Names): Promise<Slot[]> {
  const own = slotsOfTable(names.space, path);
  if (own.length > 0) return own;
  const { written } = names.space;
  const fields = await describeAt(
    names.place,
    star,
    (quote) => `SELECT ${path.map(quoteName).join(".")}.* FROM ${written.map(quote).join(", ")}`,
  );
  if (!fields) throw new Unreadable();
  const strand = computed([resolve(names, path)]);
  return fields.map((field) => ({ ...field, strand }));
}
