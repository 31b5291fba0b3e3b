import { expect, test, vi } from "vitest";
import { runStale } from "../../../src/core/run/source-run.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { compareDefinitions } from "../../../src/features/compare/changes/definition.ts";
import { nodeThen, whyNoRows } from "../../../src/features/compare/changes/node.ts";
import { diffText } from "../../../src/features/compare/changes/text-diff.ts";
import { compareRows } from "../../../src/features/compare/compare-node.ts";
import { appendFile, replaceFile } from "../../../src/features/sources/next-file/next-file.ts";
import { asRecordOnly } from "../../../src/model/history/kept.ts";
import { newReport } from "../../../src/model/workspace.ts";
import { buildChain, setCells } from "../../support/cells.ts";
import { idOf, openSession, reopen, textFile } from "../../support/session.ts";

const { signal } = new AbortController();

const then = (session: Session, name: string, run?: string) =>
  nodeThen(session.analysis, session.state.value.runs, idOf(session, name), run);

function definitions(session: Session, name: string, run: string) {
  const [before, after] = [then(session, name, run), then(session, name)];
  return compareDefinitions(
    { before: before.node, after: after.node },
    { before: before.workspace, after: after.workspace },
  );
}

/** A run that another handle holds gives the same snapshot again. */
function isHeldOpen(session: Session, runId: string) {
  const [first, second] = [1, 2].map(() => {
    const past = session.snapshot.openPast(runId);
    void past.close();
    return past.snapshot;
  });
  return first === second;
}

test("a restated source gives its rows with their files and sheet rows, after a reload too", async () => {
  const first = await openSession();
  const { id: before } = await buildChain(first);
  const node = idOf(first, "invoices");
  await replaceFile(
    first,
    node,
    textFile("restated.csv", "Restated\n\ninvoice,region,amount\n3,north,0.65\n1,north,99.105\n"),
  );
  await appendFile(first, node, textFile("late.csv", "invoice,region,amount\n4,west,1.00\n"));
  const { id: after } = await runStale(first);
  const session = await reopen(first);

  const found = await compareRows(session.snapshot, { node, before, after }, signal);
  expect(found).toMatchObject({ key: { origin: "detected", columns: ["invoice"] }, unchanged: 1 });
  const edited = await found.edited.read(0, 10, signal);
  expect(edited.columns.map(({ name, edits }) => [name, edits])).toEqual([
    ["invoice", 0],
    ["amount", 1],
    ["region", 0],
  ]);
  expect(edited.rows).toEqual([
    {
      before: { file: "invoices.csv", row: 2 },
      after: { file: "restated.csv", row: 5 },
      values: [{ value: "1" }, { was: "100.10", value: "99.105" }, { value: "north" }],
    },
  ]);
  expect((await found.removed.read(0, 10, signal)).rows).toMatchObject([{ before: { file: "invoices.csv", row: 3 } }]);
  expect((await found.added.read(0, 10, signal)).rows).toMatchObject([{ after: { file: "late.csv", row: 2 } }]);
  expect((await found.added.read(1, 10, signal)).rows).toEqual([]);
});

test("a comparison lets its tables go when it is left, whether it has finished or not", async () => {
  const session = await openSession();
  const { id: before } = await buildChain(session);
  setCells(session, { northern: "FROM invoices WHERE amount > 1" });
  await runStale(session);
  await session.saver.saved();
  const request = { node: idOf(session, "northern"), before, after: undefined };
  const scratch = () =>
    session.host.engine.query("SELECT count(*) FROM duckdb_columns() WHERE column_name IN ('rid', 'old_rid', 'h')");
  const atFirst = await scratch();

  const finished = new AbortController();
  expect(await compareRows(session.snapshot, request, finished.signal)).toMatchObject({
    removed: { count: 1 },
    added: { count: 1 },
  });
  expect(await scratch()).not.toEqual(atFirst);
  finished.abort();
  await vi.waitFor(() => expect(isHeldOpen(session, request.before)).toBe(false), { timeout: 20_000 });

  const left = new AbortController();
  const stop = session.state.subscribe(({ task }) => task?.label === "Comparing northern" && left.abort());
  await expect(compareRows(session.snapshot, request, left.signal)).rejects.toMatchObject({ code: "cancelled" });
  stop();
  expect([await scratch(), isHeldOpen(session, request.before)]).toEqual([atFirst, false]);
});

test("a stale cell, a new cell and a run that is no longer kept say so", async () => {
  const session = await openSession();
  const { id: before } = await buildChain(session);
  setCells(session, { northern: "FROM invoices", extra: "SELECT 1" });
  const request = { node: idOf(session, "total"), before, after: undefined };
  await expect(compareRows(session.snapshot, request, signal)).rejects.toThrow("total is not fresh");
  expect(whyNoRows(then(session, "extra", before), "extra")).toMatch(/^extra did not exist in the run of/);
  session.dispatch({ kind: "runs", runs: session.state.value.runs.map(asRecordOnly) });
  await expect(compareRows(session.snapshot, request, signal)).rejects.toMatchObject({ code: "run-not-kept" });
});

test("a rename is no edit of SQL or of a report, even a swap of names", async () => {
  const session = await openSession();
  session.edit({ kind: "add", nodes: [newReport("memo", "{{ total.total }} and {{ table northern }}")] });
  const { id: run } = await buildChain(session);
  for (const [from, name] of [
    ["total", "aside"],
    ["northern", "total"],
    ["aside", "northern"],
  ]) {
    session.edit({ kind: "rename", node: idOf(session, from), name });
  }
  expect(definitions(session, "northern", run)).toMatchObject({
    verdict: "same",
    before: expect.stringContaining("FROM total"),
  });
  expect(definitions(session, "memo", run)).toMatchObject({
    verdict: "same",
    before: "{{ northern.total }} and {{ table total }}",
  });
  setCells(session, { total: "-- The north\nfrom invoices where region = 'north'" });
  expect(definitions(session, "total", run).verdict).toBe("cosmetic");
  setCells(session, { total: "FROM invoices WHERE region = 'North'" });
  expect(definitions(session, "total", run).verdict).toBe("edited");
});

test("a text diff numbers its lines and marks the words that differ", () => {
  const lines = diffText("FROM t\nWHERE a = 1\n\nLIMIT 5", "FROM t\nWHERE a = 2 \nAND b\n\nLIMIT 5\n");
  const spelled = lines.map(({ kind, before, after, parts }) => [
    kind,
    before,
    after,
    parts.map(({ text, changed }) => (changed ? `[${text}]` : text)).join(""),
  ]);
  expect(spelled).toEqual([
    ["same", 1, 1, "FROM t"],
    ["removed", 2, undefined, "WHERE a = [1]"],
    ["added", undefined, 2, "WHERE a = [2 ]"],
    ["added", undefined, 3, "[AND b]"],
    ["same", 3, 4, ""],
    ["same", 4, 5, "LIMIT 5"],
  ]);
});
