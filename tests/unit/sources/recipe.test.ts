import * as v from "valibot";
import { expect, test } from "vitest";
import { rebuildSource } from "../../../src/core/source-table.ts";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { replaceFile } from "../../../src/features/sources/next-file/next-file.ts";
import type { Recipe } from "../../../src/model/recipe.ts";
import { asKind, getNode, SourceSchema } from "../../../src/model/workspace.ts";
import { openSession } from "../../support/session.ts";
import { fileOf, inspect, workbookFile } from "../../support/sources.ts";

/** Imports `first`, lets a person change the recipe, and gives the source `second`. */
async function replaced(first: string | File, second: string | File, change?: (recipe: Recipe) => void) {
  const asFile = (content: string | File) => (typeof content === "string" ? fileOf(content) : content);
  const session = await openSession();
  const [{ id }] = await addFile(session, asFile(first), { name: "s" });
  const before = structuredClone(asKind(getNode(session.workspace, id), "source"));
  change?.(before.recipe);
  session.edit({ kind: "replace", node: before });
  await replaceFile(session, id, asFile(second));
  return { ...(await inspect(session, "s")), before, session };
}

test("the same bytes under another name keep the version, and other bytes change it", async () => {
  const text = "Title\nday;cost\n31.7.2026;1,5\n";
  const same = await replaced(text, fileOf(text, "copy.csv"));
  expect(same.table.version).toBe(same.before.table.version);
  const other = await replaced(text, text.replace("1,5", "1,6"));
  expect(other.table.version).not.toBe(other.before.table.version);
});

test("next month's columns are matched by name, and keep their types and spellings", async () => {
  const july = "id,day,cost,qty,old\n007,31/07/2026,1.50,1,x\n";
  const august = "August\n\nQTY,new,Cost,Day,ID\n2.5,true,3,01/08/2026,100\n";
  expect(await replaced(july, august)).toMatchObject({
    names: ["id", "day", "cost", "qty", "new"],
    types: ["VARCHAR", "DATE", "DECIMAL(18,2)", "DECIMAL(18,1)", "BOOLEAN"],
    rows: [["100", "2026-08-01", "3.00", "2.5", "true"]],
    codes: ["type-widened", "column-gone", "column-added", "title-left-out"],
  });
});

test("a file's own spelling wins over the saved one, with a notice", async () => {
  expect(await replaced("day\n31/07/2026", "day\n08/01/2026\n08/31/2026")).toMatchObject({
    rows: [["2026-08-01"], ["2026-08-31"]],
    codes: ["spelling-changed"],
  });
});

test("a file that contradicts the saved spelling without settling it asks", async () => {
  const { rows, codes } = await replaced("kg;cost\n1.5;1.5", "kg;cost\n1.299;1,5");
  expect(rows).toEqual([["1.299", "1.5"]]);
  expect(codes).toContain("ambiguous-numbers");
});

test("a column that a typo made text gets its type once the file is mended", async () => {
  expect((await replaced("n\n1\n2\n3\n4o", "n\n1\n2\n3\n40")).types).toEqual(["BIGINT"]);
});

test("an answer settles a question", async () => {
  const text = "day\n03/04/2026";
  const { rows } = await replaced(text, text, ({ columns }) => (columns[0].chosen = { dateOrder: "mdy" }));
  expect(rows).toEqual([["2026-03-04"]]);
});

test.each<[string, (recipe: Recipe) => void]>([
  ["the source", ({ overrides }) => (overrides.dateOrder = "ymd")],
  ["the column", ({ columns }) => (columns[0].chosen = { dateOrder: "ymd" })],
  ["the column, with its type", ({ columns }) => (columns[0].chosen = { type: "DATE", dateOrder: "ymd" })],
  [
    "the source, with the column's type",
    ({ columns, overrides }) => {
      overrides.dateOrder = "ymd";
      columns[0].chosen = { type: "DATE" };
    },
  ],
])("short years come first, whatever the separator, where that is chosen for %s", async (_, choose) => {
  const text = "day\n26/07/31\n26.08.01";
  expect((await replaced(text, text)).rows).toEqual([["1931-07-26"], ["2001-08-26"]]);
  expect(await replaced(text, text, choose)).toMatchObject({
    rows: [["2026-07-31"], ["2026-08-01"]],
    codes: ["short-years"],
  });
});

test("a short year that is only guessed to come first does so only with dashes", async () => {
  const text = "day\n98-07-31\n99-08-01\n03/04/26";
  const { rows, codes } = await replaced(text, text, ({ columns }) => (columns[0].chosen = { type: "DATE" }));
  expect(rows).toEqual([["1998-07-31"], ["1999-08-01"], [null]]);
  expect(codes).toContain("type-misfit");
});

test("a forced type never rounds, and counts what does not fit", async () => {
  const text = "n\n1\n2.5\nsoon";
  const { rows, notices } = await replaced(text, text, ({ columns }) => (columns[0].chosen = { type: "BIGINT" }));
  expect(rows).toEqual([["1"], [null], [null]]);
  expect(notices).toContainEqual(
    expect.objectContaining({ code: "type-misfit", row: 3, message: expect.stringContaining("2 values") }),
  );
});

test("a chosen range and header win", async () => {
  const text = "a,b\nx,y\nz,w\nq,r";
  const overrides = { range: { firstRow: 2, firstColumn: 2, lastRow: 3 }, headerRows: 0 as const };
  expect((await replaced(text, text, (recipe) => (recipe.overrides = overrides))).rows).toEqual([["y"], ["w"]]);
});

test("a renamed sheet is followed only where no other fits", async () => {
  const book = (...names: string[]) => workbookFile(names.map((name) => ({ name, rows: [["month"], [name]] })));
  expect(await replaced(book("July"), book("August"))).toMatchObject({ rows: [["August"]], codes: ["sheet-followed"] });
  await expect(replaced(book("July"), book("August", "Notes"))).rejects.toMatchObject({ code: "unknown-sheet" });
});

test("a lost table is rebuilt row for row from the saved document, or refused", async () => {
  const { session, id, rows, fileRows } = await replaced(
    "day,n\n31/07/2026,1.25",
    "Title\nn,day\n\n2,01/08/2026\n3,02/08/2026\n5,Total",
  );
  const source = v.parse(SourceSchema, JSON.parse(JSON.stringify(getNode(session.workspace, id))));
  await session.tables.drop(source.table.version);
  await rebuildSource(session.snapshot, source);
  expect(session.tables.find(source.table.version)).toBeDefined();
  expect(await inspect(session, "s")).toMatchObject({ rows, fileRows });
  const altered = { ...source, table: { ...source.table, rowCount: 9 } };
  await expect(rebuildSource(session.snapshot, altered)).rejects.toMatchObject({ code: "source-differs" });
});
