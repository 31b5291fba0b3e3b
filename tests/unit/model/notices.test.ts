import { expect, test } from "vitest";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { appendFile } from "../../../src/features/sources/next-file/next-file.ts";
import { groupNotices, isAsked } from "../../../src/model/notices.ts";
import { asKind } from "../../../src/model/workspace.ts";
import { openSession, textFile } from "../../support/session.ts";

test("equal notices of several files are one, and an open question stands for its notice", async () => {
  const session = await openSession();
  const file = (name: string, rows: string) => textFile(name, `Ledger\n\nid,item,amount\n${rows}`);
  const [{ id }] = await addFile(session, file("a.csv", "1,tea,1.50\n2,cups,2.25\n"));
  await appendFile(session, id, file("b.csv", "2,cups,2.25\n3,milk,4.10\n"));
  const source = asKind(session.workspace.nodes[0], "source");
  expect(
    groupNotices(source.notices)
      .map(({ notice, files }) => [notice.code, files])
      .sort(),
  ).toEqual([
    ["rows-overlap", ["b.csv"]],
    ["title-left-out", ["a.csv", "b.csv"]],
  ]);
  const asked = (questions) => source.notices.filter((each) => isAsked({ questions }, each)).map(({ code }) => code);
  expect(asked(source.questions)).toEqual(["rows-overlap"]);
  expect(asked(source.questions.map((question) => ({ ...question, answer: "keep" })))).toEqual([]);
});
