import { FIXED_WIDTH, FRAMED } from "../../model/recipe.ts";
import { Refusal } from "../../model/refusal.ts";
import { counted } from "../../model/wording.ts";
import type { FileGrid, ReadOptions } from "../grid/file-grid.ts";
import { decode } from "../grid/grid.ts";
import { MAX_COLUMNS, tooLarge } from "../grid/limits.ts";
import { findDialect } from "./dialect.ts";
import { decodeText } from "./encoding.ts";
import { checkIsPlainText, checkIsTable } from "./not-a-table.ts";
import { firstLines, printedLayout, withoutFences, withTabs } from "./plain-text.ts";
import { scan, type Dialect } from "./scan.ts";

const END_OF_FILE_MARK = 26;
const TABS: Dialect = { delimiter: "\t", backslash: false };

const isPrinted = (delimiter: string): boolean => delimiter === FIXED_WIDTH || delimiter === FRAMED;

/** Refuses text that has no columns and is no list. */
function findDelimiter(body: Uint8Array, { delimiter }: Dialect, fileName: string): string {
  const sample = firstLines(body);
  const layout = printedLayout(sample, delimiter);
  if (!layout) checkIsTable(sample, delimiter, fileName);
  return layout ?? delimiter;
}

/** It overwrites `bytes`. */
export function readDelimited(bytes: Uint8Array, fileName: string, options: ReadOptions): FileGrid {
  if (options.delimiter !== undefined && !isPrinted(options.delimiter) && !/^[\t -!#-~]$/.test(options.delimiter)) {
    const rule = "A delimiter is one character, such as a comma, a semicolon or a tab.";
    throw new Refusal("bad-delimiter", `${fileName} cannot be split at "${options.delimiter}". ${rule}`);
  }
  const { utf8, encoding, notices } = decodeText(bytes, fileName, options.encoding);
  checkIsPlainText(utf8, fileName);
  const hint = /^"?sep=([\t -!#-~])"?\1*(\r\n|\r|\n)/i.exec(decode(utf8, 0, Math.min(utf8.length, 256)));
  const whole = utf8.subarray(hint?.[0].length ?? 0, utf8.at(-1) === END_OF_FILE_MARK ? -1 : undefined);
  const body = options.recorded ? whole : withoutFences(whole);
  const known = options.delimiter ?? hint?.[1];
  const dialect = known && isPrinted(known) ? TABS : findDialect(body, known);
  const delimiter = known ?? findDelimiter(body, dialect, fileName);
  const [text, split] = isPrinted(delimiter) ? [withTabs(body, delimiter), TABS] : [body, dialect];
  const { grid, widestRow, oddQuotes } = scan(text, split, hint ? 2 : 1, options.onProgress);
  if (widestRow > MAX_COLUMNS) throw tooLarge(fileName, "it has more than the limit of 16,384 columns");

  if (oddQuotes.length > 0) {
    const [row] = oddQuotes;
    const message = `Quotes do not pair up in ${counted(oddQuotes.length, "field")}, first in row ${row}, and are kept as text.`;
    notices.push({ code: "unpaired-quotes", message, row });
  }
  return { grid, text: { encoding, delimiter }, notices };
}
