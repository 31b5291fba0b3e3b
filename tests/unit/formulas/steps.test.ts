import { expect, onTestFinished, test, vi } from "vitest";
import { createWhence } from "../../../src/app/scripting/whence.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import type { Session } from "../../../src/core/session.ts";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { Previewer } from "../../../src/features/sources/settings/preview.ts";
import { setRecipe } from "../../../src/features/sources/settings/set-recipe.ts";
import { settingsOf } from "../../../src/features/sources/settings/settings.ts";
import { traceFormulas } from "../../../src/features/trace/show-formulas.ts";
import { showTrace } from "../../../src/features/trace/show.ts";
import { askBook } from "../../../src/features/workbook/ask.ts";
import { parseRange, type BookCells } from "../../../src/features/workbook/steps/cells.ts";
import { followFormulas } from "../../../src/features/workbook/steps/follow.ts";
import { changeWords, headlineOf, rangesWords } from "../../../src/features/workbook/steps/wording.ts";
import { allFiles } from "../../../src/model/kinds.ts";
import { asKind, getByName } from "../../../src/model/workspace.ts";
import { setCells } from "../../support/cells.ts";
import { linkingXlsx, pivotXlsx } from "../../support/formula-books.ts";
import { idOf, openManager, openSession, textFile } from "../../support/session.ts";
import { makeXlsx, type FixtureCell } from "../../support/xlsx.ts";

const spelled = (groups: Pick<BookCells, "sheet" | "ranges">[]) =>
  groups.map((cells) => `${cells.sheet}!${rangesWords(cells, 9)}`);
const add = (session: Session, name: string, bytes: Uint8Array) => addFile(session, new File([bytes.slice()], name));

async function follow(session: Session, name: string, sheet: string, ref: string) {
  const cells = {
    file: allFiles(session.workspace).find((file) => file.name === name)!,
    sheet,
    ranges: [parseRange(ref)!],
  };
  const followed = await followFormulas(session.snapshot, cells);
  return { ...followed, headline: headlineOf(followed, cells) };
}

async function behind(session: Session, sql: string) {
  setCells(session, { figure: sql });
  await runStale(session);
  const life = new AbortController();
  onTestFinished(() => life.abort());
  const { files } = await showTrace(
    session.snapshot,
    { node: idOf(session, "figure"), row: 0, column: 0 },
    life.signal,
  );
  const report = vi.fn();
  const { followed, unread } = await traceFormulas(session.snapshot, files, { signal: life.signal, report });
  return { typed: [...followed.values()].flatMap(({ typed }) => spelled(typed)), unread, report };
}

const RATES = {
  name: "Rates",
  hidden: true,
  rows: [
    ["Rate", "Value"],
    ["low", 1],
    ["mid", 2],
    ["high", 4],
    ["top", 8],
  ],
};
const rate = (row: number) => ({ formula: `Rates!B${row}`, value: RATES.rows[row - 1][1] });
const report = (rows: FixtureCell[][]) => makeXlsx([{ name: "Report", rows }, RATES]);

test("a trace goes on from the cells that give the figure, in each file", async () => {
  const session = await openSession();
  const header = ["item", "amount", "other"];
  await add(session, "one.xlsx", report([header, ["a", rate(2), rate(5)], ["b", rate(3), rate(5)], ["a", 7, 7]]));
  await add(
    session,
    "two.xlsx",
    report([
      ["thing", "cost"],
      ["a", rate(4)],
    ]),
  );
  const sql = "SELECT (SELECT sum(amount) FROM one WHERE item = 'a') + (SELECT sum(cost) FROM two)";
  expect((await behind(session, sql)).typed.sort()).toEqual(["Rates!B2", "Rates!B4"]);
  expect((await behind(session, "SELECT sum(amount) FROM one WHERE amount = 7")).typed).toEqual([]);
});

test("each stacked sheet goes on from its own rows", async () => {
  const manager = await openManager();
  const north = {
    name: "North",
    rows: [
      ["item", "amount"],
      ["a", rate(2)],
      ["b", rate(3)],
    ],
  };
  const south = {
    name: "South",
    rows: [
      ["item", "amount"],
      ["b", rate(4)],
      ["a", rate(5)],
    ],
  };
  const file = new File([makeXlsx([north, south, RATES]).slice()], "areas.xlsx");
  await createWhence(Promise.resolve(manager)).addFile(file, { name: "areas", stack: true });
  const { typed } = await behind(manager.session, "SELECT sum(amount) FROM areas WHERE item = 'a'");
  expect(typed).toEqual(["Rates!B2", "Rates!B5"]);
});

test("an unpivoted value goes on from its own cell, and a filled-down one from the cell above", async () => {
  const session = await openSession();
  const rows = [
    ["group", "item", "Jan 2026", "Feb 2026", "Mar 2026"],
    [{ formula: "Rates!A2", value: "low" }, "a", rate(2), rate(3), 1],
    [null, "b", rate(4), rate(5), 1],
  ];
  await add(session, "wide.xlsx", report(rows));
  const source = asKind(getByName(session.workspace, "wide"), "source");
  const overrides = { fillDown: ["group"], unpivot: ["Jan 2026", "Feb 2026", "Mar 2026"] };
  const preview = await new Previewer(session.snapshot, source).preview({ ...settingsOf(source), overrides });
  await setRecipe(session, source, preview!.proposal!);
  expect((await behind(session, "SELECT #4 FROM wide WHERE #4 = 8")).typed).toEqual(["Rates!B5"]);
  expect((await behind(session, "SELECT #1 FROM wide WHERE #4 = 8")).typed).toEqual(["Rates!A2"]);
});

test("files without formulas show no progress, and a format whose formulas are not read says so", async () => {
  const session = await openSession();
  await add(
    session,
    "plain.xlsx",
    report([
      ["item", "amount"],
      ["a", 1],
    ]),
  );
  await addFile(session, textFile("text.csv", "thing,cost\na,1\n"));
  const quiet = await behind(session, "SELECT amount + cost FROM plain, text");
  expect([quiet.typed, quiet.unread, quiet.report.mock.calls]).toEqual([[], [], []]);

  const { utils, write } = await import("@e965/xlsx");
  const book = utils.book_new(
    utils.aoa_to_sheet([
      ["name", "price"],
      ["a", 1],
    ]),
    "S",
  );
  await add(session, "old.xls", new Uint8Array(write(book, { type: "array", bookType: "xls" })));
  expect((await behind(session, "SELECT price FROM old")).unread).toEqual([
    expect.stringContaining("formulas of old.xls are not read"),
  ]);
});

test("typed cells come with their labels, and hidden sheets are marked", async () => {
  const session = await openSession();
  await add(
    session,
    "book.xlsx",
    report([
      ["item", "amount"],
      ["a", { formula: "Rates!B3+Rates!B4", value: 6 }],
    ]),
  );
  const { headline, typed } = await follow(session, "book.xlsx", "Report", "B2");
  expect([headline, typed[0].isHidden]).toEqual(["6 is a formula, made of 2 typed cells on sheet Rates.", true]);
  const { file, sheet, ranges } = typed[0];
  expect(await askBook(session.snapshot, file, "listCells", { sheet, ranges, limit: 1 })).toEqual([
    { ref: "B3", value: "2", label: "mid · Value" },
  ]);
});

test("an assumption beside a table has its own label", async () => {
  const session = await openSession();
  const rows = [
    ["Department", "Rate", null, "Employer NI", 0.138],
    ["Sales", 0.1, null, "Pension", 0.05],
    [],
    [],
    ["Account", "Name", null, "Unit", "Amount"],
    [4000, "Sales", null, "EUR", { formula: "E1+E2", value: 0.188 }],
  ];
  await add(session, "book.xlsx", makeXlsx([{ name: "Rates", rows }]));
  const [file] = allFiles(session.workspace);
  const ranges = ["E1:E2", "E6"].map((range) => parseRange(range)!);
  const cells = await askBook(session.snapshot, file, "listCells", { sheet: "Rates", ranges, limit: 3 });
  expect(cells.map(({ label }) => label)).toEqual(["Employer NI", "Pension", "Sales · EUR · Amount"]);
});

test.each([
  ['ref="A1:D5" sheet="Data"', "Data!A1:D5"],
  ['name="Sales"', "Sales (Data!A1:D5)"],
])("a pivot table over %s names its source, fields and filters", async (source, words) => {
  const session = await openSession();
  await add(session, "pivot.xlsx", pivotXlsx(source));
  const { steps, typed, exact, headline } = await follow(session, "pivot.xlsx", "Pivot", "B4");
  expect([exact, spelled(typed), spelled(steps[0].deciders.ranges)]).toEqual([
    false,
    ["Data!C2:C5"],
    ["Data!A2:A5", "Data!B2:B5"],
  ]);
  expect(headline).toBe("10 is a value of a pivot table, drawing on up to 4 typed cells on sheet Data.");
  expect(steps[0].pivot?.slice(0, 4)).toEqual([
    "Pivot table ByRegion: Sum of Amount",
    `Source: ${words}`,
    "Rows: Region",
    "Filters: Region is not West; Year is 2026",
  ]);

  const asked = await follow(session, "pivot.xlsx", "Pivot", "E1");
  expect([spelled(asked.typed), asked.steps[1].pivot?.[0]]).toEqual([
    ["Data!D2:D5"],
    "Pivot table ByRegion: Sum of Units",
  ]);
});

test.each([
  ["", "10 is a value of a pivot table, with no typed cell found."],
  ['ref="A1:D5" sheet="Data" r:id="rId1"', "10 is a value of a pivot table, linked to sales.xlsx."],
])("a pivot table whose source is elsewhere is no typed cell: %s", async (source, headline) => {
  const session = await openSession();
  await add(session, "pivot.xlsx", pivotXlsx(source));
  expect(await follow(session, "pivot.xlsx", "Pivot", "B4")).toMatchObject({ headline, exact: false });
});

test("a link goes on once its workbook is there, says what has changed, and does not loop", async () => {
  const session = await openSession();
  const rows = [
    ["item", "amount"],
    ["a", { formula: "[1]Costs!B2+[1]!Fee+[1]Gone!A1", value: 9 }],
  ];
  await add(
    session,
    "main.xlsx",
    linkingXlsx([{ name: "Main", rows }], { name: "Costs.xlsx", sheet: "Costs", stored: { B2: 5, B3: 3, B4: 0.5 } }),
  );
  expect((await follow(session, "main.xlsx", "Main", "B2")).headline).toBe("9 is a formula, linked to Costs.xlsx.");

  const costs = [
    ["kind", "cost"],
    ["back", { formula: "[1]Main!B2", value: 5 }],
    ["fee", 4],
    ["unused", 1],
  ];
  await add(
    session,
    "costs.xlsx",
    linkingXlsx([{ name: "Costs", rows: costs }], { name: "main.xlsx", names: { Fee: "Costs!$B$3" } }),
  );
  const { steps, typed } = await follow(session, "main.xlsx", "Main", "B2");
  const [link] = steps[0].linked;
  expect([steps.length, spelled(typed), link.ends]).toEqual([
    2,
    ["Costs!B3"],
    ["costs.xlsx in this workspace has no sheet Gone."],
  ]);
  expect(steps[1].formula).toBe("=[main.xlsx]Main!B2");
  expect(steps[1].linked[0].steps[0]).toBe(steps[0]);
  expect(changeWords(link)).toBe(
    "Costs.xlsx here does not have the values that the link stored: Costs!B3 was 3 and is 4.",
  );
});
