import { hasRightToLeft, isolate, isolateRuns } from "../../../model/bidi.ts";
import { paced } from "../../../model/pace.ts";
import { bindChartColumns } from "../../../model/report/binding.ts";
import { formatFor, formatValue } from "../../../model/report/format-number.ts";
import { parseReport, type ParsedEmbed } from "../../../model/report/syntax.ts";
import { isNumericType } from "../../../model/table.ts";
import { splice } from "../../../sql/splice.ts";
import {
  rowsNote,
  statusNote,
  type ResolvedReport,
  type Shown,
  type ShownBridge,
  type ShownChart,
  type ShownNode,
  type ShownParts,
  type ShownTable,
} from "../resolved.ts";
import { escapeMarkdown } from "./escape.ts";
import { explanationOf, type Explanation } from "./explanation.ts";
import { linesOf } from "./lines.ts";

type ShownBlock = ShownTable | ShownChart | ShownBridge | ShownParts;

/** The report's own Markdown, with each embed's values as text. A chart becomes the table of what it draws. */
export async function renderMarkdown(text: string, resolved: ResolvedReport): Promise<string> {
  const written: string[] = [];
  let at = 0;
  const parts = parseReport(text);
  const amongRightToLeft = embedsAmongRightToLeft(text, parts);
  for await (const [index, { span, source }] of paced(parts.entries())) {
    written.push(text.slice(at, span.start));
    at = span.end;
    const shown = resolved.shown.get(source) ?? { kind: "error", message: `${source} has not been read.` };
    if (shown.kind === "value" || shown.kind === "parameter" || shown.kind === "error")
      written.push(inlineMarkdown(shown, amongRightToLeft.has(index)));
    else {
      const rest = text.slice(at);
      const after = /^\s*$|^[ \t\r]*\n[ \t\r]*\n/.test(rest) ? "" : /^[ \t\r]*\n/.test(rest) ? "\n" : "\n\n";
      while (written.at(-1)?.trim() === "") written.pop();
      const last = written.pop();
      written.push(last === undefined ? "" : `${last.trimEnd()}\n\n`, blockMarkdown(shown) + after);
    }
  }
  return inert(written.join("") + text.slice(at));
}

/** The indexes of the embeds whose paragraph has right-to-left prose. */
function embedsAmongRightToLeft(text: string, parts: readonly ParsedEmbed[]): Set<number> {
  const prose = splice(
    text,
    parts.map(({ span }) => ({ ...span, text: "x".repeat(span.end - span.start) })),
  );
  const found = new Set<number>();
  let [start, index] = [0, 0];
  for (const { index: end } of prose.matchAll(/\n[ \t\r]*\n|$/g)) {
    const isAmong = hasRightToLeft(prose.slice(start, end));
    for (; index < parts.length && parts[index].span.start < end; index++) if (isAmong) found.add(index);
    start = end;
  }
  return found;
}

/** A character that is escaped already, then the starts of a tag, an image, and a link that is no web page or e-mail. */
const LIVE_MARKUP = /\\.|<(?=[a-z/!?])(?!https?:\/\/|mailto:)|(?<=!)\[|(?<=\])[(:](?!\s*<?(?:https?:\/\/|mailto:))/gi;

/** Other programs obey the HTML and fetch the images that Whence shows as text. */
function inert(markdown: string): string {
  return markdown.replace(LIVE_MARKUP, (found) => (found.length === 1 ? `\\${found}` : found));
}

function inlineMarkdown(shown: Exclude<Shown, ShownBlock>, isAmongRightToLeft: boolean): string {
  if (shown.kind === "error") return `**Error: ${sentenceMarkdown(shown.message)}**`;
  const { state } = shown.node.status;
  return isolate(escapeMarkdown(shown.text), isAmongRightToLeft) + (state === "fresh" ? "" : ` (${state})`);
}

function sentenceMarkdown(sentence: string): string {
  return escapeMarkdown(isolateRuns(sentence));
}

function blockMarkdown(shown: ShownBlock): string {
  if (shown.kind !== "table")
    return shown.kind === "chart" ? chartMarkdown(shown) : explanationMarkdown(explanationOf(shown));
  const lines = linesOf(shown);
  const rows = lines.map(({ values }) => values.map(({ text }) => text));
  return `${grid(shown.columns, rows, (row) => lines[row].role !== undefined)}\n\n${caption(shown.node, rowsNote(shown))}`;
}

function explanationMarkdown(explanation: Explanation): string {
  const { node, sentence, findings, warnings, headings, lines, notes } = explanation;
  const columns = headings.map((label, i) => ({ label, isNumeric: i > 0 }));
  const rows = lines.map(({ label, cells }) => [label, ...cells]);
  return [
    escapeMarkdown([sentence, ...findings].join(" ")),
    ...warnings.map((warning) => `**${sentenceMarkdown(warning)}**`),
    ...(rows.length > 0 ? [grid(columns, rows)] : []),
    caption(node, [...notes, explanation.caption].join(" ").trim()),
  ].join("\n\n");
}

function chartMarkdown({ node, chart, data }: ShownChart): string {
  const drawn = bindChartColumns(node, data.columns, chart).map((column) => {
    const values = data.rows.map((row) => row[column.index]);
    const look = data.looks?.[column.index];
    const format = formatFor(data, column, values, column.format ?? look?.format);
    const texts = values.map((value) => formatValue(value, column.type, format));
    return { label: look?.label ?? column.label, isNumeric: isNumericType(column.type), texts };
  });
  const rows = data.rows.map((_, i) => drawn.map(({ texts }) => texts[i]));
  const title = chart.title?.trim() ? `**${escapeMarkdown(chart.title.trim())}**\n\n` : "";
  return `${title}${grid(drawn, rows, (row) => data.roles?.[row] !== undefined)}\n\n${caption(node, `The values of a chart (${chart.type}).`)}`;
}

function grid(
  columns: { label: string; isNumeric: boolean }[],
  rows: string[][],
  isBold?: (row: number) => boolean,
): string {
  // Read as plain text, a row is one line.
  const cell = (text: string): string => isolate(escapeMarkdown(text));
  const head = columns.map(({ label }) => cell(label));
  const rule = columns.map(({ isNumeric }) => (isNumeric ? "---:" : "---"));
  const bold = (text: string): string => (text.trim() === "" ? "" : `**${cell(text.trim())}**`);
  return [head, rule, ...rows.map((row, i) => row.map(isBold?.(i) ? bold : cell))]
    .map((row) => `| ${row.join(" | ")} |`)
    .join("\n");
}

function caption(node: ShownNode, note: string | undefined): string {
  return `*${sentenceMarkdown([statusNote(node), note, `From ${node.name}`].filter(Boolean).join(" "))}*`;
}
