import { strFromU8 } from "fflate";
import { expect, onTestFinished, test } from "vitest";
import { createWhence } from "../../../src/app/scripting/whence.ts";
import { LIMITS } from "../../../src/features/exchange/bundle/limits.ts";
import { pinRun } from "../../../src/features/history/pins.ts";
import { accept } from "../../../src/features/review/accept.ts";
import { pinsOffered } from "../../../src/features/review/pins.ts";
import { openOrReview } from "../../../src/features/review/returned.ts";
import { reviewOf } from "../../../src/features/review/review.ts";
import { signedOffTables } from "../../../src/model/format/pinned-tables.ts";
import { allFiles } from "../../../src/model/kinds.ts";
import { entriesOf } from "../../support/bundle.ts";
import { MemoryFolder } from "../../support/folder.ts";
import { openManager, reopen, rowsOf } from "../../support/session.ts";
import { firstMonth, nextMonth, ordersFile, pastOf } from "./month.ts";

async function person() {
  const manager = await openManager();
  return { manager, whence: createWhence(Promise.resolve(manager)) };
}
type Person = Awaited<ReturnType<typeof person>>;

async function closeJuly({ manager: { session }, whence }: Person) {
  await firstMonth(session);
  await whence.setCell("shown", "SELECT max(amount) AS most FROM orders");
  await whence.setCell("placed", "SELECT amount FROM orders LIMIT 1");
  await whence.setReport("memo", "{{ shown.most }}");
  pinRun(session, (await whence.run()).id, "July");
  await session.saver.secured();
  await nextMonth(session, 20);
}

async function backedUp() {
  const [sender, receiver] = [await person(), await person()];
  await closeJuly(sender);
  await receiver.whence.openBundle(await bundleOf(sender));
  return receiver;
}

async function bundleOf({ whence }: Person) {
  return new File([await whence.exportBundle({ caches: false })], "close.whence.zip");
}

const WAYS = {
  "a backup made at once": backedUp,
  async "a backup of a backup"() {
    const receiver = await person();
    await receiver.whence.openBundle(await bundleOf(await backedUp()));
    return receiver;
  },
  async "a folder"() {
    const [sender, receiver, folder] = [await person(), await person(), new MemoryFolder()];
    await sender.whence.keepInFolder(folder.handle);
    await closeJuly(sender);
    await sender.whence.saved();
    await receiver.whence.openFolder(new MemoryFolder(folder.files()).handle);
    return receiver;
  },
  async "a review"() {
    const [owner, standIn] = [await person(), await person()];
    await owner.whence.setParameter("rate", 1);
    await openOrReview(standIn.manager, await bundleOf(owner));
    await closeJuly(standIn);
    const { session } = owner.manager;
    const review = reviewOf((await openOrReview(owner.manager, await bundleOf(standIn)))!, session.workspace);
    await accept(review, [], { pins: pinsOffered(review, session.state.value.runs) });
    return owner;
  },
};

test.each(Object.keys(WAYS))("after %s, a pin's table is rebuilt with its own values or not at all", async (way) => {
  const { session } = (await WAYS[way]()).manager;
  const { id, snapshot } = session.state.value.runs.find(({ pin }) => pin);
  const unchanged = session.snapshot.openPast(id);
  expect(await rowsOf(unchanged.snapshot, "total")).toEqual([["15"]]);
  await unchanged.close();

  // As a later reader might: the same columns and as many rows, with one other value.
  const [{ sha256 }] = allFiles(snapshot.workspace);
  await session.saver.saveDocument();
  session.saver.hold(`file/${sha256}`, ordersFile(11));
  const past = await pastOf(session, id);
  await expect(rowsOf(past, "orders")).rejects.toThrow(/orders cannot be restored as it was.*gives other values/);
  await expect(rowsOf(past, "total")).rejects.toThrow(/gives other values/);
  expect([await rowsOf(past, "shown"), await rowsOf(past, "placed")]).toEqual([[["10"]], [["10"]]]);
});

test("a folder's cells are stale on opening, though it holds a pin's result that is the present one", async () => {
  const [sender, receiver, folder] = [await person(), await person(), new MemoryFolder()];
  await firstMonth(sender.manager.session);
  await sender.whence.setReport("memo", "{{ total.total }}");
  pinRun(sender.manager.session, (await sender.whence.run()).id, "July");
  await sender.whence.keepInFolder(folder.handle);
  await sender.whence.saved();
  expect(Object.keys(folder.files()).filter((path) => path.includes("/cache-"))).toHaveLength(1);
  await receiver.whence.openFolder(new MemoryFolder(folder.files()).handle);
  expect(await receiver.whence.nodes()).toContainEqual(expect.objectContaining({ name: "total", state: "stale" }));
});

test("a handover holds no digest and no result of a pin", async () => {
  const sender = await person();
  await closeJuly(sender);
  await sender.whence.saved();
  const entries = await entriesOf(new File([await sender.whence.exportBundle({ handover: true, caches: false })], "a"));
  expect(JSON.parse(strFromU8(entries["manifest.json"])).digests).toEqual({});
  expect(Object.keys(entries).filter((path) => path.startsWith("caches/"))).toEqual([]);
});

test("opening a folder with a pin writes nothing, and what its writer allowed is not allowed here", async () => {
  const [sender, receiver, folder] = [await backedUp(), await person(), new MemoryFolder()];
  await sender.whence.rerunHere();
  const isAnyAllowed = ({ manager }: Person) => manager.session.state.value.runs.some(({ allowed }) => allowed);
  await sender.whence.keepInFolder(folder.handle);
  await sender.whence.saved();
  const copy = new MemoryFolder(folder.files());
  await receiver.whence.openFolder(copy.handle);
  await receiver.whence.saved();
  await (await reopen(receiver.manager.session)).saver.saved();
  expect(copy.files()).toEqual(folder.files());
  expect([sender, receiver].map(isAnyAllowed)).toEqual([true, false]);
});

test.each(["backup", "folder"])("a %s that is too large loses a pin's stored result, and not the pin", async (way) => {
  const [sender, receiver, folder] = [await person(), await person(), new MemoryFolder()];
  const { session } = sender.manager;
  await firstMonth(session);
  await sender.whence.setCell(
    "long",
    "SELECT md5((range * amount)::VARCHAR) AS code FROM orders, range(9000) LIMIT 99999",
  );
  pinRun(session, (await sender.whence.run()).id, "July");
  await session.saver.secured();
  await nextMonth(session, 20);
  await sender.whence.keepInFolder(folder.handle);
  await sender.whence.saved();

  const { most } = LIMITS.bytes;
  onTestFinished(() => void (LIMITS.bytes.most = most));
  LIMITS.bytes.most = 150_000;
  if (way === "backup") await receiver.whence.openBundle(await bundleOf(sender));
  else await receiver.whence.openFolder(new MemoryFolder(folder.files()).handle);
  const opened = receiver.manager.session;
  const pinned = opened.state.value.runs.filter(({ pin }) => pin);
  expect(pinned).toHaveLength(1);
  expect(await rowsOf(await pastOf(opened, pinned[0].id), "long")).toHaveLength(18_000);
});

test.each(["stddev(x)", "var_pop(x)", "product(x)", "regr_slope(x, x * x)", "weighted_avg(x, x)"])(
  "%s differs in its last digits with the order of rows, so a backup holds the pinned result",
  async (figure) => {
    const { manager, whence } = await person();
    const over = (order: string) =>
      `SELECT ${figure} FROM (SELECT 1 + 1 / range AS x FROM range(1, 3000) ORDER BY ${order})`;
    const both = await Promise.all(
      ["x", "md5(x::VARCHAR)"].map((order) => manager.host.engine.query(`SELECT (${over(order)})::VARCHAR`)),
    );
    expect(both[0]).not.toEqual(both[1]);
    await whence.setCell("spread", over("x"));
    pinRun(manager.session, (await whence.run()).id, "July");
    expect(signedOffTables(manager.session.state.value.runs).size).toBe(1);
  },
);
