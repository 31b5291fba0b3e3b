import type { ShownTable } from "../resolved.ts";
import { escapeHtml } from "./escape.ts";

/** A date or a short name reads badly on two lines. */
export const LONGEST_UNBROKEN = 20;

/** How many digits fit across A4 or Letter, in a wide font at the size that document.css gives each. */
const ROOM = { plain: 78, small: 96, landscape: 136 };
/** A column's padding, in digits. */
const GAP = 2;
const ROW_NUMBER = 3 + GAP;

export type Paper = keyof typeof ROOM | "split";

/** The least that each column needs, in digits. Headings and long text wrap, and numbers never do. */
function widthsOf({ columns, rows }: ShownTable): number[] {
  return columns.map(({ label, isNumeric }, i) => {
    const longest = Math.max(0, ...rows.map(({ values }) => values[i].text.length));
    const heading = Math.max(...label.split(" ").map((word) => word.length));
    return (
      GAP + Math.max(Math.min(heading, LONGEST_UNBROKEN), isNumeric ? longest : Math.min(longest, LONGEST_UNBROKEN))
    );
  });
}

const sum = (widths: number[]): number => widths.reduce((total, width) => total + width, 0);

/** A printer cuts off what does not fit, so a wide table shrinks, then turns its page, and at last is split. */
export function paperFor(table: ShownTable): Paper {
  const width = sum(widthsOf(table));
  return (["plain", "small", "landscape"] as const).find((paper) => width <= ROOM[paper]) ?? "split";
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
  const { columns, rows } = table;
  const parts = partsOf(table);
  const cell = (tag: "th" | "td", column: number, text: string): string =>
    `<${tag}${columns[column].isNumeric ? ' class="report-number"' : ""}>${escapeHtml(text)}</${tag}>`;
  const tables = parts.map((part, place) => {
    const head = part.map((column) => cell("th", column, columns[column].label)).join("");
    const body = rows.map(
      ({ values }, row) =>
        `<tr><td>${row + 1}</td>${part.map((column) => cell("td", column, values[column].text)).join("")}</tr>`,
    );
    const caption = `<caption>Part ${place + 1} of ${parts.length}</caption>`;
    return `<table>${caption}<thead><tr><th>Row</th>${head}</tr></thead><tbody>${body.join("")}</tbody></table>`;
  });
  return `<div class="report-parts">${tables.join("")}</div>`;
}
