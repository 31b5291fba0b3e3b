import { expect, test } from "vitest";
import { createWhence } from "../../../src/app/scripting/whence.ts";
import { storageIn } from "../../fixtures/read.ts";
import { statesOf } from "../../support/cells.ts";
import { openManager, reopen, rowsOf, testHost } from "../../support/session.ts";

/** Format 1 loaded the subtotals of costs, left the amounts of signs as text, and shifted a row of shifted. */
async function opened({ withCaches = true } = {}) {
  const database = await storageIn(new URL("../../fixtures/format-1.misread.json.gz", import.meta.url));
  const caches = (await database.keys("")).filter((key) => /\/(cache|page)\//.test(key));
  await database.commit({ puts: [], deletes: withCaches ? [] : caches });
  const manager = await openManager(testHost({ database }));
  const whence = createWhence(Promise.resolve(manager));
  await whence.run();
  return { whence, session: manager.session };
}

test("a stored table that today's rules read otherwise is a question, and the others stay fresh", async () => {
  const { whence, session } = await opened();
  const states = { costs: "blocked", signs: "blocked", plain: "fresh", shifted: "blocked", total: "blocked" };
  expect(statesOf(session)).toEqual(states);
  expect((await whence.questions("costs"))[0].choices).toEqual([
    "Keep it as it was (amount adds up to 86.36; 9 rows)",
    "Read it the new way (amount adds up to 43.18; 6 rows)",
  ]);
  expect(statesOf(await reopen(session))).toEqual(states);
});

test("with no cache file, each is rebuilt as it was stored", async () => {
  const { session } = await opened({ withCaches: false });
  expect(await rowsOf(session, "costs")).toHaveLength(9);
  expect((await rowsOf(session, "signs"))[0]).toEqual(["1", " Ann ", "- 5.50"]);
  expect((await rowsOf(session, "plain"))[0]).toEqual(["1", " Ann "]);
});

test.each([
  ["Keep it as it was", "86.36", "- 5.50"],
  ["Read it the new way", "43.18", "-5.50"],
])("“%s” gives that table, and it verifies", async (choice, total, amount) => {
  const { whence, session } = await opened();
  for (const name of ["costs", "signs", "shifted"]) {
    const [{ id, choices }] = await whence.questions(name);
    await whence.answer(name, id, name === "shifted" ? choices[0] : choice);
  }
  await whence.run();
  expect(await rowsOf(session, "total")).toEqual([[total]]);
  expect((await rowsOf(session, "signs"))[0][2]).toBe(amount);
  expect((await rowsOf(session, "shifted"))[1]).toEqual(["figs", "200", "38"]);
  expect(new Set((await whence.verify()).results.map(({ state }) => state))).toEqual(new Set(["same"]));
});
