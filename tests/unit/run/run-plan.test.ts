import { expect, test } from "vitest";
import { setCell } from "../../../src/core/commands/nodes.ts";
import { planRun } from "../../../src/core/run/run-plan.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import { openSession, rowsOf } from "../../support/session.ts";

test("a run from a node takes what is below it and what that needs, as its plan says", async () => {
  const session = await openSession();
  const from = setCell(session, "a", "SELECT 1 AS x");
  setCell(session, "side", "SELECT 2 AS y");
  setCell(session, "both_sides", "SELECT x + y FROM a, side");
  setCell(session, "below", "FROM a");
  await runStale(session);
  setCell(session, "side", "SELECT 3 AS y");
  setCell(session, "apart", "FROM side");

  expect(planRun(session.analysis, { from }).map(({ cell, condition }) => [cell.name, condition])).toEqual([
    ["a", undefined],
    ["side", undefined],
    ["both_sides", "inputs-change"],
    ["below", "inputs-change"],
  ]);
  expect((await runStale(session, { from })).ran).toEqual(["a", "side", "both_sides"]);
  expect(await rowsOf(session, "both_sides")).toEqual([["4"]]);
});

test("a plan tries a failed cell again, and says what waits for it", async () => {
  const session = await openSession();
  setCell(session, "bad", "SELECT nope");
  setCell(session, "below", "FROM bad");
  await runStale(session);
  expect(planRun(session.analysis).map(({ reason, condition }) => [reason, condition])).toEqual([
    ["It failed, and is tried again.", undefined],
    ["It waits for bad, which failed.", "input-succeeds"],
  ]);
});
