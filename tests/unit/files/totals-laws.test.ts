import fc from "fast-check";
import { expect, test } from "vitest";
import { leftOutAs, planned } from "../../support/reading.ts";
import { makeXlsx } from "../../support/xlsx.ts";

const RUNS = 200;
type Row = (string | number | null)[];

/** fast-check favours small and equal numbers, which no ledger does. Only the seed of the amounts is its own. */
function randomFrom(seed: number) {
  let state = seed;
  return (below: number) => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return Math.floor((((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32) * below);
  };
}

const LABELS: Record<string, (name: string) => Row> = {
  none: () => [null, null],
  name: (name) => [name, null],
  star: (name) => [`* ${name}`, null],
  word: (name) => [`Total ${name}`, null],
  inside: (name) => [`${name} - Summe (EUR)`, null],
  second: (name) => [name, "Subtotal"],
  unknown: (name) => [`Jumla ${name}`, null],
  full: (name) => [name, "All items"],
};

const HEADERS: Row[][] = [
  [["Team", "Item", "Cost", "Budget"]],
  [
    ["Team", "Item", "This year", null],
    [null, null, "Cost", "Budget"],
  ],
  [
    [null, null, "Group", null],
    [null, null, "This year", null],
    ["Team", "Item", "Cost", "Budget"],
  ],
  [
    [null, null, "Group", null],
    [null, null, "Europe", null],
    [null, null, "This year", null],
    ["Team", "Item", "Cost", "Budget"],
  ],
];

const reports = fc.record({
  seed: fc.integer(),
  groups: fc.array(
    fc.record({ size: fc.integer({ min: 1, max: 7 }), followsLooseRow: fc.nat(5).map((n) => n === 3) }),
    { minLength: 2, maxLength: 7 },
  ),
  label: fc.constantFrom(...Object.keys(LABELS)),
  grandLabel: fc.constantFrom(undefined, "Grand total", "Everything", null),
  rounding: fc.constantFrom("none", "cent", "whole"),
  header: fc.constantFrom(...HEADERS),
  isAbove: fc.boolean(),
  isNested: fc.boolean(),
  hasBudget: fc.boolean(),
  hasRefunds: fc.boolean(),
  isWorkbook: fc.boolean(),
});
type Report = typeof reports extends fc.Arbitrary<infer Value> ? Value : never;

function bodyOf({ seed, groups, label, grandLabel, rounding, isAbove, isNested, hasRefunds }: Report) {
  const random = randomFrom(seed);
  const data = new Map<Row, number[]>();
  const item = (team: string) => {
    const cents = [0, 1].map(() => (1000 + random(400_000)) * (hasRefunds && random(6) === 0 ? -1 : 1));
    const row = [team, `Item ${data.size}`, ...cents.map((each) => each / 100)];
    data.set(row, cents);
    return row;
  };
  const stated = (cents: number) =>
    rounding === "whole" ? Math.round(cents / 100) : (cents + (rounding === "cent" ? random(3) - 1 : 0)) / 100;
  const totalOf = (labels: Row, rows: Row[]) => [
    ...labels,
    ...[0, 1].map((at) => stated(rows.reduce((sum, row) => sum + (data.get(row)?.[at] ?? 0), 0))),
  ];
  const totalled = (name: string, rows: Row[]) =>
    rows.toSpliced(isAbove ? 0 : rows.length, 0, totalOf(LABELS[label](name), rows));
  const blocks = groups.map(({ size, followsLooseRow }, at) => {
    const name = `Team ${"ABCDEFG"[at]}`;
    // Were every group a single row, its total could not be told from a row that is repeated.
    const rows = Array.from({ length: at < 2 ? size + 1 : size }, () => item(name));
    return [...(followsLooseRow ? [item("Other")] : []), ...totalled(name, rows)];
  });
  const rows =
    isNested && blocks.length > 3
      ? [...totalled("North", blocks.slice(0, 2).flat()), ...totalled("South", blocks.slice(2).flat())]
      : blocks.flat();
  if (grandLabel !== undefined) rows.push(totalOf([grandLabel, null], rows));
  return { rows, isData: (row: Row) => data.has(row) };
}

function fileOf(rows: Row[], isWorkbook: boolean) {
  return isWorkbook ? makeXlsx([{ name: "Data", rows }]) : `${rows.map((row) => row.join(",")).join("\n")}\n`;
}

test("a report loads just its own rows, and so gives the true sum, or it raises a question", async () => {
  let asked = 0;
  const law = fc.asyncProperty(reports, async (report) => {
    const { header, hasBudget, isWorkbook, label } = report;
    const { rows, isData } = bodyOf(report);
    const all = [...header, ...rows].map((row) => row.slice(0, hasBudget || header.length > 1 ? 4 : 3));
    const plan = await planned(fileOf(all, isWorkbook));
    if (plan.questions.length > 0 && label !== "full") asked++;
    if (plan.questions.length > 0) return;
    const totals = rows.flatMap((row, at) => (isData(row) ? [] : header.length + at + 1));
    const why = fileOf(all, false) as string;
    expect(plan.table.rowCount, why).toBe(rows.length - totals.length);
    expect(totals, why).toEqual(expect.arrayContaining(leftOutAs("total", plan)));
    expect(leftOutAs("note", plan), why).toEqual([]);
    expect(
      plan.notices.map(({ code }) => code),
      why,
    ).not.toContain("total-differs");
  });
  await fc.assert(law, { seed: 15, numRuns: RUNS });
  // Asking about everything would keep the law, and help nobody.
  expect(asked).toBeLessThan(RUNS / 20);
}, 120_000);

const plainTables = fc.record({
  seed: fc.integer(),
  length: fc.oneof(fc.integer({ min: 1, max: 12 }), fc.integer({ min: 13, max: 400 })),
  amounts: fc.constantFrom("cents", "signed", "prices", "debit or credit"),
  isDated: fc.boolean(),
  hasQuantity: fc.boolean(),
  emptyMemos: fc.constantFrom(0, 5, 50),
});

test("a plain table loads every row, and raises no question", async () => {
  const law = fc.asyncProperty(plainTables, async ({ seed, length, amounts, isDated, hasQuantity, emptyMemos }) => {
    const random = randomFrom(seed);
    const rows = Array.from({ length }, (_, at): Row => {
      const quantity = 1 + random(5);
      const cents =
        amounts === "prices" ? quantity * [499, 999, 1250, 2000][random(4)] : 1 + random(10 ** (4 + random(3)));
      const amount = (cents / 100) * (amounts === "signed" && random(2) ? -1 : 1);
      const memo = random(100) < emptyMemos ? null : `Order ${at}`;
      return [
        ...(isDated ? [`2026-07-${10 + Math.floor((at * 20) / length)}`] : []),
        ["Soap", "Tea", "Rope", "Nails", "Paint", "Total Care Toothpaste"][random(memo && at < length - 1 ? 6 : 5)],
        memo,
        ...(hasQuantity ? [quantity] : []),
        ...(amounts !== "debit or credit" ? [amount] : random(2) ? [amount, null] : [null, amount]),
      ];
    });
    const header = [...(isDated ? ["Day"] : []), "Product", "Memo", ...(hasQuantity ? ["Units"] : [])];
    const text = fileOf(
      [[...header, ...(amounts === "debit or credit" ? ["Debit", "Credit"] : ["Amount"])], ...rows],
      false,
    );
    const plan = await planned(text);
    expect([plan.table.rowCount, plan.questions.map(({ message }) => message)], text.slice(0, 900) as string).toEqual([
      length,
      [],
    ]);
  });
  await fc.assert(law, { seed: 15, numRuns: RUNS });
}, 120_000);
