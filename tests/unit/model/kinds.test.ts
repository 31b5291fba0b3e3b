import { expect, test } from "vitest";
import { comparableText } from "../../../src/model/edits/present-names.ts";
import { applyEdit } from "../../../src/model/edits/edit.ts";
import { analyse } from "../../../src/model/freshness/analyse.ts";
import { isReadable, tableOf, versionOf } from "../../../src/model/kinds.ts";
import { originOf } from "../../../src/model/origins.ts";
import { computedTable, mayStandFor, trustIn } from "../../../src/model/received.ts";
import { emptyWorkspace, newCell, newReport, newWaitingSource, type Node } from "../../../src/model/workspace.ts";

const orders = newWaitingSource("orders", [{ name: "amount", type: "BIGINT" }]);
const rate: Node = { kind: "parameter", id: "r", name: "rate", description: "", value: { type: "text", text: "a" } };
const total = newCell("total", "SELECT getvariable('rate'), getvariable('orders') FROM orders, rate, memo");
const memo = newReport("memo", "{{ total.amount }} at {{ rate }}, as in {{ memo }}");
const workspace = { ...emptyWorkspace("Close", new Date(0)), nodes: [orders, rate, total, memo] };

test("a node is an input only where it is read in the way that its kind allows", () => {
  const { inputs } = analyse(workspace, {}, "2026-07-31").graph;
  expect(inputs.get(total.id)).toEqual([orders.id, rate.id]);
  expect(inputs.get(memo.id)).toEqual([total.id, rate.id]);
  expect(workspace.nodes.filter(isReadable)).toEqual([orders, rate, total]);
});

test("a waiting source has no table and no version, and blocks its readers", () => {
  expect([originOf(orders), tableOf(orders, {}), versionOf(orders, {})]).toEqual(["waiting", undefined, undefined]);
  expect(analyse(workspace, {}, "2026-07-31").statuses.get(memo.id)).toEqual({
    state: "blocked",
    origin: orders.id,
    reason: "orders is waiting for a file.",
  });
});

test("an earlier report reads as today's where two nodes have only swapped names", () => {
  const renames = [
    [rate.id, "aside"],
    [total.id, "rate"],
    [rate.id, "total"],
  ];
  const before = { ...workspace, nodes: [rate, { ...total, sql: "SELECT 1" }, memo] };
  const now = renames.reduce((each, [node, name]) => applyEdit(each, { kind: "rename", node, name }), before);
  expect(now.nodes[2]).toMatchObject({ text: comparableText(memo, before, now) });
  expect(comparableText(memo, before, now)).toContain("rate.amount");
});

test("a mark passes to all that is computed from it, and is never proof", () => {
  const { table } = orders;
  const sent = { ...table, received: "sender" as const };
  const derived = computedTable(table, [table, undefined, sent]);
  expect([derived.received, computedTable(table, [derived]).received]).toEqual(["derived", "derived"]);
  expect(computedTable(sent, [table])).not.toHaveProperty("received");
  expect(mayStandFor(sent, derived)).toBe(false);

  const untrusted = { isOwn: false, mayRebuild: false, mayRunUnasked: false, isProof: false };
  expect([trustIn(sent), trustIn({ received: true })]).toEqual([untrusted, untrusted]);
  expect(trustIn(derived)).toEqual({ isOwn: true, mayRebuild: true, mayRunUnasked: true, isProof: false });
  expect(trustIn(table).isProof).toBe(true);
});
