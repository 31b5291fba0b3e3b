import { strFromU8 } from "fflate";
import { expect, test } from "vitest";
import { runScratch } from "../../../src/features/scratch/scratch.ts";
import { createWhence } from "../../../src/app/scripting/whence.ts";
import { entriesOf } from "../../support/bundle.ts";
import { statesOf } from "../../support/cells.ts";
import { openManager, rowsOf, textFile } from "../../support/session.ts";

const costs = (rent: number) =>
  textFile("costs.csv", `item,amount\nRent,${rent}.50\nWages,2000\nPower,3\nCarried over,${rent + 2003}.50\n`);

async function asked() {
  const manager = await openManager();
  const whence = createWhence(Promise.resolve(manager));
  await whence.addFile(costs(10));
  await whence.setCell("total", "SELECT sum(amount) FROM costs");
  await whence.run();
  return { whence, session: manager.session, question: (await whence.questions("costs"))[0] };
}

test("a question blocks its source and all below, and each choice shows its sum", async () => {
  const { whence, session, question } = await asked();
  expect(statesOf(session)).toEqual({ costs: "blocked", total: "blocked" });
  expect(question.choices).toEqual([
    "Leave it out (amount adds up to 2,013.50; 3 rows)",
    "Keep it (amount adds up to 4,027.00; 4 rows)",
  ]);
  await expect(runScratch(session, "FROM costs")).rejects.toMatchObject({ code: "in-doubt" });
  await expect(whence.exportDbt()).rejects.toMatchObject({ code: "in-doubt" });
  await expect(whence.answer("costs", question.id, "Maybe")).rejects.toMatchObject({ code: "unknown-choice" });
  await expect(whence.answer("costs", "other:", "Keep it")).rejects.toMatchObject({ code: "unknown-question" });
});

test.each([
  [0, "2013.50", "2023.50"],
  [1, "4027.00", "4047.00"],
])("choice %i gives the sum that it showed, and holds for next month's file", async (choice, july, august) => {
  const { whence, session, question } = await asked();
  await whence.answer("costs", question.id, question.choices[choice]);
  await whence.run();
  expect(await rowsOf(session, "total")).toEqual([[july]]);
  await whence.replaceFile("costs", costs(20));
  await whence.run();
  expect(await whence.questions("costs")).toEqual([]);
  expect(await rowsOf(session, "total")).toEqual([[august]]);
  expect((await whence.verify()).results.map(({ state }) => state)).toEqual(["same", "same"]);
});

test("a bundle without history holds the answers that its files need, and no other", async () => {
  const { whence, question } = await asked();
  await whence.answer("costs", question.id, "Keep it");
  const manifest = async () =>
    strFromU8((await entriesOf(await whence.exportBundle({ history: false })))["manifest.json"]);
  expect(await manifest()).toMatch(/"total:carried over": ?"data"/);
  await whence.replaceFile("costs", textFile("costs.csv", "item,amount\nRent,1.50\nWages,7\n"));
  expect(await manifest()).not.toMatch(/carried over/i);
});

test("a report counts the notices that are not routine", async () => {
  const whence = createWhence(openManager());
  const byline = async () =>
    /Exported .*/.exec(await (await whence.exportReport("memo", { format: "markdown" })).text())![0];
  await whence.addFile(textFile("costs.csv", "Costs of July\n\nitem,amount\nRent,1.50\nWages,7\nTotal,8.50\n"));
  await whence.setReport("memo", "{{ costs.amount where item = 'Rent' }}");
  expect(await byline()).not.toContain("notice");
  await whence.replaceFile("costs", textFile("costs.csv", "item,amount\nRent,1.50\nWages,7\nTotal,18.50\n"));
  for (const { id, choices } of await whence.questions("costs")) await whence.answer("costs", id, choices[0]);
  expect(await byline()).toContain("1 import notice");
});
