import { expect, test } from "vitest";
import { choose, findAgain, openChosen } from "../../../src/features/breakdown/chosen.ts";
import { rowsWithin } from "../../../src/features/breakdown/part-rows.ts";
import { answerSplit, splitSentence } from "../../../src/features/breakdown/sentence.ts";
import { shownSplit } from "../../../src/features/breakdown/shown-split.ts";
import { wordsOf } from "../../../src/features/breakdown/split-words.ts";
import type { SplitRequest } from "../../../src/features/breakdown/split.ts";
import { idOf } from "../../support/session.ts";
import { dimension, run, split, withFiles } from "./support.ts";

const WORDS = { label: "Revenue", sides: ["June", "July"] };
const MONTHS = [{ month: "jun" }, { month: "jul" }];
const BY_REGION = { by: dimension("sales.region") };
const { signal } = new AbortController();

/** Each row is a month, a region, a product and an amount. */
async function withSales(rows: string, figure = "sum(amount)") {
  const session = await withFiles({ "sales.csv": `month,region,product,amount\n${rows.replaceAll(" ", "\n")}\n` });
  await run(session, `SELECT month, ${figure} AS v FROM sales GROUP BY month ORDER BY month DESC`);
  return session;
}

const NORTH = "jun,North,Tea,10.00 jul,North,Tea,5.00";
const WEST = "jun,West,Beans,100.00 jun,West,Tea,100.00";

test.each([
  [
    `${NORTH} ${WEST} jul,West,Beans,20.00 jul,West,Tea,90.00`,
    "fell by 95.00 from June to July. West accounts for 90.00 of that, mostly in Beans.",
  ],
  // Half is not most.
  [
    `${NORTH} ${WEST} jul,West,Beans,60.00 jul,West,Tea,60.00`,
    "fell by 85.00 from June to July. West accounts for 80.00 of that.",
  ],
  [
    `${NORTH} ${WEST} jul,West,Beans,110.00 jul,West,Tea,110.00`,
    "rose by 15.00 from June to July. West accounts for more than all of that (+20.00).",
  ],
  // The largest mover pulls the other way.
  [
    `${NORTH} jun,East,Tea,4.00 jul,West,Tea,6.00`,
    "fell by 3.00 from June to July. North accounts for more than all of that (-5.00).",
  ],
  [`${NORTH} jul,West,Tea,5.00`, "is unchanged at 10.00 from June to July."],
  [`${NORTH} jun,,Tea,20.00`, "fell by 25.00 from June to July. Rows with no region account for 20.00 of that."],
])("the sentence for %s", async (rows, expected) => {
  const session = await withSales(rows);
  const splitter = { split: (request: SplitRequest) => split(session, MONTHS, request) };
  expect(splitSentence(await answerSplit(splitter, BY_REGION, signal), WORDS)).toBe(`Revenue ${expected}`);
});

test("terms come first, a distinct count names its values, and a median claims no parts", async () => {
  const answer = async (figure: string, request: SplitRequest = {}) => {
    const session = await withSales(`${NORTH} ${WEST} jul,East,Tea,1.00 jul,South,Tea,2.00`, figure);
    return answerSplit({ split: (asked) => split(session, MONTHS, asked) }, request, signal);
  };
  expect((await answer("sum(amount) - count(*)")).split.by).toBe("term");
  expect(splitSentence(await answer("count(DISTINCT region)"), WORDS)).toMatch(
    /rose by 1 .* 2 new, 1 lost and 1 kept\.$/,
  );

  const median = await answer("median(amount)", BY_REGION);
  expect(splitSentence(median, WORDS)).toMatch(/^Revenue fell by 98\.0+ from June to July\.$/);
  const { lines, unsplit } = shownSplit(median.split, WORDS);
  expect([unsplit, lines[0].label, lines[0].values.map(Number)]).toEqual([
    expect.stringContaining("median"),
    "North",
    [10, 5],
  ]);
  expect(lines.filter(({ bar, amount }) => bar ?? amount)).toEqual([]);
});

test("the largest movers come first, new and lost are marked, and the rest fold into one bar", async () => {
  const session = await withSales(
    `${NORTH} ${WEST} jul,East,Tea,30.00 jun,A,Tea,1.00 jul,B,Tea,3.50 jun,C,Tea,2.00 jul,C,Tea,2.00`,
  );
  const found = await split(session, MONTHS, BY_REGION);
  const { start, lines, end, total } = shownSplit(found, WORDS, 4);
  expect(lines.map(({ label, mark, amount, bar }) => [label, mark, amount, bar?.level])).toEqual([
    ["West", "lost", "-200.00", "13.00"],
    ["East", "new", "+30.00", "43.00"],
    ["North", undefined, "-5.00", "38.00"],
    ["3 others", undefined, "+2.50", "40.50"],
  ]);
  expect([start?.bar.level, total, end.bar.level]).toEqual(["213.00", "-172.50", "40.50"]);
  expect(shownSplit(found, WORDS, 6).lines.every(({ part }) => part)).toBe(true);
});

test("two figures are named by what tells them apart", () => {
  const figure = (column: string, month: string, name = "report") => ({
    column,
    where: { region: "West", month },
    name,
  });
  expect(wordsOf([figure("net_sales", "June"), figure("net_sales", "July")])).toEqual({
    ...WORDS,
    label: "Net sales for West",
  });
  const pivoted = ["2026-02", "2026-03"].map((column) => ({ column, where: { line: "Revenue" }, name: "by_month" }));
  expect(wordsOf(pivoted)).toEqual({ label: "Revenue", sides: ["2026-02", "2026-03"] });
  expect(wordsOf([figure("total", "July", "budget"), figure("total", "July", "actual")]).sides).toEqual([
    "budget",
    "actual",
  ]);
  expect(wordsOf([figure("budget", "July"), figure("actual", "July")])).toEqual({
    label: "",
    sides: ["Budget for West, July", "Actual for West, July"],
  });
});

test("a chosen value is found again after a rerun, opens its file rows, and leaves no table behind", async () => {
  const session = await withSales(`${NORTH} ${WEST}`);
  const june = await choose(session.snapshot, { node: idOf(session, "result"), row: 0, column: 1 });
  await run(session, "SELECT month, sum(amount) AS v FROM sales GROUP BY month ORDER BY month");
  expect((await findAgain(session.snapshot, june, signal)).place.row).toBe(1);

  const tables = () => session.snapshot.engine.query("SELECT count(*) FROM duckdb_tables()");
  const [before, life] = [await tables(), new AbortController()];
  const splitter = await openChosen(session.snapshot, [june], life.signal);
  const [west] = await rowsWithin(session.snapshot, splitter, [{ ...BY_REGION.by, key: "West" }], life.signal);
  expect([west.origin, (await west.rows.read(0, 9)).rows]).toEqual([
    "sales.csv",
    [
      ["100.00", "jun", "West", "Beans", "100.00", "4"],
      ["100.00", "jun", "West", "Tea", "100.00", "5"],
    ],
  ]);
  life.abort();
  await expect.poll(tables).toEqual(before);

  await run(session, "SELECT month, sum(amount) AS v FROM sales WHERE month = 'jul' GROUP BY month");
  await expect(findAgain(session.snapshot, june, signal)).rejects.toMatchObject({ code: "no-row" });
});
