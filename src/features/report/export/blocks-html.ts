import { escapeHtml } from "../render/escape.ts";
import { textOf, type Block, type Line, type Inline } from "./blocks.ts";

function spanHtml(span: Inline): string {
  const text = escapeHtml(textOf(span));
  if (typeof span === "string") return text;
  // A name in a narrow column then breaks between its words.
  if (span.kind === "link") return `<a href="#${escapeHtml(span.anchor)}">${text.replaceAll("_", "_<wbr>")}</a>`;
  if (span.kind === "code" || span.kind === "strong") return `<${span.kind}>${text}</${span.kind}>`;
  return `<span class="${span.kind}">${text}</span>`;
}

function lineHtml(line: Line): string {
  return line.map(spanHtml).join("");
}

function each<Item>(items: readonly Item[], html: (item: Item, place: number) => string): string {
  return items.map(html).join("");
}

function blockHtml(block: Block, level: number): string {
  switch (block.kind) {
    case "section": {
      const id = block.anchor ? ` id="${escapeHtml(block.anchor)}"` : "";
      const heading = `<h${level}>${escapeHtml(block.title)}</h${level}>`;
      return `<section${id} class="${block.role ?? "part"}">${heading}\n${blocksHtml(block.blocks, level + 1)}</section>`;
    }
    case "paragraph":
      return `<p>${lineHtml(block.line)}</p>`;
    case "list":
      return `<ul>${each(block.items, (item) => `<li>${lineHtml(item)}</li>`)}</ul>`;
    case "facts":
      return `<dl>${each(
        block.facts,
        ([label, ...lines]) =>
          `<div><dt>${escapeHtml(label)}</dt>${each(lines, (line) => `<dd>${lineHtml(line)}</dd>`)}</div>`,
      )}</dl>`;
    case "table": {
      const head = each(block.heads, (text) => `<th scope="col">${escapeHtml(text)}</th>`);
      // On a phone each row is a stack, and each value shows its label.
      const cell = (line: Line, place: number): string =>
        `<td data-label="${escapeHtml(block.heads[place] ?? "")}"><div>${lineHtml(line)}</div></td>`;
      const body = each(block.rows, (row) => `<tr>${each(row, cell)}</tr>`);
      return `<table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table>`;
    }
    case "sql":
      return `<pre><code>${escapeHtml(block.sql)}</code></pre>`;
    case "picture": {
      const width = Number(/ width="(\d+)"/.exec(block.svg)?.[1] ?? 0);
      return `<div class="picture" role="group" aria-label="Lineage" tabindex="0" style="--natural-width: ${width}px">${block.svg}</div>`;
    }
  }
}

/** `level` is that of the outermost headings. */
export function blocksHtml(blocks: readonly Block[], level: number): string {
  return each(blocks, (block) => `${blockHtml(block, level)}\n`);
}
