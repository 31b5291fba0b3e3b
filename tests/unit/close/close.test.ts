import { expect, test } from "vitest";
import { createWhence } from "../../../src/app/scripting/whence.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import { closePeriod, plainObstacle } from "../../../src/features/close/close.ts";
import {
  isOverdue,
  newFilesOf,
  periodLabel,
  periodStart,
  proposedName,
  unmovedParameters,
} from "../../../src/features/close/period.ts";
import { rerunAndJudge } from "../../../src/features/close/trust.ts";
import { exportBundle, openBundle } from "../../../src/features/exchange/bundle/commands.ts";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { appendFile, replaceFile } from "../../../src/features/sources/next-file/next-file.ts";
import { arrivalOf, habitIn } from "../../../src/features/workspaces/arrival.ts";
import { habitOf } from "../../../src/model/history/habit.ts";
import { differing } from "../../../src/model/received.ts";
import { asKind, getByName } from "../../../src/model/workspace.ts";
import { altered, cachePath } from "../../support/bundle.ts";
import { setCells } from "../../support/cells.ts";
import { openManager, textFile } from "../../support/session.ts";

const sales = (month: string, amount: number) => textFile(`sales ${month}.csv`, `item,amount\ntea,${amount}\n`);
const sourceIn = (session) => asKind(session.workspace.nodes[0], "source");
const runsOf = (session) => session.state.value.runs;
const pinsOf = (session) => runsOf(session).map(({ pin }) => pin);

async function july() {
  const manager = await openManager();
  const { session } = manager;
  const [{ id, source }] = await addFile(session, sales("2026-07", 7));
  setCells(session, { total: `SELECT sum(amount) AS total FROM "${source}"` });
  await runStale(session);
  return { manager, session, id };
}

test("closing pins the last run, is refused while a cell is stale, and never renames a pin", async () => {
  const { session, id } = await july();
  await closePeriod(session, "July");
  await closePeriod(session, "July again");
  expect(pinsOf(session)).toEqual(["July", "July again"]);
  await replaceFile(session, id, sales("2026-08", 8));
  await expect(closePeriod(session, "August")).rejects.toThrow("cannot be closed yet");
  expect(runsOf(session)).toHaveLength(2);
});

test("what was edited after the last run is in the closed period", async () => {
  const { session, id } = await july();
  session.edit({ kind: "rename", node: id, name: "takings" });
  await closePeriod(session, "July");
  expect(runsOf(session).at(-1)).toMatchObject({ pin: "July" });
  expect(runsOf(session).at(-1).snapshot.workspace.nodes[0].name).toBe("takings");
});

test("a file is new by its bytes, and names the period", async () => {
  const { session, id } = await july();
  const start = () => periodStart(runsOf(session));
  const name = () => proposedName(session.workspace, runsOf(session), start());
  expect(newFilesOf(start(), sourceIn(session))).toBeUndefined();
  await closePeriod(session, name());
  expect(name()).toBe("July 2026 close 2");
  await replaceFile(session, id, sales("2026-08", 7));
  expect(newFilesOf(start(), sourceIn(session))).toEqual([]);
  await appendFile(session, id, sales("2026-09", 9));
  expect(newFilesOf(start(), sourceIn(session))).toMatchObject([{ name: "sales 2026-09.csv" }]);
  expect(name()).toBe("September 2026 close");
});

test("a source's habit comes from a new period's file, and not from a corrected one", async () => {
  const { session, id } = await july();
  const after = async (take, file) => {
    await take(session, id, file);
    await runStale(session);
    return habitOf(runsOf(session), sourceIn(session));
  };
  expect(await after(replaceFile, sales("2026-07 v2", 1))).toBeUndefined();
  expect(await after(replaceFile, sales("2026-08", 8))).toBe("replace");
  expect(await after(appendFile, sales("2026-09", 9))).toBe("append");
});

test("a new file given before the rerun is no difference from the sender, and stays new in a handover", async () => {
  const { manager, session: sender, id } = await july();
  await openBundle(manager, await exportBundle(sender, { handover: true }));
  const { session } = manager;
  const received = await arrivalOf(session);
  await replaceFile(session, id, sales("2026-08", 8));
  expect((await rerunAndJudge(session))?.sentence).toContain("none of the sender's could be compared");
  expect(differing(session.workspace.nodes, session.analysis.outcomes)).toEqual([]);
  expect(newFilesOf(periodStart(runsOf(session), received), sourceIn(session))).toHaveLength(1);
});

test("a handover carries how a source is fed, also when it is handed on, and leaves no guess where it cannot", async () => {
  const { manager, session: author, id } = await july();
  const handOver = async () => {
    await openBundle(manager, await exportBundle(manager.session, { handover: true }));
    return habitIn(manager.session, sourceIn(manager.session));
  };
  expect(await habitIn(author, sourceIn(author))).toBeUndefined();
  expect(await handOver()).toBe("unclear");
  await runStale(manager.session);
  await replaceFile(manager.session, id, sales("2026-08", 8));
  await runStale(manager.session);
  expect([await handOver(), await handOver()]).toEqual(["replace", "replace"]);
});

test("in a handover, a month that nobody has moved on is noticed, and does not name the period", async () => {
  const { manager, session: author, id } = await july();
  await createWhence(Promise.resolve(manager)).setParameter("month", "2026-07");
  await openBundle(manager, await exportBundle(author, { handover: true }));
  const { session } = manager;
  await replaceFile(session, id, sales("2026-08", 8));
  const start = periodStart(runsOf(session), await arrivalOf(session));
  expect(unmovedParameters(session.workspace, start)).toMatchObject([{ name: "month" }]);
  expect(proposedName(session.workspace, runsOf(session), start)).toBe("August 2026 close");
});

test("a sender's rows that cannot be read are not called the same", async () => {
  const { manager, session: sender } = await july();
  const bundle = await altered(await exportBundle(sender), (manifest, entries) => {
    entries[cachePath(manifest, "total")].fill(0, 4096);
  });
  await openBundle(manager, bundle);
  expect((await rerunAndJudge(manager.session))?.sentence).toContain("none of the sender's could be compared");
});

test.each([true, false])("a new file does not set off a sender's query check (evaluated there: %s)", async (hasRun) => {
  const { manager, session: sender, id } = await july();
  const source = sourceIn(sender);
  const rule = { kind: "query", title: "", sql: `FROM "${source.name}" WHERE amount < 0` } as const;
  sender.edit({ kind: "annotate", node: id, changes: { checks: [{ id: "own", rule, severity: "warn" }] } });
  if (hasRun) await runStale(sender);
  await openBundle(manager, await exportBundle(sender, { handover: true }));
  await replaceFile(manager.session, id, sales("2026-08", 8));
  expect(runsOf(manager.session)).toEqual([]);
  await runStale(manager.session);
  expect(runsOf(manager.session)[0].checks).toMatchObject([{ outcome: "passed" }]);
  await replaceFile(manager.session, id, sales("2026-09", -9));
  expect(runsOf(manager.session)[1].checks).toMatchObject([{ outcome: "failed" }]);
});

test.each([
  ["SELECT 'n/a'::DECIMAL(9,2)", "the value “n/a”"],
  ["SELECT 'n/a'::INT", "the value “n/a”"],
  ["SELECT 'soon'::DATE", "the value “soon”"],
  ["SELECT net FROM total", "the column net"],
  ["SELECT sum('a'::VARCHAR)", "its author"],
])("the failure of %s is told without SQL or types", async (sql, words) => {
  const { session } = await july();
  setCells(session, { faulty: sql });
  await runStale(session);
  const told = plainObstacle(session.analysis, getByName(session.workspace, "faulty"));
  expect(told).toContain(words);
  expect(told).not.toMatch(/[A-Z]{3}/);
});

test("a file is overdue once another has come, if its source had one in the period before", async () => {
  const { session, id } = await july();
  const fees = (month: string) => textFile(`fees ${month}.csv`, `fee\n${month.slice(5)}.50\n`);
  const [{ id: feesId }] = await addFile(session, fees("2026-07"));
  await addFile(session, textFile("budget.csv", "planned\n100\n"));
  const overdue = () =>
    session.workspace.nodes
      .filter((node) => node.kind === "source" && isOverdue(session.workspace, periodStart(runsOf(session)), node))
      .map((node) => node.id);
  await closePeriod(session, "July");
  expect(overdue()).toEqual([]);
  await replaceFile(session, id, sales("2026-08", 8));
  await replaceFile(session, feesId, fees("2026-08"));
  await runStale(session);
  await closePeriod(session, "August");
  await closePeriod(session, "August again");
  expect(overdue()).toEqual([]);
  await replaceFile(session, id, sales("2026-09", 9));
  expect(overdue()).toEqual([feesId]);
});

test("an export is labelled by its pin, or by a period that no parameter contradicts", async () => {
  const { manager, session, id } = await july();
  const label = () => periodLabel(session.workspace, periodStart(runsOf(session)));
  expect(label()).toBe("July 2026");
  const whence = createWhence(Promise.resolve(manager));
  await whence.setParameter("month", "2026-07");
  await closePeriod(session, "Signed off");
  expect(label()).toBe("Signed off");
  await appendFile(session, id, sales("2026-08", 8));
  expect(label()).toBeUndefined();
  await whence.setParameter("month", "2026-08");
  expect(label()).toBe("August 2026");
});
