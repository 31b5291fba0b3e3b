// @vitest-environment jsdom
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { drawChart, type DrawOptions } from "../../../src/features/report/chart/draw.ts";
import { CHART_TYPES, type ChartSpec } from "../../../src/model/annotations.ts";
import { MAX_CHART_ROWS, type ChartData } from "../../../src/model/report/chart-data.ts";
import type { Value } from "../../../src/model/table.ts";

const MONEY = "DECIMAL(38,2)";
const BAR: ChartSpec = { type: "bar", x: "x", y: ["y"] };

/** Rowids differ from places, as they do under a condition. */
function table(types: Record<string, string>, rows: Value[][]): ChartData {
  const columns = Object.entries(types).map(([name, type]) => ({ name, type }));
  return { node: "n1", columns, rows, rowids: rows.map((_, i) => 100 + i) };
}

function pairs(values: Record<string, Value>, xType = "VARCHAR", yType = MONEY): ChartData {
  return table({ x: xType, y: yType }, Object.entries(values));
}

function numbered(count: number, prefix = ""): Record<string, Value> {
  return Object.fromEntries(Array.from({ length: count }, (_, i) => [prefix + i, "1"]));
}

function draw(spec: Partial<ChartSpec>, data: ChartData, options?: DrawOptions) {
  const { svg = "", problem } = drawChart({ ...BAR, ...spec }, data, options);
  expect(problem).toBeUndefined();
  const root = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  expect(root.tagName).toBe("svg");
  const marks = [...root.querySelectorAll("title")].map((title) => title.parentElement!);
  return {
    svg,
    root,
    marks,
    labels: marks.map((mark) => mark.getAttribute("aria-label")),
    texts: [...root.querySelectorAll("text")].map((text) => text.textContent),
    all: (attribute: string) => marks.map((mark) => Number(mark.getAttribute(attribute))),
  };
}

describe("marks", () => {
  test.each(CHART_TYPES)("each of a %s chart names its row, its column and its exact value", (type) => {
    const data = table({ other: "VARCHAR", x: "DATE", y: MONEY }, [
      ["", "2026-07-02", "90071992547409930.01"],
      ["", "2026-07-03", "-0.10"],
    ]);
    const { labels, marks, all } = draw({ type }, data);
    expect(labels).toEqual(["2026-07-02, y: 90,071,992,547,409,930.01", "2026-07-03, y: -0.10"]);
    expect(marks.map((mark) => mark.textContent)).toEqual(labels);
    expect(marks.map((mark) => mark.getAttribute("data-node"))).toEqual(["n1", "n1"]);
    expect([all("data-row"), all("data-column"), all("tabindex")]).toEqual([
      [100, 101],
      [2, 2],
      [0, -1],
    ]);
    expect(draw({ type }, data, { traceable: false }).svg).not.toMatch(/data-|tabindex|button/);
  });

  test("bars start at zero, in the table's order", () => {
    const { all, labels } = draw({}, pairs({ b: "1000", c: "1010", a: "505" }));
    expect(labels).toEqual(["b, y: 1,000", "c, y: 1,010", "a, y: 505"]);
    expect(all("x")).toEqual(all("x").sort((a, b) => a - b));
    const [b = 0, c = 0, a = 0] = all("height");
    expect(c / b).toBeCloseTo(1.01);
    expect(c / a).toBeCloseTo(2);
  });

  test("a stack hangs its negatives below zero", () => {
    const data = table({ x: "VARCHAR", a: MONEY, b: MONEY, c: MONEY }, [["July", "10", "-5", "20"]]);
    const { all } = draw({ type: "stacked-bar", y: ["a", "b", "c"] }, data);
    const [[a = 0, b = 0, c = 0], [ofA = 0, ofB = 0, ofC = 0]] = [all("y"), all("height")];
    expect(b).toBeCloseTo(a + ofA);
    expect(c + ofC).toBeCloseTo(a);
    expect(ofC / ofB).toBeCloseTo(4);
  });

  test("what cannot be drawn is counted, and breaks the line", () => {
    const data = pairs({ 1: "1", 2: null, 3: "nan", 4: "-inf", 5: "0", inf: "3" }, "DOUBLE", "DOUBLE");
    const { labels, texts, root } = draw({ type: "line" }, data);
    expect(labels).toEqual(["x 1, y: 1", "x 5, y: 0"]);
    expect(texts).toContain("Not drawn: 3 values that are empty, infinite or not a number.");
    expect(texts).toContain("Not drawn: 1 row whose x is empty or has no place on the axis.");
    expect(root.querySelector("[stroke-width='2'] path")?.getAttribute("d")?.match(/M/g)).toHaveLength(2);
  });

  test("NULL, blank text and the word NULL are three bars, and zero can be picked", () => {
    const { labels, all } = draw(
      {},
      table({ x: "VARCHAR", y: MONEY }, [
        [null, "0"],
        ["", "2"],
        ["NULL", "3"],
      ]),
    );
    expect(labels).toEqual(["(no value), y: 0", "(blank), y: 2", "NULL, y: 3"]);
    expect(all("height")[0]).toBe(1);
  });
});

describe("axes", () => {
  test("ticks follow the format, with the decimals that they need", () => {
    const format = { style: "currency", currency: "EUR", parentheses: true } as const;
    expect(draw({ format }, pairs({ a: "3000.00", b: "-1500.50" })).texts).toEqual(
      expect.arrayContaining(["(€2,000)", "€0", "€3,000", "(€1,500.50)"]),
    );
    expect(draw({ format: { style: "percent", decimals: 0 } }, pairs({ a: "0.02" })).texts).toEqual(
      expect.arrayContaining(["0.5%", "1.0%", "1.5%"]),
    );
  });

  test("a line that is far from zero says so, and years have no separator", () => {
    const { texts } = draw({ type: "line" }, pairs({ 2025: "1000", 2026: "1010" }, "INTEGER"));
    expect(texts).toEqual(expect.arrayContaining(["The axis does not start at zero.", "2025", "2026"]));
  });

  test("dates are the same in every time zone", () => {
    const data = pairs(
      { "2026-03-01 00:00:00": "1", "2026-04-01 00:00:00": "2", "2026-05-01 00:00:00": "3" },
      "TIMESTAMP",
    );
    const [west, east] = ["America/Los_Angeles", "Asia/Tokyo"].map((zone) => {
      vi.stubEnv("TZ", zone);
      return draw({ type: "line" }, data);
    });
    vi.unstubAllEnvs();
    expect(west?.labels).toEqual(["Mar 2026, y: 1", "Apr 2026, y: 2", "May 2026, y: 3"]);
    expect(west?.svg).toBe(east?.svg);
  });

  test("long names turn the bars on their side, and keep their ends", () => {
    const name = "Consolidated Amalgamated Industries of North America and Beyond,";
    const { all, texts } = draw({}, pairs({ [`${name} Ltd`]: "1", [`${name} Inc`]: "2" }), { width: 340 });
    expect(new Set(all("x")).size).toBe(1);
    expect(texts).toEqual(expect.arrayContaining([expect.stringMatching(/….*Ltd$/), expect.stringMatching(/….*Inc$/)]));
  });
});

const SPLIT = { x: "VARCHAR", y: MONEY, s: "VARCHAR" };
const REPEATED = table(SPLIT, [
  ["a", "1", "p"],
  ["a", "2", "p"],
]);

test.each<[RegExp, Partial<ChartSpec>, ChartData]>([
  [/column “gone”, which the table lacks/, { series: "gone" }, REPEATED],
  [/“s” holds text/, { y: ["s"] }, REPEATED],
  [/among its values twice/, { y: ["y", "Y"] }, REPEATED],
  [/needs numbers or dates across/, { type: "scatter" }, REPEATED],
  [/Several rows have x “a”, and/, { type: "line" }, REPEATED],
  [/Several rows have x “a” and s “p”/, { type: "stacked-bar", series: "s" }, REPEATED],
  [/no rows to draw/, {}, pairs({})],
  [/nothing to draw/, {}, pairs({ a: null })],
  [/too large/, {}, pairs({ a: "1e+308" }, "VARCHAR", "DOUBLE")],
  [/need 9 colours/, { series: "x" }, pairs(numbered(9))],
  [/has 61 values, and this chart has room for 60/, {}, pairs(numbered(61, "name "))],
  [/2,001 rows, and a chart draws at most 2,000/, { type: "line" }, pairs(numbered(MAX_CHART_ROWS + 1), "INTEGER")],
])("a chart that would mislead is refused: %s", (words, spec, data) => {
  expect(drawChart({ ...BAR, ...spec }, data).problem).toMatch(words);
});

test.each(CHART_TYPES)("markup in a %s chart stays text", (type) => {
  const markup = `"></title><script>x()</script><a href="x">&\u0000`;
  const data = table({ [markup]: "INTEGER", y: MONEY, s: "VARCHAR" }, [
    ["1", "1", markup],
    ["1", "2", "b"],
  ]);
  const page = document.createElement("div");
  page.innerHTML = draw({ type, x: markup, series: type === "waterfall" ? undefined : "s", title: markup }, data).svg;
  for (const { tagName } of page.querySelectorAll("*"))
    expect(tagName).toMatch(/^(svg|g|text|tspan|title|rect|path|line|circle)$/);
  expect(page.textContent).toContain("<script>x()</script>");
});

test("every finite value has one mark, inside the picture", () => {
  const amount = fc.option(fc.oneof(fc.integer({ min: -3, max: 3 }), fc.double({ min: -1e20, max: 1e20 })), {
    freq: 6,
  });
  const rows = fc.uniqueArray(fc.tuple(fc.integer(), fc.constantFrom("p", "q", null), amount), {
    selector: ([x, series]) => `${x} ${series}`,
    minLength: 1,
    maxLength: 14,
  });
  const law = fc.property(
    fc.constantFrom(...CHART_TYPES),
    rows,
    fc.constantFrom(240, 340, 680),
    (type, rows, width) => {
      const drawn = rows.flatMap(([, , y], i) => (Number.isFinite(y) ? [100 + i] : []));
      fc.pre(drawn.length > 0);
      const values = rows.map((row) => row.map((value) => (value === null ? null : String(value))));
      const { marks, all, root, svg } = draw(
        { type, series: type === "waterfall" ? undefined : "s" },
        table({ x: "BIGINT", s: "VARCHAR", y: "DOUBLE" }, values),
        { width },
      );
      expect(all("data-row").sort()).toEqual(drawn);
      expect(svg).not.toMatch(/NaN|Infinity/);
      for (const mark of marks) {
        const corner =
          mark.getAttribute("transform")?.slice(10, -1).split(",") ??
          ["x", "y"].map((name) => mark.getAttribute(name) ?? NaN);
        const [x = NaN, y = NaN] = corner.map(Number);
        expect(Math.min(x, y)).toBeGreaterThanOrEqual(0);
        expect(x + Number(mark.getAttribute("width"))).toBeLessThanOrEqual(width);
        expect(y + Number(mark.getAttribute("height"))).toBeLessThanOrEqual(Number(root.getAttribute("height")));
      }
    },
  );
  fc.assert(law, { seed: 7, numRuns: 100 });
});
