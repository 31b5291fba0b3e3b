import { expect, test } from "vitest";
import { runStale } from "../../../src/core/run/source-run.ts";
import { viewableNode } from "../../../src/core/viewable.ts";
import { inheritedLook } from "../../../src/features/looks/inherited-look.ts";
import { setLook } from "../../../src/features/looks/set-look.ts";
import { figureFromRows } from "../../../src/features/report/chart/from-rows.ts";
import { layOutChart } from "../../../src/features/report/chart/layout.ts";
import { resolveReport } from "../../../src/features/report/embeds/resolve.ts";
import { renderReport } from "../../../src/features/report/render/render.ts";
import { renderMarkdown } from "../../../src/features/report/render/render-markdown.ts";
import { copyArea } from "../../../src/features/tables/view/clipboard.ts";
import { AS_STORED } from "../../../src/features/tables/view/settings.ts";
import { TableView } from "../../../src/features/tables/view/table-view.ts";
import { amountFormat } from "../../../src/features/waterfall/amount-format.ts";
import { ShownAmounts } from "../../../src/features/waterfall/shown-amounts.ts";
import type { NumberFormat } from "../../../src/model/annotations.ts";
import { setCells } from "../../support/cells.ts";
import { idOf } from "../../support/session.ts";
import { withFiles } from "../breakdown/support.ts";

const THOUSANDS: NumberFormat = { style: "currency", currency: "EUR", scale: "thousands", better: "higher" };
const ORDERS = `month,region,amount
2026-06-01,East,1200000.50
2026-06-01,West,800000.25
2026-07-01,East,1250000.50
2026-07-01,West,500000.25
`;

async function shop() {
  const session = await withFiles({ "orders.csv": ORDERS });
  setCells(session, {
    monthly: "SELECT month, sum(amount) AS revenue, count(*) AS n FROM orders GROUP BY 1 ORDER BY 1",
  });
  await runStale(session);
  const monthly = idOf(session, "monthly");
  setLook(session, idOf(session, "orders"), "amount", { format: THOUSANDS });
  setLook(session, monthly, "revenue", { label: "Net sales" });
  setLook(session, monthly, "month", { label: "Period", format: { style: "date", pattern: "mmmm yyyy" } });
  session.edit({ kind: "set-separators", separators: "1.234,50" });
  const resolve = (text: string) => resolveReport(session.snapshot, text);
  return { session, monthly, resolve, markdown: async (text: string) => renderMarkdown(text, await resolve(text)) };
}

test("a chart takes its columns' labels and formats, unless it has its own or they differ", async () => {
  const { resolve, markdown } = await shop();
  const text = "{{ chart bar monthly | x month, y revenue }}";
  const [shown] = (await resolve(text)).shown.values();
  if (shown.kind !== "chart") throw new Error(JSON.stringify(shown));
  const drawn = (changes = {}) => {
    const figure = figureFromRows({ ...shown.chart, ...changes }, shown.data);
    if (typeof figure === "string") throw new Error(figure);
    return { ...figure, ticks: layOutChart(figure, 680).values.ticks.map(({ name }) => name) };
  };
  expect(drawn()).toMatchObject({
    title: "Net sales by Period",
    marks: [{ label: "June 2026, Net sales: €2.000k" }, { text: "€1.750k" }],
    ticks: ["€0k", "€500k", "€1.000k", "€1.500k", "€2.000k", "€2.500k"],
  });
  expect(drawn({ format: { style: "number", scale: "millions" } }).ticks.slice(1, 3)).toEqual(["0,5m", "1,0m"]);
  expect(drawn({ y: ["revenue", "n"] }).ticks[1]).toBe("500.000");
  expect(await markdown(text)).toContain("| Period | Net sales |\n| --- | ---: |\n| June 2026 | €2.000k |");
});

test("a difference speaks in the column's label and format, unless the report gives its own", async () => {
  const { markdown } = await shop();
  const asked = "difference monthly.revenue where month = '2026-07-01' against the row before";
  expect(await markdown(`{{ ${asked} }}`)).toContain("Net sales fell by €250k");
  expect(await markdown(`{{ ${asked} | 2 decimals }}`)).toContain("Net sales fell by 250.000,00");
});

test("a figure in a sentence says that it is favourable", async () => {
  const { resolve } = await shop();
  const text = "It was {{ monthly.revenue where month = '2026-07-01' }}.";
  expect(await renderReport(text, await resolve(text))).toMatch(/report-favourable"[^>]*It is favourable[^>]*>€1.750k/);
});

test("the form finds the format that a column's own one covers", async () => {
  const { session, monthly } = await shop();
  setLook(session, monthly, "revenue", { format: { style: "plain" } });
  const found = await inheritedLook(session.snapshot, monthly, "revenue");
  expect(found).toEqual({ format: THOUSANDS, from: { format: "orders.amount" } });
});

test("a copy has the full value, ungrouped, with the workspace's decimal mark", async () => {
  const { session, monthly } = await shop();
  const view = new TableView(session.snapshot, viewableNode(session.snapshot, monthly), AS_STORED);
  const area = { rows: { start: 0, end: 1 }, columns: { start: 0, end: 2 } };
  const { text, html } = await copyArea(view, area, false, "1.234,50");
  expect(text).toBe("2026-06-01\t2000000,75");
  expect(html).toContain('x:num="2000000.75" sdval="2000000.75"');
});

test("a waterfall in thousands names a small step, and is in full where every step is small", () => {
  const steps = (...levels: string[]) => {
    const amounts = new ShownAmounts([...levels, levels.at(-1)!], false, THOUSANDS);
    return [...amounts.steps.map((step) => amounts.signed(step)), amounts.addUp];
  };
  expect(steps("100000.00", "125000.00", "124999.99")).toEqual(["+€25k", "down less than €1k", true]);
  expect(steps("100400.00", "101800.00")).toEqual(["+€1k", false]);
  expect(steps("100000.00", "100012.50")).toEqual(["+€12.50", true]);
});

test("two columns keep only the unit that they share", () => {
  const beside = (format?: NumberFormat) => amountFormat({}, [{ format: THOUSANDS }, { format }]);
  expect(beside({ style: "currency", currency: "EUR" })).toEqual({ style: "currency", currency: "EUR" });
  expect(beside({ ...THOUSANDS, currency: "USD" })).toEqual({ style: "number" });
  expect(beside()).toEqual({ style: "number" });
});

test("an inherited format makes no zero of a difference in a sentence, though the report's own may", async () => {
  const { session, markdown } = await shop();
  setCells(session, { gap: "SELECT sum(amount) - 3749600 AS gap FROM orders" });
  await runStale(session);
  expect((await markdown("{{ gap.gap }} or {{ gap.gap | thousands }}")).trim()).toBe("€401,50 or 0k");
});

test("a past run is written in today's separators, whichever it ran with", async () => {
  const { session } = await shop();
  const text = "{{ monthly.revenue where month = '2026-07-01' }}";
  const past = session.snapshot.openPast(session.snapshot.runs.at(-1)!.id);
  expect((await renderMarkdown(text, await resolveReport(past.snapshot, text))).trim()).toBe("1.750.000,75");
  await past.close();
});
