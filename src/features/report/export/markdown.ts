import { escapeMarkdown } from "../render/escape.ts";
import { renderMarkdown } from "../render/render-markdown.ts";
import { appendix, byline, cautions } from "./appendix.ts";
import type { ReportBasis } from "./basis.ts";
import { inlineText, list, section, type Block, type Inline, type Inlines } from "./blocks.ts";
import { inertMarkdown } from "./inert-markdown.ts";

/** What the HTML export has and this report's Markdown has not. */
export function notCarried({ resolved, appendix }: ReportBasis): string[] {
  const kinds = new Set([...resolved.shown.values()].map(({ kind }) => kind));
  return [
    ...(kinds.has("chart") ? ["Each chart is given as a table of its values."] : []),
    ...(["bridge", "breakdown", "difference"] as const)
      .filter((kind) => kinds.has(kind))
      .map((kind) => `Each ${kind} is given without its bars.`),
    ...(appendix === "full"
      ? [
          "The lineage picture is left out. The Plan's table lists the same steps.",
          "Figures do not link to their SQL. Each step lists the figures that it gives.",
        ]
      : []),
  ];
}

export async function reportAsMarkdown(basis: ReportBasis): Promise<string> {
  const body = await inertMarkdown(await renderMarkdown(basis.report.text, basis.resolved));
  const written = /^\s*# .*/.exec(body)?.[0];
  const missing = list(notCarried(basis).map((remark) => [remark]));
  const warnings = blocksMarkdown(cautions(basis), 2);
  const parts = [
    written?.trim() ?? `# ${escapeMarkdown(basis.report.name)}`,
    blocksMarkdown([byline(basis)], 2),
    warnings.replace(/^(?=.)|^(?=\n)/gm, "> "),
    body.slice(written?.length).replace(/^\n+/, ""),
    blocksMarkdown([...appendix(basis), ...section("What Markdown cannot carry", missing)], 2),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

function spanText(span: Inline): string {
  const text = escapeMarkdown(inlineText(span));
  if (typeof span === "string") return text;
  if (span.kind === "code" && /^\w+$/.test(span.text)) return `\`${span.text}\``;
  return span.kind === "strong" || span.kind === "bad" ? `**${text.trim()}**` : text;
}

function lineText(line: Inlines): string {
  return line.map(spanText).join("").trim();
}

function fenced(sql: string): string {
  const longest = (sql.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}sql\n${sql}\n${fence}`;
}

function blockText(block: Block, level: number): string {
  switch (block.kind) {
    case "section":
      return `${"#".repeat(level)} ${escapeMarkdown(block.title)}\n\n${blocksMarkdown(block.blocks, level + 1)}`;
    case "paragraph":
      return lineText(block.line);
    case "picture":
      throw new Error("Markdown cannot hold a picture.");
    case "list":
      return block.items.map((item) => `- ${lineText(item)}`).join("\n");
    case "facts":
      return block.facts
        .map(([label, ...lines]) => {
          const values = lines.map((line) => (lines.length > 1 ? "\n  - " : " ") + lineText(line));
          return `- **${escapeMarkdown(label.trim())}:**${values.join("")}`;
        })
        .join("\n");
    case "table":
      return [
        block.heads.map(escapeMarkdown),
        block.heads.map(() => "---"),
        ...block.rows.map((row) => row.map(lineText)),
      ]
        .map((cells) => `| ${cells.join(" | ")} |`)
        .join("\n");
    case "sql":
      return fenced(block.sql);
  }
}

/** `level` is that of the outermost headings. */
function blocksMarkdown(blocks: readonly Block[], level: number): string {
  return blocks.map((block) => blockText(block, level)).join("\n\n");
}
