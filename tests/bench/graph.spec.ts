import type { ElkNode, LayoutOptions } from "elkjs/lib/elk-api.js";
import { expect, test } from "./support/bench.ts";
import { record } from "./support/figures.ts";
import { CELLS, edgesDrawn, editorOf, graphNodeOf, joins, openManyCells, tree } from "./support/many-cells.ts";
import { turnAbout } from "./support/rounds.ts";

const WARMING_ROUNDS = 2;
const GRAPHS = [
  { shape: "a tree", sqlOf: tree, edited: "step_1", firstRead: 39 },
  { shape: "layers of joins", sqlOf: joins, edited: "step_70", firstRead: 19 },
];

for (const { shape, sqlOf, edited, firstRead } of GRAPHS) {
  test(`${shape} of ${CELLS} nodes from edit to drawn, beside bare ELK`, async ({ page, newStock }) => {
    const stock = (await newStock()).page;
    await openManyCells(page, sqlOf);
    // What goes to a worker for layout, options and all. It also shows that the main thread does not do the work.
    const sent = await page.evaluateHandle(() => {
      const graphs: ElkNode[] = [];
      Worker.prototype.postMessage = new Proxy(Worker.prototype.postMessage, {
        apply(post, worker, args: [{ cmd?: string; graph: ElkNode }]) {
          if (args[0]?.cmd === "layout") graphs.push(args[0].graph);
          Reflect.apply(post, worker, args);
        },
      });
      return graphs;
    });
    await graphNodeOf(page, edited).dispatchEvent("click");
    await editorOf(page, edited).press("ControlOrMeta+End");
    const edgesAtFirst = await edgesDrawn(page);
    let edges = edgesAtFirst;

    /** From the input that names another table to the end of the frame that shows its edge. */
    async function edit() {
      await page.evaluate(() => window.whence.saved());
      await page.waitForTimeout(500);
      const timing = await page.evaluateHandle((wanted) => {
        let start = 0;
        addEventListener("beforeinput", ({ timeStamp }) => (start = timeStamp), { capture: true, once: true });
        const lines = [...document.querySelectorAll("[data-edges] .line")];
        const ms = new Promise<number>((resolve) => {
          const observer = new MutationObserver(() => {
            if (lines.flatMap((line) => line.getAttribute("d")?.match(/M/g) ?? []).length !== wanted) return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
          });
          for (const line of lines) observer.observe(line, { attributes: true });
        });
        return { ms };
      }, ++edges);
      // None of these is made from the edited cell, so each makes an ordinary edge.
      await page.keyboard.insertText(`, step_${firstRead + edges - edgesAtFirst} b${edges}`);
      const ms = await timing.evaluate(({ ms }) => ms);
      await page.waitForTimeout(1000);
      return ms;
    }

    async function bare(options?: LayoutOptions) {
      const graph = await sent.evaluate((graphs) => graphs.at(-1)!);
      graph.layoutOptions = options ?? graph.layoutOptions;
      expect([graph.children?.length, graph.edges?.length]).toEqual([CELLS, edges]);
      const { ms, routed } = await stock.evaluate(async (graph) => {
        const start = performance.now();
        const { edges = [] } = await window.stock.layOut(graph);
        return { ms: performance.now() - start, routed: edges.filter(({ sections }) => sections?.length).length };
      }, graph);
      expect(routed).toBe(edges);
      return ms;
    }

    // Both workers get faster over their first layouts, and only Whence's has had any.
    for (let round = 0; round < WARMING_ROUNDS; round++) {
      await edit();
      await bare();
      await bare();
    }
    const times = await turnAbout(7, { edit, bare: () => bare(), untuned: () => bare({ "elk.algorithm": "layered" }) });
    const figure = {
      work: `Graph of ${CELLS} nodes as ${shape}, from edit to drawn`,
      unit: "ms",
      samples: times.edit,
    } as const;
    record({
      ...figure,
      beside: { what: "Bare ELK, given Whence's options", samples: times.bare },
      limit: 1.3,
      aim: 1,
    });
    record({ ...figure, beside: { what: "Bare ELK, with its default options", samples: times.untuned } });
  });
}
