import { guardFormula } from "../../../model/escaping.ts";
import { isNumericType } from "../../../model/table.ts";
import { textColumn, valuesOf, type TextColumn } from "../../../model/text-column.ts";
import { formatCount } from "../../../model/wording.ts";
import { rowCountOf, sizeOf, type Batch, type Outgoing, type WrittenFile } from "./outgoing.ts";

/** Without it, Excel takes UTF-8 for the system's own encoding. */
const BYTE_ORDER_MARK = "\ufeff";
const [COMMA, RETURN, LINE_FEED] = new TextEncoder().encode(",\r\n");

// A semicolon is quoted too, since Excel splits there in many countries. Empty text is, to differ from NULL.
function quoted(text: string): string {
  return text === "" || /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

const SURE_START = bytesThat((character) => /[0-9a-z]/i.test(character));
const NEEDS_QUOTES = bytesThat((character) => quoted(character) !== character);

function bytesThat(pass: (character: string) => boolean): Uint8Array {
  return Uint8Array.from({ length: 256 }, (_, byte) => Number(pass(String.fromCharCode(byte))));
}

/** Whether it is sure that no value needs quotes or an apostrophe, as in most columns none does. */
function isPlain({ bytes, offsets, present }: TextColumn): boolean {
  for (let at = 0; at < bytes.length; at++) if (NEEDS_QUOTES[bytes[at]]) return false;
  for (let row = 0; row < present.length; row++) {
    if (present[row] && (offsets[row] === offsets[row + 1] || !SURE_START[bytes[offsets[row]]])) return false;
  }
  return true;
}

function linesOf(fields: Batch): Uint8Array<ArrayBuffer> {
  const rowCount = rowCountOf(fields);
  const lines = new Uint8Array(sizeOf(fields) + rowCount * (fields.length + 1));
  for (let row = 0, end = 0; row < rowCount; row++) {
    for (let column = 0; column < fields.length; column++) {
      const { bytes, offsets } = fields[column];
      for (let at = offsets[row], stop = offsets[row + 1]; at < stop; at++) lines[end++] = bytes[at];
      lines[end++] = COMMA;
    }
    lines[end - 1] = RETURN;
    lines[end++] = LINE_FEED;
  }
  return lines;
}

export async function writeCsv({ columns, batches }: Outgoing): Promise<WrittenFile> {
  let guarded = 0;
  function field(text: string): string {
    const safe = guardFormula(text);
    if (safe !== text) guarded++;
    return quoted(safe);
  }
  function fieldsOf(column: TextColumn, i: number): TextColumn {
    if (isNumericType(columns[i].type) || isPlain(column)) return column;
    const values = valuesOf(column);
    const fields = values.map((value) => (value === null ? null : field(value)));
    return fields.every((each, row) => each === values[row]) ? column : textColumn(fields);
  }

  const parts = [new Blob([BYTE_ORDER_MARK, columns.map(({ name }) => field(name)).join(","), "\r\n"])];
  for await (const batch of batches) parts.push(new Blob([linesOf(batch.map(fieldsOf))]));
  const remark = `Text that a spreadsheet would take for a formula has an apostrophe in front (${formatCount(guarded)} in all).`;
  return { blob: new Blob(parts, { type: "text/csv" }), remarks: guarded > 0 ? [remark] : [] };
}
