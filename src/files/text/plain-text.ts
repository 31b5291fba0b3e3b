import { FIXED_WIDTH, FRAMED } from "../../model/recipe.ts";
import { decode } from "../grid/grid.ts";
import { findColumns, fixedWidthRows, framedRows, isFramed } from "./printed.ts";

const SAMPLE_BYTES = 32_768;
const SAMPLE_LINES = 200;
const LINE_BREAK = /\r\n|\r|\n/;
const FENCE = /^(```|~~~)[\w-]* *$/gm;
const encoder = new TextEncoder();

export function firstLines(utf8: Uint8Array): string[] {
  const lines = decode(utf8, 0, Math.min(utf8.length, SAMPLE_BYTES)).split(LINE_BREAK, SAMPLE_LINES);
  return utf8.length > SAMPLE_BYTES && lines.length > 1 ? lines.slice(0, -1) : lines;
}

/** A Markdown fence leaves a blank line, so that the rows keep their numbers. */
export function withoutFences(utf8: Uint8Array): Uint8Array {
  const top = firstLines(utf8).slice(0, 10).join("\n");
  const fence = top.search(FENCE);
  const isQuoted = top.slice(0, fence).split('"').length % 2 === 0;
  return fence < 0 || isQuoted ? utf8 : encoder.encode(decode(utf8, 0, utf8.length).replace(FENCE, ""));
}

/** Whether the text is laid out for the eye, and how. Fields that are padded between delimiters are not. */
export function printedLayout(sample: string[], delimiter: string): string | undefined {
  if (isFramed(sample)) return FRAMED;
  const columns = findColumns(sample);
  if (!columns) return undefined;
  const lines = sample.slice(columns.first).filter((line) => /[\p{L}\d]/u.test(line));
  const isSplit = (line: string): boolean => line.replace(/\d,(?=\d)/g, "").includes(delimiter);
  const split = lines.filter((line) => line.includes(delimiter));
  return lines.length === 0 || (isSplit(lines[0]) && split.length * 2 > lines.length) ? undefined : FIXED_WIDTH;
}

/** Printed text as tab-separated text, line for line. */
export function withTabs(utf8: Uint8Array, layout: string): Uint8Array {
  const lines = decode(utf8, 0, utf8.length).replaceAll("\f", "").split(LINE_BREAK);
  const columns =
    layout === FRAMED ? undefined : findColumns(firstLines(utf8).map((line) => line.replaceAll("\f", "")));
  const rows =
    layout === FRAMED ? framedRows(lines) : columns ? fixedWidthRows(lines, columns) : lines.map((line) => [line]);
  const spell = (field: string): string => (/["\t]/.test(field) ? `"${field.replaceAll('"', '""')}"` : field);
  return encoder.encode(rows.map((fields) => fields.map(spell).join("\t")).join("\n"));
}
