import ELK from "elkjs/lib/elk.bundled.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import type { Node } from "../../../src/model/workspace.ts";
import { LayoutQueue } from "../../../src/ui/graph/drawing/layout-queue.ts";
import { fromElk, toElk, type GraphLayout, type PlacedNode, type Point } from "../../../src/ui/graph/drawing/layout.ts";
import { graphShapeOf } from "../../../src/ui/graph/drawing/shape.ts";
import { analysisOf, cell, source } from "./workspaces.ts";

const elk = new ELK();

async function layOut(...nodes: Node[]) {
  const layout = fromElk(await elk.layout(toElk(graphShapeOf(analysisOf(...nodes)))));
  return { ...layout, at: (id: string) => layout.nodes.find((node) => node.id === id)! };
}

const isLeftOf = (a: PlacedNode, b: PlacedNode) => a.x + a.width < b.x;
const isAbove = (a: PlacedNode, b: PlacedNode) => a.y + a.height < b.y;
const touches = ({ x, y }: Point, node: PlacedNode) =>
  x > node.x - 1.5 && x < node.x + node.width + 1.5 && y > node.y - 1.5 && y < node.y + node.height + 1.5;

test("files stand left of sources and parameters, and those left of every cell", async () => {
  const rate: Node = {
    kind: "parameter",
    id: "rate",
    name: "rate",
    description: "",
    value: { type: "number", text: "2" },
  };
  const { nodes, at } = await layOut(
    cell("alone", "SELECT 1"),
    source("orders", "orders.csv"),
    source("late", "late.csv"),
    rate,
    cell("a", "FROM orders"),
    cell("b", "SELECT getvariable('rate') FROM a, late"),
  );
  const files = nodes.filter(({ id }) => id.startsWith("file:"));
  const [inputs, cells] = [["orders", "late", "rate"].map(at), ["alone", "a", "b"].map(at)];
  expect(files.map((file) => inputs.every((input) => isLeftOf(file, input)))).toEqual([true, true]);
  expect(inputs.every((input) => cells.every((node) => isLeftOf(input, node)))).toBe(true);
});

test("cells that read the same table stand in the notebook's order", async () => {
  const names = ["c", "a", "d", "b"];
  const { at } = await layOut(source("orders", "orders.csv"), ...names.map((name) => cell(name, "FROM orders")));
  expect(names.toSorted((a, b) => at(a).y - at(b).y)).toEqual(names);
});

test("any graph is drawn whole, cycles and self-references too, and only a cycle runs backwards", async () => {
  const graphs = fc.array(fc.array(fc.nat(11), { maxLength: 3 }), { minLength: 1, maxLength: 12 });
  // Enough edges for the options of a large graph, with a self-reference and a cycle.
  const large = Array.from({ length: 80 }, (_, i) => [i >> 1, i >> 2, i === 3 ? 7 : Math.max(0, i - 9)]);
  await fc.assert(
    fc.asyncProperty(graphs, async (reads) => {
      const cells = reads.map((list, i) => cell(`c${i}`, `FROM ${["range(1)", ...list.map((n) => `c${n}`)].join()}`));
      const { graph } = analysisOf(...cells);
      const { nodes, edges, at } = await layOut(...cells);
      expect([nodes.length, edges.length]).toEqual([cells.length, [...graph.inputs.values()].flat().length]);
      for (const { from, to, points } of edges) {
        expect([touches(points[0], at(from)), touches(points.at(-1)!, at(to))]).toEqual([true, true]);
        if (!graph.cycles.get(from)?.includes(to)) expect(isLeftOf(at(from), at(to))).toBe(true);
      }
      for (const [i, a] of nodes.entries()) {
        for (const b of nodes.slice(i + 1))
          expect(isLeftOf(a, b) || isLeftOf(b, a) || isAbove(a, b) || isAbove(b, a)).toBe(true);
      }
    }),
    { seed: 5, numRuns: 40, examples: [[large]] },
  );
});

function startQueue() {
  const jobs: { id: string; finish(): void; fail(error: Error): void }[] = [];
  const heard: string[] = [];
  const queue = new LayoutQueue(
    ({ nodes: [node] }) =>
      new Promise<GraphLayout>((resolve, fail) => {
        const layout = { width: 0, height: 0, nodes: [{ ...node, x: 0, y: 0 }], edges: [] };
        jobs.push({ id: node.id, finish: () => resolve(layout), fail });
      }),
    { onlayout: ({ nodes }) => heard.push(nodes[0].id), onfailure: (message) => heard.push(message) },
  );
  return { queue, jobs, heard, request: (name: string) => queue.request(graphShapeOf(analysisOf(cell(name, "")))) };
}

test("only the latest shape is reported, and an equal one is not laid out again", async () => {
  const { jobs, heard, request } = startQueue();
  for (const name of ["first", "overtaken", "last"]) request(name);
  jobs[0].finish();
  await expect.poll(() => jobs[1]).toBeDefined();
  jobs[1].finish();
  await expect.poll(() => heard).toEqual(["last"]);
  request("last");
  expect(jobs.map(({ id }) => id)).toEqual(["first", "last"]);
});

test("a layout that fails is reported, and can be tried again", async () => {
  const { queue, jobs, heard, request } = startQueue();
  request("a");
  jobs[0].fail(new Error("Stopped."));
  await expect.poll(() => heard).toEqual(["Stopped."]);
  queue.retry();
  jobs[1].finish();
  await expect.poll(() => heard).toEqual(["Stopped.", "a"]);
});
