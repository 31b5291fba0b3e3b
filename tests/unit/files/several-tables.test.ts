import { expect, test } from "vitest";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { createWhence } from "../../../src/app/scripting/whence.ts";
import { openManager, openSession } from "../../support/session.ts";
import { fileOf, inspect, workbookFile } from "../../support/sources.ts";

async function tablesOf(file: File) {
  const session = await openSession();
  const added = await addFile(session, file);
  const sources = await Promise.all(added.map(({ source }) => inspect(session, source)));
  return sources.map(({ name, names, fileRows }) => `${name}: ${names.join(" ")}: ${fileRows.join(" ")}`);
}

const cash = "Cash\n\nday,text,amount\n2026-04-01,In,500\n2026-04-03,Out,-300\n";
const deals = "Deals\nday,fund,units,cost\n2026-04-03,World,2,300\n2026-04-05,Bond,5,250\n";
const long = Array.from({ length: 12_000 }, (_, at) => `a${at},7\n`).join("");

test.each<[string, string, string[]]>([
  ["one below another", `${cash}\n${deals}`, ["cash: day text amount: 4 5", "deals: day fund units cost: 9 10"]],
  [
    "with no titles",
    "item,cost\nNut,1\nPin,5\n,\nsite,staff\nHull,3\nYork,4\n",
    ["input: item cost: 2 3", "input_2: site staff: 6 7"],
  ],
  [
    "side by side",
    "item,cost,,site,staff\nNut,1,,Hull,3\nPin,5,,York,4\nRod,9,,,\n",
    ["input: item cost: 2 3 4", "input_2: site staff: 2 3"],
  ],
  [
    "side by side, alike",
    "North,,,South,\nitem,cost,,item,cost\nNut,1,,Pin,3\nPin,5,,Rod,4\n",
    ["north: item cost: 3 4", "south: item cost: 3 4"],
  ],
  ["one table with a spacer", "item,net,,tax,gross\nNut,10,,2,12\nPin,50,,10,60\n", ["input: item net tax gross: 2 3"]],
  [
    "one table in groups",
    "item,site,cost\nNut,a,1\nPin,b,5\n\nRod,c,n/a\nAxe,d,9\n\nitem,site,cost\nSaw,e,2\n",
    ["input: item site cost: 2 3 5 6 9"],
  ],
  [
    "a summary in a letterhead",
    `Bank\n\ncurrency,in,out\nPLN,500,300\n\n${deals}`,
    ["input: day fund units cost: 8 9"],
  ],
  [
    "an account's details",
    `Holder,Ann\nFrom,2026-04-01\nOpening,55\nClosing,70\n\n${deals}`,
    ["input: day fund units cost: 8 9"],
  ],
  [
    "a row with words for its figure",
    "name,team,pay\nAda,x,5\nBo,y,6\n\nCy,z,on leave\nDi,w,7\n",
    ["input: name team pay: 2 3 5 6"],
  ],
  [
    "a web page",
    "<table><tr><th>code<th>name<th>team<tr><td>a<td>Ann<td>x<tr><td>b<td>Bo<td>y</table><table><tr><th>site<th>town<tr><td>p<td>Hull<tr><td>q<td>York</table>",
    ["input: code name team: 2 3", "input_2: site town: 6 7"],
  ],
])("%s", async (_, text, tables) => expect(await tablesOf(fileOf(text))).toEqual(tables));

test("a table that begins deep inside a long file", async () => {
  const added = await addFile(await openSession(), fileOf(`item,cost\n${long}\nsite,staff\n${long}`));
  expect(added.map(({ rowCount }) => rowCount)).toEqual([12_000, 12_000]);
});

test("each Excel table is a source", async () => {
  const rows = [
    ["sku", "qty", "site", "staff"],
    ["A", 1, "Hull", 3],
    ["B", 2],
  ];
  const tables = [
    { name: "Stock", ref: "A1:B3" },
    { name: "Sites", ref: "C1:D2" },
  ];
  expect(await tablesOf(workbookFile([{ name: "Data", rows, tables }]))).toEqual([
    "stock: sku qty: 2 3",
    "sites: site staff: 2",
  ]);
});

test("each source finds its table in next month's file, wherever it is and however short", async () => {
  const manager = await openManager();
  const whence = createWhence(Promise.resolve(manager));
  await whence.addFile(fileOf(`${cash}\n${deals}`));
  const may = fileOf(`Deals\nday,fund,units,cost\n2026-05-03,World,1,90\n\n${cash}2026-05-04,In,8\n`);
  for (const name of ["cash", "deals"]) await whence.replaceFile(name, may);
  expect((await inspect(manager.session, "cash")).fileRows).toEqual([8, 9, 10]);
  expect((await inspect(manager.session, "deals")).fileRows).toEqual([3]);
  expect((await whence.verify()).results.map(({ state }) => state)).toEqual(["same", "same"]);
  await expect(whence.replaceFile("deals", fileOf(cash))).rejects.toMatchObject({ code: "table-not-found" });
});

test("a table that a later file adds is left out, and announced", async () => {
  const whence = createWhence(openManager());
  await whence.addFile(fileOf(cash));
  const { rowCount, notices } = await whence.replaceFile("input", fileOf(`${deals}\n${cash}`));
  expect(rowCount).toBe(2);
  expect(notices.map(({ message }) => message).join()).toMatch(/holds 2 tables/);
});

test("files that are added together give one source for each of their tables", async () => {
  const whence = createWhence(openManager());
  const files = [4, 5].map((month) =>
    fileOf(`${cash}\n${deals}`.replaceAll("-04-", `-0${month}-`), `fund ${month}.csv`),
  );
  expect(await whence.addFiles(files)).toMatchObject([
    { source: "cash", rowCount: 4 },
    { source: "deals", rowCount: 4 },
  ]);
});
