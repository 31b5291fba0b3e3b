import fc from "fast-check";
import { expect, test } from "vitest";
import { analyse } from "../../../src/model/freshness/analyse.ts";
import type { Rule } from "../../../src/model/check.ts";
import { allChecks } from "../../../src/model/checks/list.ts";
import { checkEvidence } from "../../../src/model/freshness/verdict.ts";
import { applyEdit, type Edit } from "../../../src/model/edits/edit.ts";
import { presentEvidence, type Analysis } from "../../../src/model/freshness/freshness.ts";
import type { Outcome } from "../../../src/model/outcomes.ts";
import { parameterValue } from "../../../src/model/parameter.ts";
import { discoveryBasis } from "../../../src/model/graph/references.ts";
import { findByName, findNode, nodesOfKind, type Node } from "../../../src/model/workspace.ts";
import { analysisOf, cell, source } from "../ui/workspaces.ts";

const CELLS = ["a", "b", "c", "d"];
const CLOCK = "2026-07-31 09:00:00.000";

function rate(value: number): Node {
  return { kind: "parameter", id: "rate", name: "rate", description: "", value: parameterValue("number", `${value}`) };
}

function base(day: number): Node {
  const node = source("base", "base.csv");
  return { ...node, files: node.files.map((file) => ({ ...file, importedAt: `2026-07-1${day}T12:00:00Z` })) };
}

function start(): Analysis {
  const report: Node = { kind: "report", id: "report", name: "report", description: "", text: "{{ d.v1 }} {{ rate }}" };
  const chain = CELLS.map((name, at) => cell(name, `FROM ${CELLS[at - 1] ?? "base"}`));
  return analysisOf(report, base(0), rate(0), ...chain);
}

type Step = (last: Analysis) => Partial<Analysis>;

function edit(change: Edit): Step {
  return ({ workspace }) => ({ workspace: applyEdit(workspace, change) });
}

function record({ outcomes }: Analysis, id: string, changes: Outcome) {
  return { outcomes: { ...outcomes, [id]: { ...outcomes[id], ...changes } } };
}

function run(id: string, version: number): Step {
  return (last) => {
    const table = { version: `v${version}`, columns: [{ name: `v${version}`, type: "INTEGER" }], rowCount: 1 };
    const evidence = presentEvidence(last, findNode(last.workspace, id) as never);
    const result = { table, evidence, clock: CLOCK, startedAt: "", durationMs: 1, repeatable: true, collated: false };
    return record(last, id, { result, failure: undefined });
  };
}

function evaluate(state: "passed" | "failed"): Step {
  return (last) => {
    const verdicts = allChecks(last.workspace).map((placed) => {
      const { node, check } = placed;
      const evidence = checkEvidence(last, placed);
      const checks = [{ check: check.id, evidence, finding: { state, count: 0 }, clock: CLOCK, startedAt: "" }];
      return [node.id, { ...last.outcomes[node.id], checks }];
    });
    return { outcomes: { ...last.outcomes, ...Object.fromEntries(verdicts) } };
  };
}

function after(last: Analysis, step: Step): Analysis {
  const { workspace, outcomes, today } = { ...last, ...step(last) };
  return analyse(workspace, outcomes, today, last);
}

const id = fc.constantFrom(...CELLS);
const table = fc.constantFrom("base", ...CELLS);
const bit = fc.nat(1);
const sql = fc
  .tuple(table, fc.constantFrom("", " -- note", " WHERE getvariable('rate')", " WHERE today()", ", base"))
  .map(([from, rest]) => `FROM ${from}${rest}`);
const rule = fc.oneof<fc.Arbitrary<Rule>[]>(
  fc.constant({ kind: "file-age", days: 5 }),
  sql.map((text) => ({ kind: "query", title: "", sql: text })),
);

const fail = (node: string): Step => {
  return (last) => {
    const evidence = presentEvidence(last, findNode(last.workspace, node) as never);
    return record(last, node, { failure: { evidence, message: "It failed." } });
  };
};
const discover = ([node, name]: string[]): Step => {
  return (last) => {
    const basis = discoveryBasis(last.workspace, findNode(last.workspace, node) as never);
    return record(last, node, { discovered: { basis, names: [name] } });
  };
};
const rename = ([node, name]: string[]): Step => {
  return (last) => (findByName(last.workspace, name) ? {} : edit({ kind: "rename", node, name })(last));
};
const runAll: Step = (last) =>
  nodesOfKind(last.workspace, "cell").reduce((now, each) => after(now, run(each.id, 1)), last);

const steps = fc.oneof<fc.Arbitrary<Step>[]>(
  fc.tuple(id, sql).map(([node, text]) => edit({ kind: "set-sql", node, sql: text })),
  fc.tuple(id, bit).map(([node, version]) => run(node, version)),
  fc.constant(runAll),
  id.map(fail),
  fc.tuple(id, table).map(discover),
  fc.tuple(id, fc.constantFrom("other", ...CELLS)).map(rename),
  fc.tuple(id, fc.nat(6)).map(([node, to]) => edit({ kind: "move", node, to })),
  fc.tuple(table, fc.option(rule)).map(([node, each]) => {
    const checks = each ? [{ id: "check", rule: each, severity: "block" as const }] : undefined;
    return edit({ kind: "annotate", node, changes: { checks } });
  }),
  fc.constantFrom(evaluate("passed"), evaluate("failed")),
  bit.map((value) => edit({ kind: "replace", node: rate(value) })),
  bit.map((day) => edit({ kind: "replace", node: base(day) })),
  fc.constantFrom("2026-07-31", "2026-08-01").map((today) => () => ({ today })),
);

test("an analysis that builds on the last equals one made from nothing, in the same order", () => {
  const spelt = ({ graph, gates, statuses }: Analysis): string =>
    JSON.stringify({ graph, gates, statuses }, (_, part) => (part instanceof Map ? [...part] : part));
  fc.assert(
    fc.property(fc.array(steps, { minLength: 30, maxLength: 40 }), (history) => {
      let now = start();
      for (const step of history) {
        now = after(now, step);
        expect(spelt(now)).toBe(spelt(analyse(now.workspace, now.outcomes, now.today)));
      }
    }),
    { seed: 7, numRuns: 400 },
  );
});

test("what a keystroke or a finished cell leaves as it was stays the same object", () => {
  const fresh = after(start(), runAll);
  const typed = after(fresh, edit({ kind: "set-sql", node: "b", sql: "FROM a WHERE 1" }));
  expect(typed.graph).toBe(fresh.graph);
  expect(typed.statuses.get("d")).toMatchObject({ why: "upstream-stale" });

  const typedOn = after(typed, edit({ kind: "set-sql", node: "b", sql: "FROM a WHERE 12" }));
  expect(typedOn.statuses).toBe(typed.statuses);

  const ran = after(typedOn, run("b", 0));
  expect(ran.graph).toBe(fresh.graph);
  expect(ran.statuses.get("c")).toMatchObject({ why: "input-changed" });
  expect(ran.statuses.get("d")).toBe(typed.statuses.get("d"));
});
