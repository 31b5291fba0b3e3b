import type { SchemaTree } from "hyparquet";
import { CellKind } from "../../grid/sheet.ts";
import { leafOf } from "./parquet-values.ts";

type Spell = (value: unknown) => string;

const member = (value: unknown, { element }: SchemaTree): unknown => (value as Record<string, unknown>)[element.name];
const itemsOf = (value: unknown): unknown[] => (value ?? []) as unknown[];

function leafJson({ element }: SchemaTree): Spell {
  const { kind, spell } = leafOf(element);
  return (value) => {
    const text = spell(value);
    const isBare = kind === CellKind.Boolean || (kind === CellKind.Number && /\d/.test(text));
    return isBare ? text : JSON.stringify(text);
  };
}

function singleJson(node: SchemaTree): Spell {
  const { element, children } = node;
  if (children.length === 0) return leafJson(node);
  const annotation = element.logical_type?.type ?? element.converted_type;
  const [inner] = children;
  const wrapsItems = children.length === 1 && inner.element.repetition_type === "REPEATED";
  if (wrapsItems && annotation?.startsWith("MAP") && inner.children.length === 2) {
    const [key, content] = inner.children.map((child) => {
      const spell = nestedJson(child);
      return (pair: unknown): string => spell(member(pair, child));
    });
    const spellPair: Spell = (pair) =>
      `${key(pair).replace(/^[^"].*/s, (bare) => JSON.stringify(bare))}:${content(pair)}`;
    return (value) => `{${itemsOf(member(value, inner)).map(spellPair).join(",")}}`;
  }
  if (wrapsItems && annotation === "LIST") {
    // Old writers repeat the item itself, where the standard has a group around it.
    const item = inner.children.length === 1 && !/^array$|_tuple$/.test(inner.element.name) && inner.children[0];
    const spell = item ? nestedJson(item) : singleJson(inner);
    return (value) =>
      `[${itemsOf(member(value, inner))
        .map((each) => spell(item ? member(each, item) : each))
        .join(",")}]`;
  }
  const spells = children.map(nestedJson);
  return (value) =>
    `{${children.map((child, at) => `${JSON.stringify(child.element.name)}:${spells[at](member(value, child))}`).join(",")}}`;
}

/** Writes a list, map or struct, read without its annotations, as JSON with every digit of its numbers. */
export function nestedJson(node: SchemaTree): Spell {
  const spell = singleJson(node);
  if (node.element.repetition_type === "REPEATED")
    return (value) =>
      `[${itemsOf(value)
        .map((item) => spell(item))
        .join(",")}]`;
  return (value) => (value === null || value === undefined ? "null" : spell(value));
}
