import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { poolOf, ReadingPool } from "../../../src/core/reading-pool.ts";
import { rerunHere } from "../../../src/core/run/rerun-here.ts";
import { rebuildSource } from "../../../src/core/source-table.ts";
import { exportBundle, openBundle } from "../../../src/features/exchange/bundle/commands.ts";
import { addFiles } from "../../../src/features/sources/add/add-several.ts";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { replaceFile } from "../../../src/features/sources/next-file/next-file.ts";
import { Previewer } from "../../../src/features/sources/settings/preview.ts";
import { settingsOf } from "../../../src/features/sources/settings/settings.ts";
import { verify } from "../../../src/features/verify/verify.ts";
import { openFile } from "../../../src/files/formats/formats.ts";
import { createReader } from "../../../src/files/reader.ts";
import { nodesOfKind } from "../../../src/model/workspace.ts";
import { recordKey } from "../../../src/storage/keys.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { setCells } from "../../support/cells.ts";
import { openManager, openSession, reopen, rowsOf, testHost } from "../../support/session.ts";
import { fileOf, workbookFile } from "../../support/sources.ts";

vi.mock("../../../src/files/formats/formats.ts", { spy: true });

// Or a slow machine would close a reading between two sheets, and open the workbook again.
beforeEach(() => void vi.spyOn(ReadingPool, "idleMs", "get").mockReturnValue(600_000));

const SHEETS = ["north", "south", "east", "west"];

function budget(amount: number, sheets = SHEETS, name = "budget.xlsx") {
  const rowsFor = (sheet: string) => [
    ["item", "amount"],
    [`${sheet} rent`, amount],
  ];
  return workbookFile(
    sheets.map((sheet) => ({ name: sheet, rows: rowsFor(sheet) })),
    name,
  );
}

const sourcesOf = (session: Session) => nodesOfKind(session.workspace, "source");
const states = async (session: Session) => (await verify(session.snapshot)).results.map(({ why }) => why);

async function openingsIn(work: () => Promise<unknown>) {
  vi.mocked(openFile).mockClear();
  await work();
  return vi.mocked(openFile).mock.calls.length;
}

async function withBudget(host = testHost()) {
  const session = await openSession(host);
  await addFile(session, budget(10));
  await session.saver.saved();
  return session;
}

test("each verifying opens a workbook once, also where its sheets take turns with another's", async () => {
  const session = await withBudget();
  await addFile(session, budget(7, ["a", "b"], "actual.xlsx"));
  setCells(session, { one: "FROM north, a", two: "FROM south, b" });
  const check = async () => expect((await states(session)).slice(0, 6)).toEqual(Array(6).fill("same"));
  expect([await openingsIn(check), await openingsIn(check)]).toEqual([2, 2]);
});

test("verifying finds an altered workbook in every sheet's source, while another job still has the true one open", async () => {
  const session = await withBudget();
  const [first] = sourcesOf(session);
  await rebuildSource(session.snapshot, first);
  expect(await states(session)).toEqual(Array(4).fill("same"));
  const key = recordKey(session.id, `file/${first.files[0].sha256}`);
  await session.host.database.commit({ puts: [[key, budget(11)]], deletes: [] });
  expect(await states(session)).toEqual(Array(4).fill("file-altered"));
});

test("a stack of sheets is verified, rebuilt and previewed from one opening", async () => {
  const session = await openSession();
  await addFiles(session, [budget(10)], { stack: true });
  const [source] = sourcesOf(session);
  expect(await openingsIn(async () => expect(await states(session)).toEqual(["same"]))).toBe(1);
  expect(await openingsIn(() => rebuildSource(session.snapshot, source))).toBe(1);
  expect(await openingsIn(() => new Previewer(session.snapshot, source).preview(settingsOf(source)))).toBe(1);
});

test("lost caches are rebuilt from one opening", async () => {
  const before = await withBudget();
  const session = await reopen(before);
  const lost = sourcesOf(session).flatMap(({ table }) => [`cache/${table.version}`, `page/${table.version}`]);
  await session.host.database.commit({ puts: [], deletes: lost.map((asset) => recordKey(session.id, asset)) });
  const read = async () => {
    for (const sheet of SHEETS) expect(await rowsOf(session, sheet)).toEqual([[`${sheet} rent`, "10"]]);
  };
  expect(await openingsIn(read)).toBe(1);
});

test("a bundle's sources are read here from one opening", async () => {
  const manager = await openManager();
  await openBundle(manager, await exportBundle(await withBudget()));
  const rerun = async () => expect(await rerunHere(manager.session)).toMatchObject({ failed: [], differed: [] });
  expect(await openingsIn(rerun)).toBe(1);
});

test("the next workbook and the last are each opened once, for all the sources that they feed", async () => {
  const session = await withBudget();
  const next = budget(12, [...SHEETS, "notes"]);
  const replace = async () => {
    for (const { id } of sourcesOf(session)) await replaceFile(session, id, next);
  };
  expect(await openingsIn(replace)).toBe(2);
  expect(await rowsOf(session, "west")).toEqual([["west rent", "12"]]);
});

test("only the reading of small sheets stays open, and not for long", async () => {
  const open = new Set();
  const start = () => {
    const reading = createReader().start();
    open.add(reading);
    return Object.assign(reading, { close: () => void open.delete(reading) });
  };
  const session = await openSession(testHost({ reader: { start } }));
  await addFile(session, fileOf("a,b\n1,2\n"));
  expect(open.size).toBe(0);
  await addFile(session, budget(10));
  const pool = poolOf(session.host.reader);
  pool.close();

  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const [file] = sourcesOf(session)[1].files;
  function use(key: string, rowCount: number) {
    const held = pool.take(key);
    held.open();
    pool.release(key, held, [{ ...file, rowCount }]);
  }
  use("large", 200_000);
  expect(open.size).toBe(0);
  for (const key of "abcde") use(key, 100);
  expect(open.size).toBe(3);
  vi.advanceTimersByTime(ReadingPool.idleMs);
  expect(open.size).toBe(0);
});
