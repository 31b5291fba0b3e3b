import { beforeEach, expect, test } from "vitest";
import { runStale } from "../../../src/core/run/source-run.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { checkText, checkWithEngine } from "../../../src/features/assist/check.ts";
import { splice } from "../../../src/sql/splice.ts";
import { setCells, statusByName } from "../../support/cells.ts";
import { openSession, rowsOf } from "../../support/session.ts";

let session: Session;

beforeEach(async () => {
  session = await openSession();
  setCells(session, {
    t: `SELECT DATE '2024-01-31' AS d, TIMESTAMP '2024-03-05 14:07:09' AS ts, 2 AS n, NULL::INTEGER AS gap,
      1.25 AS amount, 'ab-cd' AS code`,
    nums: "SELECT unnest([1, 2, 3]) AS i",
  });
  await runStale(session);
});

function fixed(sql: string): string {
  const rewrite = checkText(session.snapshot, sql).find((each) => each.rewrite)?.rewrite;
  return rewrite ? fixed(splice(sql, rewrite.edits)) : sql;
}

async function run(sql: string) {
  setCells(session, { tried: sql });
  await runStale(session);
  const status = statusByName(session, "tried");
  return status.state === "fresh" ? rowsOf(session, "tried") : status.reason;
}

test.each([
  ["ISNULL(gap, 0), nvl(n, 9), ZEROIFNULL(gap), ISNULL(NULL, ISNULL(gap, n))", ["0", "2", "0", "2"]],
  [
    "IFF(gap > 1, 'a', 'b'), IIF(n = 2, amount, 0.125), NVL2(gap, 1, 2), NVL2(n = 1 OR n = 3, 1, 2)",
    ["b", "1.250", "2", "1"],
  ],
  ["FORMAT(d, 'yyyy-MM'), format(ts, 'dd.MM.yyyy'), format('{}', n)", ["2024-01", "05.03.2024", "2"]],
  ["GETDATE() = now(), DATEADD(day, -1, GETDATE()) = now() - INTERVAL 24 HOUR", ["true", "true"]],
  ["DATEADD(month, 1, d), DATEADD('year', -1, DATEADD(mm, 1, t.d))", ["2024-02-29", "2023-02-28"]],
  [
    "DATEADD(month, 1, DATE '2024-04-30'), DATEADD(qq, -n, d), DATEADD(wk, n + 1, d)",
    ["2024-05-30", "2023-07-31", "2024-02-21"],
  ],
  [
    "DATEADD(day, 1, ts), DATEADD(hour, 2, d), DATEADD(day, 1, '2024-02-28')",
    ["2024-03-06 14:07:09", "2024-01-31 02:00:00", "2024-02-29 00:00:00"],
  ],
  [
    "DATEADD(day, 1, coalesce(d, d)), DATEADD(day, 1, coalesce(ts, ts)), DATEADD(mi, 1, ts)::TIME",
    ["2024-02-01", "2024-03-06 14:07:09", "14:08:09"],
  ],
  [
    "EOMONTH(ts), EOMONTH(d, 1), EOMONTH('2024-02-29', -n), DATEADD(day, 1, EOMONTH(d, -1))",
    ["2024-03-31", "2024-02-29", "2023-12-31", "2024-01-01"],
  ],
  [
    "DATEDIFF(month, d, '2024-02-01'), DATEDIFF(dd, ts, d), DATEDIFF(hour, '2024-03-05 13:59:00', ts)",
    ["1", "-34", "1"],
  ],
  [
    "DATEPART(yy, d), DATEFROMPARTS(2024, n, 29), CHARINDEX('-', code), CHARINDEX('/', code)",
    ["2024", "2024-02-29", "3", "0"],
  ],
  [
    `to_char(ts, 'YYYY-MM-DD"T"HH24:MI:SS'), to_char(ts, 'Dy FMDD Mon yy, HH12 AM'), to_char(d, 'FMMonth YYYYMM')`,
    ["2024-03-05T14:07:09", "Tue 5 Mar 24, 02 PM", "January 202401"],
  ],
  [
    "to_date('05/03/2024', 'DD/MM/YYYY'), to_date('05-DEC-2024', 'DD-MON-YYYY'), to_date('202402', 'yyyymm'), to_date(ts)",
    ["2024-03-05", "2024-12-05", "2024-02-01", "2024-03-05"],
  ],
  ["to_char(EOMONTH(to_date(NVL(NULL, '20240201'), 'YYYYMMDD')), 'DD.MM.')", ["29.02."]],
])("%s is fixed, and gives %j", async (list, row) => {
  expect(await run(fixed(`SELECT ${list} FROM t`))).toEqual([row]);
});

test.each([
  ["SELECT TOP 2 * FROM nums ORDER BY i DESC; -- the largest", ["3", "2"]],
  ["SELECT DISTINCT TOP (1) NVL(i, 0)\nFROM nums ORDER BY 1 -- the least", ["1"]],
  ["WITH c AS (SELECT TOP 2 i FROM nums ORDER BY i) SELECT TOP 1 i FROM c ORDER BY i DESC", ["2"]],
  ["SELECT (SELECT TOP 1 i FROM nums b WHERE b.i >= a.i ORDER BY i) FROM nums a ORDER BY 1", ["1", "2", "3"]],
  ["FROM (SELECT TOP 1 i FROM nums ORDER BY i) UNION ALL SELECT 9 ORDER BY 1", ["1", "9"]],
])("%s is fixed, and gives %j", async (sql, values) => {
  expect(await run(fixed(sql))).toEqual(values.map((value) => [value]));
});

test("what the hints advise runs", async () => {
  const tenth = "QUALIFY row_number() OVER (ORDER BY i) <= ceil(count(*) OVER () * 10 / 100)";
  expect(await run(`SELECT format('{:,.2f}', i * 1234.5) FROM nums ${tenth}`)).toEqual([["1,234.50"]]);
  expect(await run("SELECT datediff('week', DATE '2024-01-06', DATE '2024-01-12')")).toEqual([["0"]]);
});

test("a fix keeps the comments in a call", async () => {
  const sql = fixed("SELECT NVL(gap, -- unknown\n 1 /* one */ + 1 -- at least\n) FROM t");
  expect(sql.match(/unknown|one|at least/g)).toHaveLength(3);
  expect(await run(sql)).toEqual([["2"]]);
});

test.each([
  ["TOP 10 PERCENT n", /rounded up/],
  ["TOP 1 WITH TIES n", /rank\(\)/],
  ["TOP 1 n FROM t UNION ALL SELECT n", /brackets/],
  ["TOP (1 + 1) n", /LIMIT/],
  ["ISNULL(gap, 0.5)", /cut/],
  ["ISNULL(gap, '')", /coalesce/],
  ["ISNULL(gap)", /IS NULL/],
  ["NVL(gap, )", /coalesce/],
  ["SYSDATE()", /UTC/],
  ["SYSDATE", /now\(\)/],
  ["DATEADD(m, 1, d)", /INTERVAL/],
  ["DATEADD(day, amount, d)", /whole/],
  ["DATEADD(month, 1, 0)", /INTERVAL/],
  ["EOMONTH('01/02/2024')", /last_day/],
  ["ADD_MONTHS(d, 1)", /month's end/],
  ["DATEDIFF(week, d, ts)", /seven days/],
  ["CHARINDEX('B', code)", /case/],
  ["to_char(amount, 'FM999.00')", /format\(/],
  ["to_char(amount, 'MI')", /format\(/],
  ...["HH:MI", "Month", "MON", "SSSS", "DDD", "DDth", "Q"].map(
    (each) => [`to_char(ts, '${each}')`, /strftime/] as const,
  ),
  ...["DD/MM/YY", "DD/MM"].map((each) => [`to_date(code, '${each}')`, /strptime/] as const),
])("%s gets a hint and no fix", (list, hint) => {
  const problems = checkText(session.snapshot, `SELECT ${list} FROM t`);
  expect(problems).toEqual([expect.objectContaining({ message: expect.stringMatching(hint), fixes: [] })]);
  expect(problems[0].rewrite).toBeUndefined();
});

test.each([
  "SELECT datediff('day', d, d), len(code), gap ISNULL, 'NVL(a, b)' FROM t -- GETDATE()",
  "WITH nvl(top, sysdate) AS (SELECT 1, 2) SELECT top, sysdate FROM nvl",
])("%s is left alone", async (sql) => {
  expect([checkText(session.snapshot, sql), await checkWithEngine(session.snapshot, sql)]).toEqual([[], []]);
});

test.each([
  ["SELECT GETDATE()", /^DuckDB has no GETDATE. Write now\(\)[^?]*$/],
  ["SELECT TOP 1 n FROM t", /LIMIT/],
  ["SELECT DATEADD(day, 1, d) FROM t", /INTERVAL/],
  ["SELECT DATEDIFF(day, d, ts) FROM t", /in quotes/],
])("a run of %s fails with the hint", async (sql, hint) => {
  expect(await run(sql)).toMatch(hint);
});

test.each([
  ["SELECT month([Posting date]) FROM t", 'A name with a space goes in double quotes: "Posting date".'],
  ["SELECT format(d, 'MMM yy') FROM t", "For a date, write strftime"],
  ["SELECT [x for x in xs] a b FROM t", "syntax error"],
])("%s fails with a way out", async (sql, advice) => {
  expect(await run(sql)).toContain(advice);
});
