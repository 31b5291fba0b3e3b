import * as Plot from "@observablehq/plot";
import type { ChartSpec } from "../../../model/annotations.ts";
import { chartProblem, type ChartData } from "../../../model/report/chart-data.ts";
import { aside, heading, MUTED } from "./captions.ts";
import type { ChartFigure, Place } from "./figure.ts";
import { figureFromRows } from "./from-rows.ts";
import { layOutChart, type ChartLayout } from "./layout.ts";
import { shapes, type OnMark } from "./shapes.ts";
import { FONT_SIZE, LINE_HEIGHT, printable } from "./text.ts";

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
  const node = options.traceable === false ? undefined : data.node;
  const { width = CHART_WIDTH, document = globalThis.document } = options;
  const svg = paint(figure, Math.max(NARROWEST, Math.round(width)), document, node);
  const { XMLSerializer } = document.defaultView ?? globalThis;
  return { svg: new XMLSerializer().serializeToString(svg) };
}

/**
 * One SVG with no style sheet, script or reference. Its text takes the colour of the page around it.
 * Marks are traced to `node`. Without it they are only pictures.
 */
function paint(figure: ChartFigure, width: number, document: Document, node?: string): Element {
  const layout = layOutChart(figure, width);
  const { margins, isHorizontal, across, values } = layout;
  const isOffZero = values.domain[0] > 0 || values.domain[1] < 0;
  const notes = [...figure.notes, ...(isOffZero ? ["The axis does not start at zero."] : [])];
  const [head, foot] = [heading(figure, width), aside(notes, width)];
  const top = head.height + margins.top;
  const bottom = margins.bottom + foot.height;
  const scale = ({ domain }: ChartLayout["across"]): Plot.ScaleOptions => ({ type: "linear", domain, axis: null });
  const svg = Plot.plot({
    document,
    width,
    height: top + layout.height + bottom,
    marginTop: top,
    marginRight: margins.right,
    marginBottom: bottom,
    marginLeft: margins.left,
    x: scale(isHorizontal ? values : across),
    y: scale(isHorizontal ? across : values),
    color: { type: "identity" },
    symbol: { type: "identity" },
    marks: [
      head.at(-margins.left, -top),
      axes(layout),
      notches(figure, layout),
      shapes(figure, layout, describer(node)),
      foot.at(-margins.left, layout.height + margins.bottom),
    ],
  });

  svg.querySelector("style")?.remove();
  for (const group of svg.querySelectorAll("g")) {
    group.removeAttribute("aria-label");
    if (group.querySelector("title")) continue;
    group.setAttribute("aria-hidden", "true");
    group.setAttribute("pointer-events", "none");
  }
  svg.querySelector("[tabindex]")?.setAttribute("tabindex", "0");
  setAll(svg, {
    class: "chart",
    role: "group",
    "aria-label": printable([`Chart: ${figure.title}`, ...notes].join(". ")),
    "font-family": "'Inter Variable', Inter, system-ui, sans-serif",
    "font-size": String(FONT_SIZE),
    style: "display:block;max-width:100%;height:auto;overflow:visible",
  });
  return svg;
}

function axes({ isHorizontal, across, values, margins, showsValues }: ChartLayout): Plot.Markish {
  const [rule, side] = isHorizontal ? [Plot.ruleX, "x" as const] : [Plot.ruleY, "y" as const];
  const [low, high] = values.domain;
  const look = { text: "name", lineHeight: LINE_HEIGHT / FONT_SIZE };
  const under = (ticks: Place[], options: Plot.TextOptions): Plot.Markish =>
    Plot.text(ticks, { ...look, x: "at", frameAnchor: "bottom", lineAnchor: "top", dy: 9, ...options });
  const beside = (ticks: Place[], options: Plot.TextOptions): Plot.Markish =>
    Plot.text(ticks, { ...look, y: "at", frameAnchor: "left", textAnchor: "end", dx: -8, ...options });
  const muted = { fillOpacity: MUTED };
  // The values of negative bars lie between the frame and the names.
  const hasValuesBefore = showsValues && low < 0;
  return [
    rule(values.ticks, { [side]: "at", strokeOpacity: 0.11 }),
    low <= 0 && high >= 0 ? rule([0], { strokeOpacity: 0.5 }) : null,
    isHorizontal
      ? [under(values.ticks, muted), beside(across.ticks, { textAnchor: "start", dx: -margins.left })]
      : [beside(values.ticks, muted), under(across.ticks, { dy: 9 + (hasValuesBefore ? LINE_HEIGHT : 0) })],
  ];
}

/** They tie a name to its place, where not every place has one. */
function notches({ scale, places }: ChartFigure, { across, isHorizontal }: ChartLayout): Plot.Markish {
  if (isHorizontal || (scale === "places" && across.ticks.length === places.length)) return null;
  const look = { shape: "spike", r: 0, length: 5, rotate: 180, anchor: "start", strokeWidth: 1 } as const;
  return Plot.vector(across.ticks, { ...look, x: "at", frameAnchor: "bottom", stroke: "currentColor", opacity: 0.4 });
}

function describer(node: string | undefined): OnMark {
  return (element, { label, origin }) => {
    const title = element.ownerDocument.createElementNS(element.namespaceURI, "title");
    title.textContent = printable(label);
    element.append(title);
    setAll(element, { role: "img", "aria-label": printable(label) });
    // A bar of zero is a hairline, so that it differs from a missing one and can be picked.
    for (const size of ["width", "height"]) {
      if (element.hasAttribute(size) && Number(element.getAttribute(size)) < 1) element.setAttribute(size, "1");
    }
    if (node === undefined || !origin) return;
    const traced = { "data-node": node, "data-row": String(origin.row), "data-column": String(origin.column) };
    setAll(element, { ...traced, role: "button", tabindex: "-1", cursor: "pointer" });
  };
}

function setAll(element: Element, attributes: Record<string, string>): void {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
}
