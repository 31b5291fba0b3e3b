import { asTableNode } from "../../../src/model/kinds.ts";
import { describe, expect, test } from "vitest";
import type { Whence } from "../../../src/app/scripting/api.ts";
import { createWhence } from "../../../src/app/scripting/whence.ts";
import { cardsOf } from "../../../src/model/cards.ts";
import { checksOf } from "../../../src/model/checks/list.ts";
import { verdictOf } from "../../../src/model/freshness/verdict.ts";
import { FORMAT } from "../../../src/model/format/format.ts";
import { whatChanged } from "../../../src/model/history/changes.ts";
import { isKept } from "../../../src/model/history/kept.ts";
import { bundleFixture, storageFixture } from "../../fixtures/read.ts";
import { openManager, rowsOf, testHost } from "../../support/session.ts";

// With no reader, and no SQL run, the rows can only have come from the stored cache files.
const NO_READER = { start: () => expect.unreachable("a source was read again") };

async function expectWhole(whence: Whence, received: "sender" | undefined) {
  expect((await whence.nodes()).map((node) => [node.name, node.state, node.received])).toEqual([
    ["orders", "fresh", received],
    ["rate", "fresh", undefined],
    ["northern", "fresh", received],
    ["total", "fresh", received],
    ["broken", "failed", undefined],
    ["memo", "fresh", undefined],
    ["unrun", "stale", undefined],
    ["region", "fresh", undefined],
    ["cutoff", "fresh", undefined],
  ]);
  expect((await whence.rows("orders")).rows.map(String)).toEqual(["1,north,100.10", "2,south,20.25", "3,north,0.65"]);
  expect((await whence.rows("total")).rows).toEqual([["201.50"]]);
  expect(await whence.runs()).toMatchObject([
    { failed: [] },
    { ran: ["northern", "total"], failed: [{ name: "broken" }] },
  ]);
}

describe.each(Array.from({ length: FORMAT }, (_, i) => i + 1))("format %i", (format) => {
  test("its bundle opens whole, and its files give the same figures", async () => {
    const whence = createWhence(openManager());
    await whence.openBundle(bundleFixture(format));
    await expectWhole(whence, "sender");
    expect(await whence.rerunHere()).toMatchObject({ ran: ["northern", "total", "unrun"], differed: [] });
    expect((await whence.rows("unrun")).rows).toEqual([["201.50"]]);
  });

  test("its notes and settings are kept, but a bundle has no scratch query and reruns nothing", async () => {
    const manager = await openManager(testHost({ database: await storageFixture(format) }));
    const own = manager.session.workspace;
    await createWhence(Promise.resolve(manager)).openBundle(bundleFixture(format));
    const received = manager.session.workspace;
    for (const workspace of [own, received]) {
      const cards = cardsOf(workspace).map((card) => (card.kind === "note" ? card.text : card.name));
      expect(cards.join()).toBe("orders,rate,# North only,northern,total,broken,memo,unrun,The end,region,cutoff");
      expect(workspace.collapsed).toEqual([workspace.nodes[0].id]);
      expect(workspace.nodes.at(-2)).toMatchObject({ value: { type: "choice", choices: ["north", "south"] } });
    }
    expect(own).toMatchObject({ autoRun: true, scratch: { sql: "FROM total", history: [{ sql: "FROM orders" }] } });
    expect(received).toMatchObject({ autoRun: false, scratch: { sql: "", history: [] } });
  });

  test("its Plan, report, annotations and verdicts are kept, and a bundle's verdicts are the sender's", async () => {
    const manager = await openManager(testHost({ database: await storageFixture(format) }));
    const own = manager.session.analysis;
    await createWhence(Promise.resolve(manager)).openBundle(bundleFixture(format));
    for (const [analysis, received] of [
      [own, undefined],
      [manager.session.analysis, "sender"],
    ] as const) {
      const { nodes, plan } = analysis.workspace;
      expect(plan).toMatchObject({
        question: "How much?",
        definitions: [{ metric: "Total" }],
        limitations: ["Unaudited"],
      });
      expect(nodes[0]).toMatchObject({
        grain: ["id"],
        limitations: ["No refunds"],
        checks: [{ rule: { days: 36_500 } }],
      });
      expect(nodes[2]).toMatchObject({ chart: { series: "region", format: { currency: "CHF", parentheses: true } } });
      expect(nodes[3]).toMatchObject({ grain: [] });
      expect(nodes[5]).toMatchObject({ text: "The north gave {{ total.total | currency CHF }}." });
      const northern = asTableNode(nodes[2]);
      const verdicts = checksOf(northern).map((check) => verdictOf(analysis, northern, check));
      expect(verdicts.map(({ state }) => state).join()).toBe("passed,passed,failed,passed,passed,passed,passed");
      expect([verdicts[2].count, verdicts[2].received]).toEqual([2, received]);
    }
  });

  test("its pinned run opens with the file and SQL of its time", async () => {
    const manager = await openManager(testHost({ database: await storageFixture(format) }));
    for (const isReceived of [false, true]) {
      if (isReceived) await createWhence(Promise.resolve(manager)).openBundle(bundleFixture(format));
      const [june, july] = manager.session.state.value.runs.filter(isKept);
      expect(june.pin).toBe("June close");
      expect(whatChanged(july).map(({ kind }) => kind)).toEqual(["files", "sql", "added", "added"]);
      expect(await rowsOf(manager.session.snapshot.openPast(june.id).snapshot, "total")).toEqual([["70.05"]]);
      expect(await rowsOf(manager.session.snapshot.openPast(july.id).snapshot, "total")).toEqual([["201.50"]]);
    }
  });

  test("its storage opens whole, from its cache files", async () => {
    const whence = createWhence(openManager(testHost({ database: await storageFixture(format), reader: NO_READER })));
    await expectWhole(whence, undefined);
    await whence.setParameter("rate", 3);
    await whence.setCell("northern", "FROM orders");
    await whence.run();
    expect((await whence.rows("total")).rows).toEqual([["363.00"]]);
    await whence.openWorkspace("July 2");
    await expectWhole(whence, "sender");
  });
});
