import { expect, test } from "vitest";
import { restoreFiles, restoreSql } from "../../../src/features/history/restore.ts";
import { setCell, setParameter } from "../../../src/core/commands/nodes.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { undo } from "../../../src/core/commands/undo.ts";
import { idOf, openSession, reopen, rowsOf } from "../../support/session.ts";
import { firstMonth, nextMonth } from "./month.ts";

function rename(session: Session, from: string, name: string) {
  session.edit({ kind: "rename", node: idOf(session, from), name });
}

async function afterRun(session: Session, name: string) {
  expect((await runStale(session)).failed).toEqual([]);
  return rowsOf(session, name);
}

test("a source gets its earlier files back after a reload, and undo returns the later ones", async () => {
  let session = await openSession();
  const july = await firstMonth(session);
  await nextMonth(session, 20);
  await nextMonth(session, 30);
  rename(session, "orders", "sales");
  session = await reopen(session);

  expect(restoreFiles(session, july, idOf(session, "sales"))).toEqual({ name: "sales", effect: "restored" });
  expect(restoreFiles(session, july, idOf(session, "sales")).effect).toBe("same");
  expect(await afterRun(session, "total")).toEqual([["15"]]);
  undo(session);
  expect(await afterRun(session, "total")).toEqual([["35"]]);
});

test("restored SQL follows renames, even where two tables have swapped names", async () => {
  const session = await openSession();
  setCell(session, "a", "SELECT 10 AS x");
  setCell(session, "b", "SELECT 3 AS x");
  setParameter(session, "rate", { type: "number", text: "2" });
  const id = setCell(session, "gap", "SELECT (a.x - b.x) * getvariable('rate') AS gap FROM a, b");
  const july = (await runStale(session)).id;
  setCell(session, "gap", "SELECT 0 AS gap");
  for (const [from, to] of ["ac", "ba", "cb", ["rate", "factor"]]) rename(session, from, to);

  restoreSql(session, july, id);
  expect(await afterRun(session, "gap")).toEqual([["14"]]);
  undo(session);
  expect(await afterRun(session, "gap")).toEqual([["0"]]);
});

test("deleted nodes come back in their places, under a free name", async () => {
  let session = await openSession();
  const july = await firstMonth(session);
  const [orders, total] = session.workspace.nodes.map(({ id }) => id);
  for (const node of [orders, total]) session.edit({ kind: "remove", node });
  setCell(session, "orders", "SELECT 1 AS amount");
  session = await reopen(session);

  expect(restoreFiles(session, july, orders)).toEqual({ name: "orders_2", effect: "brought-back" });
  restoreSql(session, july, total);
  expect(await afterRun(session, "total")).toEqual([["15"]]);
  expect(session.workspace.nodes.map(({ name }) => name)).toEqual(["orders_2", "total", "orders"]);
  undo(session);
  expect(session.workspace.nodes).toHaveLength(2);
});

test("SQL is not restored where it would read another table that has taken a deleted one's name", async () => {
  const session = await openSession();
  setCell(session, "budget", "SELECT 99 AS amount");
  const july = await firstMonth(session);
  const total = setCell(session, "total", "SELECT 0");
  session.edit({ kind: "remove", node: idOf(session, "orders") });
  rename(session, "budget", "orders");
  expect(() => restoreSql(session, july, total)).toThrow(/Restore orders first/);
  expect(() => restoreSql(session, july, setCell(session, "new", "SELECT 1"))).toThrow(/did not exist in that run/);
  expect(() => restoreFiles(session, july, total)).toThrow(/is a cell/);
});
