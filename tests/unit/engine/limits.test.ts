import { expect, test } from "vitest";
import { runStale } from "../../../src/core/run/source-run.ts";
import { MAX_SQL_CTES, MAX_SQL_TERMS, TOO_DEEP } from "../../../src/sql/statements/depth.ts";
import { setCells } from "../../support/cells.ts";
import { openSession, rowsOf } from "../../support/session.ts";

const TIMES = "FROM (VALUES ('2026-08-01T00:30:00+02:00'), ('2026-07-31T23:30:00-02:00')) t(x)";

/** The first column, or the words of the failure. */
async function outcomeOf(sql: string) {
  const session = await openSession();
  setCells(session, { subject: sql });
  const { failed } = await runStale(session);
  return failed[0]?.message ?? (await rowsOf(session, "subject")).map(([value]) => value);
}

const terms = (count: number, joint = " + ") => `SELECT ${Array(count).fill("x").join(joint)} FROM (SELECT 1 AS x)`;
function ctes(count: number, body = (table: string) => `SELECT x + 1 AS x FROM ${table}`): string {
  const chain = Array.from({ length: count - 1 }, (_, i) => `c${i + 1} AS (${body(`c${i}`)})`);
  return `WITH c0 AS (SELECT 1 AS x), ${chain.join(", ")} FROM c${count - 1}`;
}

test("SQL runs up to its limits, and past them the message names the limit", async () => {
  expect(await outcomeOf(terms(MAX_SQL_TERMS))).toEqual(["500"]);
  expect(await outcomeOf(terms(MAX_SQL_TERMS + 1))).toMatch(/501 terms in one expression, and the limit is 500/);
  expect(await outcomeOf(terms(2000, " OR "))).toEqual(["true"]);
  expect(await outcomeOf(ctes(MAX_SQL_CTES))).toEqual(["400"]);
  expect(await outcomeOf(ctes(MAX_SQL_CTES + 1))).toMatch(/401 CTEs, and the limit is 400/);
});

test("SQL that is too deep within those limits is told so, and the engine goes on", async () => {
  expect(await outcomeOf(Array(1100).fill("SELECT 1").join(" UNION ALL "))).toBe(TOO_DEEP);
  expect(await outcomeOf(terms(2000))).toBe(TOO_DEEP);
  expect(await outcomeOf(ctes(390, (table) => `FROM (FROM (FROM ${table}))`))).toBe(TOO_DEEP);
  expect(await outcomeOf("SELECT 1")).toEqual(["1"]);
});

test.each([
  "date_trunc('month', x::TIMESTAMPTZ)",
  "x::TIMESTAMPTZ::DATE",
  "strftime(x::TIMESTAMPTZ, '%Y-%m')",
  "x::TIMESTAMPTZ + INTERVAL 1 DAY",
  "x::TIMESTAMPTZ AT TIME ZONE 'UTC'",
  "'2026-08-01 00:30:00 Europe/Berlin'::TIMESTAMP",
])("the advice for %s keeps each offset", async (expression) => {
  const advice = String(await outcomeOf(`SELECT ${expression} ${TIMES}`));
  const advised = advice.match(/x(::\w+)+( \+ INTERVAL \d+ HOUR)?/g) ?? [];
  const answers = [];
  for (const cast of advised) answers.push(await outcomeOf(`SELECT ${cast} ${TIMES}`));
  expect(answers, advice).toEqual([
    ["2026-07-31 22:30:00", "2026-08-01 01:30:00"],
    ["2026-08-01 00:30:00", "2026-08-01 03:30:00"],
  ]);
});

test("a language's collation gets advice of its own", async () => {
  expect(await outcomeOf("SELECT 'a' COLLATE de")).toMatch(/^Language collations .* NOCASE/);
});
