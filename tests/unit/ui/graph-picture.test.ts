import fs from "node:fs";
import { expect, test } from "vitest";
import { newReport } from "../../../src/model/workspace.ts";
import { graphCardsOf } from "../../../src/ui/graph/drawing/cards.ts";
import { edgeLightOf, impactOf, lightOf, lineageAround } from "../../../src/ui/graph/drawing/lighting.ts";
import { mermaidOf } from "../../../src/ui/graph/picture/mermaid.ts";
import { PALETTE } from "../../../src/ui/graph/picture/palette.ts";
import { svgOf } from "../../../src/ui/graph/picture/svg.ts";
import { graphShapeOf } from "../../../src/ui/graph/drawing/shape.ts";
import { analysisOf, cell, source } from "./workspaces.ts";

function drawing(fileName: string) {
  const analysis = analysisOf(source("orders", fileName), cell("end", "FROM orders"));
  const { nodes, edges } = graphShapeOf(analysis);
  const layout = {
    width: 600,
    height: 100,
    nodes: nodes.map((node) => ({ ...node, x: node.layer * 200, y: 0 })),
    edges: edges.map((edge) => ({ ...edge, points: [0, 50].map((x) => ({ x, y: 0 })) })),
  };
  return [layout, graphCardsOf(analysis, null)] as const;
}

test("in an SVG a name stays text, and nothing comes from outside", () => {
  const svg = svgOf(...drawing('<b>R&D"\u0001\ud800'));
  expect(svg).toContain("&#60;b&#62;R&#38;D&#34;  ");
  expect(svg).toContain(">Stale</text>");
  expect(svg).not.toMatch(/<b>|var\(|href|class=|undefined/);
});

test("in Mermaid a name stays a label", () => {
  expect(mermaidOf(...drawing('a_b"] %%<i>#`\n.csv')).split("\n  ")).toEqual([
    "flowchart LR",
    'n1[/"a_b#34;#93; #37;#37;#60;i#62;#35;#96;#10;.csv"/]',
    'n2[("orders")]',
    'n3["end"]',
    "n1 --> n2",
    "n2 --> n3\n",
  ]);
});

test("reports stand last, go stale with what they show, and a picture says how checks stand", () => {
  const report = (name: string, text: string) => ({ ...newReport(name, text), id: name });
  const analysis = analysisOf(
    report("short", "{{ table orders }}"),
    { ...source("orders", "a.csv"), grain: [] },
    cell("one", "FROM orders"),
    cell("two", "FROM one"),
    report("long", "{{ table two }}"),
  );
  const { nodes } = graphShapeOf(analysis);
  expect(Object.fromEntries(nodes.map(({ id, layer }) => [id, layer]))).toMatchObject({ two: 3, short: 4, long: 4 });
  expect(impactOf(analysis, "one")).toBe("A fault in one would reach 1 cell and 1 report: two, long.");
  const layout = { width: 1, height: 1, nodes: nodes.map((node) => ({ ...node, x: 0, y: 0 })), edges: [] };
  const cards = graphCardsOf(analysis, null);
  expect(svgOf(layout, cards)).toMatch(/>1 check pending<\/text>.*<title>long, report, stale</s);
  expect(mermaidOf(layout, cards)).toMatch(/orders #40;1 check pending#41;.*\[\["long"\]\]/s);
});

test("a picture has the light theme's colours", () => {
  const tokens = fs.readFileSync("src/ui/base/theme/tokens.css", "utf8");
  for (const [name, colour] of Object.entries(PALETTE)) expect(tokens).toContain(`--${name}: light-dark(${colour},`);
});

test("a selection lights what flows through it, and no edge that passes it by", () => {
  const cells = [cell("b", "FROM a"), cell("c", "FROM a, b"), cell("d", "FROM a")];
  const analysis = analysisOf(source("a", "a.csv"), ...cells);
  const lighting = { lineage: lineageAround(analysis, "b") };
  const { nodes, edges } = graphShapeOf(analysis);
  expect(nodes.map(({ id }) => lightOf(lighting, id)).join()).toBe("upstream,upstream,selected,downstream,dim");
  expect(edges.map((edge) => edgeLightOf(lighting, edge)).join()).toBe("upstream,upstream,,downstream,");
  expect(impactOf(analysis, "b")).toBe("A fault in b would reach 1 cell: c.");
  expect(impactOf(analysis, "d")).toMatch(/^Nothing else reads d/);
});

test("part of a graph keeps its files, and no edge to the rest", () => {
  const analysis = analysisOf(source("a", "a.csv"), source("b", "b.csv"), cell("c", "FROM a, b"));
  const { nodes, edges } = graphShapeOf(analysis, new Set(["a", "c"]));
  expect([nodes.length, edges.map(({ to }) => to)]).toEqual([3, ["a", "c"]]);
});
