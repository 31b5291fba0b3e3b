import type { Value } from "../../model/table.ts";
import { outgoingRows } from "../tables/save/outgoing.ts";
import { writeXlsx } from "../tables/save/xlsx.ts";
import { CUSTOMER_LIST, ORDER_COUNT, ORDERS, ORDERS_SHEET, RESTATED_ORDERS } from "./offer.ts";

// Every company and figure here is invented.
const PLACES = ["Ashgrove", "Birchmere", "Copperfen", "Dovermoor", "Elderbay", "Foxhollow", "Glenwick", "Hazelmoor"];
const TRADES = [
  ["Cafe", "Hospitality"],
  ["Grocers", "Retail"],
  ["Provisions", "Wholesale"],
];
const PRODUCTS: [name: string, cents: number][] = [
  ["Espresso beans", 1890],
  ["Filter blend", 1425],
  ["Loose tea", 975],
  ["Cocoa", 1150],
];
const STATUSES = ["paid", "paid", "paid", "paid", "paid", "paid", "Paid", "PAID ", "open", "cancelled"];
const DAYS = 181;
const CHANNELS = ["Web shop", "Web shop", "Phone", "Sales visit"];
/** The planted cause: these days' orders came from a fair, and February had none. */
const FAIR = { first: "2026-01-14", last: "2026-01-18" };

const ORDER_COLUMNS = Object.entries({
  order_id: "BIGINT",
  order_date: "DATE",
  customer_id: "VARCHAR",
  product: "VARCHAR",
  quantity: "BIGINT",
  status: "VARCHAR",
  amount: "DECIMAL(18,2)",
  channel: "VARCHAR",
}).map(([name, type]) => ({ name, type }));

const PRICE_COLUMNS = [
  { name: "product", type: "VARCHAR" },
  { name: "price", type: "DECIMAL(18,2)" },
];

const CUSTOMERS = PLACES.flatMap((place) => TRADES.map(([trade, segment]) => ({ name: `${place} ${trade}`, segment })));

function customerId(index: number): string {
  return String(index + 1).padStart(4, "0");
}

/** The same numbers every time, so that everyone's sample shows the same figures. */
function dice(): (sides: number) => number {
  let state = 2026;
  return (sides) => (state = (state * 48_271) % 2_147_483_647) % sides;
}

function amountOf(cents: number): string {
  return String(cents).replace(/\d\d$/, ".$&");
}

function orderRows(): Value[][] {
  const roll = dice();
  return Array.from({ length: ORDER_COUNT }, (_, i) => {
    const day = new Date(Date.UTC(2026, 0, 1 + Math.floor((i * DAYS) / ORDER_COUNT))).toISOString().slice(0, 10);
    // A few orders name a customer that the other file lacks, as in real exports.
    const customer = i % 97 === 50 ? CUSTOMERS.length : roll(CUSTOMERS.length);
    const [product, price] = PRODUCTS[roll(PRODUCTS.length)];
    const quantity = (1 + (customer % TRADES.length)) * (2 + roll(12 + Math.floor(i / 60)));
    const amount = amountOf(quantity * price);
    return [
      String(10_001 + i),
      day,
      customerId(customer),
      product,
      String(quantity),
      STATUSES[roll(STATUSES.length)],
      amount,
      day >= FAIR.first && day <= FAIR.last ? "Trade fair" : CHANNELS[i % CHANNELS.length],
    ];
  });
}

async function ordersFile(name: string, rows: Value[][]): Promise<File> {
  // The planted fault. Its order is cancelled, so that it lies under none of the report's figures.
  const typedOver = 2 + rows.findIndex((row, i) => i > 2 && row.includes("cancelled"));
  const formulaAt = (row: number, column: number): string | undefined =>
    ORDER_COLUMNS[column].name === "amount" && row !== typedOver
      ? `E${row}*VLOOKUP(D${row},Prices!$A$2:$B$${PRODUCTS.length + 1},2,FALSE)`
      : undefined;
  const prices = PRODUCTS.map(([product, cents]) => [product, amountOf(cents)]);
  const { blob } = await writeXlsx([
    { ...outgoingRows(ORDERS_SHEET, ORDER_COLUMNS, rows), formulaAt },
    outgoingRows("Prices", PRICE_COLUMNS, prices),
  ]);
  return new File([blob], name);
}

/** The orders as the books later have them: some withdrawn, some halved or cancelled, and a few that came in late. */
export function restatedOrders(): Promise<File> {
  const rows = orderRows();
  const kept = rows.flatMap(([id, day, customer, product, quantity, status, amount, channel], i): Value[][] => {
    if (i % 53 === 7) return [];
    const price = PRODUCTS.find(([name]) => name === product)?.[1] ?? 0;
    const half = Math.ceil(Number(quantity) / 2);
    if (i % 31 === 11) return [[id, day, customer, product, String(half), status, amountOf(half * price), channel]];
    return [[id, day, customer, product, quantity, i % 89 === 40 ? "cancelled" : status, amount, channel]];
  });
  const late = rows.slice(200, 206).map((row, i) => [String(10_001 + ORDER_COUNT + i), "2026-06-30", ...row.slice(2)]);
  return ordersFile(RESTATED_ORDERS, [...kept, ...late]);
}

export async function sampleFiles(): Promise<File[]> {
  const customers = CUSTOMERS.map(({ name, segment }, i) => `${customerId(i)},${name},${segment}\n`);
  return [await ordersFile(ORDERS, orderRows()), new File(["customer_id,name,segment\n", ...customers], CUSTOMER_LIST)];
}
