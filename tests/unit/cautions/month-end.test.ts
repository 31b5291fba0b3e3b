import { expect, test } from "vitest";
import { addCheck } from "../../../src/features/checks/edit-checks.ts";
import { examineNow } from "../../../src/features/cautions/examine.ts";
import { cautionRows } from "../../../src/features/cautions/rows.ts";
import { addReport } from "../../../src/features/report/embeds/reports.ts";
import { statusByName } from "../../support/cells.ts";
import { idOf } from "../../support/session.ts";
import { workspaceOf } from "../steps/support.ts";
import { BOOKS } from "./books.ts";

const UNMAPPED = "2 rows of gl with no match in mapping";
const NO_RATE = "1 row of gl with no match in rates";
const BY_LINE = "SELECT line, sum(amount) FROM";
const LOOKUP = "gl JOIN mapping USING (account)";

/** Each case is a cell or a report's text, and then a part of each caution that it has. They share a workspace, to be quick. */
async function expectCautions(cases: string[][]) {
  const isReport = (text: string) => text.startsWith("{{");
  const cells = cases.flatMap(([text], i) => (isReport(text) ? [] : [[`q${i}`, text]]));
  const session = await workspaceOf({ ...BOOKS, ...Object.fromEntries(cells) });
  for (const [i, [text, ...words]] of cases.entries()) {
    if (isReport(text)) addReport(session, { name: `q${i}`, text });
    const { cautions, gaps } = await examineNow(session.snapshot, idOf(session, `q${i}`));
    expect
      .soft([statusByName(session, `q${i}`).state, gaps, cautions.map(({ message }) => message)], text)
      .toEqual(["fresh", [], words.map((each) => expect.stringContaining(each))]);
  }
}

test("a join has a caution for the rows that it loses, and for none that the query filters out", () =>
  expectCautions([
    [`SELECT month(day) AS m, line FROM ${LOOKUP} WHERE m = 3`, UNMAPPED],
    [`SELECT month(day) AS m, m + 9 AS p, line FROM ${LOOKUP} WHERE p = 11`],
    [`SELECT month(day) AS m, line, sum(amount) FROM ${LOOKUP} GROUP BY ALL HAVING m = 2`],
    ["FROM gl g JOIN mapping m ON g.account = m.account WHERE m.account < 6000"],
    [`FROM ${LOOKUP} JOIN entities USING (entity) WHERE region = 'Islands'`],
    [`FROM ${LOOKUP} JOIN entities USING (entity) WHERE region = 'Mainland'`, UNMAPPED],
    [`FROM ${LOOKUP}, (SELECT '2026-01' AS m) WHERE month = m`],
    [`${BY_LINE} gl g, mapping m WHERE g.account = m.account GROUP BY 1`, UNMAPPED],
    [`WITH m AS (SELECT DISTINCT account, line FROM mapping) FROM gl JOIN m USING (account)`, UNMAPPED],
    [`${BY_LINE} layout LEFT JOIN mapping USING (line) LEFT JOIN gl USING (account) GROUP BY 1`, UNMAPPED],
    [`PIVOT (${LOOKUP}) ON month USING sum(amount) GROUP BY line`, UNMAPPED],
    ["FROM gl JOIN ranges ON account BETWEEN low AND high", "2 rows of gl with no match in ranges"],
    ["FROM gl JOIN periods ON day >= opens AND day <= closes", "1 row of gl with no match in periods"],
    ["FROM gl JOIN periods ON day BETWEEN opens AND closes WHERE period = 'P11'"],
    ["SELECT sum(amount * rate) FROM gl JOIN (FROM rates WHERE month = '2026-03') USING (ccy)", "3 rows of gl"],
    ["FROM gl JOIN watched USING (account)"],
    ["FROM gl JOIN projects USING (project)"],
    ["FROM gl JOIN approvals USING (entry)"],
    [`SELECT gl.* FROM ${LOOKUP}`],
    [`SELECT sum(amount) FROM ${LOOKUP}`, UNMAPPED],
    ["SELECT actual - budget FROM actuals JOIN budget USING (month, line)", "1 row of actuals", "1 row of budget"],
    ["SELECT actual - budget FROM actuals JOIN budget USING (month, line) WHERE month = '2026-01'"],
    ["SELECT a.actual / r.actual FROM actuals a JOIN (FROM actuals WHERE line = 'Revenue') r USING (month)"],
  ]));

test("a join in a CTE or subquery has no caution for rows that the query around it filters out", () =>
  expectCautions([
    [`WITH j AS (FROM ${LOOKUP}) ${BY_LINE} j WHERE month = '2026-01' GROUP BY 1`],
    [`WITH j AS (FROM ${LOOKUP}) ${BY_LINE} j WHERE month = '2026-03' GROUP BY 1`, UNMAPPED],
    [`FROM (FROM ${LOOKUP}) WHERE project = 'P1' AND line = 'Rent'`, "1 row of gl"],
    [`FROM (SELECT month(day) AS m, line, sum(amount) AS s FROM ${LOOKUP} GROUP BY ALL) WHERE m = 2 AND s > 0`],
    [`FROM (SELECT entry + 1 AS entry, line FROM ${LOOKUP}) WHERE entry = 10`, "1 row of gl"],
    [`FROM (SELECT month, line, sum(amount) OVER () FROM ${LOOKUP}) WHERE month = '2026-01'`, UNMAPPED],
    [`WITH j AS (FROM ${LOOKUP}) FROM j WHERE month = '2026-01' UNION ALL FROM j`, UNMAPPED],
  ]));

test("a variance has a caution for the lines that one side lacks, unless that side is a choice of lines", () =>
  expectCautions([
    ["SELECT actual - plan FROM plan LEFT JOIN totals USING (line)", "1 row of totals with no match in plan"],
    ["SELECT actual - plan FROM totals RIGHT JOIN plan USING (line)", "1 row of totals with no match in plan"],
    ["SELECT actual - budget FROM budget LEFT JOIN actuals USING (month, line)", "1 row of actuals"],
    ["SELECT actual - budget FROM actuals LEFT JOIN budget USING (month, line)", "1 row of budget"],
    [
      `WITH b AS (SELECT line, sum(budget) AS budget FROM budget WHERE month <= '2026-04' GROUP BY 1)
       SELECT actual - budget FROM b LEFT JOIN totals USING (line)`,
      "2 rows of totals with no match in budget",
    ],
    ["SELECT actual - plan FROM (FROM plan WHERE line <> 'Revenue') LEFT JOIN totals USING (line)"],
    ["SELECT actual - plan FROM (FROM plan WHERE line <> 'Revenue') p JOIN totals USING (line)"],
    ["SELECT actual - plan FROM (FROM plan ORDER BY plan DESC LIMIT 3) LEFT JOIN totals USING (line)"],
    ["SELECT actual - plan FROM plan LEFT JOIN totals USING (line) WHERE plan > 0"],
    ["SELECT actual - plan FROM plan LEFT JOIN totals USING (line) WHERE line = 'Rent'"],
    ["SELECT actual - plan FROM plan JOIN totals USING (line) WHERE actual > plan"],
    ["SELECT amount - paid FROM gl JOIN payments USING (entry)"],
  ]));

test("what an outer join leaves without a match has a caution where it is lost", () =>
  expectCautions([
    ["SELECT sum(actual) FROM by_line WHERE line IN ('Rent', 'Travel')", `The filter leaves out ${UNMAPPED}`],
    ["FROM mapped WHERE line <> 'Revenue' AND project = 'P1'", "1 row of gl"],
    ["FROM gl LEFT JOIN mapping USING (account) LEFT JOIN layout USING (line) WHERE section = 'Costs'", UNMAPPED],
    ["FROM layout LEFT JOIN by_line USING (line)", `The join leaves out ${UNMAPPED}`],
    ["FROM by_line JOIN layout USING (line)", UNMAPPED],
    ["SELECT (SELECT sum(amount) FROM mapped m WHERE m.line = l.line) FROM layout l", UNMAPPED],
    ["SELECT sum(CASE WHEN line = 'Rent' THEN amount ELSE 0 END) FROM mapped", `The sum leaves out ${UNMAPPED}`],
    ["FROM (FROM wide UNION ALL BY NAME SELECT 'Tax' AS line) WHERE line <> 'Revenue'", UNMAPPED],
    ["SELECT sum(eur) FROM converted", NO_RATE],
    ["{{ by_line.actual where line = 'Rent' }}", UNMAPPED],
    ["{{ table converted add total of eur }}", NO_RATE],
    ["{{ by_month.actual where line = 'Revenue' and month = '2026-02' }}"],
    ["{{ by_line.actual where line = 'Rent' }} {{ by_line.actual where line is null }}"],
    ["FROM by_month WHERE line <> 'Revenue' AND month = '2026-02'"],
    ["FROM gl LEFT JOIN mapping m ON gl.account = m.account WHERE m.account IS NULL"],
    ["FROM named WHERE line <> 'Revenue'"],
    ["SELECT sum(amount) FILTER (line = 'Rent'), sum(amount) FILTER (line IS NULL) FROM mapped"],
    ["SELECT sum(CASE WHEN line = 'Revenue' THEN -amount ELSE amount END) FROM mapped"],
    ["FROM mapped WHERE flag = 'IC'"],
    ["FROM gl LEFT JOIN watched USING (account) WHERE owner = 'Ann'"],
    ["FROM gl LEFT JOIN projects USING (project) WHERE manager = 'Ann'"],
    ["SELECT sum(amount * coalesce(rate, 1)) FROM gl LEFT JOIN rates USING (month, ccy)"],
    ["FROM by_month FULL JOIN budget USING (month, line) WHERE month = '2026-02'"],
  ]));

test("a sum has a caution for each row whose amount it misses beside a NULL", () =>
  expectCautions([
    ["SELECT sum(debit - credit) FROM mapping JOIN journal USING (account)", "2 rows of journal"],
    ["SELECT sum(debit + credit + fee) FROM journal", "3 rows of journal"],
    ["SELECT month AS m, sum(debit - credit) FROM journal WHERE m = '2026-01' GROUP BY 1", "1 row of journal"],
    ["SELECT sum(CASE WHEN month = '2026-02' THEN debit - credit ELSE 0 END) FROM journal", "1 row of journal"],
    ["SELECT sum(coalesce(debit - credit, 0)) FROM journal", "2 rows of journal"],
    ["PIVOT journal ON month USING sum(debit - credit) GROUP BY account", "2 rows of journal"],
    [
      "SELECT sum(actual - budget) FROM actuals FULL JOIN budget USING (month, line) WHERE month = '2026-02'",
      "1 row of actuals",
      "1 row of budget",
    ],
    ["SELECT sum(CASE WHEN month = '2026-03' THEN debit - credit END) FROM journal"],
    ["SELECT sum(coalesce(debit - credit, debit, -credit)) FROM journal"],
    ["SELECT sum(debit - credit) FROM journal GROUP BY month HAVING month = '2026-03'"],
  ]));

test("a loss below a LEFT JOIN points to the join and opens the ledger's rows, until a check tells of them", async () => {
  const session = await workspaceOf({ ...BOOKS, costs: "FROM by_line WHERE line <> 'Revenue'" });
  const cautions = async () => (await examineNow(session.snapshot, idOf(session, "costs"))).cautions;
  const [caution] = await cautions();
  expect(caution).toMatchObject({ code: "join-drops-rows", cause: idOf(session, "mapped") });
  const { viewable } = await cautionRows(session.snapshot, caution);
  expect((await viewable.read(0, 9)).rows.map(([entry]) => entry)).toEqual(["8", "9"]);
  const rule = { column: "account", node: idOf(session, "mapping"), otherColumn: "account" };
  await addCheck(session, idOf(session, "mapped"), { kind: "relationship", ...rule }, "warn");
  expect(await cautions()).toEqual([]);
});
