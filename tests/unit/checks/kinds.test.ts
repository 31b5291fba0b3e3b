import { expect, test } from "vitest";
import { runChecks } from "../../../src/core/run/run-checks.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import { addCheck, presentValues } from "../../../src/features/checks/edit-checks.ts";
import { offendingRows } from "../../../src/features/checks/offending-rows.ts";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { appendFile } from "../../../src/features/sources/next-file/next-file.ts";
import { traceToFiles } from "../../../src/features/trace/to-files.ts";
import type { Rule } from "../../../src/model/check.ts";
import { blankDraft, draftOfRule, ruleOfDraft } from "../../../src/ui/checks/draft.ts";
import { setCells } from "../../support/cells.ts";
import { idOf, openSession, testHost, textFile } from "../../support/session.ts";
import { checkStates, verdictsOf } from "./checking.ts";

const column = (list: string) => `SELECT unnest(${list}) AS x`;
const NOT_NULL = { kind: "not-null", column: "X" };
const UNIQUE = { kind: "unique", columns: ["x"] };
const EXISTS = { kind: "relationship", column: "x", otherColumn: "x" };
const TOTALS = { kind: "totals-agree", column: "x", otherColumn: "x" };
const oneOf = (...values: string[]) => ({ kind: "accepted-values", column: "x", values });
const query = (sql: string) => ({ kind: "query", title: "nothing odd", sql }) as const;
const NOCASE = "SELECT x COLLATE NOCASE AS x FROM unnest(['a', 'A', 'b']) t(x)";

/** The rule is on `a`, and `b` is the other table. */
const CASES: [title: string, rule: object, a: string, b: string, state: string, count: number, detail?: RegExp][] = [
  ["NULL, but not empty text", NOT_NULL, column("['a', NULL, '']"), "", "failed", 1, /^1 row has no X/],
  ["an empty table", NOT_NULL, column("[]::INT[]"), "", "passed", 0, /no rows to check/],
  ["a missing column", NOT_NULL, "SELECT 1 AS y", "", "error", 0, /^a has no column X/],
  ["every row of a repeat", UNIQUE, column("[1, 2, 2, 2, 3]"), "", "failed", 3],
  ["two NULL keys", UNIQUE, column("[1, NULL, NULL]"), "", "failed", 2],
  ["letter case", UNIQUE, column("['a', 'A']"), "", "passed", 0],
  ["a collation", UNIQUE, NOCASE, "", "failed", 2],
  ["lists", UNIQUE, "FROM (VALUES ([1, NULL]), ([1, NULL]), ([2])) t(x)", "", "failed", 2],
  ["a pair", { kind: "unique", columns: ["x", "y"] }, "FROM (VALUES (1, 1), (1, 2)) t(x, y)", "", "passed", 0],
  ["listed text", oneOf("it's", "b"), column("['it''s', 'B', NULL]"), "", "failed", 1, /1 row has NULL/],
  ["listed under a collation", oneOf("a", "b"), NOCASE, "", "passed", 0],
  ["listed decimals", oneOf("1.5", "20"), column("[1.50, 20.00, 2.00, 200.00]"), "", "failed", 2],
  ["no whole digits", oneOf("-0.5", "0"), column("[-0.5, 0]::DECIMAL(2,2)[]"), "", "passed", 0],
  ["a fraction is not rounded", oneOf("1.5", "x"), column("[2, 1]"), "", "failed", 2],
  ["listed booleans", oneOf("TRUE"), column("[true]"), "", "passed", 0],
  ["listed dates", oneOf("2026-07-01"), column("[DATE '2026-07-01', DATE '2026-07-02']"), "", "failed", 1],
  ["NULL in the other table", EXISTS, column("[1, 2, NULL]"), column("[1, 1, NULL]"), "failed", 1],
  ["an empty other table", EXISTS, column("[1]"), column("[]::INT[]"), "failed", 1],
  ["text and numbers", EXISTS, column("['007', '8', 'n/a']"), column("[7, 8]"), "failed", 2, /compared as text/],
  ["numbers of two types", EXISTS, column("[7.00, 7.50]"), column("[7, 8]"), "failed", 1],
  ["long ids", EXISTS, column("[9007199254740993]"), column("[9007199254740992::DOUBLE]"), "failed", 1],
  ["dates and times", EXISTS, column("[DATE '2026-07-01']"), column("[TIMESTAMP '2026-07-01']"), "passed", 0],
  ["a collation there", EXISTS, column("['B']"), NOCASE, "passed", 0],
  ["a missing column there", EXISTS, column("[1]"), "SELECT 1 AS y", "error", 0, /^b has no column x/],
  ["at both ends", { kind: "row-count", min: 2, max: 2 }, column("[1, 2]"), "", "passed", 0],
  ["too few", { kind: "row-count", min: 1 }, column("[]::INT[]"), "", "failed", 0, /It has 0 rows/],
  ["too many", { kind: "row-count", max: 1 }, column("[1, 2]"), "", "failed", 0],
  ["two scales", TOTALS, column("[1000.25, 0.75, NULL]"), column("[1001]"), "passed", 0, /are 1,001.00\./],
  ["a cent", TOTALS, column("[90071992547409930.01]"), column("[90071992547409930.02]"), "failed", 0, /of 0.01\./],
  ["within", { ...TOTALS, tolerance: "0.01" }, column("[-1.00]"), column("[-1.01]"), "passed", 0],
  ["beyond", { ...TOTALS, tolerance: "0.01" }, column("[-1.00]"), column("[-1.011]"), "failed", 0],
  ["doubles", TOTALS, column("[1234567890.1, 9.9]::DOUBLE[]"), column("[1234567900]"), "passed", 0],
  [
    "drifted doubles",
    TOTALS,
    column("[1234567890.1200008::DOUBLE]"),
    column("[1234567890.12]"),
    "failed",
    0,
    /DECIMAL/,
  ],
  ["NaN", TOTALS, column("['nan'::DOUBLE]"), column("['nan'::DOUBLE]"), "error", 0, /cannot be added up/],
  ["nothing against something", TOTALS, column("[]::INT[]"), column("[5]"), "failed", 0, /is 0 here and 5 in b/],
  ["a total of text", TOTALS, column("['1']"), column("[1]"), "error", 0, /a.x holds text/],
  ["no file above", { kind: "file-age", days: 1 }, column("[1]"), "", "error", 0, /No file/],
  ["rows", query("FROM a JOIN b USING (x);"), column("[1, 2]"), column("[2]"), "failed", 1],
  ["no rows", query("FROM a WHERE x < 0"), column("[1]"), "", "passed", 0],
  ["an unknown table", query("FROM c"), column("[1]"), "", "error", 0, /called c/],
  ["an unknown parameter", query("FROM a WHERE x > getvariable('p')"), column("[1]"), "", "error", 0, /called p/],
  ["a computed name", query("FROM query_table(lower('B'))"), column("[1]"), column("[]::INT[]"), "error", 0, /FROM b/],
];

test.each(CASES)("%s", async (_, rule, a, b, state, count, detail = /./) => {
  const session = await openSession();
  setCells(session, { a, b: b || "SELECT 1" });
  expect((await runStale(session)).failed).toEqual([]);
  const check = await addCheck(session, idOf(session, "a"), { ...rule, node: idOf(session, "b") } as Rule, "warn");
  expect(verdictsOf(session, "a")).toMatchObject([{ state, count, detail: expect.stringMatching(detail) }]);
  expect(ruleOfDraft(draftOfRule(check.rule, blankDraft("query", "", "")))).toEqual(check.rule);
  if (count === 0) return;
  const { tables, release } = await offendingRows(session.snapshot, idOf(session, "a"), check.id);
  expect((await tables[0].read(0, 100)).rows).toHaveLength(count);
  await release();
});

test("a rule that says nothing, or is more than a query, is refused", async () => {
  const session = await openSession();
  setCells(session, { a: column("[1]") });
  const rules = [
    query("SELECT 1; DROP TABLE a"),
    oneOf(),
    { kind: "row-count" },
    { kind: "row-count", min: 2, max: 1 },
    { kind: "file-age", days: NaN },
    { kind: "unique", columns: [] },
    { ...TOTALS, node: idOf(session, "a"), tolerance: "1e3" },
  ];
  for (const rule of rules) {
    await expect(addCheck(session, idOf(session, "a"), rule as Rule, "warn")).rejects.toMatchObject({
      code: "bad-check",
    });
  }
  expect(checkStates(session, "a")).toEqual([]);
});

test("the form keeps values that a plain line would lose", async () => {
  const session = await openSession();
  setCells(session, { a: column(`['', ' a', 'b' || chr(10), '"c"', 'd', 'e, f', '''g''', NULL]`) });
  await runStale(session);
  const rule = oneOf(...(await presentValues(session.snapshot, idOf(session, "a"), "x"))) as Rule;
  await addCheck(session, idOf(session, "a"), ruleOfDraft(draftOfRule(rule, blankDraft("query", "", ""))), "warn");
  expect(verdictsOf(session, "a")[0].detail).toMatch(/^True of 7 rows/);
});

test("offending rows carry their file rows, and lead to a trace", async () => {
  const session = await openSession();
  await addFile(session, textFile("orders.csv", "id,amount\n2,5\n1,-6\n3,7\n2,8\n1,9\n"));
  setCells(session, { turned: "FROM orders ORDER BY amount DESC" });
  await runStale(session);
  const shown = async (name: string, rule: Rule) => {
    const check = await addCheck(session, idOf(session, name), rule, "warn");
    return (await offendingRows(session.snapshot, idOf(session, name), check.id)).tables[0];
  };

  const repeats = await shown("orders", { kind: "unique", columns: ["id"] });
  expect((await repeats.read(0, 9)).rows.map(String)).toEqual(["1,-6,3", "1,9,6", "2,5,2", "2,8,5"]);
  expect(repeats.excerpt).toMatchObject({ marked: [0], lastNumber: 6 });

  const negative = await shown("turned", query("FROM turned WHERE amount < 0"));
  expect(negative.excerpt?.node).toBe(idOf(session, "turned"));
  const trace = await traceToFiles(
    session.snapshot,
    idOf(session, "turned"),
    (await negative.excerpt!.ownRow(0))!,
    "amount",
  );
  expect(trace.files).toMatchObject([{ file: "orders.csv", rows: [3] }]);

  const own = await shown("turned", query("SELECT id, amount * 100 AS amount FROM turned WHERE amount < 0"));
  expect([own.excerpt, (await own.read(0, 9)).rows]).toEqual([undefined, [["1", "-600"]]]);
});

test("a file's age counts from its own time, by a source's newest file, and is judged again each day", async () => {
  let now = new Date(2026, 7, 10, 9);
  const session = await openSession(testHost({ now: () => now }));
  const saved = (name: string, text: string, day: number) =>
    new File([text], name, { lastModified: new Date(2026, 7, day, 23).getTime() });
  await addFile(session, saved("sales.csv", "n\n1\n", 1));
  setCells(session, { total: "SELECT sum(n) FROM sales" });
  await runStale(session);
  await addCheck(session, idOf(session, "total"), { kind: "file-age", days: 2 }, "warn");
  expect(verdictsOf(session, "total")).toMatchObject([
    { state: "failed", detail: "sales.csv was last saved on 2026-08-01, 9 days ago." },
  ]);

  await appendFile(session, idOf(session, "sales"), saved("more.csv", "n\n2\n", 8));
  await runStale(session);
  expect(checkStates(session, "total")).toEqual(["passed"]);
  now = new Date(2026, 7, 11, 0, 1);
  session.tick();
  expect(checkStates(session, "total")).toEqual(["pending"]);
  await runChecks(session);
  expect(checkStates(session, "total")).toEqual(["failed"]);
});

test("a grain is a warning that rows are unique, or that there is one", async () => {
  const session = await openSession();
  setCells(session, { a: column("[1, 2]"), b: "FROM a" });
  const node = idOf(session, "a");
  session.edit({ kind: "annotate", node, changes: { grain: ["x"] } });
  await runStale(session);
  expect(checkStates(session, "a")).toEqual(["passed"]);
  session.edit({ kind: "annotate", node, changes: { grain: [] } });
  expect((await runStale(session)).blocked).toEqual([]);
  expect(checkStates(session, "a")).toEqual(["failed"]);
});
