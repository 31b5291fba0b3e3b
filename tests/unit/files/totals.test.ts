import { describe, expect, test } from "vitest";
import { newRecipe } from "../../../src/model/recipe.ts";
import { createReader } from "../../../src/files/reader.ts";
import { openQuestions } from "../../../src/model/question.ts";
import { leftOutAs, planned } from "../../support/reading.ts";
import { makeXlsx, type FixtureCell } from "../../support/xlsx.ts";

/** Rows are parted by "|". One that starts with "=" is a total, and one with "?" is asked about. */
async function outcomeOf(spec: string) {
  const rows = spec.split("|");
  const marked = (marks: string) => rows.flatMap((row, at) => (row && marks.includes(row[0]) ? at + 1 : []));
  const plan = await planned(`${rows.map((row) => row.replace(/^[=?]/, "")).join("\n")}\n`);
  expect(leftOutAs("total", plan)).toEqual(marked("=?"));
  expect(plan.questions.map(({ row }) => row)).toEqual(marked("?").slice(0, 1));
  return plan.notices.map(({ code }) => code).filter((code) => code.startsWith("total") && code !== "total-left-out");
}

const A = "team,item,cost|A,a,10.17|A,b,25.31";
const B = "B,c,41.09|B,d,17.45|B,e,3.33";
const C = "C,f,70.01|C,g,8.88";
const PAIRS = "item,cost|Rent,165.82|Wages,558.45|Power,309.27";

describe("totals are left out unasked and with no alarm", () => {
  test.each([
    ["with no label", `${A}|=,,35.48|${B}|=,,61.87|=,,97.35`],
    ["under the group's name", `${A}|=A,,35.48|${B}|=B,,61.87`],
    ["in a language that has no word listed", `${A}|=Jumla A,,35.48|${B}|=Jumla B,,61.87|=Jumla kuu,,97.35`],
    [
      "with the word inside",
      "item,cost|a,10.17|b,25.31|=A - yhteensä (EUR),35.48|c,1.10|d,2.25|=B - yhteensä (EUR),3.35",
    ],
    ["with stars", "mark,firm,no,cost|,A,71,10.17|,A,72,25.31|=*,A,,35.48|,B,73,4.00|=*,B,,4.00|=**,,,39.48"],
    ["a cent off", `${A}|=,,35.49|${B}|=,,61.86|=,,97.35`],
    ["in whole units", `${A}|=A,,35|${B}|=B,,62|${C}|=C,,79`],
    ["after an ungrouped row", `${A}|=A,,35.48|X,x,5.55|${B}|=B,,61.87|=All,,102.90`],
    ["above their rows", `team,item,cost|=A,,35.48|,a,10.17|,b,25.31|=B,,61.87|,c,41.09|,d,20.78|=Grand Total,,97.35`],
    ["nested", `${A}|=A,,35.48|${B}|=B,,61.87|=North,,97.35|${C}|=C,,78.89|=South,,78.89|=,,176.24`],
    ["that come to nothing", "no,account,sum|1,a,10.17|1,b,-10.17|=,,0.00|2,a,4.25|2,c,-4.25|=,,0.00|=Total,,0.00"],
    ["under headings", "item,cost|Food,|a,10.17|b,25.31|=Total Food,35.48|Rent,|c,9.00|=Total Rent,9.00"],
    ["beside rates and medians", "town,n,typical,change %|a,120,31.5,4|b,75,40.5,-2|c,310,28,1|=Total,505,30.5,9"],
    ["beside a balance", "text,paid,left|a,10.17,89.83|b,25.31,64.52|c,4.00,60.52|=Total,39.48,60.52"],
    ["carried over pages", `${A}|=Carried over,,35.48|=Brought over,,35.48|${B}|=Carried over,,97.35`],
    [
      "beside a product that is called so",
      "item,cost|Soap,1.17|Total Care,3.36|=Total bath,4.53|Tea,2.10|Jam,3.05|=Total food,5.15",
    ],
  ])("%s", async (_, spec) => expect(await outcomeOf(spec)).toEqual([]));

  test("a total that its rows do not reach is left out with an alarm, and spoils no other", async () => {
    const spec = `${A}|=Total A,,45.48|${B}|=Total B,,61.87|${C}|=Total C,,78.89|=,,176.24`;
    expect(await outcomeOf(spec)).toEqual(["total-differs"]);
  });

  test("a total that is off is compared with its own rows, however round they are", async () => {
    const { notices } = await planned(
      "item,cost\na,100\nb,200\nTotal A,300\nc,100\nd,200\nTotal B,400\ne,150\nf,240\nTotal C,390\n",
    );
    expect(notices.find(({ code }) => code === "total-differs")?.message).toMatch(/B7 is 400, .* add up to 300/);
    expect((await planned("item,cost\na,100\nb,200\nTotal,400\n")).notices.at(-1)?.code).toBe("total-differs");
  });

  test("a formula makes a total of a row that looks like any other", async () => {
    const sum = (value: number, formula: string): FixtureCell => ({ value, formula });
    const rows = [
      ["item", "n"],
      ["x", sum(3, "SUM(B3:B4)")],
      ["a", 1],
      ["b", 2],
      ["y", sum(4, "SUM(B6:B6)")],
      ["c", 4],
    ];
    const plan = await planned(makeXlsx([{ name: "Data", rows }]));
    expect([leftOutAs("total", plan), plan.questions]).toEqual([[2, 5], []]);
  });

  test.each([
    [4000, 3],
    [3, 2000],
  ])("in %i groups of %i rows, with both signs", async (groups, size) => {
    const lines = ["team,item,cost"];
    let [all, part] = [0, 0];
    for (let group = 1; group <= groups; group++) {
      const cents = Array.from({ length: size }, (_, at) => (((group * size + at) ** 2 * 7919) % 100_003) - 30_000);
      const sum = cents.reduce((a, b) => a + b);
      lines.push(...cents.map((each, at) => `T${group},i${at},${each / 100}`), `,,${sum / 100}`);
      [all, part] = [all + sum, part + sum];
      if (group % 1000 === 0) lines.push(`,,${part / 100}`);
      if (group % 1000 === 0) part = 0;
    }
    const plan = await planned([...lines, `,,${all / 100}\n`].join("\n"));
    expect([plan.table.rowCount, plan.questions]).toEqual([groups * size, []]);
  });
});

describe("data stays, unasked", () => {
  test.each([
    ["a row that adds up by chance", `${PAIRS}|Fuel,1033.54|Post,12.10|Tax,77.00`],
    ["small numbers", "item,n|a,10|b,20|c,30"],
    [
      "a payment of two invoices",
      "day,text,sum|2026-07-01,a,10.17|2026-07-02,b,25.31|2026-07-03,Paid,35.48|2026-07-04,c,9.00",
    ],
    ["names with the word", "item,cost|Soap,111.37|Total Care,378.36|Brush,212.24|Sum 41 tickets,59.34"],
    ["a purchase from Total", "day,shop,cost|2026-07-01,Aldi,81.37|2026-07-02,Total,58.36|2026-07-03,Lidl,12.24"],
    ["a category that every row has", "sex,town,n|Total,a,120|Total,b,75|Total,c,310"],
    ["rows with an empty cell", `${A}|A,,7.77|${B}|B,,99.10`],
  ])("%s", async (_, spec) => expect(await outcomeOf(spec)).toEqual([]));
});

describe("a question is raised by", () => {
  test.each([
    ["a last row that adds up", `${PAIRS}|?Closing balance,1033.54`],
    ["a last row that nearly does", `${PAIRS}|?Altogether,1043.54`],
    ["a last row that is called a total", `${PAIRS}|?Net total July,1243.54`],
    [
      "a last row with words for its date",
      "day,text,sum|2026-07-01,a,10.17|2026-07-02,b,25.31|?Closing balance,,135.48",
    ],
    ["a first row that adds up", "area,n|?Whole country,93241|North,28511|East,10277|South,54453"],
    [
      "subtotals that look like data",
      "label,cost|?A,35.48|a,10.17|b,25.31|?B,61.87|c,41.09|d,20.78|=Grand Total,97.35",
    ],
    ["an unlabelled subtotal that is off", `${A}|=,,35.48|${B}|?,,71.87|${C}|=,,78.89`],
    ["subtotals that are all off", `${A}|?A,,36.48|${B}|?B,,63.87|${C}|?C,,80.89`],
    ["a full row called Total", `${A}|?Total,z,99.00|${B}`],
    [
      "a difference of totals",
      "line,sum|a,80.17|b,25.31|=Total income,105.48|c,1.10|d,2.25|=Total costs,3.35|?Profit,102.13",
    ],
  ])("%s", async (_, spec) => void (await outcomeOf(spec)));

  test("the answer holds for the same label in another month", async () => {
    const [{ id }] = (await planned("item,cost\na,5\nb,7\nNet total July 2026,14\n")).questions;
    const august = await planned("item,cost\na,5\nb,7\nc,1\nNet total August 2026,19\n", { [id]: "data" });
    expect([august.table.rowCount, openQuestions(august)]).toEqual([4, []]);
  });

  test.each([
    ["under a total", `${A}|Total,,35.48|Late invoice,,7.00`, 5],
    ["under a note", "a,b,c,cost|w,x,y,1.50|w,x,z,2.75|Adjustments:|Rebate,,,-0.40", 5],
  ])("an amount %s", async (_, spec, row) => {
    const text = spec.replaceAll("|", "\n");
    const plan = await planned(text);
    expect(plan.questions).toMatchObject([{ row, message: expect.stringContaining("a note?") }]);
    expect(leftOutAs("note", plan)).toContain(row);
    expect((await planned(text, { [plan.questions[0].id]: "data" })).table.rowCount).toBe(3);
  });
});

test.each([
  "id,team,fee\n1,red,10.50\n1,blue,20.00\n3,,-5.00\n",
  "id,status,amount\n1,paid,\n5,,7.00\n6,,\n",
  "id,cost,note\n1,7.50,late\n2,1.00\n3,2.00\n",
  "Order no.,units\n1,100\n2,200\n3,301\n",
])("a last row with an id is a record, gaps and all: %j", async (text) => {
  const reading = createReader().start();
  const { blob, sha256 } = await reading.copy(new Blob([text]), "a.csv");
  const file = { name: "a.csv", blob, sha256, size: blob.size, importedAt: "", sheet: null };
  expect(await reading.plan([file], newRecipe(null))).toMatchObject({ questions: [], table: { rowCount: 3 } });
});
