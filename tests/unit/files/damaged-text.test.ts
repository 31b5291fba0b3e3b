import { expect, test } from "vitest";
import { createWhence } from "../../../src/app/scripting/whence.ts";
import { openManager, textFile } from "../../support/session.ts";
import { imported, inspect } from "../../support/sources.ts";

const rows = [1, 2, 3, 4, 5].map((day) => `2026-07-0${day},Shop ${day},${day}00.25\n`).join("");
const statement = `day,payee,amount\n${rows}`;

test.each<[string, string, RegExp, string[]]>([
  ["a thousands comma", "item,cost\nRent,7.50\nLease,1,250.00\n", /"1,250.00" in row 3/, ["1,257.50", "8.50"]],
  ["two commas", "item,cost,note\nRent,7.50,a\nPlant,1,250,000.00,\n", /"1,250,000.00"/, ["1,250,007.50", "8.50"]],
  ["a decimal comma", "item,cost\nRent,7,50\nPower,3,25\n", /"7,50" in row 2.*1 other row/, ["10.75", "10"]],
  ["a comma in a name", "name,cost\nAda,7.50\nBo,1.00\nLee, Ann,2.00\n", /"Lee, Ann"/, ["10.50", ""]],
  ["a split in doubt", "item,qty,cost\nNut,2,7.50\nPin,5,120,250.00\n", /row 3/, ["7.50", "127.50"]],
  ["a cut between fields", "id,cost,state\n1,7.50,paid\n2,64", /cut short.*row 3/, ["7.50", "71.50"]],
  ["a cut in the last figure", `${statement}2026-07-06,Shop 6,64`, /cut short/, ["1,501.25", "1,565.25"]],
  ["a cut in a quote", `id,cost,payee\n1,7.50,"Ada"\n2,1.00,"Bo`, /cut short/, ["7.50", "8.50"]],
  ["a cut in a date", `${statement}2026-0`, /cut short/, ["1,501.25"]],
  ["quotes that swallow rows", 'item,cost\nRod,4\n"Big pipe,10\nNut,20\nPipe 5",31\n', /row 3.*row 5/, ["65", "35"]],
])("%s is asked about, and each choice has its sum", async (_, text, message, sums) => {
  const { questions } = await imported(text);
  expect(questions).toHaveLength(1);
  expect(questions[0].message).toMatch(message);
  expect(
    questions[0].choices.map(({ effect }) => /(?:cost|amount) adds up to ([\d,.]*\d)/.exec(effect ?? "")?.[1] ?? ""),
  ).toEqual(sums);
});

test.each([
  ["no line break at the end", statement.trimEnd()],
  ["a note at the end", `${statement}Source: ledger`],
  ["a total at the end", `${statement}Total,,1501.25`],
  ["ragged rows", "item,cost,note\nNut,7.50,late\nPin,1.00\nRod,2.00"],
  ["delimiters that end each row", "item,qty,cost\nNut,5,120,\nPin,6,130,\n"],
  ["a remark past the last column", "item,cost\nNut,7.50\nPin,1.00,checked\n"],
  ["an address on two lines", 'id,address,cost\n1,Leeds,2\n2,"1 Mill Road, Holt\nNorfolk, UK",5\n'],
  ["years for a header", "region,1990,2000\nEast,1500,2100\nWest,70,80\n"],
])("%s raises no question", async (_, text) => expect((await imported(text)).questions).toEqual([]));

test("a first row whose amount could be a year is asked about", async () => {
  const [{ choices }] = (await imported("Rent,2000\nPower,150\nFood,310\n")).questions;
  expect(choices.map(({ effect }) => effect)).toEqual([
    expect.stringMatching(/460.*2 rows/),
    expect.stringMatching(/2,460.*3 rows/),
  ]);
});

test("joining holds for next month's file, and leaving out a cut row does not", async () => {
  const manager = await openManager();
  const whence = createWhence(Promise.resolve(manager));
  const costs = (cost: string) => textFile("costs.csv", `item,cost,state\nRent,7.50,paid\nLease,${cost},paid\nPower,3`);
  await whence.addFile(costs("1,250.00"));
  for (const { id } of await whence.questions("costs")) {
    await whence.answer("costs", id, (await whence.questions("costs"))[0].choices[0]);
  }
  expect((await inspect(manager.session, "costs")).rows.map(([, cost]) => cost)).toEqual(["7.50", "1250.00"]);
  await whence.replaceFile("costs", costs("2,500.00"));
  expect((await whence.questions("costs")).map(({ message }) => message)).toEqual([expect.stringMatching(/cut short/)]);
});
