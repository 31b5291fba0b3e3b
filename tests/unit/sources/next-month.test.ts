import { expect, test } from "vitest";
import { setCell } from "../../../src/core/commands/nodes.ts";
import { columnPath } from "../../../src/features/lineage/column-path.ts";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { checkEarlierValues } from "../../../src/features/sources/next-file/checks.ts";
import { appendFile, replaceFile } from "../../../src/features/sources/next-file/next-file.ts";
import { pastedRange } from "../../../src/features/sources/pasted-range.ts";
import { removeFile, setOriginColumn } from "../../../src/features/sources/reread.ts";
import { lastingName } from "../../../src/model/file-names.ts";
import { asKind, getNode, newReport } from "../../../src/model/workspace.ts";
import { openSession, reopen } from "../../support/session.ts";
import { fileOf, inspect } from "../../support/sources.ts";

async function july(text: string) {
  const session = await openSession();
  const [{ id }] = await addFile(session, fileOf(text, "july.csv"), { name: "s" });
  return {
    session,
    id,
    source: () => asKind(getNode(session.workspace, id), "source"),
    append: (next: string, name = "august.csv", mappings?: Map<string, string>) =>
      appendFile(session, id, fileOf(next, name), { mappings }),
    look: () => inspect(session, "s"),
  };
}

test("an appended file is matched by name, and its drift outlasts a restart and a change of recipe", async () => {
  const { session, id, append, look } = await july("id,day,cost,old\n1,31/07/2026,4,x\n2,30/07/2026,5,y\n");
  await append("August\n\nCOST;Day;new;ID\n2,5;01/08/2026;true;3\n5,0;2026-07-30;true;2\n");
  const appended = await look();
  expect(appended.rows).toEqual([
    ["1", "2026-07-31", "4.0", "x", null],
    ["2", "2026-07-30", "5.0", "y", null],
    ["3", "2026-08-01", "2.5", null, "true"],
    ["2", "2026-07-30", "5.0", null, "true"],
  ]);
  expect(appended.codes).toEqual(["type-widened", "rows-overlap", "column-missing", "column-added", "title-left-out"]);
  expect(appended.notices[1]).toMatchObject({ row: 5, message: expect.stringContaining("1 row already in july.csv") });

  const later = await reopen(session);
  await setOriginColumn(later, id, "fileNameColumn", true);
  const named = await inspect(later, "s");
  expect(named.notices).toEqual(appended.notices);
  expect(named.rows.map((row) => row.at(-1))).toEqual(["july.csv", "july.csv", "august.csv", "august.csv"]);

  await removeFile(later, id, named.files[1].sha256);
  expect(await inspect(later, "s")).toMatchObject({ names: ["id", "day", "cost", "old", "file_name"], codes: [] });
  await expect(removeFile(later, id, named.files[0].sha256)).rejects.toMatchObject({ code: "last-file" });
});

test("a replacement's drift outlasts a change of recipe", async () => {
  const { session, id, look } = await july("id,old\n1,x\n");
  await replaceFile(session, id, fileOf("id,file_name\n1.5,7\n"));
  await setOriginColumn(session, id, "fileNameColumn", true);
  expect(await look()).toMatchObject({
    names: ["id", "file_name", "file_name_2"],
    codes: ["type-widened", "column-gone", "column-added"],
  });
});

test("the same bytes are refused under any name, and so is a file with no column in common", async () => {
  const { append } = await july("id,n\n1,2\n");
  await expect(append("id,n\n1,2\n")).rejects.toThrow(/already in s, as july.csv/);
  await expect(append("a,b\n1,2\n")).rejects.toMatchObject({ code: "no-shared-columns" });
});

test.each([
  ["SELECT sum(amount) FROM s", true],
  ["SELECT sum(amount) FROM star", true],
  ["SELECT id * 2 AS amount, amount + 1 AS more FROM s", true],
  ["SELECT id AS amount FROM s WHERE amount IS NULL", true],
  ["SELECT * FROM other WHERE EXISTS (FROM s WHERE amount > 1)", true],
  ["SELECT (SELECT count(amount) FROM s) FROM other", true],
  ["SELECT id FROM s NATURAL JOIN other", true],
  ["SELECT amount FROM joined", true],
  ["PIVOT s ON id USING sum(amount) GROUP BY id", true],
  ['SELECT "1" FROM (PIVOT s ON id USING sum(amount))', true],
  ["SELECT * EXCLUDE (amount) FROM s", true],
  ["SELECT id FROM star", false],
  ["SELECT id AS amount FROM s ORDER BY amount", false],
  ["SELECT other.amount FROM s JOIN other USING (id)", false],
  ["SELECT id FROM s WHERE id IN (SELECT amount FROM other)", false],
  ["SELECT amount, misspelt FROM s", false],
])("%s reads amount: %s", async (sql, reads) => {
  const { session, id, append } = await july("id,amount,note\n1,2,x\n");
  await addFile(session, fileOf("id,amount\n1,7\n"), { name: "other" });
  setCell(session, "star", "FROM s");
  setCell(session, "joined", "FROM s JOIN other USING (id)");
  setCell(session, "reader", sql);
  for (const take of [() => append("id,net\n2,3\n"), () => replaceFile(session, id, fileOf("id,net\n4,5\n"))]) {
    const missing = await take().then(
      () => [],
      (refusal) => refusal.missing,
    );
    expect(missing).toEqual(reads ? [{ column: "amount", cells: ["reader"] }] : []);
  }
});

test("a mapping is kept for later files, and gives way to the column's own header", async () => {
  const { session, append, look } = await july("id,amount\n1,10\n");
  setCell(session, "total", "SELECT sum(amount) FROM s");
  await expect(append("id,net\n2,20\n")).rejects.toMatchObject({
    message: expect.stringContaining("august.csv has no column amount, which total reads"),
    candidates: ["net"],
  });
  await append("id,net\n2,20\n", "august.csv", new Map([["amount", "net"]]));
  await append("NET,id\n30,3\n", "september.csv");
  await append("net,id,amount\n99,4,40\n", "october.csv");
  const { rows, codes } = await look();
  expect(rows.map((row) => row[1])).toEqual(["10", "20", "30", "40"]);
  expect(codes).toEqual(["column-mapped", "column-mapped", "column-added"]);
});

test("a later file cannot turn earlier numbers into text", async () => {
  const { append, look } = await july("id,n\n1,1.50\n");
  await expect(append("id,n\n2,3\n3,4\n4,5\n5,soon\n")).rejects.toThrow(
    /turn n from numbers with 2 decimals into text.*soon/,
  );
  expect((await look()).rows).toEqual([["1", "1.50"]]);
});

test("each file keeps its own date order, and one that fits either is asked about", async () => {
  const { append, look } = await july("day\n31/07/2026\n01/07/2026\n");
  await append("day\n08/31/2026\n");
  await append("day\n09/01/2026\n", "september.csv");
  const { rows, questions } = await look();
  expect(rows.flat()).toEqual(["2026-07-31", "2026-07-01", "2026-08-31", "2026-09-01"]);
  expect(questions[0].choices.map(({ effect }) => effect)).toEqual([
    "day runs from 2026-07-01 to 2026-09-01",
    "day runs from 2026-01-09 to 2026-08-31",
  ]);
});

test("a later file that settles an open question says so", async () => {
  const { append } = await july("day\n01/07/2026\n");
  expect((await append("day\n31/08/2026\n")).notices[0].message).toMatch(
    /from text to dates, in the earlier files' rows too/,
  );
});

test("an earlier value that would read otherwise is named", async () => {
  const { session, source } = await july("id,day\n1,2026-01-01\n2,2026-04-03\n");
  await addFile(session, fileOf("id,day\n1,2026-01-01\n2,2026-03-04\n3,2026-08-01\n"), { name: "t" });
  const { files, recipe, notices, table } = await inspect(session, "t");
  await expect(
    checkEarlierValues(
      session.snapshot,
      source(),
      { files, recipe, notices, table },
      "x.csv",
      new AbortController().signal,
    ),
  ).rejects.toThrow("day in row 3 of july.csv would read 2026-03-04 in place of 2026-04-03");
});

test("a range chosen for July follows August's header and length", async () => {
  const { session, source, append, look } = await july("id,n\n1,10\n2,20\n");
  const overrides = { range: { firstRow: 1, firstColumn: 1, lastRow: 3, lastColumn: 2 } };
  session.edit({ kind: "replace", node: { ...source(), recipe: { ...source().recipe, overrides } } });
  await append("August,,\n,,\n,n,id\n,30,3\n,40,4\n,50,5\n");
  const { rows, codes } = await look();
  expect(rows.map((row) => row.join())).toEqual(["1,10", "2,20", "3,30", "4,40", "5,50"]);
  expect(codes).toContain("range-extended");
});

test("one file among several is replaced in its place", async () => {
  const { session, id, source, append, look } = await july("id,n\n1,10\n");
  await append("id,n,extra\n2,20,x\n");
  setCell(session, "extras", "SELECT extra FROM s");
  await replaceFile(session, id, fileOf("id,n\n1,11\n"), { only: source().files[0].sha256 });
  expect((await look()).rows.flat()).toEqual(["1", "11", null, "2", "20", "x"]);
});

test("a file is familiar by its lasting name or by its headers", async () => {
  const names = ["Orders_2026-07 v2 (1).xlsx", "Copy of ordersAugust FINAL.csv", "Q3 orders 1st März.xls"];
  expect(names.map(lastingName)).toEqual(["orders", "orders", "orders"]);
  const session = await openSession();
  const [{ id }] = await addFile(session, fileOf("id,day,cost\n1,x,2\n", "costs_july.csv"));
  const add = (text: string, name: string) => addFile(session, fileOf(text, name), { unlessFamiliar: true });
  await expect(add("a,b\n1,2\n", "Costs 2026-08.csv")).rejects.toMatchObject({ sources: [id] });
  await expect(add("Cost,ID,Day,new\n1,2,x,y\n", "export.csv")).rejects.toMatchObject({ sources: [id] });
  expect(await add("id,day,reason\n1,x,y\n", "refunds_july.csv")).toHaveLength(1);
});

test("a pasted column is not split at its commas, and prose is no range", async () => {
  const session = await openSession();
  await addFile(session, pastedRange("Name, first\r\nAda, A\r\nBo, B\r\n", "<table>")!, { name: "p" });
  expect((await inspect(session, "p")).names).toHaveLength(1);
  expect(pastedRange("two\nlines", "<p>")).toBeUndefined();
});

test("a column that only a check, a grain, a chart or a report names counts as read, also through a star", async () => {
  const { session, id } = await july("a,b,c,d,e,f,g\n1,2,3,4,5,6,7\n");
  const all = setCell(session, "all_of_it", "FROM s");
  const checks = [
    { id: "x", severity: "warn", rule: { kind: "relationship", column: "g", node: id, otherColumn: "B" } } as const,
    { id: "y", severity: "warn", rule: { kind: "query", title: "", sql: "FROM s WHERE c < 0" } } as const,
  ];
  session.edit({ kind: "annotate", node: id, changes: { grain: ["a"] } });
  session.edit({ kind: "annotate", node: all, changes: { checks, chart: { type: "bar", x: "g", y: ["d"] } } });
  session.edit({ kind: "add", nodes: [newReport("memo", "{{ all_of_it.e }}\n\n{{ table s }}")] });
  await expect(replaceFile(session, id, fileOf("g,h\n1,2\n", "august.csv"))).rejects.toMatchObject({
    missing: [
      { column: "a", cells: ["the grain of s"] },
      { column: "b", cells: ["a check on all_of_it"] },
      { column: "c", cells: ["a check on all_of_it"] },
      { column: "d", cells: ["the chart of all_of_it"] },
      { column: "e", cells: ["the report memo"] },
    ],
  });
  const { uses } = await columnPath(session.snapshot, { node: id, column: "e" });
  expect(uses.map(({ label }) => label)).toEqual(["the report memo"]);
});
