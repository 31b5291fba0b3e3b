import { MARK_WORDS } from "../../../model/received.ts";
import { breakName, NODE_LINE_HEIGHT, shorten } from "../drawing/box.ts";
import { labelOfCard, statusOfCard, type GraphCard, type GraphCards } from "../drawing/cards.ts";
import { arrowPath, linePath } from "../drawing/edge-path.ts";
import type { GraphLayout, PlacedNode, Size } from "../drawing/layout.ts";
import { PALETTE } from "./palette.ts";

const MARGIN = 20;
const INSET = 8;
const FONTS = "'Inter Variable', Inter, 'Segoe UI', Helvetica, Arial, sans-serif";
const COLOURS: Record<string, string | undefined> = PALETTE;

/** XML has no way at all to write most control characters, or half of a surrogate pair. */
function escapeText(text: string): string {
  return text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ").replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

function drawNode({ x, y, width, height }: PlacedNode, card: GraphCard): string {
  const status = statusOfCard(card);
  const isFile = card.kind === "file";
  const tone = COLOURS[status?.tone ?? ""] ?? PALETTE["text-muted"];
  const tint = COLOURS[`${status?.tone}-soft`];
  const name = { size: 12, weight: isFile ? 500 : 600, fill: isFile ? PALETTE["text-muted"] : PALETTE.text };
  const rows = [
    ...breakName(card.name).map((text) => ({ text, ...name })),
    ...(status ? [{ text: status.word, size: 11, weight: 600, fill: tone }] : []),
    { text: card.detail, size: 11, weight: 400, fill: PALETTE["text-muted"] },
    ...(card.checks ? [{ text: card.checks.words, size: 9, weight: 600, fill: COLOURS[card.checks.tone] }] : []),
  ];
  const top = (height - rows.length * NODE_LINE_HEIGHT) / 2 + 11.5;
  const texts = rows.map(({ text, size, weight, fill }, i) => {
    const shown = escapeText(shorten(text, ((width - 2 * INSET) * 12) / size));
    return `<text x="${INSET}" y="${top + i * NODE_LINE_HEIGHT}" font-size="${size}" font-weight="${weight}" fill="${fill}">${shown}</text>`;
  });
  const mark = card.mark ? escapeText(MARK_WORDS[card.mark].word) : "";
  const paint = `fill="${isFile ? PALETTE.canvas : (tint ?? PALETTE.surface)}" stroke="${tint ? tone : PALETTE["border-strong"]}"`;
  return [
    `<g transform="translate(${x.toFixed(1)} ${y.toFixed(1)})"><title>${escapeText(labelOfCard(card))}</title>`,
    `<rect width="${width}" height="${height}" rx="6" ${paint}${isFile ? ' stroke-dasharray="4 3"' : ""}/>`,
    card.kind === "report" ? `<rect width="4" height="${height}" rx="2" fill="${tint ? tone : PALETTE.line}"/>` : "",
    ...texts,
    mark && `<text x="${INSET}" y="-4" font-size="9" fill="${PALETTE["text-muted"]}">${mark}</text>`,
    "</g>",
  ].join("");
}

export function pictureSize({ width, height }: Size): Size {
  return { width: Math.ceil(width) + 2 * MARGIN, height: Math.ceil(height) + 2 * MARGIN };
}

/** The graph as an SVG that needs nothing else: no style sheet, script, id or link. It can be a file, or part of a page. */
export function svgOf(layout: GraphLayout, cards: GraphCards): string {
  const { width, height } = pictureSize(layout);
  const edges = layout.edges.filter(({ from, to }) => cards.has(from) && cards.has(to));
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" role="img" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="${FONTS}">`,
    "<title>Lineage graph</title>",
    `<rect width="${width}" height="${height}" fill="${PALETTE.surface}"/>`,
    `<g transform="translate(${MARGIN} ${MARGIN})">`,
    ...edges.map(
      ({ points }) =>
        `<path d="${linePath(points)}" fill="none" stroke="${PALETTE.line}" stroke-width="1.2"/><path d="${arrowPath(points)}" fill="${PALETTE.line}"/>`,
    ),
    ...layout.nodes.flatMap((node) => {
      const card = cards.get(node.id);
      return card ? drawNode(node, card) : [];
    }),
    "</g></svg>\n",
  ].join("\n");
}
