import { expect, test } from "vitest";
import { addSqlFiles } from "../../../src/features/exchange/script/import.ts";
import { addCell } from "../../../src/core/commands/nodes.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import { undo } from "../../../src/core/commands/undo.ts";
import { statusOf } from "../../../src/model/freshness/freshness.ts";
import { splitScript } from "../../../src/sql/statements/script.ts";
import { idOf, openSession, rowsOf, textFile } from "../../support/session.ts";

test("files become cells named after them, whatever their encoding, in one step", async () => {
  const session = await openSession();
  const { cells, remarks } = await addSqlFiles(session, [
    textFile("02 below.SQL", '\uFEFFFROM "01_top";\r\n'),
    new File([Buffer.from("\uFEFFSELECT 'Zürich' AS town", "utf16le")], "01_top.sql"),
  ]);
  expect([cells.map(({ name }) => name), remarks]).toEqual([["02 below", "01_top"], []]);
  await runStale(session);
  expect(await rowsOf(session, "02 below")).toEqual([["Zürich"]]);
  undo(session);
  expect(session.workspace.nodes).toEqual([]);
});

test("a script's steps read its own tables, even where a name is taken", async () => {
  const session = await openSession();
  addCell(session, { name: "paid", sql: "SELECT 100 AS n" });
  const script = `DROP TABLE IF EXISTS paid;
    -- One; only
    CREATE TABLE paid AS SELECT 1 AS n, ';' AS mark;
    create or replace temp view "Next" as (SELECT paid.n + 1 AS n FROM paid);
    FROM next; -- done`;
  const { cells, remarks } = await addSqlFiles(session, [textFile("month.sql", script)]);
  expect(cells.map(({ name }) => name)).toEqual(["paid_2", "Next", "month"]);
  expect(remarks[1]).toContain("called paid_2");
  expect(session.workspace.nodes[1]).toMatchObject({ sql: "-- One; only\nSELECT 1 AS n, ';' AS mark" });
  await runStale(session);
  expect(await rowsOf(session, "month")).toEqual([["2"]]);
});

test.each([
  "CREATE TABLE a AS SELECT 1 AS n; UPDATE a SET n = 2; FROM a",
  "CREATE TABLE a AS SELECT 1; CREATE OR REPLACE TABLE a AS SELECT 2",
  "FROM a; CREATE TABLE a AS SELECT 1",
  "CREATE OR REPLACE TABLE a AS FROM a",
  "CREATE TABLE IF NOT EXISTS a AS SELECT 1",
  "CREATE VIEW a (n) AS SELECT 1",
  "CREATE TABLE mart.a AS SELECT 1",
  "DROP TABLE IF EXISTS a; FROM a",
  "CREATE TABLE a AS SELECT 1; DROP TABLE IF EXISTS a",
])("%s is not split", (script) => expect(splitScript(script)).toBeUndefined());

test("what is not plain SQL is kept whole, and says why it cannot run", async () => {
  const session = await openSession();
  await addSqlFiles(session, [
    textFile("model.sql", "select * from {{ ref('script') }}"),
    textFile("script.sql", "SELECT 1; DELETE FROM a"),
  ]);
  expect(session.analysis.graph.inputs.get(idOf(session, "model"))).toEqual([idOf(session, "script")]);
  expect(statusOf(session.analysis, idOf(session, "model"))).toMatchObject({ reason: expect.stringMatching(/Jinja/) });
  expect((await runStale(session)).failed[0].message).toContain("exactly one query");
});

test.each([
  [" \n", "bad.sql is empty"],
  ["SELECT\0\0\0 1 + 1 + 1 + 1 + 1 + 1 + 1", "bad.sql is not text"],
])("a bad file is named, and none of the files is added", async (content, message) => {
  const session = await openSession();
  const files = [textFile("good.sql", "SELECT 1"), textFile("bad.sql", content)];
  await expect(addSqlFiles(session, files)).rejects.toThrow(message);
  expect(session.workspace.nodes).toEqual([]);
});
