import { paced } from "../../../model/pace.ts";
import { parseReport } from "../../../model/report/syntax.ts";
import type { ResolvedReport, ShownChart } from "../resolved.ts";
import { explanationHtml } from "./bridge.ts";
import {
  blockHtml,
  errorHtml,
  figureHtml,
  openerHtml,
  PENDING_HTML,
  tableHtml,
  waitingHtml,
  type AnchorOf,
} from "./embed-html.ts";
import { explanationOf } from "./explanation.ts";
import { MarkedProse } from "./marked-prose.ts";
import { proseAround, type Slot } from "./prose.ts";

export interface RenderOptions {
  /** The level that `#` gets. */
  topHeading?: number;
  /** For a file that is sent: each figure links to this anchor, and carries no id or rowid. */
  anchorOf?: AnchorOf;
  /** In pixels. */
  chartWidth?: number;
  /** For charts, where there is no global one. */
  document?: Document;
  signal?: AbortSignal;
}

/**
 * HTML that runs and fetches nothing, to go inside an element of the class `report-body` (see report.css).
 * The preview and the exported file both come from here. An embed that `resolved` does not know yet shows as pending.
 */
export async function renderReport(
  text: string,
  resolved: ResolvedReport | undefined,
  options: RenderOptions = {},
): Promise<string> {
  return (await renderSections(text, resolved, options)).join("");
}

/** The same in parts, each of whole blocks. A short report has one. */
export async function renderSections(
  text: string,
  resolved: ResolvedReport | undefined,
  options: RenderOptions,
): Promise<string[]> {
  const parts = parseReport(text);
  const prose = await MarkedProse.parse(text, parts);
  const sections: string[] = [];
  for await (const blocks of prose.sections()) {
    options.signal?.throwIfAborted();
    let html = "";
    for await (const piece of paced(proseAround(prose, blocks, parts, options.topHeading ?? 1))) {
      html += typeof piece === "string" ? piece : await slotHtml(piece, resolved, options);
    }
    sections.push(html);
  }
  return sections;
}

async function slotHtml(slot: Slot, resolved: ResolvedReport | undefined, options: RenderOptions): Promise<string> {
  const { source, problem } = slot.part;
  if (problem !== undefined) return errorHtml(source, problem);
  const shown = resolved?.shown.get(source);
  switch (shown?.kind) {
    case undefined:
      return PENDING_HTML;
    case "error":
      return shown.waits ? waitingHtml(shown.message) : errorHtml(source, shown.message);
    case "value":
    case "parameter":
      return figureHtml(shown, slot.isInLink, options.anchorOf);
    case "table":
      return tableHtml(shown, options.anchorOf);
    case "bridge":
      return explanationHtml(explanationOf(shown), options.anchorOf);
    case "breakdown":
    case "difference":
      return explanationHtml(explanationOf(shown), options.anchorOf, options.anchorOf ? "" : openerHtml(source));
    case "chart":
      return chartHtml(source, shown, options);
  }
}

async function chartHtml(source: string, { node, chart, data }: ShownChart, options: RenderOptions): Promise<string> {
  const { anchorOf, chartWidth, document } = options;
  const { drawChart, PHONE_CHART_WIDTH } = await import("../chart/draw.ts");
  const draw = (width?: number): ReturnType<typeof drawChart> =>
    drawChart(chart, data, { width, document, traceable: !anchorOf });
  const { svg, problem } = draw(chartWidth);
  if (svg === undefined) return errorHtml(source, problem);
  // A file has no script to draw it again at the reader's width, so it carries a picture for a phone too.
  const pictures = anchorOf
    ? `<div class="report-wide">${svg}</div><div class="report-narrow">${draw(PHONE_CHART_WIDTH).svg}</div>`
    : svg;
  return blockHtml("report-chart", node, pictures, anchorOf);
}
