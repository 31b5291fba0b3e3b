import { expect, test } from "vitest";
import { removeLimitation, writeLimitation } from "../../../src/core/commands/limitations.ts";
import { setParameter } from "../../../src/core/commands/nodes.ts";
import { undo } from "../../../src/core/commands/undo.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { limitationsOf, planSteps } from "../../../src/features/plan/plan.ts";
import { addReport } from "../../../src/features/report/embeds/reports.ts";
import { buildChain, setCells } from "../../support/cells.ts";
import { idOf, openSession, reopen } from "../../support/session.ts";

function limitations(session: Session, name: string): string[] {
  return limitationsOf(session.analysis, idOf(session, name)).map(({ origin, text }) => `${origin.name}: ${text}`);
}

test("a limitation reaches all below its node, once, and follows the lineage", async () => {
  const session = await openSession();
  await buildChain(session);
  setCells(session, { both: "FROM invoices, total", apart: "SELECT 1" });
  addReport(session, { name: "memo", text: "{{ total.total }}" });
  writeLimitation(session, idOf(session, "northern"), 0, "Region is self-reported");
  writeLimitation(session, idOf(session, "invoices"), 0, "No credit notes");
  writeLimitation(session, idOf(session, "invoices"), 1, " ");

  const both = ["invoices: No credit notes", "northern: Region is self-reported"];
  expect(["both", "memo", "invoices", "apart"].map((name) => limitations(session, name))).toEqual([
    both,
    both,
    [both[0]],
    [],
  ]);
  setCells(session, { total: "SELECT sum(amount) AS total FROM invoices" });
  expect(limitations(await reopen(session), "memo")).toEqual([both[0]]);
});

test("typing a limitation is one step to undo, and removing it is another", async () => {
  const session = await openSession();
  await buildChain(session);
  const id = idOf(session, "invoices");
  for (const text of ["", "L", "La", "Late"]) writeLimitation(session, id, 0, text);
  removeLimitation(session, id, 0);
  expect(limitations(session, "total")).toEqual([]);
  undo(session);
  expect(limitations(session, "total")).toEqual(["invoices: Late"]);
  undo(session);
  expect(limitations(session, "total")).toEqual([]);
});

test("the Plan's steps are the tables in the order of running, with inputs from the lineage", async () => {
  const session = await openSession();
  await buildChain(session);
  setParameter(session, "rate", { type: "number", text: "2" });
  setCells(session, { total: "SELECT sum(amount) * getvariable('rate') FROM northern" });
  addReport(session);
  expect(planSteps(session.analysis).map(({ inputs, output }) => [inputs, output.name])).toEqual([
    [["invoices.csv"], "invoices"],
    [["invoices"], "northern"],
    [["northern", "rate"], "total"],
  ]);
});
