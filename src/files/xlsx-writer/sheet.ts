import { Refusal } from "../../model/refusal.ts";
import { referenceOf } from "../grid/cells.ts";
import { MAX_COLUMNS } from "../grid/limits.ts";
import type { Gzip } from "../zip/gzip.ts";
import type { Picture } from "./drawing.ts";
import { quotedSheet } from "./package.ts";
import type { Font, Style } from "./styles.ts";

export const SHEET_ROWS = 1_048_576;

/** A cell of the workbook. Its row and its column count from 1. */
export interface Place {
  sheet: string;
  row: number;
  column: number;
}

/** A stretch of a cell's text. Its font is laid over the cell's. */
export interface Run extends Font {
  text: string;
}

/** It holds one of `text`, `number` and `truth`, or none. Text never becomes a formula. */
export interface Cell {
  text?: string | readonly Run[];
  /** Its digits, so that none is lost on the way. */
  number?: string;
  truth?: boolean;
  /** Without its "=". `number` is its stored result. */
  formula?: string;
  style?: Style;
  link?: Place;
  /** How many columns it covers. The row has no entries for those that it covers. */
  span?: number;
}

export interface Row {
  cells: readonly (Cell | undefined)[];
  /** In points. */
  height?: number;
  startsPage?: boolean;
}

export interface Sheet {
  /** One that `sheetNames` gave. */
  name: string;
  /** Of each column, in digits. */
  widths: readonly number[];
  /** In batches, so that a long sheet is never in memory as a whole. */
  rows: AsyncIterable<readonly Row[]> | Iterable<readonly Row[]>;
  /** The row of the headings, from 1. It stays in view with those above it, and heads each printed page. */
  headerRow?: number;
  /** How many columns stay in view. */
  frozenColumns?: number;
  hidesGrid?: boolean;
  /** A cell's place then follows from its order. The standard allows that and spreadsheets read it, but not every tool does. */
  omitsAddresses?: boolean;
  /** For a sheet that is long enough to be worth compressing on another thread. */
  gzip?: Gzip;
  pictures?: readonly Picture[];
  /** On A4, fitted to its width, with page numbers beside the footer. One that `isLeftOut` prints only when asked for. */
  print?: { footer: string; landscape?: boolean; isLeftOut?: boolean };
}

/** "'Report'!B7" */
export function addressOf(place: Place): string {
  return `${quotedSheet(place.sheet)}!${referenceOf(place)}`;
}

/** Excel takes 31 characters, none of them special, and tells no two names apart by letter case. */
export function sheetNames(names: readonly string[]): string[] {
  const taken = new Set(["history"]);
  return names.map((name) => {
    const cleaned = name.replace(/[\\/?*[\]:'\p{Cc}]/gu, "_");
    const cut = (suffix: string): string => cleaned.slice(0, 31 - suffix.length).replace(/\p{Cs}$/u, "") + suffix;
    let chosen = cut("");
    for (let number = 2; taken.has(chosen.toLowerCase()); number++) chosen = cut(` ${number}`);
    taken.add(chosen.toLowerCase());
    return chosen;
  });
}

/** `otherRows` are the sheet's rows that are not the table's own, such as its headings. */
export function assertFitsSheet(
  { name, rowCount, columnCount }: { name: string; rowCount: number; columnCount: number },
  otherRows: number,
  wayOut: string,
): void {
  const room = SHEET_ROWS - otherRows;
  const [count, limit, what] = rowCount > room ? [rowCount, room, "rows"] : [columnCount, MAX_COLUMNS, "columns"];
  if (count <= limit) return;
  const [has, holds] = [count, limit].map((number) => number.toLocaleString("en"));
  throw new Refusal("too-large", `${name} has ${has} ${what}, and a sheet holds ${holds}. ${wayOut}`);
}
