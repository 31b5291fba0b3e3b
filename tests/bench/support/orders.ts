export const CUSTOMERS = 5000;

const EXCEL_DAY_OF_2026 = 46_023;
const DAYS = Array.from({ length: 365 }, (_, i) => new Date(Date.UTC(2026, 0, 1 + i)).toISOString().slice(0, 10));

/** From one version of the orders to the next, about one row in a thousand goes, comes back or is edited. */
export function order(id: number, version = 0) {
  if (version > 0 && id % 1013 === version % 1013) return null;
  return {
    id,
    day: DAYS[id % 365],
    excelDay: EXCEL_DAY_OF_2026 + (id % 365),
    customer: id % CUSTOMERS,
    product: `item ${id % 97}`,
    status: id % 23 ? "paid" : "void",
    units: 1 + (id % 7),
    cents: ((id * 7919) % 90_000) + 100 * (id % 1009 ? 0 : version),
    reference: `ref-${id}`,
  };
}

export type Order = NonNullable<ReturnType<typeof order>>;

export function* orders(rows: number, version = 0) {
  for (let id = 1; id <= rows; id++) {
    const row = order(id, version);
    if (row) yield row;
  }
}

/** What `SELECT count(*), sum(amount)` should give, as text. */
export function orderTotals(rows: number, version = 0) {
  let [count, cents] = [0, 0];
  for (const row of orders(rows, version)) [count, cents] = [count + 1, cents + row.cents];
  return [String(count), (cents / 100).toFixed(2)];
}
