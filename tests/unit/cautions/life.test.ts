import { expect, onTestFinished, test, vi } from "vitest";
import { redo, undo } from "../../../src/core/commands/undo.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { acceptCaution } from "../../../src/features/cautions/accept.ts";
import { isOpen } from "../../../src/features/cautions/caution.ts";
import { examineNow } from "../../../src/features/cautions/examine.ts";
import { examineWhenIdle } from "../../../src/features/cautions/idle.ts";
import { knownCautions } from "../../../src/features/cautions/known.ts";
import { addCheck } from "../../../src/features/checks/edit-checks.ts";
import { addReport } from "../../../src/features/report/embeds/reports.ts";
import { exportReport } from "../../../src/features/report/export/export-report.ts";
import { openSample } from "../../../src/features/sample/sample.ts";
import { setCells } from "../../support/cells.ts";
import { idOf, openManager, reopen } from "../../support/session.ts";
import { holdTimeouts } from "../../support/timers.ts";
import { shop, tableCount } from "../follow/tables.ts";

const CELLS = {
  labels: "FROM tags",
  lines: "FROM orders JOIN labels USING (id)",
  result: "SELECT sum(amount) AS v FROM lines",
};

async function openCautions(session: Session) {
  await runStale(session);
  const { cautions } = await examineNow(session.snapshot, idOf(session, "result"));
  return cautions.filter((caution) => isOpen(session.workspace, caution));
}

async function accepted() {
  const session = await shop(CELLS);
  acceptCaution(session, (await openCautions(session))[0], "Billed once for each tag");
  return session;
}

test("an acceptance needs a reason, can be undone, and outlasts a rename, other rows and a reload", async () => {
  const session = await accepted();
  undo(session);
  const [caution] = await openCautions(session);
  expect(() => acceptCaution(session, caution, " ")).toThrow("Say why");
  redo(session);
  session.edit({ kind: "rename", node: idOf(session, "orders"), name: "sales" });
  setCells(session, { labels: "FROM tags UNION ALL SELECT 4, 'gift'" });
  expect(await openCautions(session)).toEqual([]);
  expect(await openCautions(await reopen(session))).toEqual([]);
});

test.each<Record<string, string>>([
  { labels: "FROM tags UNION ALL SELECT 3, 'rush'" },
  { labels: "FROM tags UNION ALL SELECT 2, 'late'" },
  { labels: "SELECT id + 1 AS id, tag FROM tags" },
  { lines: "FROM orders LEFT JOIN labels USING (id)" },
  { result: "SELECT sum(id) AS v FROM lines" },
])("an acceptance lapses with %j", async (change) => {
  const session = await accepted();
  setCells(session, change);
  expect(await openCautions(session)).toHaveLength(1);
});

test("an export examines what it stands on, and gives the reason for an accepted caution", async () => {
  const session = await shop(CELLS);
  const report = addReport(session, { text: "{{ result.v }}" });
  const exported = async () => (await exportReport(session.snapshot, report, { format: "markdown" })).file.text();
  expect(await exported()).toMatch(/Read this first.*A caution is open.*counts 1 row of orders more than once/s);
  acceptCaution(session, (await openCautions(session))[0], "Billed once for each tag");
  expect(await exported()).not.toContain("Read this first");
  expect(await exported()).toContain("Billed once for each tag");
});

test("rows that a lookup leaves out have a caution for as long as no check tells of them", async () => {
  const session = await shop({ result: "FROM orders JOIN customers USING (customer)" });
  const codes = async () => (await openCautions(session)).map(({ code }) => code);
  expect(await codes()).toEqual(["join-drops-rows"]);
  const rule = { column: "customer", node: idOf(session, "customers"), otherColumn: "customer" };
  await addCheck(session, idOf(session, "orders"), { kind: "relationship", ...rule }, "warn");
  expect(await codes()).toEqual([]);
  await undo(session);
  expect(await codes()).toEqual(["join-drops-rows"]);
});

test("the sample has no caution", async () => {
  const manager = await openManager();
  await openSample(manager);
  const { session } = manager;
  await runStale(session);
  for (const { id } of session.workspace.nodes)
    expect(await examineNow(session.snapshot, id)).toEqual({ cautions: [], gaps: [] });
});

test("idle work is no job, gives way to a query, and starts again", async () => {
  const session = await shop(CELLS);
  await session.saver.secured();
  const { engine } = session.host;
  const before = await tableCount(session);
  const known = () => knownCautions(session).of(session.analysis, idOf(session, "result"));
  const states = new Set();
  onTestFinished(session.state.subscribe((state) => states.add(state)));
  holdTimeouts();
  onTestFinished(examineWhenIdle(session, 60_000));

  vi.advanceTimersByTime(60_000);
  while (engine.isIdle) await new Promise(setImmediate);
  await engine.query("SELECT 1");
  await vi.waitFor(() => expect(engine.isIdle).toBe(true), 20_000);
  expect(known()).toBeUndefined();

  await vi.waitFor(() => (vi.advanceTimersByTime(60_000), expect(known()?.cautions).toHaveLength(1)), 20_000);
  expect([states.size, await tableCount(session)]).toEqual([1, before]);
});
