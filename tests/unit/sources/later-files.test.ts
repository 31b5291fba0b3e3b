import { expect, test } from "vitest";
import { createWhence } from "../../../src/app/scripting/whence.ts";
import { rebuildSource } from "../../../src/core/source-table.ts";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { takeNextFiles } from "../../../src/features/sources/next-file/next-file.ts";
import { adviseOn, byName } from "../../../src/features/sources/next-file/advice.ts";
import { setOriginColumn } from "../../../src/features/sources/reread.ts";
import { inOrderOfNames, restates } from "../../../src/model/file-names.ts";
import { periodOf } from "../../../src/model/period.ts";
import { asKind, getByName, newWaitingSource } from "../../../src/model/workspace.ts";
import { openManager } from "../../support/session.ts";
import { fileOf, inspect, workbookFile } from "../../support/sources.ts";

async function start() {
  const manager = await openManager();
  const { session } = manager;
  const whence = createWhence(Promise.resolve(manager));
  const source = (name = "t") => asKind(getByName(session.workspace, name), "source");
  const column = async (name: string, of = "t") => {
    const { rows, names } = await inspect(session, of);
    return rows.map((row) => row[names.indexOf(name)]).join();
  };
  const choose = async (words: string) => {
    const [{ id, choices }] = await whence.questions("t");
    await whence.answer("t", id, choices.find((choice) => choice.startsWith(words)) ?? words);
  };
  return { session, whence, source, column, choose };
}

const lines = (month: string, amounts: number[]) => amounts.map((n, at) => [`2026-${month}-1${at}`, `Payee ${at}`, n]);
const csv = (name: string, rows: unknown[][], header = "day,payee,amount") =>
  fileOf([header, ...rows].join("\n"), name);
const sheet = (name: string, amounts: number[], hidden = false) => ({
  name,
  hidden,
  rows: [["item", "amount"], ...amounts.map((n, at) => [`Line ${at}`, n])],
});
const NOTES = {
  name: "Notes",
  rows: [
    ["topic", "remark"],
    ["Rates", "As of Monday"],
  ],
};

test.each([
  ["Sales 2026-07 v2 (1).xlsx", null, "2026-07"],
  ["umsatz_März_2026.csv", null, "2026-03"],
  ["export20260731.csv", null, "2026-07-31"],
  ["stock 31.07.2026.csv", null, "2026-07-31"],
  ["07-2026.csv", null, "2026-07"],
  ["FY26 Q3.xlsx", "Sheet1", "2026-Q3"],
  ["Budget 2026.xlsx", "Aug", "2026-08"],
  ["06 v2.csv", null, "06"],
  ["export (11).csv", null, undefined],
])("the period of %s, sheet %s, is %s", (name, sheet, period) => {
  expect(periodOf({ name, sheet })).toBe(period);
});

test("names give an order, and say what is restated", () => {
  const names = ["April 2026.csv", "December 2025.csv", "February 2026.csv"].map((name) => ({ name }));
  expect(inOrderOfNames(names)).toEqual([names[1], names[2], names[0]]);
  expect(restates("Sales June FINAL.xlsx", "sales_june.csv")).toBe(true);
  expect(restates("orders_restated.csv", "orders.csv")).toBe(true);
  expect(restates("export (1).csv", "export.csv")).toBe(false);
  expect(restates("june north.csv", "june south.csv")).toBe(false);
  expect(restates("june part 2.csv", "june part 1.csv")).toBe(false);
});

test("a later sheet is found by its headers among the visible ones, or must be picked", async () => {
  const { whence, column, source } = await start();
  await whence.addFile(workbookFile([sheet("July", [1, 2]), NOTES]), { name: "t", sheet: "July" });
  await whence.replaceFile("t", workbookFile([sheet("July", [1, 2], true), NOTES, sheet("August", [3, 4])]));
  expect(await column("amount")).toBe("3,4");
  const both = workbookFile([sheet("August", [3, 4]), sheet("September", [5, 6]), NOTES]);
  await expect(whence.replaceFile("t", both)).rejects.toMatchObject({
    message: expect.stringContaining("August or September"),
  });
  await whence.replaceFile("t", both, { sheet: "September" });
  expect(await column("amount")).toBe("5,6");
  expect(source().notices.map(({ code }) => code)).toEqual(["sheet-followed"]);
});

test("a sheet that was hidden when it was chosen is followed, and a new sheet is announced", async () => {
  const { whence, column } = await start();
  await whence.addFile(workbookFile([sheet("Front", [9]), sheet("Data", [1], true)]), { name: "t", sheet: "Data" });
  const next = workbookFile([sheet("Front", [9]), sheet("Data", [2], true), sheet("Legal", [7])]);
  expect((await whence.replaceFile("t", next)).notices).toMatchObject([{ message: expect.stringContaining("Legal") }]);
  expect(await column("amount")).toBe("2");
});

test.each([
  ["Keep both", "10,20,35,7,10,20,36"],
  ["Leave out the repeated", "10,20,35,7,36"],
  ["Read it in place of a.csv", "7,10,20,36"],
])("repeated rows are asked about: %s", async (choice, amounts) => {
  const { session, whence, column, choose, source } = await start();
  await whence.addFile(csv("a.csv", lines("06", [10, 20, 35])), { name: "t" });
  await whence.appendFile("t", csv("b.csv", lines("07", [7])));
  const restated = csv("c.csv", lines("06", [10, 20, 36]));
  expect((await adviseOn(session.snapshot, source(), restated)).restates?.name).toBe("a.csv");
  await whence.appendFile("t", restated);
  expect((await whence.questions("t"))[0].choices.join()).toMatch(/138;.*108;.*73;/);
  await choose(choice);
  expect(await whence.questions("t")).toEqual([]);
  await session.tables.drop(source().table.version);
  await rebuildSource(session.snapshot, source());
  expect(await column("amount")).toBe(amounts);
});

test("exports that run into each other are asked about once, and a second equal row is new", async () => {
  const { whence, column, choose } = await start();
  const [june, july] = [lines("06", [1, 2, 4]), lines("07", [9, 16, 35])];
  await whence.addFile(csv("bank 2026-06.csv", june), { name: "t" });
  await whence.appendFile("t", csv("bank 2026-07.csv", [june[2], june[2], ...july]));
  await choose("Leave out");
  await whence.appendFile("t", csv("bank 2026-08.csv", [july[2], ...lines("08", [64])]));
  expect(await whence.questions("t")).toEqual([]);
  expect(await column("amount")).toBe("1,2,4,4,9,16,35,64");
});

test("a row shared by chance asks nothing, and a restated name asks though no row is shared", async () => {
  const { whence } = await start();
  const month = (name: string, counts: number[]) =>
    csv(
      name,
      counts.map((n, at) => [`Item ${at}`, n]),
      "item,units",
    );
  await whence.addFile(month("june.csv", [1, 20, 3, 40, 5]), { name: "t" });
  expect((await whence.appendFile("t", month("july.csv", [1, 21, 4, 41, 6]))).notices).toEqual([]);
  expect(await whence.questions("t")).toEqual([]);
  await whence.appendFile("t", month("june v2.csv", [2, 22, 7, 42, 9]));
  expect((await whence.questions("t"))[0].message).toMatch(/another version.*june.csv/);
});

test("a header alone in place of rows blocks the source, and an empty month that is appended does not", async () => {
  const { whence, choose } = await start();
  await whence.addFile(csv("june.csv", lines("06", [1, 2])), { name: "t" });
  await whence.appendFile("t", csv("july.csv", []));
  expect(await whence.questions("t")).toEqual([]);
  await whence.replaceFile("t", csv("august.csv", []));
  expect((await whence.questions("t"))[0].message).toContain("no rows");
  await choose("It is rightly empty");
  expect(await whence.questions("t")).toEqual([]);
});

test.each([
  ["appendFile", "net is amount", "1,2,5"],
  ["appendFile", "tax is amount", "1,2,9"],
  ["appendFile", "None", "1,2,"],
  ["replaceFile", "net is amount", "5"],
  ["replaceFile", "tax is amount", "9"],
] as const)("a column gone as others appear, by %s: %s", async (method, choice, amounts) => {
  const { whence, column, choose } = await start();
  const next = (month: string) => csv(`${month}.csv`, [[`2026-${month}-01`, "A", 5, 9]], "day,payee,net,tax");
  await whence.addFile(csv("06.csv", lines("06", [1, 2])), { name: "t" });
  await whence[method]("t", next("07"));
  await choose(choice);
  expect(await column("amount")).toBe(amounts);
  await whence[method]("t", next("08"));
  expect(await whence.questions("t")).toEqual([]);
});

test("files of one layout make one source, and later ones go by their names", async () => {
  const { session, whence, column, source } = await start();
  const sales = (month: string, n: number, mark = "") => csv(`Sales 2026-${month}${mark}.csv`, lines(month, [n]));
  const added = await whence.addFiles([
    sales("10", 3),
    fileOf("code,rate\nA,1\n", "rates.csv"),
    sales("02", 1),
    sales("09", 2),
  ]);
  expect(added.map((each) => each.source).sort()).toEqual(["rates", "sales"]);
  const { id } = source("sales");
  expect(await adviseOn(session.snapshot, source("sales"), sales("11", 4))).toEqual({ follows: true });
  await takeNextFiles(session, id, [sales("09", 20, " v2"), sales("11", 4)], byName);
  await whence.replaceFile("sales", sales("02", 10), { only: "Sales 2026-02.csv" });
  await expect(whence.replaceFile("sales", sales("02", 1), { only: "x.csv" })).rejects.toMatchObject({
    code: "unknown-file",
  });
  await setOriginColumn(session, id, "periodColumn", true);
  await setOriginColumn(session, id, "rowNumberColumn", true);
  await whence.appendFile("sales", csv("late.csv", lines("12", [5, 6])));
  expect(await column("amount", "sales")).toBe("10,20,3,4,5,6");
  expect(await column("period", "sales")).toBe("2026-02,2026-09,2026-10,2026-11,,");
  expect(await column("file_row", "sales")).toBe("2,2,2,2,2,3");
  await expect(whence.addFiles([sales("01", 1), fileOf("", "empty.csv")])).rejects.toMatchObject({
    code: "empty-file",
  });
  expect(session.workspace.nodes).toHaveLength(2);
});

test("stacked sheets take in a new one, and are told apart in a trace, a handover and Verify", async () => {
  const { session, whence, column, choose } = await start();
  const sheets = [sheet("Sales", [1, 2]), NOTES, sheet("Ops", [10, 20]), sheet("All", [11, 22])];
  await expect(addFile(session, workbookFile(sheets), { unlessFamiliar: true })).rejects.toMatchObject({
    sheets: ["Sales", "Ops", "All"],
  });
  await whence.addFile(workbookFile(sheets), { name: "t", stack: true });
  await choose("Leave the sheet out");
  const next = [
    sheets[0],
    NOTES,
    sheets[2],
    sheet("Legal", [100]),
    sheet("All", [111, 22]),
    sheet("Secret", [7], true),
  ];
  await whence.replaceFile("t", workbookFile(next));
  expect(await column("sheet")).toBe("Sales,Sales,Ops,Ops,Legal");
  await whence.setCell("big", "SELECT sum(amount) AS v FROM t WHERE amount > 10");
  await whence.run();
  expect((await whence.trace("big", 0, "v")).files.map(({ sheet, rows }) => [sheet, rows])).toEqual([
    ["Ops", [3]],
    ["Legal", [2]],
  ]);
  await whence.openBundle(new File([await whence.exportBundle({ handover: true })], "x.whence.zip"));
  expect((await whence.verify()).results.map(({ state }) => state)).toEqual(["same", "same", "same"]);
});

test("a waiting source's first file takes the declared types that hold its values", async () => {
  const { session, whence } = await start();
  const columns = Object.entries({ code: "VARCHAR", cost: "DECIMAL(12,4)", n: "BIGINT", other: "" });
  session.edit({
    kind: "add",
    nodes: [
      newWaitingSource(
        "t",
        columns.map(([name, type]) => ({ name, type })),
      ),
    ],
  });
  await whence.replaceFile("t", fileOf("Code,cost,n,other\n7,1.5,2.5,3\n"));
  expect(await inspect(session, "t")).toMatchObject({
    types: ["VARCHAR", "DECIMAL(12,4)", "DECIMAL(18,1)", "BIGINT"],
    codes: ["type-not-as-declared"],
  });
});
