import { expect, test } from "./support/bench.ts";
import { measureImport, openIdle, timeDrop, totalsOf } from "./support/dropping.ts";
import { record } from "./support/figures.ts";
import { ordersCsv, ordersXlsx } from "./support/files.ts";
import { peakMemory } from "./support/memory.ts";
import { orders, orderTotals } from "./support/orders.ts";
import { scaled, turnAbout } from "./support/rounds.ts";

const LAST_ROW = 1_048_576;
const STEPS = [
  { format: "xlsx", fileOf: ordersXlsx, rows: 100_000 },
  { format: "csv", fileOf: ordersCsv, rows: 100_000 },
  { format: "csv", fileOf: ordersCsv, rows: 500_000 },
];

for (const { format, fileOf, rows } of STEPS) {
  const [fewer, more] = [rows, 10 * rows].map((count) => `${count.toLocaleString("en")} rows`);

  test(`the growth of importing ${format}, from ${fewer} to ${more}`, async ({ newProfile }) => {
    const side = (count: number) => {
      const file = fileOf(count);
      return async () => measureImport(await newProfile(), file, count);
    };
    const { small, large } = await turnAbout(3, { small: side(scaled(rows)), large: side(10 * scaled(rows)) });
    const growth = (key: "ms" | "mb") => ({
      samples: large.map((sample) => sample[key]),
      beside: { what: fewer, samples: small.map((sample) => sample[key]) },
      limit: 12,
    });
    record({ work: `Importing ${format}, ${more}`, unit: "ms", ...growth("ms") });
    record({ work: "Peak memory of that import", unit: "MB", ...growth("mb") });
  });
}

test("a sheet that is filled to Excel's last row", async ({ profile, page }) => {
  const rows = scaled(LAST_ROW - 1);
  const file = ordersXlsx(rows);
  await openIdle(page);
  const { value: ms, mb } = await peakMemory(profile, () => timeDrop(page, file, rows));

  let units = 0;
  for (const order of orders(rows)) units += order.units;
  const expected = [...orderTotals(rows), units, (rows * (rows + 1)) / 2, rows, Math.ceil(rows / 2)];
  const aggregates = "count(*), sum(amount), sum(units), sum(id), count(DISTINCT reference), count_if(shipped)";
  expect(await totalsOf(page, aggregates)).toEqual(expected.map(String));
  record({ work: "Importing xlsx, 1,048,576 × 12 with the header", unit: "ms", samples: [ms] });
  record({ work: "Peak memory of that import", unit: "MB", samples: [mb] });
});
