import { expect, test } from "vitest";
import { createWhence } from "../../../src/app/scripting/whence.ts";
import { INVOICES } from "../../support/cells.ts";
import { openManager, textFile } from "../../support/session.ts";

test("calls take effect in order, awaited or not", async () => {
  const whence = createWhence(openManager());
  void whence.addFile(textFile("invoices.csv", INVOICES));
  void whence.rename("invoices", "billed");
  void whence.setParameter("region", "north");
  void whence.setCell("total", "SELECT sum(amount) FROM billed WHERE region = getvariable('region')");
  expect((await whence.nodes()).at(-1)).toMatchObject({ name: "total", state: "stale", inputs: ["billed", "region"] });
  const summary = await whence.run();
  expect((await whence.rows("TOTAL")).rows).toEqual([["100.75"]]);
  expect(await whence.runs()).toEqual([summary]);
});

test("cancel reaches a run that has not started, and reading works during a run", async () => {
  const whence = createWhence(openManager());
  void whence.setCell("endless", "SELECT count(*) FROM range(1000000000000) t(i) WHERE hash(i) = 1");
  const runs = [whence.run(), whence.run()];
  expect(await whence.nodes()).toHaveLength(1);
  await whence.cancel();
  expect((await Promise.all(runs)).map(({ cancelled }) => cancelled)).toEqual([true, true]);
});

test("a call that fails has a code, and changes nothing", async () => {
  const whence = createWhence(openManager());
  await whence.setCell("one", "SELECT 1");
  await whence.setCell("two", "SELECT 2");
  const before = await whence.nodes();
  const codes = await Promise.all(
    [
      whence.rename("one", "TWO"),
      whence.remove("three"),
      whence.rows("one"),
      whence.setCell("one", 1 as never),
      whence.setParameter("one", 1),
      whence.setParameter("rate", NaN),
      whence.openWorkspace("nowhere"),
    ].map((call: Promise<unknown>) => call.catch((error) => error.code)),
  );
  expect(codes).toEqual([
    "name-taken",
    "unknown-node",
    "no-result",
    "bad-argument",
    "name-taken",
    "bad-parameter",
    "unknown-workspace",
  ]);
  expect(await whence.nodes()).toEqual(before);
});
