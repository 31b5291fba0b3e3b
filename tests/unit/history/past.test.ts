import { expect, test, vi } from "vitest";
import { setCell, setParameter } from "../../../src/core/commands/nodes.ts";
import { resolveReport } from "../../../src/features/report/embeds/resolve.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import { viewableNode } from "../../../src/core/viewable.ts";
import { statusOf } from "../../../src/model/freshness/freshness.ts";
import { whatChanged } from "../../../src/model/history/changes.ts";
import { lastRunWhereDiffered, runsOffering } from "../../../src/model/history/earlier.ts";
import { LiveSession } from "../../../src/ui/base/live.svelte.ts";
import { idOf, openSession, reopen, rowsOf, testHost } from "../../support/session.ts";
import { firstMonth, nextMonth, pastOf } from "./month.ts";

test("a past run is rebuilt from its files and SQL, and leaves the present and storage alone", async () => {
  let session = await openSession();
  const july = await firstMonth(session);
  setCell(session, "total", "SELECT sum(amount) * 2 AS total FROM orders");
  await nextMonth(session, 20);
  await nextMonth(session, 30);
  session = await reopen(session);
  const state = session.state.value;
  const commit = vi.spyOn(session.host.database, "commit");

  const past = await pastOf(session, july);
  expect(await rowsOf(past, "total")).toEqual([["15"]]);
  expect((await resolveReport(past, "{{ total.total }}")).errors).toEqual([]);
  const shown = LiveSession.of(session).ofPast(session.snapshot.openPast(july));
  expect(() => setCell(shown.session, "total", "SELECT 1")).toThrow(/is history/);
  await session.saver.saved();
  expect(commit).not.toHaveBeenCalled();
  expect(session.state.value).toBe(state);
  expect(session.tables.find(viewableNode(past, idOf(past, "total")).info.version)).toBeUndefined();
  expect(await rowsOf(session, "total")).toEqual([["70"]]);
});

test("a borrowed table outlasts the live one, and leaves the engine with the last handle", async () => {
  const session = await openSession();
  const july = await firstMonth(session);
  const [first, second] = [session.snapshot.openPast(july), session.snapshot.openPast(july)];
  expect(second.snapshot).toBe(first.snapshot);
  const total = viewableNode(first.snapshot, idOf(session, "total"));
  const table = await total.open();
  expect(table).toBe(session.tables.find(total.info.version));
  const read = () => session.host.engine.query(`SELECT c0::VARCHAR FROM ${table.data}`);

  await nextMonth(session, 20);
  await first.close();
  await first.close();
  expect(await read()).toEqual([["15"]]);
  await second.close();
  await expect(read()).rejects.toThrow(/There is no/);
});

test("past runs close with the live session", async () => {
  const session = await openSession();
  const july = await firstMonth(session);
  const past = session.snapshot.openPast(july);
  const { data } = await viewableNode(past.snapshot, idOf(session, "total")).open();
  await session.close();
  await expect(session.host.engine.query(`FROM ${data}`)).rejects.toThrow(/There is no/);
  await expect(async () => session.snapshot.openPast(july)).rejects.toMatchObject({ code: "closed" });
});

test("a past run keeps its date and its clock", async () => {
  let now = new Date(2026, 6, 31, 23, 30);
  const session = await openSession(testHost({ now: () => now }));
  const id = setCell(session, "day", "SELECT current_date AS day");
  const july = (await runStale(session)).id;
  now = new Date(2026, 7, 31, 9, 0);
  await runStale(session);

  const past = await pastOf(session, july);
  expect(statusOf(past.latest().analysis, id)).toEqual({ state: "fresh" });
  expect(await rowsOf(past, "day")).toEqual([["2026-07-31"]]);
});

test("a random result is kept, though it was replaced before it was stored and caches are cleared", async () => {
  let session = await openSession();
  const id = setCell(session, "draw", "SELECT random() AS x FROM range(200)");
  const first = (await runStale(session)).id;
  const drawn = await rowsOf(session, "draw");
  await runStale(session, { from: id });
  await runStale(session, { from: id });
  await session.saver.saved();
  await session.saver.clearCaches();
  session = await reopen(session);
  expect(await rowsOf(await pastOf(session, first), "draw")).toEqual(drawn);
});

test("a result that was stale then says so, and an unknown run is refused", async () => {
  const session = await openSession();
  const july = await firstMonth(session);
  const id = setCell(session, "total", "SELECT 1 AS total");
  const partial = (await runStale(session, { target: setCell(session, "other", "SELECT 2") })).id;
  await runStale(session);

  const past = await pastOf(session, partial);
  await expect(rowsOf(past, "total")).rejects.toMatchObject({ code: "stale-then" });
  await expect(rowsOf(past, "total")).rejects.toMatchObject({ code: "stale-then" });
  expect(runsOffering(session.state.value.runs, id).map((run) => run.id)).not.toContain(partial);
  expect(lastRunWhereDiffered(session.state.value.runs, session.analysis, id)?.id).toBe(july);
  await expect(async () => session.snapshot.openPast("nothing")).rejects.toMatchObject({ code: "unknown-run" });
});

test("a cancelled run and one with a failure are kept too", async () => {
  const session = await openSession();
  const id = setCell(session, "broken", "SELECT error('no')");
  const cancelled = await runStale(session, { signal: AbortSignal.abort() });
  const failed = await runStale(session);
  expect(statusOf((await pastOf(session, cancelled.id)).analysis, id).state).toBe("stale");
  expect(statusOf((await pastOf(session, failed.id)).analysis, id).state).toBe("failed");
});

test("a run records what had changed, and neither a rename nor a reload is a change", async () => {
  let session = await openSession();
  const changes = () => whatChanged(session.state.value.runs.at(-1)!).map(({ kind, name }) => `${kind} ${name}`);
  setParameter(session, "rate", { type: "number", text: "1" });
  const spare = setCell(session, "spare", "SELECT 1");
  await firstMonth(session);
  expect(changes()).toEqual(["added rate", "added spare", "added orders", "added total"]);

  setParameter(session, "rate", { type: "number", text: "2" });
  setCell(session, "total", "SELECT max(amount) AS total FROM orders");
  session.edit({ kind: "remove", node: spare });
  await nextMonth(session, 20);
  expect(changes()).toEqual(["parameter rate", "files orders", "sql total", "gone spare"]);

  session = await reopen(session);
  session.edit({ kind: "rename", node: idOf(session, "orders"), name: "sales" });
  await runStale(session);
  expect(changes()).toEqual([]);
});
