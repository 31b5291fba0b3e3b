import { expect, test } from "vitest";
import { addCell } from "../../../src/core/commands/nodes.ts";
import { undo } from "../../../src/core/commands/undo.ts";
import { rerunHere } from "../../../src/core/run/rerun-here.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { exportBundle, openBundle } from "../../../src/features/exchange/bundle/commands.ts";
import { columnFacts } from "../../../src/features/lineage/column-facts.ts";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { replaceFile } from "../../../src/features/sources/next-file/next-file.ts";
import { verify } from "../../../src/features/verify/verify.ts";
import { statusOf } from "../../../src/model/freshness/freshness.ts";
import { getByName, getNode, newCell, newWaitingSource } from "../../../src/model/workspace.ts";
import { idOf, openManager, openSession, reopen, rowsOf, textFile } from "../../support/session.ts";

const status = (session: Session, name: string) => statusOf(session.analysis, idOf(session, name));
const inputs = (session: Session, name: string) =>
  session.analysis.graph.inputs.get(idOf(session, name))?.map((id) => getNode(session.workspace, id).name);

const WAITS = { state: "blocked", reason: "orders is waiting for a file." };
const CHECKS = [{ id: "filled", rule: { kind: "not-null", column: "amount" }, severity: "block" } as const];

function addWaiting(session: Session) {
  const source = newWaitingSource("orders", [{ name: "expected", type: "" }]);
  session.edit({ kind: "add", nodes: [{ ...source, description: "From the shop", checks: CHECKS }] });
  addCell(session, { name: "counted", sql: "SELECT count(*) AS n FROM orders" });
}

function addTemplate(session: Session, text: string, reads: string[]) {
  const template = { text, inputs: reads.map((name) => idOf(session, name)), reason: "It needs a macro." };
  session.edit({ kind: "add", nodes: [{ ...newCell("model", text), template }] });
}

test("nothing runs on a source that waits, until its first file comes", async () => {
  let session = await openSession();
  addWaiting(session);
  expect(await runStale(session)).toMatchObject({ ran: [], failed: [], blocked: ["counted"] });
  session = await reopen(session);
  expect([status(session, "orders"), status(session, "counted")]).toMatchObject([WAITS, WAITS]);
  await expect(rowsOf(session, "orders")).rejects.toThrow("orders is waiting for a file");
  expect((await verify(session.snapshot)).results.map(({ state }) => state)).toEqual(["unknown", "unknown"]);

  const { notices } = await replaceFile(session, idOf(session, "orders"), textFile("july.csv", "id,amount\n1,2.50\n"));
  expect(notices).toEqual([]);
  expect(getByName(session.workspace, "orders")).toMatchObject({ description: "From the shop", checks: CHECKS });
  await runStale(session);
  expect(await rowsOf(session, "counted")).toEqual([["1"]]);

  undo(session);
  expect(status(session, "counted")).toMatchObject(WAITS);
});

test("a cell that cannot run keeps its edges through renames, and runs once it is plain SQL", async () => {
  const session = await openSession();
  await addFile(session, textFile("orders.csv", "id\n1\n"));
  // Valid SQL, which would give a wrong answer.
  const text = "SELECT '{{ today() }}' AS day FROM orders";
  addTemplate(session, text, ["orders"]);
  addCell(session, { name: "below", sql: "FROM model" });
  session.edit({ kind: "rename", node: idOf(session, "orders"), name: "sales" });
  expect(getByName(session.workspace, "model")).toMatchObject({ sql: text });
  expect(inputs(session, "model")).toEqual(["sales"]);
  expect(await runStale(session)).toMatchObject({
    ran: [],
    failed: [{ name: "model", message: "It needs a macro." }],
    blocked: ["below"],
  });
  expect(await columnFacts(session.snapshot, idOf(session, "model"))).toMatchObject({ columns: [] });

  const write = (sql: string) => session.edit({ kind: "set-sql", node: idOf(session, "model"), sql });
  write("SELECT '{{ today() }}' AS day FROM sales");
  expect(status(session, "model")).toMatchObject({ state: "failed", why: "template" });
  write("-- was {{ today() }}\nSELECT 7 AS day");
  expect(inputs(session, "model")).toEqual([]);
  await runStale(session);
  expect(await rowsOf(session, "below")).toEqual([["7"]]);
  write(text);
  expect(status(session, "below")).toMatchObject({ reason: "It waits for model, which cannot run." });
});

test("both states travel in a bundle, with their history", async () => {
  const manager = await openManager();
  addWaiting(manager.session);
  addTemplate(manager.session, "def model(dbt, session): pass", ["orders"]);
  await runStale(manager.session);
  const bundle = await exportBundle(manager.session, { caches: true, history: true });
  await openBundle(manager, new File([bundle], "sent.whence.zip"));
  const { session } = manager;
  expect(await rerunHere(session)).toMatchObject({ failed: [{ name: "model" }], blocked: ["counted"] });
  expect(status(session, "orders")).toMatchObject(WAITS);
  expect(inputs(session, "model")).toEqual(["orders"]);
});
