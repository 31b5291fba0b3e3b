import { expect, test } from "vitest";
import { runStale } from "../../../src/core/run/source-run.ts";
import { figureFromRows } from "../../../src/features/report/chart/from-rows.ts";
import { addGuessedChart, readChartData } from "../../../src/features/report/embeds/node-chart.ts";
import type { ChartSpec } from "../../../src/model/annotations.ts";
import { asTableNode } from "../../../src/model/kinds.ts";
import { getNode } from "../../../src/model/workspace.ts";
import { setCells } from "../../support/cells.ts";
import { idOf, openSession } from "../../support/session.ts";

async function charted(sql: string) {
  const session = await openSession();
  setCells(session, { cell: sql });
  await runStale(session);
  const id = idOf(session, "cell");
  await addGuessedChart(session, id);
  return { chart: asTableNode(getNode(session.workspace, id)).chart!, data: await readChartData(session.snapshot, id) };
}

test.each<[string, ChartSpec]>([
  [
    "SELECT i AS customer_id, 'c' || i AS customer, 1.5 AS revenue, 3 AS orders FROM range(5) t(i)",
    { type: "bar", x: "customer", y: ["revenue"] },
  ],
  ["SELECT 2020 + i AS year, i AS orders FROM range(3) t(i)", { type: "bar", x: "year", y: ["orders"] }],
  [
    "SELECT date_trunc('month', DATE '2026-01-15' + to_months(i::INT)) AS month, 2.5 AS net FROM range(12) t(i)",
    { type: "line", x: "month", y: ["net"] },
  ],
  [
    // The second region first appears after the first page.
    "SELECT 'r' || (i // 150) AS region, TIMESTAMP '2026-01-01 06:30:00.25' + to_days((i % 150)::INT) AS day, 1.0 AS v FROM range(300) t(i)",
    { type: "line", x: "day", y: ["v"], series: "region" },
  ],
  ["SELECT i % 3 AS units, i / 7 AS margin FROM range(9) t(i)", { type: "scatter", x: "units", y: ["margin"] }],
])("the first guess draws every row of %s", async (sql, expected) => {
  const { chart, data } = await charted(sql);
  expect(chart).toEqual(expected);
  expect(figureFromRows(chart, data)).toMatchObject({ marks: { length: data.rows.length }, notes: [] });
});

test("the first guess for a pivot has all its months", async () => {
  const { chart } = await charted(`SELECT 'Rent' AS line, 1.5 AS "2026-09", 2.5 AS "2026-10"`);
  expect(chart).toEqual({ type: "bar", x: "line", y: ["2026-09", "2026-10"] });
});

test("the first guess puts months that a pivot sorted by their letters in the order of time", async () => {
  const { chart } = await charted("SELECT 'Rent' AS line, 1.5 AS \"Dec\", 2.5 AS Feb, 3.5 AS Jan, 4.5 AS Nov");
  expect(chart).toEqual({ type: "bar", x: "line", y: ["Nov", "Dec", "Jan", "Feb"] });
});

test.each(["SELECT 'a' AS name, 'b' AS other", "SELECT 12.5 AS total"])("no chart fits %s", async (sql) => {
  await expect(charted(sql)).rejects.toThrow(/needs a column of numbers.*cell has no such pair/);
});
