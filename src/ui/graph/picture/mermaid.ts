import { KIND_LOOKS } from "../../base/parts/kinds.ts";
import type { GraphCards } from "../drawing/cards.ts";
import type { GraphLayout } from "../drawing/layout.ts";

/**
 * Even between quotes, Mermaid reads HTML, Markdown, directives and icons, so all but plain characters go as its
 * entities. An underscore is plain only inside a word, and a point only before a letter ("1. a" starts a list).
 */
function quoteLabel(name: string): string {
  const unsafe = /[^\p{L}\p{N} _.]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|\.(?!\p{L})|(?<=direction) /gu;
  return `"${name.replace(unsafe, (mark) => `#${mark.codePointAt(0)};`)}"`;
}

/** The graph as a Mermaid flowchart. Ids are made up, since a name such as `end` would break it. */
export function mermaidOf({ nodes, edges }: GraphLayout, cards: GraphCards): string {
  const ids = new Map<string, string>();
  const lines: string[] = [];
  for (const { id } of nodes) {
    const card = cards.get(id);
    if (!card) continue;
    ids.set(id, `n${ids.size + 1}`);
    const label = card.checks ? `${card.name} (${card.checks.words})` : card.name;
    lines.push(`${ids.get(id)}${KIND_LOOKS[card.kind].brackets.join(quoteLabel(label))}`);
  }
  for (const { from, to } of edges) if (ids.has(from) && ids.has(to)) lines.push(`${ids.get(from)} --> ${ids.get(to)}`);
  return `${["flowchart LR", ...lines].join("\n  ")}\n`;
}
