import { expect, onTestFinished, test, vi } from "vitest";
import { addParameter } from "../../../src/core/commands/nodes.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { acceptCaution } from "../../../src/features/cautions/accept.ts";
import { isOpen } from "../../../src/features/cautions/caution.ts";
import { examineNow } from "../../../src/features/cautions/examine.ts";
import { examineWhenIdle } from "../../../src/features/cautions/idle.ts";
import { knownCautions } from "../../../src/features/cautions/known.ts";
import { cautionRows } from "../../../src/features/cautions/rows.ts";
import { addReport } from "../../../src/features/report/embeds/reports.ts";
import { exportReport } from "../../../src/features/report/export/export-report.ts";
import { setCells } from "../../support/cells.ts";
import { idOf, rowsOf } from "../../support/session.ts";
import { workspaceOf } from "../steps/support.ts";

const FILES = {
  "journal.csv":
    "month,line,debit,credit\n2026-01,Sales,,90.50\n2026-02,Rent,30.00,\n2026-03,Fees,5.00,1.00\n2026-03,Rent,0,\n",
  "actual.csv": "line,actual\nSales,90.50\nRent,-30.00\nFees,-4.00\n",
  "budget.csv": "line,budget\nSales,100.00\nRent,-25.00\n",
};
const JOINED = "FROM actual LEFT JOIN budget USING (line)";
const PNL = `SELECT line, actual, budget, actual - budget AS variance, (actual - budget) / budget AS share ${JOINED}`;
const BY_MONTH = "PIVOT journal ON month USING sum(debit) GROUP BY line";

async function open(session: Session, name: string) {
  const { cautions, gaps } = await examineNow(session.snapshot, idOf(session, name));
  expect(gaps).toEqual([]);
  return cautions.filter((caution) => isOpen(session.workspace, caution));
}

test.each([
  ["SELECT sum(debit - credit) FROM journal", "debit - credit is NULL in 2 rows of journal", 2],
  ["SELECT line, sum(round(-(debit - credit), 1)) FROM journal WHERE line <> 'Rent' GROUP BY 1", "1 row of journal", 1],
  [`SELECT sum(actual - budget) ${JOINED}`, "actual - budget is NULL in 1 row of actual", 1],
  ["SELECT sum(debit * (1 - credit)) FROM journal", "1 - credit is NULL", 2],
  ["SELECT sum(debit - if(line = 'Rent', credit, 2)) FROM journal", "A subtraction is NULL in 2 rows", 2],
  ["SELECT sum(debit /* Ann's */ + credit) FROM journal", "An addition is NULL in 2 rows", 2],
  ["SELECT sum(variance) FROM pnl", "actual - budget is NULL in 1 row of pnl", 1],
  ["WITH a AS (FROM pnl), b AS (SELECT variance / 1000 AS k FROM a) SELECT sum(k) FROM b", "1 row of pnl", 1],
  ["SELECT sum(v) FROM (SELECT actual AS v FROM actual UNION ALL SELECT variance FROM pnl)", "1 row of pnl", 1],
  [
    "WITH t AS (SELECT line, sum(debit) - sum(credit) AS v FROM journal GROUP BY 1) SELECT sum(v) FROM t",
    "sum(debit) - sum(credit) is NULL in 2 rows of t in result",
    2,
  ],
])("a total misses the amounts beside a NULL: %s", async (result, words, rows) => {
  const session = await workspaceOf({ ...FILES, pnl: PNL, result });
  const cautions = await open(session, "result");
  expect(cautions).toMatchObject([{ code: "null-in-sum", message: expect.stringContaining(words) }]);
  expect((await cautionRows(session.snapshot, cautions[0])).viewable.info.rowCount).toBe(rows);
});

test.each([
  "FROM pnl",
  "SELECT sum(actual), sum(budget), sum(share), avg(variance) FROM pnl",
  "SELECT sum(variance) FROM pnl WHERE line <> 'Fees'",
  "SELECT sum(variance) FILTER (budget IS NOT NULL), sum(if(line = 'Rent', variance, 0)) FROM pnl",
  "SELECT sum(coalesce(debit, 0) - coalesce(credit, 0)), sum(debit) - sum(credit) FROM journal",
  "SELECT sum(debit - credit) FROM journal WHERE month = '2026-03'",
  "SELECT sum(step) FROM (SELECT actual - lag(actual) OVER (ORDER BY line) AS step FROM actual)",
  "SELECT sum(b - a + 1) FROM (VALUES (DATE '2026-01-01', DATE '2026-01-05'), (DATE '2026-01-02', NULL)) t(a, b)",
  "SELECT sum((debit - 1) / 1000) FROM journal",
  "SELECT sum(paid - due) FROM (VALUES (DATE '2026-01-05', DATE '2026-01-01'), (NULL, DATE '2026-01-02')) t(paid, due)",
])("no amount goes missing unseen: %s", async (result) => {
  expect(await open(await workspaceOf({ ...FILES, pnl: PNL, result }), "result")).toEqual([]);
});

test("the manual's variance keeps the lines that only one side has", async () => {
  const session = await workspaceOf({
    "actual.csv": "line,amount\nSales,90\nFees,-4\n",
    "budget.csv": "line,amount\nSales,100\nRent,-25\n",
    pnl: `SELECT line, coalesce(a.amount, 0) - coalesce(b.amount, 0) AS variance
      FROM actual a FULL JOIN budget b USING (line)`,
    result: "SELECT sum(variance) FROM pnl",
  });
  expect([await rowsOf(session, "result"), await open(session, "result")]).toEqual([[["11"]], []]);
});

test.each([
  ["{{ table pnl add total }}", ["null-in-sum"]],
  ["{{ table pnl where line = 'Fees' add total }}", ["null-in-sum"]],
  ["{{ table pnl }}", []],
  ["{{ table pnl add total of actual and budget }}", []],
  ["{{ table pnl add total | line, actual, share }}", []],
  ["{{ table pnl where line = 'Rent' add total }}", []],
  ['{{ chart bar by_month | x line, y "2026-01", y "2026-02" }}\n\n{{ table by_month }}', ["period-left-out"]],
  [`{{ by_month."2026-02" where line = 'Rent' }}`, ["period-left-out"]],
  [`{{ by_month."2026-02" where line = 'Rent' }} {{ by_month."2026-03" where line = 'Rent' }}`, []],
  [`{{ difference by_month."2026-03" where line = 'Rent' against by_month."2026-02" where line = 'Rent' }}`, []],
  ["{{ table by_month | line }}", []],
])("the report %s has the cautions %j", async (text, codes) => {
  const session = await workspaceOf({ ...FILES, pnl: PNL, by_month: BY_MONTH });
  const pack = addReport(session, { name: "pack", text });
  onTestFinished(examineWhenIdle(session, 1));
  const known = () => knownCautions(session).of(session.analysis, pack);
  await vi.waitFor(() => expect(known()).toBeDefined(), { timeout: 30_000 });
  expect(known()?.cautions.map(({ code }) => code)).toEqual(codes);
  expect(await open(session, "pack")).toHaveLength(codes.length);
});

test.each([
  [["Mar", "Apr", "May", "Jun"]],
  [["Nov 2025", "Dec 2025", "Jan 2026", "Feb 2026"]],
  [["November", "December", "January", "February"]],
  [["Q4 2025", "Q1 2026"]],
  [["11", "12", "1", "2"]],
])("a pivot sorts %j by their letters, but the last one is the latest", async (periods) => {
  const rows = periods.map((period) => `('${period}', 1)`);
  const session = await workspaceOf({ wide: `PIVOT (FROM (VALUES ${rows}) t(period, n)) ON period USING sum(n)` });
  const [before, latest] = periods.slice(-2);
  addReport(session, { name: "current", text: `{{ wide."${latest}" }}` });
  addReport(session, { name: "behind", text: `{{ wide."${before}" }}` });
  expect(await open(session, "current")).toEqual([]);
  expect((await open(session, "behind"))[0]?.message).toContain(`stops at ${before}, but wide goes on to ${latest}.`);
});

test("no month of a whole year without its number is taken for the latest, unless it alone is left out", async () => {
  const year = "Apr May Jun Jul Aug Sep Oct Nov Dec Jan Feb Mar".split(" ");
  const rows = year.map((month) => `('${month}', 1)`);
  const session = await workspaceOf({ wide: `PIVOT (FROM (VALUES ${rows}) t(month, n)) ON month USING sum(n)` });
  addReport(session, { name: "current", text: `{{ wide.Mar }}\n\n{{ table wide | ${year} }}` });
  addReport(session, { name: "behind", text: `{{ table wide | ${year.slice(0, -1)} }}` });
  expect(await open(session, "current")).toEqual([]);
  expect((await open(session, "behind"))[0]?.message).toContain("stops at Feb, but wide goes on to Mar.");
});

test("a report may stop at the month that it closes, where a budget runs on", async () => {
  const session = await workspaceOf({
    ...FILES,
    plan: BY_MONTH,
    so_far: BY_MONTH.replace("journal", "(FROM journal WHERE month < '2026-03')"),
  });
  addParameter(session, { name: "closing", value: { type: "date", text: "2026-02-28" } });
  const [plan, actual] = ["plan", "so_far"].map((name) => `{{ ${name}."2026-02" where line = 'Rent' }}`);
  const texts = [`${actual} ${plan}`, `{{ closing }} ${plan}`, `{{ closing }} ${plan.replace("-02", "-01")}`];
  const counts = [];
  for (const [i, text] of texts.entries()) {
    addReport(session, { name: `pack${i}`, text });
    counts.push((await open(session, `pack${i}`)).length);
  }
  expect(counts).toEqual([0, 0, 1]);
});

test("a chart that stops short opens the export, and its acceptance lapses with the next month", async () => {
  const session = await workspaceOf({ ...FILES, by_month: BY_MONTH });
  const pack = addReport(session, { name: "pack", text: '{{ chart bar by_month | x line, y "2026-02" }}' });
  const { file } = await exportReport(session.snapshot, pack, { format: "markdown" });
  expect(await file.text()).toMatch(
    /Read this first.*The chart in pack stops at 2026.{1,2}02, but .* goes on to 2026/s,
  );
  acceptCaution(session, (await open(session, "pack"))[0], "March is not closed");
  expect(await open(session, "pack")).toEqual([]);
  setCells(session, {
    by_month: BY_MONTH.replace("journal", "(FROM journal UNION ALL SELECT '2026-04', 'Rent', 1, 1)"),
  });
  await runStale(session);
  expect(await open(session, "pack")).toHaveLength(1);
});
