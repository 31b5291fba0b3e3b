import { expect, test } from "vitest";
import { setCell } from "../../../src/core/commands/nodes.ts";
import { undo } from "../../../src/core/commands/undo.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import { addNotes } from "../../../src/features/notes/add-notes.ts";
import { isOvertaken, readNotedRows } from "../../../src/features/notes/noted-rows.ts";
import { awaitsOnlyNotes, notesOf, withPresentNotes } from "../../../src/features/notes/notes.ts";
import { writeNotes } from "../../../src/features/notes/write-notes.ts";
import { editTable } from "../../../src/features/typed/edit.ts";
import { statusOf } from "../../../src/model/freshness/freshness.ts";
import { isKept, KEPT_RUNS } from "../../../src/model/history/kept.ts";
import { asKind, getNode } from "../../../src/model/workspace.ts";
import { idOf, openSession, rowsOf } from "../../support/session.ts";

const RECON = "FROM (VALUES ('b', 20), (NULL, 30), ('a', 10)) AS t(account, amount)";

async function noted(sql = RECON, grain = ["account"]) {
  const session = await openSession();
  const recon = setCell(session, "recon", sql);
  session.edit({ kind: "annotate", node: recon, changes: { grain } });
  await runStale(session);
  const id = addNotes(session, recon);
  await runStale(session);
  const cell = () => asKind(getNode(session.workspace, id), "cell");
  const read = async () => (await readNotedRows(session.snapshot, id, undefined, new AbortController().signal))!;
  /** `column` counts from the end: -1 is the text, and -2 the tick. */
  async function write(row: number, column: number, text: string | null) {
    const { notes, rows } = await read();
    writeNotes(session, notes, [{ row: rows[row], column: rows[row].length + column, text }], {});
  }
  async function run() {
    await runStale(session);
    expect(statusOf(session.analysis, id)).toEqual({ state: "fresh" });
    return rowsOf(session, cell().name);
  }
  return { session, recon, id, cell, read, write, run };
}

test("the table and the cell come and go as one step", async () => {
  const { session } = await noted();
  expect(session.workspace.nodes.map(({ name }) => name)).toEqual(["recon", "recon_with_notes", "recon_notes"]);
  undo(session);
  expect(session.workspace.nodes.map(({ name }) => name)).toEqual(["recon"]);
});

test("notes show before the run as they do after it, also on a NULL key", async () => {
  const { session, cell, read, write, run } = await noted();
  await write(2, -1, "No account");
  await write(0, -2, "true");
  await write(0, -1, "Agreed");
  await write(1, -2, "false");
  const expected = [
    ["a", "10", "true", "Agreed"],
    ["b", "20", "false", null],
    [null, "30", "false", "No account"],
  ];
  const { notes, rows } = await read();
  expect(withPresentNotes(notes, rows)).toEqual(expected);
  expect(awaitsOnlyNotes(session.analysis, cell())).toBe(true);
  expect(await run()).toEqual(expected);
  expect(await rowsOf(session, "recon_notes")).toHaveLength(2);
});

test("a note outlasts its key's absence and renames, and outdated rows still write to their own key", async () => {
  const { session, recon, id, cell, read, write, run } = await noted();
  await write(0, -1, "Agreed");
  const old = await read();
  setCell(session, "recon", "SELECT 'first' AS extra, 'b' AS account");
  expect(awaitsOnlyNotes(session.analysis, cell())).toBe(false);
  expect(await run()).toEqual([["first", "b", "false", null]]);
  expect(isOvertaken(old, session.analysis.outcomes[id]?.result)).toBe(true);
  writeNotes(session, old.notes, [{ row: old.rows[0], column: 2, text: "true" }], {});
  expect(await run()).toEqual([["first", "b", "false", null]]);

  setCell(session, "recon", RECON);
  for (const [i, node] of [recon, id, idOf(session, "recon_notes")].entries())
    session.edit({ kind: "rename", node, name: ["n", "Bank rec", "r"][i] });
  await run();
  await write(1, -1, "Late");
  expect((await run()).slice(0, 2)).toEqual([
    ["a", "10", "true", "Agreed"],
    ["b", "20", "false", "Late"],
  ]);
});

test.each([
  "[1, 2]::INTEGER[]",
  "[123456789012345678901234567890.12345678, 123456789012345678901234567890.12345679]::DECIMAL(38,8)[]",
  "[0.5, 1.5]::DECIMAL(2,1)[]",
  "[170141183460469231731687303715884105726, 170141183460469231731687303715884105727]::HUGEINT[]",
  "[9223372036854775806, 9223372036854775807]::BIGINT[]",
  "[0.1::DOUBLE + 0.2, 'nan'::DOUBLE]",
  "[DATE '2026-01-02', DATE '2026-02-01']",
  "[TIMESTAMP '2026-01-02 03:04:05.678901', TIMESTAMP '2026-01-03']",
  "[false, true]",
  "[[1], [1, 2]]",
  "[' 007', 'n/a']",
])("a key of %s takes notes", async (values) => {
  const { write, run } = await noted(`SELECT unnest(${values}) AS "Order", 1 AS note`, ["order", "note"]);
  await write(1, -1, "second");
  expect((await run()).map((row) => row.at(-1))).toEqual([null, "second"]);
  await write(0, -1, "first");
  expect((await run()).map((row) => row.at(-1))).toEqual(["first", "second"]);
});

test("a result of one row needs no key", async () => {
  const { write, run } = await noted("SELECT 5 AS total", []);
  await write(0, -2, "true");
  await write(0, -1, "Agreed");
  expect(await run()).toEqual([["5", "true", "Agreed"]]);
});

test("a key that the table cannot hold, or whose type has changed, is refused", async () => {
  const { session, write, run } = await noted("SELECT unnest(['', '7']) AS account");
  await expect(write(0, -1, "x")).rejects.toThrow("its account is empty text");
  await expect(write(1, -2, "perhaps")).rejects.toThrow("neither true nor false");
  setCell(session, "recon", "SELECT 7 AS account");
  await run();
  await expect(write(0, -1, "x")).rejects.toThrow("account holds whole numbers here and text in recon_notes");
});

test("a key that is typed in twice blocks the cell, and repeats no row", async () => {
  const { session, id, write } = await noted();
  await write(0, -1, "Agreed");
  editTable(session, idOf(session, "recon_notes"), [{ kind: "insert-rows", row: 1, rows: [["a", null, "Again"]] }], {});
  await runStale(session);
  expect(statusOf(session.analysis, id).state).toBe("blocked");
});

test.each([
  ["r.*,", "r.amount * 2 AS twice, r.account,", [1]],
  ["r.*,", "1 AS one, r.* EXCLUDE (amount),", [1]],
  ["ORDER BY", "WHERE r.amount > 10 ORDER BY", [0]],
  ["r.*,", "upper(r.account) AS account,", undefined],
  ["r.*,", "r.* REPLACE ('a' AS account),", undefined],
  ["r.*,", "'a' AS account, r.*,", undefined],
  ["r.*,", "unnest({account: 'a', b: 1}), r.*,", undefined],
  ["IS NOT DISTINCT FROM", "=", undefined],
])("with %s changed to %s, the key is at %j", async (from, to, places) => {
  const { session, id, cell, run } = await noted();
  session.edit({ kind: "set-sql", node: id, sql: cell().sql.replace(from, to) });
  expect(notesOf(session.analysis, cell())).toBeUndefined();
  await run();
  expect(notesOf(session.analysis, cell())?.keys.map(({ shown }) => shown)).toEqual(places);
});

test("ticking off a list does not push earlier runs out of the history", async () => {
  const { session, write, run } = await noted();
  for (let i = 0; i <= KEPT_RUNS; i++) {
    await write(0, -1, `Note ${i}`);
    await run();
  }
  expect(session.state.value.runs.slice(0, 3).map(isKept)).toEqual([true, true, false]);
});

test("a number in a note is read as in its table's own grid", async () => {
  const { session, read, run } = await noted();
  editTable(
    session,
    idOf(session, "recon_notes"),
    [{ kind: "retype-column", column: "note", before: "VARCHAR", after: "DECIMAL(18,3)" }],
    {},
  );
  await run();
  const { notes, rows } = await read();
  const write = (text: string) => writeNotes(session, notes, [{ row: rows[0], column: 3, text }], { locale: "de" });
  expect(() => write("1.250")).toThrow("could be 1250 or 1,250");
  write("1,250");
  expect((await run())[0][3]).toBe("1.250");
});
