import { expect, test } from "vitest";
import { addNote } from "../../../src/core/commands/nodes.ts";
import { bringBack, endOffers, redo, undo } from "../../../src/core/commands/undo.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { putCheck } from "../../../src/features/checks/edit-checks.ts";
import { replaceFile } from "../../../src/features/sources/next-file/next-file.ts";
import { textsOf } from "../../../src/model/edits/texts.ts";
import { asTableNode } from "../../../src/model/kinds.ts";
import { getByName, newReport } from "../../../src/model/workspace.ts";
import { buildChain, INVOICES, setCells, statesOf } from "../../support/cells.ts";
import { idOf, openSession, reopen, rowsOf, textFile } from "../../support/session.ts";

test("undoing a deletion brings back its result, and keeps what was typed since", async () => {
  const session = await openSession();
  setCells(session, { drawn: "SELECT random()", other: "SELECT 1" });
  await runStale(session);
  await session.saver.saved();
  const drawn = await rowsOf(session, "drawn");
  session.edit({ kind: "remove", node: idOf(session, "drawn") });
  setCells(session, { other: "SELECT 2" });
  await runStale(session);
  await session.saver.saved();
  undo(session);
  expect([await rowsOf(session, "drawn"), await rowsOf(session, "other")]).toEqual([drawn, [["2"]]]);
});

test("undoing a new file brings back the old one, though it was saved over", async () => {
  let session = await openSession();
  await buildChain(session);
  await replaceFile(session, idOf(session, "invoices"), textFile("next.csv", `${INVOICES}4,north,9.00\n`));
  await session.saver.saved();
  undo(session);
  session = await reopen(session);
  expect(new Set(Object.values(statesOf(session)))).toEqual(new Set(["fresh"]));
  expect(await rowsOf(session, "invoices")).toHaveLength(3);
});

const textsIn = ({ workspace }: Session) => textsOf(workspace.nodes).map(({ text }) => text);
const offersIn = ({ state }: Session) => state.value.redo.flatMap(({ offer }) => offer ?? []).reverse();
const rename = (session: Session, from: string, name: string) =>
  session.edit({ kind: "rename", node: idOf(session, from), name });

async function withDraftAsSales(cells: Record<string, string>): Promise<Session> {
  const session = await openSession();
  setCells(session, { sales: "SELECT 30 AS n", draft: "SELECT 3000 AS n", ...cells });
  session.edit({ kind: "remove", node: idOf(session, "sales") });
  rename(session, "draft", "sales");
  return session;
}

test("readers that were edited after a rename go back to the table that each read", async () => {
  const session = await withDraftAsSales({ real: "FROM sales", trial: "FROM draft" });
  setCells(session, { real: "SELECT n + 1 FROM sales", trial: "SELECT n + 2 FROM sales" });
  undo(session);
  undo(session);
  await runStale(session);
  expect([await rowsOf(session, "real"), await rowsOf(session, "trial")]).toEqual([[["31"]], [["3002"]]]);
});

test("an edited reader of both tables holds up the undo until it says which is which", async () => {
  const session = await withDraftAsSales({ both: "FROM sales UNION ALL FROM draft" });
  setCells(session, { both: "FROM sales UNION FROM sales" });
  const before = session.state.value;
  expect(() => undo(session)).toThrow("both read both draft and sales before this rename");
  expect(session.state.value).toBe(before);
  setCells(session, { both: "FROM sales UNION FROM draft" });
  undo(session);
  expect(textsIn(session).at(-1)).toBe("FROM sales UNION FROM draft");
});

test("what an undo removed comes back after later changes, with its result and in the present names", async () => {
  const session = await openSession();
  setCells(session, { base: "SELECT 1 AS n", drawn: "SELECT n, random() FROM base" });
  session.edit({ kind: "add", nodes: [newReport("memo", "{{ drawn.n }}")] });
  addNote(session, { text: "Why" });
  await runStale(session);
  await session.saver.saved();
  const drawn = await rowsOf(session, "drawn");
  expect([undo(session)?.what, undo(session)?.what, undo(session)?.what]).toEqual(["a note", "memo", "drawn"]);

  setCells(session, { drawn: "SELECT 2" });
  rename(session, "base", "first");
  await runStale(session);
  await session.saver.saved();
  const changed = session.workspace;
  redo(session);
  expect(session.workspace).toBe(changed);

  expect(offersIn(session).flatMap((offer) => bringBack(session, offer))).toEqual([{ from: "drawn", to: "drawn_2" }]);
  expect(textsIn(session)).toEqual(["SELECT 1 AS n", "SELECT n, random() FROM first", "{{ drawn_2.n }}", "SELECT 2"]);
  expect(session.workspace.notes).toMatchObject([{ text: "Why" }]);
  expect(await rowsOf(session, "drawn_2")).toEqual(drawn);
  expect(session.state.value.redo).toEqual([]);
});

test("a file that an undo removed comes back, though Redo was dropped and the workspace saved", async () => {
  let session = await openSession();
  await buildChain(session);
  await replaceFile(session, idOf(session, "invoices"), textFile("next.csv", `${INVOICES}4,north,9.00\n`));
  await session.saver.saved();
  expect(undo(session)?.what).toBe("the file next.csv of invoices");
  setCells(session, { later: "SELECT 1" });
  await session.saver.saved();
  bringBack(session, offersIn(session)[0]);
  session = await reopen(session);
  expect(await rowsOf(session, "invoices")).toHaveLength(4);
});

test("a check that an undo removed comes back beside one added since", async () => {
  const session = await openSession();
  setCells(session, { a: "SELECT 1 AS n" });
  const add = (id: string, name: string) =>
    putCheck(session, idOf(session, name), {
      id,
      severity: "warn",
      rule: { kind: "query", title: id, sql: `FROM ${name}` },
    });
  add("early", "a");
  expect(undo(session)?.what).toBe("a check of a");
  rename(session, "a", "b");
  add("late", "b");
  bringBack(session, offersIn(session)[0]);
  expect(asTableNode(getByName(session.workspace, "b")).checks).toMatchObject([
    { id: "late" },
    { id: "early", rule: { sql: "FROM b" } },
  ]);
});

test("turning an offer down leaves Redo, and the next change then lets go of the step", async () => {
  const session = await openSession();
  setCells(session, { a: "SELECT 1", b: "SELECT 2" });
  undo(session);
  undo(session);
  endOffers(session, offersIn(session));
  redo(session);
  expect(textsIn(session)).toEqual(["SELECT 1"]);
  setCells(session, { c: "SELECT 3" });
  expect(session.state.value.redo).toEqual([]);
});
