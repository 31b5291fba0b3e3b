import { expect, test } from "vitest";
import { run, split, withFiles } from "./support.ts";

const SIZES = { customer: 120, product: 15, channel: 3, rep: 20 };

/** In July, the amounts of the rows with that key are multiplied. */
const CAUSES: [column: string, key: string, julyFactor: number, figure: string][] = [
  ["region", "region 2", 0.7, "sum(amount)"],
  ["product", "product 7", 1.6, "sum(amount)"],
  ["customer", "customer 33", 4, "sum(amount)"],
  ["rep", "rep 4", 0, "count(*) FILTER (amount > 0)"],
  ["channel", "channel 1", 0.8, "avg(amount)"],
  ["product", "product 3", 0.4, "sum(amount) / count(*)"],
  ["rep", "rep 11", 0.3, "-sum(amount::DOUBLE) / 1000"],
];

function files() {
  let seed = 17;
  const below = (size: number) => (seed = (seed * 48_271) % 2_147_483_647) % size;
  const lines = Array.from({ length: 8000 }, (_, i) => {
    const labels = Object.entries(SIZES).map(([name, size]) => `${name} ${below(size)}`);
    return `${i},${i % 2 ? "jul" : "jun"},${labels},${(5 + below(20_000) / 100).toFixed(2)}`;
  });
  const customers = Array.from({ length: SIZES.customer }, (_, i) => `customer ${i},region ${i % 5}`);
  return {
    "orders.csv": [`id,month,${Object.keys(SIZES)},price`, ...lines].join("\n"),
    "customers.csv": ["customer,region", ...customers].join("\n"),
  };
}

test("a planted cause is found among the noise, unasked", async () => {
  const session = await withFiles(files());
  for (const [column, key, factor, figure] of CAUSES) {
    await run(session, {
      priced: `SELECT month, price * if(month = 'jul' AND ${column} = '${key}', ${factor}, 1) AS amount
        FROM orders JOIN customers USING (customer)`,
      result: `SELECT month, ${figure} AS v FROM priced GROUP BY month`,
    });
    const { by, parts } = await split(session, [{ month: "jun" }, { month: "jul" }]);
    expect.soft([by, parts[0].key], figure).toEqual([expect.objectContaining({ column }), key]);
  }
});

test("in a short ledger, the department that fell comes before a remark whose parts cancel out", async () => {
  const remarks = { feb: "AABCAD" + "ACABDA", mar: "BCADCB" + "CDBACC" };
  const lines = Object.entries(remarks).flatMap(([month, letters]) =>
    [...letters].map((remark, i) => {
      const amount = (i % 6 < 3 ? 9000 : 3500) * (month === "mar" && i < 3 ? 0.55 : 1) + 10 * i;
      return `${month},${i < 6 ? "Sales" : "Operations"},${remark},${amount.toFixed(2)}`;
    }),
  );
  const session = await withFiles({ "ledger.csv": ["month,department,remark,amount", ...lines].join("\n") });
  await run(session, "SELECT month, sum(amount) AS v FROM ledger GROUP BY month");
  const { by, parts } = await split(session, [{ month: "feb" }, { month: "mar" }]);
  expect([by?.column, parts[0].key]).toEqual(["department", "Sales"]);
});
