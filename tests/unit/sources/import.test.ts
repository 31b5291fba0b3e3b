import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readOriginal } from "../../../src/core/reading-job.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { readCells } from "../../../src/features/sources/importing.ts";
import { Refusal } from "../../../src/model/refusal.ts";
import { openSession } from "../../support/session.ts";
import { fileOf, inspect, workbookFile } from "../../support/sources.ts";

const namesOf = async (...args: Parameters<typeof addFile>) => (await addFile(...args)).map(({ source }) => source);
const tableCount = async (session: Session) =>
  (await session.host.engine.query("SELECT count(*) FROM duckdb_tables()"))[0][0];
const book = workbookFile([
  { name: "Sales 2026", rows: [["n"], [1]] },
  { name: "Blank", rows: [] },
  { name: "Order", rows: [["n"], [2]] },
  { name: "Rates", rows: [["n"], [3]], hidden: true },
]);

test("names come from the file or the sheet, and are numbered where taken", async () => {
  const session = await openSession();
  const file = fileOf("n\n1", "Café Takings (v2).CSV");
  expect(await namesOf(session, file)).toEqual(["cafe_takings_v2"]);
  expect(await namesOf(session, file)).toEqual(["cafe_takings_v2_2"]);
  expect(await namesOf(session, book)).toEqual(["sales_2026", "order_data"]);
  expect(await namesOf(session, book, { sheet: "Rates" })).toEqual(["rates"]);
  await expect(addFile(session, file, { name: "RATES" })).rejects.toMatchObject({ code: "name-taken" });
});

test("content decides the format, and the stored file is the original", async () => {
  const session = await openSession();
  const text = 'a\tb\n"x"\t1\n';
  await addFile(session, fileOf(text, "export.xlsx"));
  const { rows, files } = await inspect(session, "export");
  expect(rows).toEqual([["x", "1"]]);
  expect(await (await readOriginal(session.snapshot, files[0])).text()).toBe(text);
});

test("readCells gives cells by reference", async () => {
  expect(await readCells((await openSession()).snapshot, book, "Rates", ["A2"])).toEqual([
    { type: "number", value: "3" },
  ]);
});

describe("bad input is refused by name, and changes nothing", () => {
  test.each<[string, File, string, RegExp]>([
    ["no bytes", fileOf("", "bad.csv"), "empty-file", /empty/],
    ["only separators", fileOf("\ufeff,,\n \n", "bad.csv"), "empty-file", /empty/],
    [
      "empty sheets",
      workbookFile(
        [
          { name: "A", rows: [] },
          { name: "B", rows: [] },
        ],
        "bad.xlsx",
      ),
      "empty-file",
      /empty/,
    ],
    ["a PDF", fileOf("%PDF-1.7\n", "bad.csv"), "unsupported-file", /PDF/],
    ["an image", fileOf(Uint8Array.of(0x89, 80, 78, 71, 13, 10), "bad.csv"), "unsupported-file", /image/],
    ["a web page", fileOf("<!DOCTYPE html><p>Sign in", "bad.csv"), "unsupported-file", /web page/],
    [
      "other binary",
      fileOf(
        Uint8Array.from({ length: 999 }, (_, i) => i * 7),
        "bad.csv",
      ),
      "unsupported-file",
      /damaged/,
    ],
    ["a cut workbook", new File([book.slice(0, 400)], "bad.xlsx"), "damaged", /damaged/],
    ["too many columns", fileOf("a,".repeat(16_384), "bad.csv"), "file-too-large", /16,384/],
    [
      "too many bytes",
      Object.defineProperty(fileOf("a", "bad.csv"), "size", { value: 2 ** 29 }),
      "file-too-large",
      /500 MB/,
    ],
  ])("%s", async (_, file, code, cause) => {
    const session = await openSession();
    const before = session.workspace;
    const error = await addFile(session, file).catch((refusal) => refusal);
    expect(error).toMatchObject({ code, message: expect.stringMatching(cause) });
    expect(error.message).toContain(file.name);
    expect(session.workspace).toBe(before);
  });
});

test("cancelling in the middle leaves no source and no table", async () => {
  const session = await openSession();
  const before = await tableCount(session);
  const seen: number[] = [];
  session.state.subscribe(({ task }) => {
    if (task?.fraction && seen.push(task.fraction) && task.fraction > 0.5) void session.cancel();
  });
  await expect(addFile(session, fileOf(`n\n${"1\n".repeat(300_000)}`))).rejects.toMatchObject({ code: "cancelled" });
  expect(Math.max(...seen)).toBeLessThan(1);
  expect([session.workspace.nodes, await tableCount(session)]).toEqual([[], before]);
});

test("any jumble of cells is refused, or has every line accounted for and reads the same again", async () => {
  const { reader } = (await openSession()).host;
  const cell = fc.constantFrom(
    "",
    "",
    "a",
    "b",
    "Total",
    "1",
    "2",
    "3",
    "1.299",
    "007",
    "N/A",
    "3/4/2026",
    "13/4/2026",
    "2026",
    "Note: x",
    'x"',
    "$1",
  );
  const lines = fc.array(fc.array(cell, { maxLength: 5 }), { maxLength: 10 });
  const property = fc.asyncProperty(lines, fc.constantFrom(",", ";"), async (rows, delimiter) => {
    const text = rows
      .map((row) => row.join(delimiter))
      .join("\n")
      .trimEnd();
    const file = { name: "f.csv", blob: new Blob([text]), sha256: "", size: 0, importedAt: "", sheet: null };
    const reading = reader.start();
    const plan = await reading.plan([file], { sheet: null, overrides: {}, columns: [] }).catch((error) => error);
    if (plan instanceof Refusal) return void expect(text).toMatch(/^[\s,;]*$/);
    if (plan instanceof Error) throw plan;
    const [{ account, rowCount }] = plan.files;
    expect(account.headerRows.length + account.leftOutCount + rowCount).toBe(text.split("\n").length);
    expect((await reading.nextBatch())?.rowCount ?? 0).toBe(rowCount);
    const again = await reading.plan([{ ...file, ...plan.files[0] }], plan.recipe);
    expect([again.table, again.recipe]).toEqual([plan.table, plan.recipe]);
  });
  await fc.assert(property, { seed: 5, numRuns: 400 });
});
