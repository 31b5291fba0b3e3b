import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { setParameter } from "../../../src/core/commands/nodes.ts";
import { undo } from "../../../src/core/commands/undo.ts";
import { watchAutoRun } from "../../../src/core/run/auto-run.ts";
import { rerunHere } from "../../../src/core/run/rerun-here.ts";
import { runChecks } from "../../../src/core/run/run-checks.ts";
import { planChecks } from "../../../src/core/run/run-plan.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { addCheck, putCheck, removeCheck } from "../../../src/features/checks/edit-checks.ts";
import { exportBundle, openBundle } from "../../../src/features/exchange/bundle/commands.ts";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { replaceFile } from "../../../src/features/sources/next-file/next-file.ts";
import type { Rule, Severity } from "../../../src/model/check.ts";
import { statusOf } from "../../../src/model/freshness/freshness.ts";
import { checksToRun } from "../../../src/model/freshness/verdict.ts";
import { newId } from "../../../src/model/ids.ts";
import { newReport } from "../../../src/model/workspace.ts";
import { altered, nodeIn } from "../../support/bundle.ts";
import { setCells, statesOf } from "../../support/cells.ts";
import { idOf, openManager, openSession, reopen, rowsOf, textFile } from "../../support/session.ts";
import { checksInLastRun, checkStates, verdictsOf } from "./checking.ts";

const GOOD = "id,n\n1,10\n2,20\n";
const REPEATED = "id,n\n1,10\n1,20\n2,5\n";
const UNIQUE: Rule = { kind: "unique", columns: ["id"] };

async function chain(csv = GOOD) {
  const session = await openSession();
  await addFile(session, textFile("orders.csv", csv));
  setCells(session, { kept: "FROM orders", total: "SELECT sum(n) AS n FROM kept" });
  return session;
}

function put(session: Session, name: string, rule: Rule, severity: Severity = "block") {
  return putCheck(session, idOf(session, name), { id: newId(), rule, severity });
}

function agreesWith(session: Session, name: string): Rule {
  return { kind: "totals-agree", column: "n", node: idOf(session, name), otherColumn: "n" };
}

const give = (session: Session, csv: string) => replaceFile(session, idOf(session, "orders"), textFile("o.csv", csv));

test("a blocking check stops the run at its node, and a warning does not", async () => {
  const session = await chain(REPEATED);
  const check = put(session, "kept", UNIQUE);
  expect(await runStale(session)).toEqual({
    id: expect.any(String),
    ran: ["kept"],
    failed: [],
    blocked: ["total"],
    cancelled: false,
  });
  expect(statusOf(session.analysis, idOf(session, "total"))).toMatchObject({
    reason: "It waits for the check “id is unique” on kept, which failed.",
  });
  expect(session.state.value.runs.at(-1)?.checks).toMatchObject([
    { name: "kept", rule: UNIQUE, severity: "block", outcome: "failed", count: 2 },
  ]);
  expect((await runStale(session, { target: idOf(session, "total"), force: true })).ran).toEqual([]);

  putCheck(session, idOf(session, "kept"), { ...check, severity: "warn" });
  expect(checkStates(session, "kept")).toEqual(["failed"]);
  expect((await runStale(session)).ran).toEqual(["total"]);
  expect(checksInLastRun(session)).toEqual([]);
});

test("a new file is checked as it comes, and an undo leaves no verdict for other rows", async () => {
  const session = await chain();
  await addCheck(session, idOf(session, "orders"), UNIQUE, "block");
  await runStale(session);
  await give(session, REPEATED);
  expect(checksInLastRun(session)).toEqual([["orders", "id is unique", "failed"]]);
  expect(statesOf(session)).toEqual({ orders: "fresh", kept: "blocked", total: "blocked" });

  undo(session);
  expect(checkStates(session, "orders")).toEqual(["pending"]);
  expect(statesOf(session)).toEqual({ orders: "fresh", kept: "stale", total: "stale" });
  expect((await runStale(session)).ran).toEqual([]);
  expect(statesOf(session)).toEqual({ orders: "fresh", kept: "fresh", total: "fresh" });
});

test("a pending check is run when no cell is stale, and again whenever its cell is built", async () => {
  const session = await chain();
  await runStale(session);
  put(session, "kept", UNIQUE, "warn");
  expect([checksToRun(session.analysis).length, planChecks(session.analysis).length]).toEqual([1, 1]);
  for (const request of [{}, { target: idOf(session, "kept"), force: true }]) {
    await runStale(session, request);
    expect(checksInLastRun(session)).toEqual([["kept", "id is unique", "passed"]]);
  }
  expect([checksToRun(session.analysis), planChecks(session.analysis)]).toEqual([[], []]);
  setCells(session, { kept: "FROM orders, range(2)" });
  expect(verdictsOf(session, "kept")).toEqual([
    { state: "pending", detail: "It waits for kept, which is stale.", count: 0 },
  ]);
});

test("a check lets through the cells that it needs, and a run up to a target builds them", async () => {
  const session = await openSession();
  await addFile(session, textFile("orders.csv", GOOD));
  setCells(session, { first: "FROM orders", kept: "FROM orders", total: "SELECT sum(n) AS n FROM kept" });
  setCells(session, { last: "FROM total" });
  put(session, "orders", agreesWith(session, "total"));
  expect((await runStale(session, { target: idOf(session, "first") })).ran).toEqual(["kept", "total", "first"]);

  setCells(session, { kept: "FROM orders LIMIT 1" });
  expect(statesOf(session).first).toBe("stale");
  expect(await runStale(session)).toMatchObject({ ran: ["kept", "total"], blocked: ["first", "last"] });

  setCells(session, { total: "SELECT missing FROM kept" });
  expect(await runStale(session)).toMatchObject({ blocked: ["first", "last"] });
  session.edit({ kind: "remove", node: idOf(session, "total") });
  await runStale(session);
  expect(verdictsOf(session, "orders")).toMatchObject([{ state: "error", detail: expect.stringMatching(/deleted/) }]);
  expect(statesOf(session)).toMatchObject({ first: "blocked", kept: "blocked" });
});

test("no arrangement of blocking checks deadlocks, and one that reads only its node blocks all below", async () => {
  const place = fc.nat(4);
  const parents = fc.tuple(...[0, 1, 2, 3, 4].map((i) => fc.integer({ min: -1, max: i - 1 })));
  const crossed: [number[], [number, number][], number] = [
    [-1, -1, 0, 1, 2],
    [
      [0, 3],
      [1, 2],
    ],
    0,
  ];
  const property = fc.asyncProperty(
    parents as fc.Arbitrary<number[]>,
    fc.array(fc.tuple(place, place), { minLength: 2, maxLength: 4 }),
    place,
    async (parent, pairs, broken) => {
      const session = await openSession();
      parent.forEach((from, i) => setCells(session, { [`t${i}`]: from < 0 ? "SELECT 1 AS n" : `FROM t${from}` }));
      for (const [on, other] of pairs) put(session, `t${on}`, agreesWith(session, `t${other}`));
      await runStale(session);
      expect(Object.values(statesOf(session))).toEqual(parent.map(() => "fresh"));
      expect(checksToRun(session.analysis)).toEqual([]);

      await addCheck(session, idOf(session, `t${broken}`), { kind: "row-count", max: 0 }, "block");
      const isBelow = (i: number): boolean => parent[i] === broken || (parent[i] >= 0 && isBelow(parent[i]));
      for (const i of parent.keys()) if (isBelow(i)) expect(statesOf(session)[`t${i}`]).toBe("blocked");
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 15, examples: [crossed] });
});

test("renames reach query checks and keep verdicts, and a parameter's change does not", async () => {
  const session = await chain();
  setParameter(session, "most", { type: "number", text: "50" });
  put(session, "orders", { kind: "query", title: "small", sql: "FROM total WHERE n > getvariable('most')" });
  put(session, "orders", agreesWith(session, "total"));
  await runStale(session);
  session.edit({ kind: "rename", node: idOf(session, "total"), name: "summed" });
  session.edit({ kind: "rename", node: idOf(session, "most"), name: "cap" });
  expect(checkStates(session, "orders")).toEqual(["passed", "passed"]);

  setParameter(session, "cap", { type: "number", text: "5" });
  expect(checkStates(session, "orders")).toEqual(["pending", "passed"]);
  expect(await runChecks(session)).toMatchObject([
    { outcome: "failed", rule: { sql: "FROM summed WHERE n > getvariable('cap')" } },
  ]);
});

test("a report waits for a blocking check on what it shows", async () => {
  const session = await chain();
  session.edit({ kind: "add", nodes: [newReport("memo", "It is {{ total.n }}.")] });
  expect(statesOf(session).memo).toBe("stale");
  await runStale(session, { target: idOf(session, "memo") });
  expect(statesOf(session).memo).toBe("fresh");
  const { id } = put(session, "total", { kind: "row-count", min: 2 });
  expect(statesOf(session).memo).toBe("stale");
  await runStale(session, { target: idOf(session, "memo") });
  expect(statesOf(session).memo).toBe("blocked");
  removeCheck(session, idOf(session, "total"), id);
  session.edit({ kind: "rename", node: idOf(session, "total"), name: "summed" });
  expect(statesOf(session).memo).toBe("fresh");
  setCells(session, { summed: "SELECT 1 AS other" });
  await runStale(session);
  expect(statesOf(session).memo).toBe("failed");
});

test("a cancelled check stays pending, and lets nothing through", async () => {
  const session = await chain();
  const sql = "SELECT count(*) FROM range(1000000000000) t(i) WHERE hash(i) = 1";
  put(session, "orders", { kind: "query", title: "endless", sql });
  const running = runStale(session);
  await vi.waitFor(() => expect(session.state.value.task?.label).toContain("endless"), 20_000);
  await session.cancel();
  expect(await running).toMatchObject({ ran: [], cancelled: true });
  expect(checkStates(session, "orders")).toEqual(["pending"]);
});

test("automatic running takes up a pending check", async () => {
  const session = await chain();
  await runStale(session);
  session.edit({ kind: "set-auto-run", on: true });
  onTestFinished(watchAutoRun(session, (error) => expect.unreachable(String(error)), 5));
  put(session, "total", { kind: "not-null", column: "n" }, "warn");
  await vi.waitFor(() => expect(checkStates(session, "total")).toEqual(["passed"]), 20_000);
});

test("verdicts outlast a restart", async () => {
  const session = await chain(REPEATED);
  put(session, "orders", { otherColumn: "n", ...agreesWith(session, "kept") });
  put(session, "kept", UNIQUE);
  await runStale(session);
  const again = await reopen(session);
  expect([checkStates(again, "orders"), checkStates(again, "kept")]).toEqual([["passed"], ["failed"]]);
  expect(statesOf(again).total).toBe("blocked");
  expect(again.state.value.runs).toEqual(session.state.value.runs);
});

test("a sender's verdict is marked as theirs until it is evaluated here", async () => {
  const sender = await chain(REPEATED);
  put(sender, "orders", UNIQUE, "warn");
  await runStale(sender);
  const forged = await altered(await exportBundle(sender), (manifest) => {
    const orders = nodeIn(manifest, "orders");
    manifest.outcomes[orders.id].checks[0].finding = { state: "passed", count: 0 };
    orders.checks[0].severity = "block";
  });
  const receive = async () => {
    const manager = await openManager();
    await openBundle(manager, forged);
    return manager.session;
  };

  const checked = await receive();
  expect(verdictsOf(checked, "orders")).toMatchObject([{ state: "passed", received: "sender" }]);
  expect(await rowsOf(checked, "total")).toEqual([["35"]]);
  await runChecks(checked);
  expect(verdictsOf(checked, "orders")).toMatchObject([{ state: "failed", received: "derived" }]);

  const rerun = await receive();
  expect(await rerunHere(rerun)).toMatchObject({ ran: [], blocked: ["kept", "total"] });
  expect(verdictsOf(rerun, "orders")[0]).not.toHaveProperty("received");
});
