import ELK from "elkjs/lib/elk.bundled.js";
import { expect, test } from "vitest";
import { anchor } from "../../../src/ui/graph/drawing/camera.ts";
import { fromElk, toElk, type GraphLayout } from "../../../src/ui/graph/drawing/layout.ts";
import { graphShapeOf } from "../../../src/ui/graph/drawing/shape.ts";
import { analysisOf, cell, source } from "./workspaces.ts";

const elk = new ELK();
const sqlOf = (n: number) => (n < 12 ? "FROM orders" : `FROM c${n - 12}, c${Math.max(0, n - 13 - ((n * 7) % 25))}`);
const cells = Array.from({ length: 120 }, (_, n) => cell(`c${n}`, sqlOf(n)));
const withSql = (id: string, sql: string) => cells.map((each) => (each.id === id ? cell(id, sql) : each));

async function layOut(list: typeof cells, previous?: GraphLayout) {
  return fromElk(await elk.layout(toElk(graphShapeOf(analysisOf(source("orders", "a.csv"), ...list)), previous)));
}

/** The mean distance that the nodes of both layouts have moved. */
function displacement(before: GraphLayout, after: GraphLayout, across = 1) {
  const moves = before.nodes.flatMap(({ id, x, y }) =>
    after.nodes.filter((node) => node.id === id).map((node) => Math.hypot((node.x - x) * across, node.y - y)),
  );
  return moves.reduce((a, b) => a + b) / moves.length;
}

test("an edit to a large graph keeps nodes at their heights, and none overlap", async () => {
  const before = await layOut(cells);
  const edits = [
    [...cells, cell("added", "FROM c30, c50")],
    withSql("c70", `${sqlOf(70)}, c3`),
    withSql("c115", "FROM c2"),
    withSql("c110", `${sqlOf(110)}, c110`),
    cells.slice(0, -1),
  ];
  const moves: number[] = [];
  for (const edited of edits) {
    const after = await layOut(edited, before);
    moves.push(displacement(before, after));
    // Sideways, the gaps between layers still follow the edges that run in them.
    expect(displacement(before, after, 0)).toBeLessThan(before.nodes[1].height / 2);
    const overlapping = after.nodes.filter((a) =>
      after.nodes.some(
        (b) => a !== b && a.x <= b.x && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height,
      ),
    );
    expect(overlapping).toEqual([]);
  }
  const afresh = displacement(before, await layOut(edits[0]));
  expect(Math.max(...moves)).toBeLessThan(afresh / 2);

  const settled = await layOut(cells, before);
  expect(displacement(settled, await layOut(cells, settled))).toBeLessThan(10);
}, 60_000);

test("the camera holds the selected node still, or else the most central", () => {
  const layout = (a: number, b: number): GraphLayout => {
    const nodes = Object.entries({ a, b }).map(([id, y]) => ({ id, x: 100, y, width: 10, height: 10 }));
    return { width: 200, height: 200, nodes, edges: [] };
  };
  const held = (selected?: string) =>
    anchor({ x: 0, y: 0, zoom: 2 }, layout(10, 100), layout(15, 130), { width: 400, height: 400 }, selected).y;
  expect([held("a"), held()]).toEqual([-10, -60]);
});
