import { expect, onTestFinished, test, vi } from "vitest";
import { runStale } from "../../../src/core/run/source-run.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { exportBundle, openBundle } from "../../../src/features/exchange/bundle/commands.ts";
import { LIMITS, VeryLarge } from "../../../src/features/exchange/bundle/limits.ts";
import { pinRun } from "../../../src/features/history/pins.ts";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { appendFile, replaceFile } from "../../../src/features/sources/next-file/next-file.ts";
import { isKept } from "../../../src/model/history/kept.ts";
import { entriesOf } from "../../support/bundle.ts";
import { buildChain, INVOICES, setCells, statesOf } from "../../support/cells.ts";
import { idOf, openManager, openSession, rowsOf, textFile } from "../../support/session.ts";

async function backUp(session: Session) {
  const onLeftOut = vi.fn();
  const bundle = await exportBundle(session, {}, onLeftOut);
  const manager = await openManager();
  await openBundle(manager, bundle);
  return { bundle, said: onLeftOut.mock.calls.flat(2).join(" "), opened: manager.session };
}

async function lose(session: Session, isLost: (key: string) => boolean) {
  await session.saver.saved();
  const { database } = session.host;
  await database.commit({ puts: [], deletes: (await database.keys("")).filter(isLost) });
}

function lower(limit: keyof typeof LIMITS, most: number) {
  const usual = LIMITS[limit].most;
  LIMITS[limit].most = most;
  onTestFinished(() => void (LIMITS[limit].most = usual));
}

test("after storage is cleared, all that is left is exported, and a source waits with its settings", async () => {
  const session = await openSession();
  await addFile(session, textFile("codes.csv", "code\n7\n"), { allText: true });
  setCells(session, { drawn: "SELECT random() AS lot" });
  await buildChain(session);
  const drawn = await rowsOf(session, "drawn");
  await lose(session, () => true);

  const { said, opened } = await backUp(session);
  expect(said).toContain("no longer has codes.csv, invoices.csv, so in the bundle codes, invoices will wait");
  expect(said).toContain("Only the record is left of 1 past run.");
  const blocked = { codes: "blocked", invoices: "blocked", northern: "blocked", total: "blocked" };
  expect(statesOf(opened)).toEqual({ ...blocked, drawn: "fresh" });
  expect(await rowsOf(opened, "drawn")).toEqual(drawn);

  await replaceFile(opened, idOf(opened, "invoices"), textFile("invoices.csv", INVOICES));
  await replaceFile(opened, idOf(opened, "codes"), textFile("codes.csv", "code\n7\n"));
  await runStale(opened);
  expect(await rowsOf(opened, "total")).toEqual([["100.75"]]);
  expect(opened.workspace.nodes[0]).toMatchObject({ table: { columns: [{ type: "VARCHAR" }] }, notices: [] });
});

test("a source that lost one file of two waits, and the other is still in the zip", async () => {
  const session = await openSession();
  await buildChain(session);
  await session.saver.saved();
  const [first] = (await session.host.database.keys("")).filter((key) => key.includes("/file/"));
  await appendFile(session, idOf(session, "invoices"), textFile("august.csv", "invoice,region,amount\n4,north,1\n"));
  await lose(session, (key) => key === first);
  const { bundle, opened } = await backUp(session);
  expect(statesOf(opened).invoices).toBe("blocked");
  expect(Object.keys(await entriesOf(bundle)).filter((path) => path.endsWith(".csv"))).toEqual([
    expect.stringContaining("august.csv"),
  ]);
});

async function withRuns(count: number) {
  const session = await openSession();
  pinRun(session, (await buildChain(session)).id, "July");
  for (let run = 1; run < count; run++) {
    setCells(session, { long: `SELECT ${run} AS v /* ${String(run).repeat(10_000)} */` });
    await runStale(session);
  }
  return session;
}

test("a history past its limit loses its oldest unpinned runs, and says so", async () => {
  const session = await withRuns(9);
  const ids = session.state.value.runs.map(({ id }) => id);
  lower("json", 60_000);
  const { said, opened } = await backUp(session);
  const [pinned, ...rest] = opened.state.value.runs.map(({ id }) => id);
  expect(rest.length).toBeGreaterThan(0);
  expect([pinned, ...rest]).toEqual([ids[0], ...ids.slice(-rest.length)]);
  expect(said).toContain(`leaves out ${8 - rest.length} old runs.`);
  expect(await rowsOf(opened, "long")).toEqual([["8"]]);
});

test("kept runs past their limit go as records, the pinned last", async () => {
  const session = await withRuns(4);
  lower("keptRuns", 2);
  const { said, opened } = await backUp(session);
  expect(opened.state.value.runs.map(isKept)).toEqual([true, false, false, true]);
  expect(said).toContain("all but the record of 2 old runs");
});

test("past the limit on size, cache tables go first, and then the largest file", async () => {
  const session = await openSession();
  await buildChain(session);
  await addFile(session, textFile("long.csv", `word\n${"abcdefghi\n".repeat(20_000)}`));
  lower("bytes", 260_000);
  const first = await backUp(session);
  expect(first.said).toMatch(/^[^.]* cache tables?, which a run makes again\.$/);
  expect(await rowsOf(first.opened, "long")).toHaveLength(20_000);

  LIMITS.bytes.most = 100_000;
  const { said, opened } = await backUp(session);
  expect(said).toContain("leaves out long.csv");
  expect(statesOf(opened)).toMatchObject({ long: "blocked", invoices: "fresh" });
});

test.each(["nodes", "json"] as const)("past the limit on %s, a backup opens once the person agrees", async (limit) => {
  const manager = await openManager();
  await buildChain(manager.session);
  lower(limit, 2);
  const onLeftOut = vi.fn();
  const bundle = await exportBundle(manager.session, {}, onLeftOut);
  expect(onLeftOut.mock.calls.join()).toContain("will ask before opening it");
  await expect(openBundle(manager, bundle)).rejects.toBeInstanceOf(VeryLarge);
  await openBundle(manager, bundle, { evenIfVeryLarge: true });
  expect([manager.session.workspace.name, await rowsOf(manager.session, "total")]).toEqual([
    "My workspace 2",
    [["100.75"]],
  ]);
});
