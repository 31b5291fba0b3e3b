import type { ChartSpec } from "../../../model/annotations.ts";
import { chartProblem, type ChartData } from "../../../model/report/chart-data.ts";
import type { ChartFigure } from "./figure.ts";
import { figureFromRows } from "./from-rows.ts";
import { paint } from "./paint.ts";

const CHART_WIDTH = 680;
export const PHONE_CHART_WIDTH = 340;
const NARROWEST = 240;

export interface DrawOptions {
  /** In pixels. The picture shrinks to a narrower page, and its text with it. */
  width?: number;
  /** False leaves out what ties a mark to its row, as for a file that is sent. */
  traceable?: boolean;
  /** Where there is no global one, as in Node. */
  document?: Document;
}

/** `svg` is well-formed as XML and as HTML, and all the data in it is text. */
export type Drawing = { svg: string; problem?: undefined } | { svg?: undefined; problem: string };

/** This module brings Plot with it, so import it only when a chart is shown. */
export function drawChart(spec: ChartSpec, data: ChartData, options: DrawOptions = {}): Drawing {
  const figure = chartProblem(spec, data.columns, data.rows.length) ?? figureFromRows(spec, data);
  if (typeof figure === "string") return { problem: figure };
  return { svg: drawFigure(figure, options.traceable === false ? undefined : data.node, options) };
}

/** Marks with an origin are traced to `node`, if there is one. */
function drawFigure(figure: ChartFigure, node: string | undefined, options: DrawOptions = {}): string {
  const { width = CHART_WIDTH, document = globalThis.document } = options;
  const svg = paint(figure, { width: Math.max(NARROWEST, Math.round(width)), document, node });
  const { XMLSerializer } = document.defaultView ?? globalThis;
  return new XMLSerializer().serializeToString(svg);
}
