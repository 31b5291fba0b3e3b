import { fingerprintOf } from "../../model/graph/references.ts";
import { presentEvidence, statusOf, type Analysis } from "../../model/freshness/freshness.ts";
import { changedInputs } from "../../model/outcomes.ts";
import type { Column, TableInfo, Value } from "../../model/table.ts";
import { valuesLabel } from "../../model/type-words.ts";
import { findByName, isTyped, type Cell, type TypedSource } from "../../model/workspace.ts";
import { sameName } from "../../sql/names.ts";
import { isHeldAsText, keyTypeFor } from "./keys.ts";
import { notesJoinOf, type JoinItem, type JoinKey } from "./notes-join.ts";

/** One column, by its place in the cell's result and in the notes table. */
export interface Link {
  shown: number;
  stored: number;
}

/** Which columns of a cell's last result are notes, and which are their key. */
export interface Notes {
  result: TableInfo;
  source: TypedSource;
  keys: Link[];
  /** A tick shows as false until it is set. */
  fields: (Link & { isTick: boolean })[];
  /** Why the notes cannot be edited in the cell as things stand. */
  obstacle?: string;
}

const placeOf = (columns: readonly Column[], name: string): number =>
  columns.findIndex((column) => sameName(column.name, name));

/**
 * A cell has notes where it joins a typed table on its own grain. Undefined also while its SQL is not that of its
 * result, whose columns could then mean anything.
 */
export function notesOf({ workspace, outcomes }: Analysis, cell: Cell): Notes | undefined {
  const [{ grain }, result] = [cell, outcomes[cell.id]?.result];
  const join = grain && result && notesJoinOf(cell);
  const source = join ? findByName(workspace, join.table) : undefined;
  if (!join || !isTyped(source) || result.evidence.sql !== fingerprintOf(workspace, cell)) return undefined;

  const [shown, stored] = [result.table.columns, source.table.columns];
  const items = itemsByColumn(join.items, shown);
  const keys = join.keys.map(({ own, note }) => ({
    shown: items.findIndex((item) => item.kind === "own" && sameName(item.column, own)),
    stored: placeOf(stored, note),
  }));
  const isGrain =
    grain.length === keys.length && grain.every((name) => keys.some((key) => key.shown === placeOf(shown, name)));
  if (!isGrain || keys.some((key) => key.shown < 0 || key.stored < 0)) return undefined;

  const fields = items.flatMap((item, i) => {
    if (item.kind !== "note") return [];
    const place = placeOf(stored, item.column);
    return place < 0 || keys.some((key) => key.stored === place)
      ? []
      : { shown: i, stored: place, isTick: item.isTick };
  });
  if (fields.length === 0) return undefined;
  const obstacle = keys
    .map((key, i) => mismatch(shown[key.shown], stored[key.stored], join.keys[i], source))
    .find(Boolean);
  return { result: result.table, source, keys, fields, obstacle };
}

/** A star stands for as many columns as the other items leave. */
function itemsByColumn(items: JoinItem[], columns: readonly Column[]): JoinItem[] {
  const width = columns.length - items.length + 1;
  return items.flatMap((item, at): JoinItem[] =>
    item.kind === "star" ? columns.slice(at, at + width).map(({ name }) => ({ kind: "own", column: name })) : [item],
  );
}

/** Keys are matched by their text, which agrees with the join only while both sides spell a value alike. */
function mismatch(own: Column, note: Column, { cast }: JoinKey, { name }: TypedSource): string | undefined {
  const isAlike =
    cast === undefined
      ? !isHeldAsText(own.type) && keyTypeFor(own.type) === note.type
      : sameName(cast, "VARCHAR") && note.type === "VARCHAR";
  return isAlike
    ? undefined
    : `${own.name} holds ${valuesLabel(own.type)} here and ${valuesLabel(note.type)} in ${name}. Give both one type.`;
}

export function keyOfRow({ keys }: Notes, row: readonly Value[], side: keyof Link = "shown"): string {
  return JSON.stringify(keys.map((key) => row[key[side]]));
}

/** For each key that has notes, their row in the notes table. */
export function rowsByKey(notes: Notes): Map<string, number> {
  return new Map(notes.source.typed.rows.map((row, at) => [keyOfRow(notes, row, "stored"), at]));
}

/** Rows of the result, with the notes as they are now. */
export function withPresentNotes(notes: Notes, rows: readonly Value[][]): Value[][] {
  const places = rowsByKey(notes);
  return rows.map((row) => {
    const noted = notes.source.typed.rows.at(places.get(keyOfRow(notes, row)) ?? Infinity);
    return notes.fields.reduce((now, { shown, stored, isTick }) => {
      const value = noted?.[stored] ?? (isTick ? "false" : null);
      return now[shown] === value ? now : now.with(shown, value);
    }, row);
  });
}

/** Whether edits of the notes are all that keeps the cell from being fresh, so that a run changes nothing else. */
export function awaitsOnlyNotes(analysis: Analysis, cell: Cell): boolean {
  const [notes, result] = [notesOf(analysis, cell), analysis.outcomes[cell.id]?.result];
  if (!notes || !result || statusOf(analysis, cell.id).state !== "stale") return false;
  const changed = changedInputs(result.evidence, presentEvidence(analysis, cell));
  const inputs = analysis.graph.inputs.get(cell.id) ?? [];
  return (
    changed.every((id) => id === notes.source.id) && inputs.every((id) => statusOf(analysis, id).state === "fresh")
  );
}
