import { strFromU8, unzipSync } from "fflate";
import { expect, onTestFinished, test } from "vitest";
import { createWhence } from "../../../src/app/scripting/whence.ts";
import { redo, undo } from "../../../src/core/commands/undo.ts";
import { readHere } from "../../../src/core/run/rerun-here.ts";
import { ScratchTables } from "../../../src/engine/scratch.ts";
import { openSplitter } from "../../../src/features/breakdown/break-down.ts";
import { rowsWithin } from "../../../src/features/breakdown/part-rows.ts";
import { LIMITS } from "../../../src/features/exchange/bundle/limits.ts";
import { exportDbt } from "../../../src/features/exchange/dbt/export/export.ts";
import { openLineageEvents } from "../../../src/features/exchange/openlineage/export.ts";
import { exportScript } from "../../../src/features/exchange/script/export.ts";
import { explainChange } from "../../../src/features/explain/explain.ts";
import { bridgeSentence } from "../../../src/features/explain/steps/sentence.ts";
import { restoreFiles } from "../../../src/features/history/restore.ts";
import { planSteps } from "../../../src/features/plan/plan.ts";
import { exportReport } from "../../../src/features/report/export/export-report.ts";
import { rowsIn as rowsOfBatch, type Batch } from "../../../src/features/tables/save/outgoing.ts";
import { sourcesSheet } from "../../../src/features/tables/save/save.ts";
import { showTrace } from "../../../src/features/trace/show.ts";
import { makeEditable } from "../../../src/features/typed/new-table.ts";
import { setTable } from "../../../src/features/typed/set-table.ts";
import { logLines } from "../../../src/features/typed/log-lines.ts";
import { oldestFile } from "../../../src/model/freshness/file-age.ts";
import { repeatedTyped } from "../../../src/model/history/packed-typed.ts";
import { packRuns } from "../../../src/model/history/packing.ts";
import { lastEntries } from "../../../src/model/typed/log.ts";
import { asTyped, getByName } from "../../../src/model/workspace.ts";
import { entriesOf } from "../../support/bundle.ts";
import { idOf, openManager, reopen, rowsOf, textFile } from "../../support/session.ts";

const columns = [
  { name: "account", type: "VARCHAR" },
  { name: "amount", type: "DECIMAL(18,2)" },
];
const ALL = "(FROM ledger UNION ALL FROM adjustments)";
const rowsIn = (lines: string[]) => lines.map((line) => line.split(" "));

async function close() {
  const manager = await openManager();
  const { session } = manager;
  const whence = createWhence(Promise.resolve(manager));
  const adjust = (lines: string[], by: string, reason: string) =>
    setTable(session, "adjustments", { columns, rows: rowsIn(lines) }, { by, reason });
  await whence.addFile(textFile("ledger.csv", "account,amount\n0400,100.00\n0500,50.25\n"));
  adjust(["0500 1.10", "0400 -42.00"], "Accounts", "Credit note");
  await whence.setCell("result", `SELECT sum(amount) AS v FROM ${ALL} WHERE account = '0400'`);
  const { id: since } = await whence.run();
  const appendix = async (text: string) => {
    await whence.run();
    await whence.setReport("memo", text);
    const markdown = await (
      await exportReport(session.snapshot, idOf(session, "memo"), { format: "markdown" })
    ).file.text();
    return /### Manual entries[^]*?(?=\n### )/.exec(markdown)?.[0].replaceAll("\\", "") ?? "";
  };
  return { manager, session, whence, adjust, since, appendix };
}

test("a trace ends at the typed row, with who and why, and the row can be followed", async () => {
  const { session, whence, adjust } = await close();
  adjust(["0500 1.10", "0400 -24.00"], "Audit", "It's swapped");
  await whence.run();
  const { files } = await whence.trace("result", 0, "v");
  expect(files).toContainEqual({ source: "adjustments", file: "", sha256: "", sheet: null, rows: [2], gives: [2] });

  const life = new AbortController();
  const shown = await showTrace(session.snapshot, { node: idOf(session, "result"), row: 0, column: 0 }, life.signal);
  const [row] = (await shown.files.find(({ file }) => !file)!.rows.read(0, 9)).rows;
  expect(row.slice(0, 4)).toEqual(["0400", "-24.00", "Audit", "It's swapped"]);
  life.abort();

  expect(await whence.follow({ source: "adjustments", fileRow: 2 }, "result")).toMatchObject({ reaches: true });
  expect(await whence.follow({ source: "adjustments", fileRow: 1 }, "result")).toMatchObject({ droppedBy: "result" });
});

test("the rows of a breakdown say who and why, and offer no sheet", async () => {
  const { session } = await close();
  const { snapshot } = session;
  const life = new AbortController();
  const scratch = new ScratchTables(snapshot.engine);
  const figure = { node: idOf(session, "result"), row: 0, column: 0 };
  const splitter = await openSplitter(snapshot, scratch, [figure], life.signal);
  const typed = (await rowsWithin(snapshot, splitter, [], life.signal)).find(({ origin }) => origin === "adjustments");
  expect(typed?.files).toEqual([]);
  expect((await typed?.rows.read(0, 9))?.rows[0].slice(1, 5)).toEqual(["0400", "-42.00", "Accounts", "Credit note"]);
  life.abort();
  await scratch.release();
});

test("an edit that is made during Rerun here is kept", async () => {
  const { manager, whence } = await close();
  await whence.openBundle(new File([await whence.exportBundle()], "close.whence.zip"));
  const { session } = manager;
  // Progress is reported once the sender's rows are being loaded.
  const report = () => setTable(session, "adjustments", { columns, rows: [["0400", "7.00"]] }, {});
  await readHere(session, idOf(session, "adjustments"), { signal: new AbortController().signal, report });
  expect(await rowsOf(session, "adjustments")).toEqual([["0400", "7.00"]]);
});

test("a bridge names the edits that reach the figure, and one that was undone", async () => {
  const { session, whence, adjust, since } = await close();
  adjust(["0500 9.99", "0400 -42.00"], "Accounts", "Another account");
  adjust(["0500 9.99", "0400 -24.00"], "Audit", "Digits swapped");
  const { id: edited } = await whence.run();
  const editsSince = async (since: string) =>
    (await whence.explainChange({ cell: "result", column: "v", since })).parts.flatMap(({ changes, amount }) =>
      Number(amount) ? changes.flatMap(({ edits }) => edits) : [],
    );
  const edit = { by: "Audit", reason: "Digits swapped", row: 2, column: "amount", before: "-42.00", after: "-24.00" };
  expect(await editsSince(since)).toMatchObject([{ ...edit, undone: false }]);
  const bridge = await explainChange(session.snapshot, {
    node: idOf(session, "result"),
    where: {},
    column: "v",
    since,
  });
  expect(bridgeSentence(bridge, {})).toContain("edited by Audit with the reason “Digits swapped”");
  expect(session.state.value.runs.at(-1)?.changes).toMatchObject([{ kind: "typed", name: "adjustments" }]);

  undo(session);
  await whence.run();
  expect(await editsSince(edited)).toMatchObject([{ ...edit, undone: true }]);

  adjust(["0500 9.99"], "Audit", "Booked twice");
  await whence.run();
  expect(await editsSince(since)).toMatchObject([{ reason: "Booked twice", column: null, after: null }]);
});

test("an appendix lists the typed rows that give a figure, and no others", async () => {
  const { session, whence, appendix } = await close();
  const listed = await appendix("{{ result.v }}");
  expect(listed).toContain("| 2 | 0400 | -42.00 | Accounts | Credit note |");
  expect(listed).not.toContain("1.10");

  await whence.setCell("result", `SELECT sum(CASE WHEN account = '0500' THEN amount END) AS v FROM ${ALL}`);
  expect((await appendix("{{ result.v }}")).match(/0[45]00/g)).toEqual(["0500"]);
  await whence.setCell("result", `SELECT sum(CASE WHEN amount > 99 THEN amount END) AS v FROM ${ALL}`);
  expect(await appendix("{{ result.v }}")).not.toMatch(/0[45]00/);

  const mapping = [columns[0], { name: "line", type: "VARCHAR" }, { name: "rate", type: "DECIMAL(9,2)" }];
  const rows = rowsIn(["0400 Sales 1.25", "0500 Costs 2.50", "0600 Other 3.75"]);
  setTable(session, "mapping", { columns: mapping, rows }, { reason: "Chart" });
  const joined = "FROM ledger JOIN mapping USING (account)";
  await whence.setCell("result", `SELECT line, sum(amount) AS v ${joined} GROUP BY line`);
  const decided = await appendix("{{ table result }}");
  expect(decided).toContain("2 rows add nothing");
  expect(decided).not.toMatch(/Sales|Other/);

  await whence.setCell("result", `SELECT sum(amount * rate) AS v ${joined} WHERE line = 'Sales'`);
  expect((await appendix("{{ result.v }}")).match(/0[456]00/g)).toEqual(["0400"]);
  await whence.setCell(
    "result",
    "SELECT sum(amount) * (SELECT rate FROM mapping WHERE line = 'Other') AS v FROM ledger",
  );
  expect((await appendix("{{ result.v }}")).match(/0[456]00/g)).toEqual(["0600"]);
  await whence.setCell("result", `SELECT account, sum(amount) AS v FROM ${ALL} GROUP BY ALL`);
  expect((await appendix("{{ table result }}")).match(/0[45]00/g)).toEqual(["0500", "0400"]);
});

test("a bundle without history has who and why of the present rows, and nothing that has gone", async () => {
  const { manager, whence, adjust } = await close();
  adjust(["0500 1.10", "0400 -42.00", "0999 777.77"], "Payroll", "Severance");
  adjust(["0500 1.10", "0400 -24.00", "0999 777.77"], "Audit", "Digits swapped");
  adjust(["0500 1.10", "0400 -24.00"], "Payroll", "Withdrawn");
  await whence.run();
  for (const options of [{ history: false }, { handover: true }]) {
    const file = new File([await whence.exportBundle(options)], "close.whence.zip");
    const texts = Object.values(await entriesOf(file)).map((bytes) => strFromU8(bytes));
    expect(texts.join()).not.toMatch(/-42\.00|777\.77|Payroll|Severance|Withdrawn/);
    await whence.openBundle(file);
    expect((await whence.edits("adjustments")).map(({ reason }) => reason)).toEqual(["Credit note", "Digits swapped"]);
  }
  expect((await whence.verify()).results.map(({ state }) => state)).toEqual(["same", "same", "same"]);
  expect(await whence.rerunHere()).toMatchObject({ failed: [], differed: [] });
  expect(getByName(manager.session.workspace, "adjustments")).not.toHaveProperty("table.received");
});

test("kept runs hold a row once, and restoring one is an edit in the log", async () => {
  const { session, whence, adjust } = await close();
  const lines = Array.from({ length: 50 }, (_, i) => `a${i} 1.00`);
  for (const amount of [1, 2, 3]) {
    adjust([...lines, `0400 ${amount}.00`], "Accounts", `Version ${amount}`);
    await whence.run();
  }
  const { runs } = session.state.value;
  expect(JSON.stringify(packRuns(runs).slice(2))).not.toMatch(/"a7"|Version 1/);
  const again = await reopen(session);
  expect(again.state.value.runs.map(({ snapshot }) => snapshot?.workspace.nodes)).toEqual(
    runs.map(({ snapshot }) => snapshot?.workspace.nodes),
  );

  restoreFiles(again, runs[1].id, idOf(again, "adjustments"), "Audit");
  expect((await rowsOf(again, "adjustments")).at(-1)).toEqual(["0400", "1.00"]);
  const { log } = asTyped(getByName(again.workspace, "adjustments")).typed;
  expect(log.slice(-2)).toMatchObject([{ reason: "Version 3" }, { by: "Audit" }]);
});

test("it has no file to replace or to grow old", async () => {
  const { session, whence } = await close();
  const file = textFile("adjustments.csv", "account,amount\n0400,1.00\n");
  await expect(whence.replaceFile("adjustments", file)).rejects.toThrow("is typed in");
  await expect(whence.appendFile("adjustments", file)).rejects.toThrow("is typed in");
  await whence.addFile(file);
  expect(await rowsOf(session, "adjustments")).toHaveLength(2);
  const { analysis } = session.snapshot;
  expect(oldestFile(analysis, idOf(session, "result"))?.file).toBe("ledger.csv");
  expect(planSteps(analysis).find(({ output }) => output.name === "adjustments")?.inputs).toEqual(["Typed in"]);
});

test("it goes into a script, a workbook's sources, OpenLineage and a dbt seed", async () => {
  const { manager, session, whence } = await close();
  const { snapshot } = session;
  expect(await (await exportScript(snapshot)).blob.text()).toContain("('0400', '-42.00')");
  const batches = sourcesSheet(snapshot.analysis, [idOf(session, "result")]).batches as Batch[];
  expect(batches.map(rowsOfBatch)).toMatchObject([
    [expect.arrayContaining(["ledger.csv"]), expect.arrayContaining(["Typed in", "2"])],
  ]);
  expect(JSON.stringify(await openLineageEvents(snapshot))).toContain('"typed":true');

  setTable(session, "notes", { columns: [columns[0]], rows: [["null"]] }, {});
  const { blob } = await exportDbt(session.snapshot);
  const entries = Object.entries(unzipSync(new Uint8Array(await blob.arrayBuffer())));
  const files = new Map(entries.map(([path, bytes]) => [path.replace(/^\w+\//, ""), strFromU8(bytes)]));
  expect(files.get("seeds/adjustments.csv")).toBe("account,amount\n0500,1.10\n0400,-42.00\n");
  expect(files.get("models/result.sql")).toContain("ref('adjustments')");
  expect([...files.keys()].filter((path) => path.startsWith("data/"))).toEqual([
    "data/ledger.parquet",
    "data/notes.parquet",
  ]);

  await whence.importDbt(new File([blob], "close.zip"));
  await whence.run();
  expect(await rowsOf(manager.session, "result")).toEqual([["58.00"]]);
});

test("an undo and a redo are logged, and a row keeps the reason of the value that stands", async () => {
  const { session, whence, adjust, appendix } = await close();
  adjust(["0500 1.10", "0400 -777.77"], "Payroll", "Severance");
  await whence.run();
  undo(session, "Audit");
  const { log } = asTyped(getByName(session.workspace, "adjustments")).typed;
  const back = { before: "-777.77", after: "-42.00" };
  expect(logLines(log, 1)).toMatchObject([{ entry: { by: "Audit" }, what: "Undone: Row 2, amount", ...back }]);
  expect((await whence.edits("adjustments")).slice(2)).toMatchObject([
    { by: "Payroll", after: "-777.77" },
    { by: "Audit", reason: "Undo", ...back },
  ]);
  const handover = new File([await whence.exportBundle({ handover: true })], "close.whence.zip");
  expect(
    Object.values(await entriesOf(handover))
      .map((bytes) => strFromU8(bytes))
      .join(),
  ).not.toMatch(/777\.77|Payroll|Severance/);

  redo(session, "Audit");
  expect((await whence.edits("adjustments")).slice(4)).toMatchObject([{ by: "Audit", reason: "Severance" }]);
  undo(session);
  expect(await appendix("{{ result.v }}")).toContain("| 2 | 0400 | -42.00 | Accounts | Credit note |");
  expect(asTyped(getByName((await reopen(session)).workspace, "adjustments")).typed.log).toHaveLength(5);
});

test("more decimals leave each amount with who entered it, unless it changes too", async () => {
  const { session, appendix } = await close();
  const wider = columns.with(1, { name: "amount", type: "DECIMAL(18,4)" });
  setTable(session, "adjustments", { columns: wider, rows: rowsIn(["0500 1.1001", "0400 -42"]) }, { by: "Audit" });
  expect(await appendix("{{ result.v }}")).toContain("| 2 | 0400 | -42.0000 | Accounts | Credit note |");
  const { log } = asTyped(getByName(session.workspace, "adjustments")).typed;
  expect(lastEntries(log, 2)[0]?.by).toBe("Audit");
});

test("restoring the file that a table began as does not drop its edits", async () => {
  const { session, since } = await close();
  await makeEditable(session, idOf(session, "ledger"));
  setTable(session, "ledger", { columns, rows: [["0400", "7.00"]] }, {});
  expect(() => restoreFiles(session, since, idOf(session, "ledger"))).toThrow("has been typed in since");
  expect(await rowsOf(session, "ledger")).toEqual([["0400", "7.00"]]);
});

test("a bundle whose runs repeat too many typed rows and edits is refused, and an export keeps within that", async () => {
  const { manager, session, whence, adjust } = await close();
  adjust(["0500 1.10", "0400 -24.00"], "Audit", "Digits swapped");
  await whence.run();
  expect(repeatedTyped(packRuns(session.state.value.runs))).toBe(2);
  const file = new File([await whence.exportBundle()], "close.whence.zip");
  const { most } = LIMITS.repeatedTyped;
  onTestFinished(() => void (LIMITS.repeatedTyped.most = most));
  LIMITS.repeatedTyped.most = 1;
  await expect(whence.openBundle(file)).rejects.toThrow("typed rows and edits");
  await whence.openBundle(new File([await whence.exportBundle()], "close.whence.zip"));
  expect(manager.session.state.value.runs.map(({ snapshot }) => !!snapshot)).toEqual([false, true]);
});
