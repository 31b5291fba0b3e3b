import { expect, test } from "vitest";
import { storedFiles } from "../../../src/core/reading-job.ts";
import { rebuildSource } from "../../../src/core/source-table.ts";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { appendFile } from "../../../src/features/sources/next-file/next-file.ts";
import { Previewer } from "../../../src/features/sources/settings/preview.ts";
import { readRange, spellRange } from "../../../src/features/sources/settings/range.ts";
import { setRecipe } from "../../../src/features/sources/settings/set-recipe.ts";
import { settingsOf, type ImportSettings } from "../../../src/features/sources/settings/settings.ts";
import { asKind, getByName } from "../../../src/model/workspace.ts";
import { openSession } from "../../support/session.ts";
import { fileOf, inspect, workbookFile } from "../../support/sources.ts";

async function open(file: File) {
  const session = await openSession();
  await addFile(session, file, { name: "data" });
  const present = () => asKind(getByName(session.workspace, "data"), "source");
  const reopen = () => {
    const source = present();
    const previewer = new Previewer(session.snapshot, source);
    const preview = async (changes: Partial<ImportSettings> = {}) =>
      (await previewer.preview({ ...settingsOf(source), ...changes }))!;
    const apply = async (changes: Partial<ImportSettings>) => {
      const tried = await preview(changes);
      const { files, recipe } = tried.proposal!;
      const toRead = await storedFiles(session.snapshot, files);
      expect(tried.plan).toEqual(await session.host.reader.start().plan(toRead, recipe));
      await setRecipe(session, source, tried.proposal!, { tried: previewer.tried(tried) });
      return inspect(session, "data");
    };
    return { source, previewer, preview, apply };
  };
  return { session, present, reopen, ...reopen() };
}

const rowsFrom = (firstRow: number, lastRow: number) => ({ firstRow, lastRow, firstColumn: 1, lastColumn: 30 });

test("a preview spells every type as the engine does", async () => {
  const { session, previewer, preview } = await open(
    fileOf(`text,whole,money,real,day,moment,clock,flag
é,-9007199254740993,-0.05,0.123456,1969-12-31,1969-12-31 23:59:59.25,09:30:00,true
,2,1200.5,1.5e-9,2026-07-31,2026-07-31 00:00:00,23:59:10,false
c,,,3,,,,
d,0,0,0.00001,1987-01-02,2026-07-31 10:20:30,00:00:00,true
`),
  );
  const { rows, types } = await inspect(session, "data");
  expect(types.join(" ")).toBe("VARCHAR BIGINT DECIMAL(18,2) DOUBLE DATE TIMESTAMP TIME BOOLEAN");
  const shown = await preview();
  expect(await previewer.readRows(shown, 0, 100)).toEqual(rows);
  expect(await previewer.readRows(shown, 1, 2)).toEqual(rows.slice(1, 3));
});

test("a page that starts inside a merged label has that label", async () => {
  const rows = [
    ["region", "n"],
    ["North", 1],
    [null, 2],
    [null, 4],
    ["South", 8],
  ];
  const { previewer, preview } = await open(workbookFile([{ name: "S", rows, merges: ["A2:A4"] }]));
  expect(await previewer.readRows(await preview(), 2, 5)).toEqual([
    ["North", "4"],
    ["South", "8"],
  ]);
});

test("every left-out row is marked, past those that the account lists", async () => {
  const { previewer, preview } = await open(fileOf(`a,b\n${"x,1\n\n".repeat(300)}"two\nlines",2\nz,3\n`));
  const { marks } = await previewer.readWindow(await preview(), 0, rowsFrom(598, 610));
  expect(marks.map(({ firstRow, label }) => [firstRow, label])).toEqual([
    [599, "Blank"],
    [601, "Blank"],
    [603, "Part of 602"],
  ]);
});

test("a range drops the types that a wrong reading gave, and clearing it finds the table again", async () => {
  const { session, apply, reopen, present } = await open(fileOf("item,n\na,1\nb,2\nc,pending\nd,later\n"));
  const columns = new Map([["item", { name: "product" }]]);
  expect(await apply({ overrides: { range: readRange("A1:B3") }, columns })).toMatchObject({
    names: ["product", "n"],
    types: ["VARCHAR", "BIGINT"],
    codes: ["outside-range-left-out"],
  });
  await expect(rebuildSource(session.snapshot, present())).resolves.toBeUndefined();
  expect((await reopen().apply({ overrides: { range: readRange("A3"), headerRows: 1 } })).names).toEqual(["b", "2"]);
  expect(await reopen().apply({ overrides: {} })).toMatchObject({ names: ["item", "n"], fileRows: [2, 3, 4, 5] });
});

test("an answer or a type that is taken back leaves nothing behind", async () => {
  const { apply, reopen } = await open(fileOf("day,n\n03/04/2026,1\n05/06/2026,2\n"));
  const chosen = new Map([
    ["day", { chosen: { dateOrder: "mdy" as const } }],
    ["n", { chosen: { type: "DOUBLE" } }],
  ]);
  expect((await apply({ columns: chosen })).rows[0]).toEqual(["2026-03-04", "1.0"]);
  const undone = await reopen().apply({
    columns: new Map([
      ["day", { chosen: {} }],
      ["n", { chosen: {} }],
    ]),
  });
  expect(undone).toMatchObject({ types: ["VARCHAR", "BIGINT"], codes: ["ambiguous-dates"] });
});

test("an overtaken preview is dropped, and settings for a source that has changed are refused", async () => {
  const { preview, apply } = await open(fileOf("a,b\nx,1\n"));
  const [early, late] = await Promise.all([preview({ overrides: { headerRows: 0 } }), preview()]);
  expect([early, late.plan?.table.rowCount]).toEqual([undefined, 1]);
  await apply({ overrides: { headerRows: 0 } });
  await expect(apply({})).rejects.toMatchObject({ code: "source-changed" });
});

test.each(["A5:F200", "A5:F", "B2:200", "XFD2000000"])("the range %s reads back", (text) => {
  expect(spellRange(readRange(text.toLowerCase()))).toBe(text);
});

test.each(["A0", "F5:A9", "A9:F5", "A1:B2:C3", ":F9", "XFE1", "5A"])("%s is no range", (text) => {
  expect(() => readRange(text)).toThrow(text);
});

test("a page runs across a source's files, and each file has its own sheet", async () => {
  const { session, present, reopen } = await open(fileOf("item,n\na,1\nb,2\n", "july.csv"));
  await appendFile(session, present().id, fileOf("August\n\nN,Item\n3,c\n4,d\n", "august.csv"));
  const { previewer, preview } = reopen();
  const shown = await preview({ overrides: { delimiter: "," } });
  expect(await previewer.readRows(shown, 1, 2)).toEqual([
    ["b", "2"],
    ["c", "3"],
  ]);
  const { marks } = await previewer.readWindow(shown, 1, rowsFrom(1, 9));
  expect(marks.map(({ label }) => label)).toEqual(["Title", "Blank", "Header"]);
});

test("a file that names its own columns has no header row to mark", async () => {
  const { previewer, preview } = await open(fileOf('[{"id":1,"tag":"a"},{"id":2,"tag":null}]', "rows.json"));
  const shown = await preview();
  expect(shown.files[0].names).toEqual(["id", "tag"]);
  expect((await previewer.readWindow(shown, 0, rowsFrom(1, 9))).marks).toEqual([]);
  expect(await previewer.readRows(shown, 0, 9)).toEqual([
    ["1", "a"],
    ["2", null],
  ]);
});

test("a range that was fitted to a later file stays fitted when another setting changes", async () => {
  const { session, present, reopen, apply } = await open(fileOf("July\nitem,n\na,1\nb,2\n", "july.csv"));
  const range = readRange("A2");
  await apply({ overrides: { range } });
  await appendFile(session, present().id, fileOf("August\nby,Ann\n\nitem,n\nc,3\n", "august.csv"));
  expect(await reopen().apply({ overrides: { range, encoding: "windows-1252" } })).toMatchObject({
    names: ["item", "n"],
    fileRows: [3, 4, 5],
  });
});
