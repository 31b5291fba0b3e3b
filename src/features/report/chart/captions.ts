import * as Plot from "@observablehq/plot";
import { colourOf, symbolOf, type ChartFigure } from "./figure.ts";
import { hasBars } from "./layout.ts";
import { FONT_SIZE, LINE_HEIGHT, textWidth, wrap } from "./text.ts";

export const MUTED = 0.74;
const TITLE_SIZE = 14;
const LEGEND_ROW = 19;

/** Text above or below the frame. `at` gives its marks, offset from the frame's top left corner. */
export interface Caption {
  height: number;
  at(dx: number, dy: number): Plot.Markish;
}

function paragraph(lines: string[], lineHeight: number, options: Plot.TextOptions): Caption {
  const style = { frameAnchor: "top-left", lineAnchor: "middle", ...options } as const;
  return {
    height: lines.length * lineHeight,
    at: (dx, dy) => lines.map((line, i) => Plot.text([line], { ...style, dx, dy: dy + (i + 0.5) * lineHeight })),
  };
}

export function aside(sentences: readonly string[], width: number): Caption {
  const lines = sentences.flatMap((sentence) => wrap(sentence, width));
  return paragraph(lines, LINE_HEIGHT + 2, { fillOpacity: MUTED });
}

function legend(figure: ChartFigure, width: number): Caption {
  const isNeeded = figure.series.length > 1;
  let [left, top] = [0, 4];
  const entries = (isNeeded ? figure.series : []).map((full, series) => {
    const name = wrap(full, width - 20, 1).join("");
    const room = 16 + textWidth(name);
    if (left > 0 && left + room > width) [left, top] = [0, top + LEGEND_ROW];
    const entry = { name, series, left, middle: top + LEGEND_ROW / 2 };
    left += room + 12;
    return entry;
  });
  const frameAnchor = "top-left";
  return {
    height: isNeeded ? top + LEGEND_ROW : 0,
    at: (dx, dy) =>
      entries.map(({ name, series, left, middle }) => {
        const look = hasBars(figure) ? ({ symbol: "square", r: 5.5 } as const) : { symbol: symbolOf(series), r: 4 };
        return [
          Plot.dot([0], { frameAnchor, ...look, fill: colourOf(series), dx: dx + left + 6, dy: dy + middle }),
          Plot.text([name], { frameAnchor, lineAnchor: "middle", dx: dx + left + 16, dy: dy + middle }),
        ];
      }),
  };
}

export function heading(figure: ChartFigure, width: number): Caption {
  const title = wrap(figure.title, width, Infinity, TITLE_SIZE);
  const captions = [
    paragraph(title, FONT_SIZE + 8, { fontSize: TITLE_SIZE, fontWeight: 600 }),
    aside(figure.subtitle === undefined ? [] : [figure.subtitle], width),
    legend(figure, width),
  ];
  const heightOf = (some: Caption[]): number => some.reduce((sum, { height }) => sum + height, 0);
  return {
    height: heightOf(captions) + 10,
    at: (dx, dy) => captions.map((caption, i) => caption.at(dx, dy + heightOf(captions.slice(0, i)))),
  };
}
