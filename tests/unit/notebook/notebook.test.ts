import fc from "fast-check";
import * as v from "valibot";
import { expect, onTestFinished, test, vi } from "vitest";
import { salvageAll } from "../../../src/app/recovery/salvage.ts";
import { writingsIn } from "../../../src/app/recovery/writings.ts";
import { addCell, addNote, addParameter, setCell, setParameter } from "../../../src/core/commands/nodes.ts";
import { redo, undo } from "../../../src/core/commands/undo.ts";
import { watchAutoRun } from "../../../src/core/run/auto-run.ts";
import { markdownToHtml } from "../../../src/features/report/render/safe-html.ts";
import { HISTORY_LENGTH, remember, runScratch, scratchStaleness } from "../../../src/features/scratch/scratch.ts";
import { cardsOf } from "../../../src/model/cards.ts";
import { newReport, WorkspaceSchema } from "../../../src/model/workspace.ts";
import { buildChain, setCells, statesOf } from "../../support/cells.ts";
import { openSession, rowsOf } from "../../support/session.ts";

const ENDLESS = "SELECT count(*) FROM range(1000000000000) t(i) WHERE hash(i) = 1";
const text = (text: string) => ({ type: "text", text }) as const;

test("cards keep the order of a plain list, and undo and redo retrace it", async () => {
  const steps = fc.array(fc.tuple(fc.constantFrom("cell", "note", "move", "remove"), fc.nat(), fc.nat()), {
    maxLength: 25,
  });
  const law = fc.asyncProperty(steps, async (steps) => {
    const session = await openSession();
    const order = () => cardsOf(session.workspace).map(({ id }) => id);
    const lists: string[][] = [[]];
    for (const [kind, a, b] of steps) {
      const list = [...lists.at(-1)!];
      if (kind === "cell" || kind === "note") {
        const at = a % (list.length + 1);
        list.splice(at, 0, (kind === "cell" ? addCell : addNote)(session, { before: list[at] }));
      } else if (list.length > 0) {
        const to = b % list.length;
        const [node] = list.splice(a % list.length, 1);
        if (kind === "move") list.splice(to, 0, node);
        session.edit({ kind, node, to });
      } else continue;
      expect(order()).toEqual(list);
      lists.push(list);
    }
    for (const list of lists.toReversed().slice(1)) expect((undo(session), order())).toEqual(list);
    for (const list of lists.slice(1)) expect((redo(session), order())).toEqual(list);
  });
  await fc.assert(law, { seed: 5, numRuns: 40 });
});

test("a workspace stored without notes or settings gets the defaults", () => {
  const workspace = v.parse(WorkspaceSchema, { name: "July", createdAt: "", nodes: [] });
  expect(workspace).toMatchObject({ notes: [], collapsed: [], scratch: { sql: "", history: [] }, autoRun: false });
});

test("recovery finds all that was written, and takes no scratch query or check for a cell", async () => {
  const session = await openSession();
  const node = setCell(session, "one", "SELECT 1");
  const rule = { kind: "query", title: "None", sql: "FROM one LIMIT 0" } as const;
  session.edit({ kind: "annotate", node, changes: { checks: [{ id: "c", rule, severity: "warn" }], grain: [] } });
  session.edit({ kind: "add", nodes: [newReport("memo", 'It is "{{ one.x }}".')] });
  session.edit({ kind: "set-plan", plan: { question: "Why?", definitions: [{ metric: "Net", meaning: "less tax" }] } });
  addNote(session, { text: "Checked by finance" });
  remember(session, "SELECT 2");
  await session.saver.saved();
  const [{ cells, writings }] = await salvageAll(session.host.database);
  expect(cells).toEqual([{ name: "one", sql: "SELECT 1" }]);
  expect(writings.slice(0, 3).map(({ name, text }) => [name, text])).toEqual([
    ["memo.md", 'It is "{{ one.x }}".'],
    ["notes.md", "Checked by finance"],
    ["plan.md", "## question\n\nWhy?\n\n## definitions\n\n- Net: less tax\n"],
  ]);
  expect(JSON.parse(writings[3].text)).toMatchObject([{ name: "one", checks: [{ rule }], grain: [] }]);
  expect(writingsIn(JSON.stringify(session.workspace).slice(0, -5))).toEqual(writings.slice(0, 2));
});

test("Markdown gives no markup of the writer's, no image and no link but to the web or e-mail", () => {
  const html = markdownToHtml(
    "# A\n<b>b</b> ![c](https://example.com/c.png) [d](javascript:e) [f](#g) [h](https://example.com)",
    3,
  );
  expect(html.match(/<\w[^>]*>/g)).toEqual([
    "<h3>",
    "<p>",
    '<a href="https://example.com" target="_blank" rel="noopener noreferrer">',
  ]);
});

test("text keeps a date's or a choice's type, or is refused", async () => {
  const session = await openSession();
  addParameter(session, { name: "day", value: { type: "date", text: "2026-07-31" } });
  addParameter(session, { name: "side", value: { type: "choice", text: "n", choices: ["n", "o's"] } });
  setParameter(session, "day", text("2026-08-31"));
  setParameter(session, "side", text("o's"));
  expect(() => setParameter(session, "day", text("2026-02-30"))).toThrow("is not a date");
  expect(() => setParameter(session, "side", text("w"))).toThrow("one of the choices: n, o's");
  const { viewable } = await runScratch(session, "SELECT getvariable('day') + 1, getvariable('side')");
  expect((await viewable.read(0, 1)).rows).toEqual([["2026-09-01", "o's"]]);
});

test("a scratch query keeps a cell's rules, leaves no trace, knows when it is stale and frees its table", async () => {
  const session = await openSession();
  await buildChain(session);
  setParameter(session, "wanted", text("total"));
  const { runs, outcomes, workspace } = session.state.value;
  const result = await runScratch(session, "FROM query_table(getvariable('wanted'))");
  expect((await result.viewable.read(0, 5)).rows).toEqual([["100.75"]]);
  await expect(runScratch(session, "DROP TABLE total")).rejects.toMatchObject({ code: "not-one-query" });
  await expect(runScratch(session, "SELECT getvariable('no')")).rejects.toThrow("no parameter called no");
  await expect(runScratch(session, ENDLESS, AbortSignal.timeout(100))).rejects.toMatchObject({ code: "cancelled" });
  expect(session.state.value.runs).toBe(runs);
  expect(session.state.value.outcomes).toBe(outcomes);
  expect(session.workspace.nodes).toBe(workspace.nodes);

  expect(scratchStaleness(session.analysis, result)).toBeUndefined();
  setCell(session, "northern", "FROM invoices");
  expect(scratchStaleness(session.analysis, result)).toBe("It reads the last result of total, which is stale.");
  const { data } = await result.viewable.open();
  await result.free();
  await expect(session.host.engine.query(`FROM ${data}`)).rejects.toMatchObject({ code: "unknown-table" });

  for (let i = 0; i < 2 * HISTORY_LENGTH; i++) remember(session, `SELECT ${i >> 1}`);
  expect(new Set(session.workspace.scratch.history.map(({ sql }) => sql)).size).toBe(HISTORY_LENGTH);
  expect(session.workspace.scratch.history).toHaveLength(HISTORY_LENGTH);
});

test("the automatic rerun follows changes, and leaves alone what is empty, failed or cancelled", async () => {
  const session = await openSession();
  await buildChain(session);
  const errors: unknown[] = [];
  onTestFinished(watchAutoRun(session, (error) => errors.push(error), 5));
  const quiet = () => new Promise((resolve) => setTimeout(resolve, 100));
  const until = (check: () => void) => vi.waitFor(check, 20_000);
  setCells(session, { northern: "FROM invoices", broken: "FROM nowhere", blank: "", endless: ENDLESS });
  await quiet();
  expect(session.state.value.runs).toHaveLength(1);

  session.edit({ kind: "set-auto-run", on: true });
  await until(() => expect(session.state.value.task?.label).toContain("endless"));
  await session.cancel();
  expect(await rowsOf(session, "total")).toEqual([["121.00"]]);
  setCell(session, "northern", "FROM invoices LIMIT 1");
  await until(() => expect(statesOf(session).total).toBe("fresh"));
  await quiet();
  const ran = session.state.value.runs.slice(1).flatMap(({ cells }) => cells.map(({ name }) => name));
  expect(ran).toEqual(["northern", "total", "broken", "endless", "northern", "total"]);

  setCell(session, "endless", `${ENDLESS} + 1`);
  await until(() => expect(session.state.value.task?.label).toContain("endless"));
  setCell(session, "endless", "SELECT 1");
  await until(() => expect(statesOf(session).endless).toBe("fresh"));
  expect(errors).toEqual([]);
});
