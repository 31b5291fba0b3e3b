import { escapeMarkdown } from "../render/escape.ts";
import { textOf, type Block, type Line, type Inline } from "./blocks.ts";

function spanText(span: Inline): string {
  const text = escapeMarkdown(textOf(span));
  if (typeof span === "string") return text;
  if (span.kind === "code" && /^\w+$/.test(span.text)) return `\`${span.text}\``;
  return span.kind === "strong" || span.kind === "bad" ? `**${text.trim()}**` : text;
}

function lineText(line: Line): string {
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
export function blocksMarkdown(blocks: readonly Block[], level: number): string {
  return blocks.map((block) => blockText(block, level)).join("\n\n");
}
