import { sum } from "../../../model/collections.ts";
import type { ShownTable, ShownValue } from "../resolved.ts";
import { escapeHtml } from "./escape.ts";
import { linesOf, rowHtml, toneClass } from "./lines.ts";

/** A date or a short name reads badly on two lines. */
export const LONGEST_UNBROKEN = 20;

/** How many digits fit across A4 or Letter, in a wide font at the size that document.css gives each. */
const ROOM = { plain: 78, small: 96, landscape: 136 };
/** A column's padding, in digits. */
const GAP = 2;
const ROW_NUMBER = 3 + GAP;
/** With its heading and a paragraph, this many fit a landscape page. */
const MOST_ROWS_UNSPLIT = 22;

export type Paper = keyof typeof ROOM | "split";

/** The least that each column needs, in digits. Headings and long text wrap, and numbers never do. */
function widthsOf(table: ShownTable): number[] {
  const rows = linesOf(table);
  return table.columns.map(({ label, isNumeric }, i) => {
    const longest = Math.max(0, ...rows.map(({ values }) => values[i].text.length));
    const heading = Math.max(...label.split(" ").map((word) => word.length));
    return (
      GAP + Math.max(Math.min(heading, LONGEST_UNBROKEN), isNumeric ? longest : Math.min(longest, LONGEST_UNBROKEN))
    );
  });
}

/** A printer cuts off what does not fit, so a wide table shrinks, then turns its page, and at last is split. */
export function paperFor(table: ShownTable): Paper {
  const width = sum(widthsOf(table));
  return (["plain", "small", "landscape"] as const).find((paper) => width <= ROOM[paper]) ?? "split";
}

/** Whether it moves to the next page whole, rather than break. */
export function isSmall(table: ShownTable): boolean {
  return table.rows.length <= MOST_ROWS_UNSPLIT && paperFor(table) !== "split";
}

/** The columns of each part. The first column says what a row is about, so every part has it. */
function partsOf(table: ShownTable): number[][] {
  const widths = widthsOf(table);
  const parts = [[0]];
  for (let column = 1; column < widths.length; column++) {
    const last = parts[parts.length - 1];
    const fits = ROW_NUMBER + sum([...last, column].map((each) => widths[each])) <= ROOM.landscape;
    if (fits || last.length === 1) last.push(column);
    else parts.push([0, column]);
  }
  return parts;
}

/** The table in parts that each fit a landscape page, for print alone. Numbered rows tie the parts together. */
export function splitHtml(table: ShownTable): string {
  const { columns } = table;
  const parts = partsOf(table);
  const whole = table.rows.length <= MOST_ROWS_UNSPLIT ? ' class="report-whole"' : "";
  const cell = (tag: "th" | "td", column: number, value: ShownValue): string =>
    `<${tag}${columns[column].isNumeric ? ` class="report-number${toneClass(value)}"` : ""}>${escapeHtml(value.text)}</${tag}>`;
  const tables = parts.map((part, place) => {
    const head = part.map((column) => cell("th", column, { value: null, text: columns[column].label })).join("");
    const body = linesOf(table).map((line, row) => {
      const cells = part.map((column) => cell("td", column, line.values[column])).join("");
      return rowHtml(line, `<td>${line.rowid === undefined ? "" : row + 1}</td>${cells}`);
    });
    const caption = `<caption>Part ${place + 1} of ${parts.length}</caption>`;
    return `<table${whole}>${caption}<thead><tr><th>Row</th>${head}</tr></thead><tbody>${body.join("")}</tbody></table>`;
  });
  return `<div class="report-parts">${tables.join("")}</div>`;
}
