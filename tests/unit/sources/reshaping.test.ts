import { expect, test } from "vitest";
import { rebuildSource } from "../../../src/core/source-table.ts";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { appendFile, replaceFile } from "../../../src/features/sources/next-file/next-file.ts";
import { answerQuestion } from "../../../src/features/sources/reread.ts";
import {
  likenessesOf,
  periodsLike,
  withAnswerTo,
  withEnd,
  withOverrides,
  withRange,
  withRow,
} from "../../../src/features/sources/settings/choices.ts";
import { Previewer, type SourcePreview } from "../../../src/features/sources/settings/preview.ts";
import { readRange } from "../../../src/features/sources/settings/range.ts";
import { setRecipe } from "../../../src/features/sources/settings/set-recipe.ts";
import { settingsOf, type ImportSettings } from "../../../src/features/sources/settings/settings.ts";
import { periodPattern } from "../../../src/files/reshape/unpivot.ts";
import { sameRecipe } from "../../../src/model/history/changes.ts";
import { openQuestions, questionKey } from "../../../src/model/question.ts";
import type { Overrides, RecipeColumn } from "../../../src/model/recipe.ts";
import { fileChoiceLines } from "../../../src/model/reshaping.ts";
import { asKind, getByName } from "../../../src/model/workspace.ts";
import { openSession, rowsOf } from "../../support/session.ts";
import { fileOf, workbookFile } from "../../support/sources.ts";

const WHOLE = { firstRow: 1, lastRow: 99, firstColumn: 1, lastColumn: 99 };

async function open(first: string | File, ...later: string[]) {
  const session = await openSession();
  const [{ id }] = await addFile(session, typeof first === "string" ? fileOf(first) : first, { name: "data" });
  const source = () => asKind(getByName(session.workspace, "data"), "source");
  const append = (text: string) => appendFile(session, id, fileOf(text, `${source().files.length + 1}.csv`));
  for (const text of later) await append(text);

  async function show() {
    const previewer = new Previewer(session.snapshot, source());
    return { previewer, preview: (await previewer.preview(settingsOf(source())))! };
  }
  async function change(edit: (settings: ImportSettings, preview: SourcePreview) => ImportSettings) {
    const { previewer, preview } = await show();
    const tried = (await previewer.preview(edit(settingsOf(source()), preview)))!;
    await setRecipe(session, source(), tried.proposal!, { tried: previewer.tried(tried) });
    await rebuildSource(session.snapshot, source());
    if (openQuestions(source()).length === 0) {
      expect(await previewer.readRows(tried, 1, 99)).toEqual((await rowsOf(session, "data")).slice(1));
    }
  }
  return {
    session,
    source,
    append,
    show,
    change,
    replace: (text: string) => replaceFile(session, id, fileOf(text)),
    set: (overrides: Overrides) => change((settings) => withOverrides(settings, overrides)),
    choose: (name: string, chosen: RecipeColumn["chosen"]) =>
      change((settings) => ({ ...settings, columns: new Map([[name, { chosen }]]) })),
    asked: () => openQuestions(source()),
    answer: (value: string) => answerQuestion(session, id, questionKey(openQuestions(source())[0]), value),
    names: () => source().table.columns.map(({ name }) => name),
    rows: async () => (await rowsOf(session, "data")).map((row) => row.join()),
  };
}

test("an end, clicked or typed, cuts only the file shown", async () => {
  const data = await open("item,n\na,1\nb,2\nc,40\n", "August\n\nitem,n\nd,4\ne,5\nf,60\ng,7\n");
  await data.change((settings, { files }) => withEnd(settings, 0, files[0], 3));
  expect(await data.rows()).toEqual(["a,1", "b,2", "d,4", "e,5", "f,60", "g,7"]);
  await data.change((settings) => withRange(settings, 1, readRange("A3:B5")));
  expect(await data.rows()).toEqual(["a,1", "b,2", "d,4", "e,5"]);
  await data.append("item,n\nh,1\ni,3\nj,5\nk,7\nl,11\n");
  await data.change((settings) => withRange(settings, 0, readRange("A1:B2")));
  expect((await data.rows()).map(([item]) => item).join("")).toBe("adehijkl");
});

test("an end that is chosen for one file is an edit of the recipe", async () => {
  const data = await open("item,n\na,1\nb,2\nc,40\n");
  const before = data.source();
  await data.change((settings, { files }) => withEnd(settings, 0, files[0], 3));
  expect(sameRecipe(before, data.source())).toBe(false);
  expect(data.source().files.flatMap(fileChoiceLines)).toEqual(["In input.csv: read rows 1 to 3"]);
});

test("a range under a header of two rows follows it, and a month joins under its year", async () => {
  const data = await open("Plan\nitem,2026,,memo\n,Nov,Dec,\na,1,2,x\nb,30,50,y\n");
  await data.change((settings) => withOverrides(withRange(settings, 0, readRange("A2:C")), { headerRows: 2 }));
  await data.set({ unpivot: ["2026 Nov", "2026 Dec"] });
  await data.replace("Plan\nof May\nitem,2026,,2027,memo\n,Nov,Dec,Jan,\nc,4,8,16,z\n");
  expect(await data.rows()).toEqual(["c,2026 Nov,4", "c,2026 Dec,8", "c,2027 Jan,16"]);
});

test("next year's months are found under a range, beside the column that it leaves out", async () => {
  const data = await open("Plan\nitem,Oct 26,Nov 26,Dec 26,memo\na,1,2,7,x\nb,30,50,9,y\n");
  await data.change((settings) => withRange(settings, 0, readRange("A2:D")));
  await data.set({ unpivot: ["Oct 26", "Nov 26", "Dec 26"] });
  await data.append("item,Jan 27,memo\nc,4,z\n");
  expect([data.names(), (await data.rows()).slice(5)]).toEqual([
    ["item", "period", "value"],
    ["b,Dec 26,9", "c,Jan 27,4"],
  ]);
});

test("a row that is left out does not hide the total that counted it", async () => {
  const data = await open("item,n\na,10.5\nb,200\nc,4\nd,77\nTotal,291.5\n");
  await data.change((settings) => withRow(settings, 0, 3, false));
  expect([data.asked(), await data.rows()]).toEqual([[], ["a,10.5", "c,4.0", "d,77.0"]]);
});

test("the same file again keeps the end and the rows that were chosen for it", async () => {
  const text = "item,n\na,1\nb,2\nc,40\nd,9\n";
  const data = await open(text);
  await data.change((settings, { files }) => withRow(withEnd(settings, 0, files[0], 4), 0, 2, false));
  await data.replace(text);
  expect(await data.rows()).toEqual(["b,2", "c,40"]);
});

test.each([
  ["a new column at the end", "id,n,memo,tax\n2,20,x,3\n", ["id", "n", "tax"], "2,20,3"],
  ["a new one in front", "\ntax,id,n,memo\n3,2,20,x\n", ["id", "n", "tax"], "2,20,3"],
  ["moved ones", "n,memo,id\n20,x,2\n", ["id", "n"], "2,20"],
  ["a table beside it", "id,n,memo,,rate,n\n2,20,x,,EUR,9\n", ["id", "n"], "2,20"],
])("after a typed range, next month's file may have %s", async (_, text, names, row) => {
  const data = await open("id,n,memo\n1,10,x\n");
  await data.change((settings) => withRange(settings, 0, readRange("A1:B")));
  await data.replace(text);
  expect([data.names(), await data.rows()]).toEqual([names, [row]]);
});

test("a stored file keeps the columns that its inherited range gave it", async () => {
  const data = await open("id,n\n1,10\n");
  await data.set({ range: readRange("A1:B2") });
  await data.append("Title\nid,n,tax\n2,20,3\n4,50,6\n");
  expect(data.names()).toEqual(["id", "n", "tax"]);
  const { files, recipe } = data.source();
  await setRecipe(data.session, data.source(), {
    files: files.map((file) => ({ ...file, recorded: true, pinned: true, columns: file.columns?.slice(0, 2) })),
    recipe: { ...recipe, columns: recipe.columns.slice(0, 2) },
  });
  expect(await data.rows()).toEqual(["1,10", "2,20", "4,50"]);
  expect(data.source().questions).toMatchObject([{ id: "stored:rows" }]);
});

test("an answer is given and changed among the settings", async () => {
  const data = await open("item,amount\nRent,10.50\nWages,2000\nPower,3\nCarried over,2013.50\n");
  for (const [choice, count] of [1, 0].map((at) => [at, 3 + at])) {
    await data.change((settings, { plan }) => {
      const [question] = plan!.questions;
      return withAnswerTo(settings, question, question.choices[choice].value);
    });
    expect([data.asked(), data.source().table.rowCount]).toEqual([[], count]);
  }
});

test("one row is left out or kept in its file, and a rule holds in later ones wherever its column is", async () => {
  const data = await open("item,state,n\na,ok,1\nb,Void,2\nc,ok,4\nPage 1 of 2,,\nd,void,8\nTotal,,15\n");
  const { previewer, preview } = await data.show();
  const { cells } = await previewer.readWindow(preview, 0, { ...WHOLE, firstRow: 5, lastRow: 5 });
  const [, pages, gap] = likenessesOf(cells, preview.files[0]);
  expect(gap).toEqual({ column: "state", text: "" });
  await data.set({ rowRules: [pages, { column: "state", text: "void" }].map((each) => ({ ...each, keep: false })) });
  await data.change((settings) => withRow(withRow(withRow(settings, 0, 2, false), 0, 3, true), 0, 7, true));
  await data.append("State,n,item\nok,16,e\n,,Page 12 of 30\nVOID,32,f\nok,64,g\n");
  expect(await data.rows()).toEqual(["b,Void,2", "c,ok,4", "Total,,15", "e,ok,16", "g,ok,64"]);
  expect(data.source().files[0].account?.leftOutCount).toBe(3);
});

test("records can be left out and unpivoted too", async () => {
  const data = await open(fileOf('[{"k":"a","Jan":1,"Feb":2.5},{"k":"sum","Jan":1,"Feb":2.5}]', "rows.json"));
  await data.set({ rowRules: [{ column: "k", text: "sum", keep: false }], unpivot: ["Jan"] });
  expect(await data.rows()).toEqual(["a,Jan,1.0", "a,Feb,2.5"]);
});

test("columns merge across files and within one, and a clash is asked about", async () => {
  const data = await open("id,net\n1,10\n", "id,Netto\n2,20\n", "id,net,Netto\n3,-,30\n4,40,\n5,50,50\n");
  await data.set({ merges: [{ from: "Netto", into: "net" }] });
  expect(await data.rows()).toEqual(["1,10", "2,20", "3,30", "4,40", "5,50"]);
  await data.append("id,Netto,net\n6,61,60\n");
  expect(data.asked()).toMatchObject([{ row: 2, file: "4.csv" }]);
  await data.answer("from");
  expect([data.names(), (await data.rows()).at(-1)]).toEqual([["id", "net"], "6,61"]);
  await data.set({ merges: [] });
  expect(data.names()).toEqual(["id", "net", "Netto"]);
});

test("amounts that a chosen type loses in a later file are a question, unless it rounds", async () => {
  const data = await open("id,cost\n1,1.005\n2,2.50\n");
  await data.choose("cost", { type: "DECIMAL(18,2)" });
  expect([data.asked(), await data.rows()]).toEqual([[], ["1,", "2,2.50"]]);
  await data.append("id,cost\n3,-9.995\n4,pending\n5,1.25\n");
  expect(data.asked()[0].choices.map(({ effect }) => effect)).toEqual([
    "cost adds up to 3.75",
    "cost adds up to -6.25",
  ]);
  await data.answer("round");
  await data.choose("cost", { type: "DECIMAL(18,2)", round: true });
  await data.append("id,cost\n6,0.0049\n");
  expect(await data.rows()).toEqual(["1,1.01", "2,2.50", "3,-10.00", "4,", "5,1.25", "6,0.00"]);
  await data.append("id,cost\n7,12 boxes\n");
  expect(data.asked()).toMatchObject([{ column: "cost", row: 2 }]);
});

test("labels fill down, past a row that is left out, and not into the next outer group", async () => {
  const data = await open("area,city,item,n\nNorth,Oslo,a,1\n,,b,20\n,Bodø,c,400\n,,d,8\nSouth,,e,16\n,Rome,f,3\n");
  await data.change((settings) => withOverrides(withRow(settings, 0, 4, false), { fillDown: ["area", "city"] }));
  expect(await data.rows()).toEqual([
    "North,Oslo,a,1",
    "North,Oslo,b,20",
    "North,Bodø,d,8",
    "South,,e,16",
    "South,Rome,f,3",
  ]);
});

test("headings on rows of their own fill down once they are left out", async () => {
  const data = await open("area,item,n\nNorth,,\n,a,1\n,b,20\nTotal North,,21\nSouth,,\n,c,4\n,d,9\n");
  await data.set({ rowRules: [{ column: "n", text: "", keep: false }], fillDown: ["area"] });
  expect(await data.rows()).toEqual(["North,a,1", "North,b,20", "South,c,4", "South,d,9"]);
});

test("months become rows, a total beside them is asked about, and a new month joins", async () => {
  const data = await open("area,item,Nov 26,Dec 26,Total\nNorth,a,1,2,3\n,b,,40,40\n");
  const { preview } = await data.show();
  await data.set({ fillDown: ["area"], unpivot: periodsLike(preview.originals[2], preview.files[0]) });
  await data.answer("left-out");
  expect(await data.rows()).toEqual(["North,a,Nov 26,1", "North,a,Dec 26,2", "North,b,Dec 26,40"]);

  const shown = await data.show();
  const traced = async (row: number, column: number) => {
    const { marks } = await shown.previewer.readWindow(shown.preview, 0, WHOLE, { rows: [row], columns: [column] });
    return marks.filter(({ tone }) => tone === "traced").map(({ firstRow, firstColumn }) => [firstRow, firstColumn]);
  };
  const places = [await traced(0, 3), await traced(2, 3), await traced(2, 2), await traced(2, 0)];
  expect(places.flat()).toEqual([
    [2, 3],
    [3, 4],
    [1, 4],
    [2, 1],
  ]);

  await data.replace("area,item,Dec 26,January-2027,Total\nSouth,c,5,6.5,11.5\n");
  expect([data.asked(), await data.rows()]).toEqual([[], ["South,c,Dec 26,5.0", "South,c,January-2027,6.5"]]);
});

test("periods that are dates in a workbook unpivot to dates", async () => {
  const rows = [
    ["account", new Date("2026-01-01Z"), new Date("2026-02-01Z")],
    ["Rent", 10, 11],
    ["Wages", 20, 25],
  ];
  const data = await open(workbookFile([{ name: "Plan", rows }]));
  await data.set({ unpivot: ["2026-01-01"] });
  expect(data.source().table.columns.map(({ type }) => type)).toEqual(["VARCHAR", "DATE", "BIGINT"]);
  expect((await data.rows()).at(-1)).toBe("Wages,2026-02-01,25");
});

test("a year, a quarter or another measure is not written like a month", () => {
  const headers = ["Jan 2026", "2026", "Q1 2026", "2026-01", "Jan 2026 budget", "Jan 2026 %", "7"];
  expect(new Set(headers.map(periodPattern)).size).toBe(headers.length);
  expect(new Set(["Jan 2026", "Sept. 26", "März-2027", "août 2026"].map(periodPattern)).size).toBe(1);
});

test.each([
  ["2026-01-01", "2026-09-01", "2026-10-01", "2026-12-01"],
  ["2026-01", "2026-11"],
  ["31.01.2026", "31.12.2026"],
  ["Week 1 2026", "Week 13 2026"],
])("%s and %s are periods of one run", (...headers) => {
  expect(new Set(headers.map(periodPattern)).size).toBe(1);
});

test.each<[string, Overrides, string]>([
  ["leaves rows out", { rowRules: [{ column: "state", text: "void", keep: false }] }, "paid paid "],
  ["fills labels down", { fillDown: ["state"] }, "paid void paid void void"],
])("a rule that %s holds in a file as soon as its column is said to be renamed", async (_, rule, states) => {
  const data = await open("id,state,amount\n1,paid,10\n2,void,20\n");
  await data.set(rule);
  await data.append("id,status,amount\n3,paid,30\n4,void,40\n5,,50\n");
  const [{ choices }] = data.asked();
  await data.answer("as status");
  const rows = await rowsOf(data.session, "data");
  expect(rows.map(([, state]) => state).join(" ")).toBe(states);
  expect(choices[0].effect).toContain(`adds up to ${rows.reduce((sum, row) => sum + Number(row[2]), 0)}`);

  const { version } = data.source().table;
  await data.set({});
  expect(data.source().table.version).toBe(version);
});
