import { expect, test } from "vitest";
import type { Session } from "../../../src/core/session/session.ts";
import { addFiles } from "../../../src/features/sources/add/add-several.ts";
import { takeNextFiles } from "../../../src/features/sources/next-file/next-file.ts";
import { openQuestions } from "../../../src/model/question.ts";
import { asKind } from "../../../src/model/workspace.ts";
import { openSession } from "../../support/session.ts";
import { fileOf, workbookFile } from "../../support/sources.ts";
import { fileFor, monthFile } from "./months.ts";

const sourceOf = (session: Session) => asKind(session.workspace.nodes[0], "source");

async function appended(earlier: File[], later: File[]) {
  const session = await openSession();
  await addFiles(session, earlier);
  await takeNextFiles(session, sourceOf(session).id, later, () => []);
  return sourceOf(session);
}

test("a file that repeats stored rows is asked about, though it lacks a column that its companion has", async () => {
  const again = (await fileFor(1, "lostColumn", "csv", false).text()) + '"99","28/03/2026","1.25"\n';
  const source = await appended([monthFile(0), monthFile(1)], [fileOf(again, "sales_2020-03.csv"), monthFile(3)]);
  expect(openQuestions(source).map(({ file }) => file)).toEqual(["sales_2020-03.csv"]);
  expect(source.notices.map(({ code }) => code).filter((code) => code.startsWith("column-"))).toEqual([
    "column-missing",
  ]);
});

test("a date format with no year goes once a later file has the same day of another year", async () => {
  const sheet = (day: number) => {
    const rows = [0, 1, 2].map((row) => [{ value: day + row, format: "d-mmm" }, day + row + 0.25]);
    return workbookFile([{ name: "Data", rows: [["day", "amount"], ...rows] }], `sales_${day}.xlsx`);
  };
  const formatWith = async (day: number) =>
    (await appended([sheet(46_030), sheet(46_060)], [sheet(day)])).recipe.columns[0].format;
  expect(await formatWith(46_090)).toEqual({ style: "date", pattern: "d-mmm" });
  expect(await formatWith(46_030 + 365)).toBeUndefined();
});
