import { escapeMarkdown } from "../render/escape.ts";
import { renderMarkdown } from "../render/render-markdown.ts";
import { appendix, byline } from "./appendix.ts";
import type { Basis } from "./basis.ts";
import { blocksMarkdown } from "./blocks-markdown.ts";
import { list, section } from "./blocks.ts";
import { cautions } from "./cautions.ts";
import { inertMarkdown } from "./inert-markdown.ts";

/** What the HTML export has and this report's Markdown has not. */
export function notCarried({ resolved }: Basis): string[] {
  const kinds = new Set([...resolved.shown.values()].map(({ kind }) => kind));
  return [
    ...(kinds.has("chart") ? ["Each chart is given as a table of its values."] : []),
    ...(kinds.has("bridge") ? ["Each bridge is given without its bars."] : []),
    "The lineage picture is left out. The Plan's table lists the same steps.",
    "Figures do not link to their SQL. Each step lists the figures that it gives.",
  ];
}

export function reportAsMarkdown(basis: Basis, exportedAt: Date): string {
  const body = inertMarkdown(renderMarkdown(basis.report.text, basis.resolved));
  const written = /^\s*# .*/.exec(body)?.[0];
  const missing = list(notCarried(basis).map((remark) => [remark]));
  const warnings = blocksMarkdown(cautions(basis), 2);
  const parts = [
    written?.trim() ?? `# ${escapeMarkdown(basis.report.name)}`,
    blocksMarkdown([byline(basis, exportedAt)], 2),
    warnings.replace(/^(?=.)|^(?=\n)/gm, "> "),
    body.slice(written?.length).replace(/^\n+/, ""),
    blocksMarkdown([...appendix(basis), ...section("What Markdown cannot carry", missing)], 2),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
