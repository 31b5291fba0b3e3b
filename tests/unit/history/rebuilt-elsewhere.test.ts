import { expect, test } from "vitest";
import { createWhence } from "../../../src/app/scripting/whence.ts";
import { pinRun } from "../../../src/features/history/pins.ts";
import { accept } from "../../../src/features/review/accept.ts";
import { pinsOffered } from "../../../src/features/review/pins.ts";
import { openOrReview } from "../../../src/features/review/returned.ts";
import { reviewOf } from "../../../src/features/review/review.ts";
import { allFiles } from "../../../src/model/kinds.ts";
import { MemoryFolder } from "../../support/folder.ts";
import { openManager, rowsOf } from "../../support/session.ts";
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
