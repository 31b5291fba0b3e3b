import { strFromU8, strToU8 } from "fflate";
import { expect, test, vi } from "vitest";
import { pinRun } from "../../../src/features/history/pins.ts";
import { setCell } from "../../../src/core/commands/nodes.ts";
import { rerunHere } from "../../../src/core/run/rerun-here.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import { exportBundle, openBundle } from "../../../src/features/exchange/bundle/commands.ts";
import { statusOf } from "../../../src/model/freshness/freshness.ts";
import { lastRunWhereDiffered } from "../../../src/model/history/earlier.ts";
import { markOf } from "../../../src/model/received.ts";
import { altered, entriesOf } from "../../support/bundle.ts";
import { idOf, openManager, openSession, reopen, rowsOf } from "../../support/session.ts";
import { firstMonth, nextMonth, pastOf } from "./month.ts";

async function twoMonths() {
  const sender = await openSession();
  const draw = setCell(sender, "draw", "SELECT random() AS x");
  const july = await firstMonth(sender);
  const drawn = await rowsOf(sender, "draw");
  pinRun(sender, july, "July close");
  await runStale(sender, { from: draw });
  const august = await nextMonth(sender, 20);
  return { sender, july, august, drawn };
}

async function opened(bundle: File) {
  const manager = await openManager();
  await openBundle(manager, bundle);
  return manager.session;
}

test.each([true, false])("a received history opens, fresh and marked (caches: %s)", async (caches) => {
  const { sender, july, august, drawn } = await twoMonths();
  const bundle = await exportBundle(sender, { caches });
  // The sender shares the engine, and would write its caches in the meantime.
  await sender.saver.saved();
  const connections = vi.spyOn(sender.host.engine, "withConnection");
  const session = await reopen(await opened(bundle));
  expect(connections).not.toHaveBeenCalled();
  connections.mockRestore();

  const past = await pastOf(session, july);
  const { nodes } = past.workspace;
  expect(nodes.map(({ id }) => statusOf(past.analysis, id).state)).toEqual(["fresh", "fresh", "fresh"]);
  expect(nodes.map((node) => markOf(node, past.analysis.outcomes))).toEqual(["sender", "sender", "derived"]);
  expect(await rowsOf(past, "total")).toEqual([["15"]]);
  expect(await rowsOf(past, "draw")).toEqual(drawn);

  await rerunHere(session);
  await session.saver.saved();
  expect(await rowsOf(await pastOf(session, august), "total")).toEqual([["25"]]);
  const { runs } = session.state.value;
  const previous = (name: string) => lastRunWhereDiffered(runs, session.analysis, idOf(session, name))?.id;
  expect(previous("orders")).toBe(runs[1].id);
  // Without the sender's table, nothing shows that the rows are the same.
  expect(previous("total")).toBe(caches ? runs[1].id : august);

  const passedOn = await opened(await exportBundle(session, { caches }));
  expect(await rowsOf(await pastOf(passedOn, july), "draw")).toEqual(drawn);
});

test("a bundle without history holds no run, and no earlier file or table", async () => {
  const { sender, july } = await twoMonths();
  const bundle = await exportBundle(sender, { history: false });
  const entries = await entriesOf(bundle);
  const under = (folder: string) => Object.keys(entries).filter((path) => path.startsWith(folder));
  expect(under("files/").map((path) => strFromU8(entries[path]))).toEqual(["id,amount\n1,20\n2,5\n"]);
  expect(under("caches/")).toHaveLength(3);

  const session = await opened(bundle);
  expect(session.state.value.runs).toEqual([]);
  await expect(async () => session.snapshot.openPast(july)).rejects.toMatchObject({ code: "unknown-run" });
});

test("a history that is damaged is refused with the cause", async () => {
  const bundle = await exportBundle((await twoMonths()).sender);
  const source = (run) => run.snapshot.workspace.nodes.find(({ kind }) => kind === "source");
  const cases: [RegExp, (runs) => unknown][] = [
    [/orders.csv, which orders reads, is missing/, ([july]) => (source(july).files[0].sha256 = "0".repeat(64))],
    [/cannot have the type/, ([july]) => (source(july).table.columns[0].type = "INT, x INT")],
    [/two accounts/, (runs) => (source(runs[0]).table.version = source(runs[2]).table.version)],
    [/the one before it lacks/, ([july]) => delete july.snapshot],
    [/two runs share an id/, (runs) => (runs[1].id = runs[0].id)],
    [/no such time/, ([july]) => (july.clock = "2026-13-40 00:00:00.000")],
    [/cannot be a name/, ([july]) => (july.pin = "two\nlines")],
  ];
  const manager = await openManager();
  for (const [cause, change] of cases) {
    const damaged = await altered(bundle, (_, entries) => {
      const runs = JSON.parse(strFromU8(entries["runs.json"]));
      change(runs);
      entries["runs.json"] = strToU8(JSON.stringify(runs));
    });
    await expect(openBundle(manager, damaged)).rejects.toThrow(cause);
  }
});
