import { describe, expect, test } from "vitest";
import { viewableNode } from "../../../src/core/viewable.ts";
import { addStep, firstChoices } from "../../../src/features/steps/add-step.ts";
import { previewStep } from "../../../src/features/steps/preview.ts";
import { proposeKey } from "../../../src/features/steps/propose-key.ts";
import { stepTables, type Step } from "../../../src/features/steps/step.ts";
import { saveView } from "../../../src/features/tables/save/save.ts";
import { AS_STORED, withFilter, type FilterCondition } from "../../../src/features/tables/view/settings.ts";
import { TableView } from "../../../src/features/tables/view/table-view.ts";
import { checksOf } from "../../../src/model/checks/list.ts";
import { verdictOf } from "../../../src/model/freshness/verdict.ts";
import { asKind, getByName } from "../../../src/model/workspace.ts";
import { setCells } from "../../support/cells.ts";
import { idOf } from "../../support/session.ts";
import { behind, LEDGER, make, preview, resultOf, workspaceOf } from "./support.ts";

const SUM = { aggregate: "sum", column: "amount" } as const;
const AWKWARD = `FROM (VALUES ('it''s', 'a"b', 1.5), ('שלום', '''); DROP TABLE x; --', 2.5), ('it''s', 'two\nlines', 4.0))
  t("select", "say ""hi""", "סכום")`;

describe("keeping a filter", () => {
  test("gives the rows that the grid shows", async () => {
    const session = await workspaceOf({
      t: `FROM (VALUES (1, 'Éclair', 1250.50, DATE '2026-01-05', TIMESTAMP '2026-01-05 23:30', 0.1::DOUBLE, true),
        (2, 'éclair', -2.00, NULL, TIMESTAMP '2026-01-06', 'nan', false), (3, '', NULL, DATE '2026-02-01', NULL, 7, NULL),
        (4, NULL, 2.55, DATE '2026-01-31', NULL, NULL, true), (5, '5% it''s', 0, NULL, NULL, -1, false))
        t(n, "order", amount, day, "at", ratio, ok)`,
    });
    const by = (column: string, condition: FilterCondition) => withFilter(AS_STORED, column, condition);
    const cases = [
      [by("order", { kind: "equals", text: "éclair" }), "2"],
      [by("order", { kind: "contains", text: "ÉCL" }), "12"],
      [by("order", { kind: "contains", text: "% IT'" }), "5"],
      [by("order", { kind: "empty" }), "34"],
      [{ ...by("order", { kind: "one-of", values: [null, "Éclair"] }), find: "2.55" }, "4"],
      [by("n", { kind: "range", from: "1.5", to: "3.5" }), "23"],
      [by("n", { kind: "one-of", values: ["1", "5"] }), "15"],
      [by("amount", { kind: "range", from: "-2", to: "2.549" }), "25"],
      [by("amount", { kind: "one-of", values: ["-2.00", "2.55", null] }), "234"],
      [by("day", { kind: "one-of", values: ["2026-02-01"] }), "3"],
      [by("ok", { kind: "one-of", values: ["true"] }), "14"],
      [by("day", { kind: "range", from: "2026-1-6", to: "" }), "34"],
      [by("at", { kind: "equals", text: "2026-01-05" }), "1"],
      [by("ratio", { kind: "range", from: "0.1", to: "" }), "13"],
      [by("ok", { kind: "equals", text: "false" }), "25"],
      [{ ...AS_STORED, find: "1,250" }, "1"],
      [{ ...AS_STORED, sort: { column: "amount", descending: true } }, "14523"],
    ] as const;
    for (const [settings, expected] of cases) {
      const view = new TableView(session.snapshot, viewableNode(session.snapshot, idOf(session, "t")), settings);
      const { page, sql } = await preview(session, "t", { kind: "filter", settings });
      expect(page?.rows.map(([n]) => n).join(""), sql).toBe(expected);
      expect(page?.rows).toEqual((await view.read(0, 10)).rows);
      await view.close();
    }
  });

  test("agrees with the grid on a column that ignores letter case", async () => {
    const session = await workspaceOf({ t: "SELECT x COLLATE NOCASE AS x FROM (VALUES ('a'), ('A'), ('b')) t(x)" });
    const settings = withFilter(AS_STORED, "x", { kind: "one-of", values: ["a"] });
    const view = new TableView(session.snapshot, viewableNode(session.snapshot, idOf(session, "t")), settings);
    const { rows } = await view.read(0, 10);
    expect(rows).toEqual([["a"], ["A"]]);
    expect((await make(session, "t", { kind: "filter", settings })).rows).toEqual(rows);
    await view.close();
  });

  test("writes plain SQL after its input, and the same view can be saved as a file", async () => {
    const session = await workspaceOf({ "ledger.csv": LEDGER, last: "SELECT 1" });
    const settings = {
      ...withFilter(AS_STORED, "amount", { kind: "range", from: "2", to: "10" }),
      sort: { column: "posted", descending: true },
    };
    const { sql } = await make(session, "ledger", { kind: "filter", settings }, "kept");
    expect(sql).toBe("SELECT *\nFROM ledger\nWHERE amount >= 2\n  AND amount <= 10\nORDER BY posted DESC");
    expect(session.workspace.nodes.map(({ name }) => name)).toEqual(["ledger", "kept", "last"]);
    expect(await behind(session, "kept", { entry: "3" }, "amount", "ledger.account")).toEqual({
      rows: { ledger: [4] },
      parts: { "0400": 4 },
    });

    const ledger = viewableNode(session.snapshot, idOf(session, "ledger"));
    const { file } = await saveView(session.snapshot, ledger, settings, "csv");
    expect(file.name).toBe("ledger_filtered.csv");
    expect((await file.text()).match(/^\d/gm)).toEqual(["3", "2", "4"]);
  });
});

describe("summarising", () => {
  test("takes any kind of timestamp, a column called month, and a table with no rows", async () => {
    const session = await workspaceOf({
      t: "SELECT 'x' AS month, '2026-03-31 23:00:00+00'::TIMESTAMPTZ AS tz, '2026-04-01'::TIMESTAMP_NS AS ns, 1.5 AS amount",
      none: "FROM t WHERE false",
    });
    const rows = [{ column: "month" }, { column: "tz", period: "month" } as const];
    const step: Step = { kind: "summarise", rows, across: { column: "ns", period: "quarter" }, values: [SUM] };
    const made = await make(session, "t", step);
    expect([made.names, made.rows]).toEqual([["month", "tz_month", "2026-Q2"], [["x", "2026-03", "1.5"]]]);
    expect((await make(session, "none", step)).rows).toEqual([]);
    const bySelf = await make(session, "t", { ...step, rows: [{ column: "amount" }], across: { column: "amount" } });
    expect(bySelf.rows).toEqual([["1.5", "1.5"]]);
  });

  test("by quarter keeps the rows with no date", async () => {
    const session = await workspaceOf({ "ledger.csv": LEDGER });
    const { rows, names, name } = await make(session, "ledger", {
      kind: "summarise",
      rows: [{ column: "posted", period: "quarter" }],
      values: [SUM, { aggregate: "rows" }, { aggregate: "distinct", column: "account" }],
    });
    expect(names).toEqual(["quarter", "total_amount", "row_count", "distinct_account"]);
    expect(rows).toEqual([
      ["2026-Q1", "7.00", "3", "2"],
      ["2026-Q2", "16.25", "1", "1"],
      [null, "8.00", "1", "1"],
    ]);
    expect(await behind(session, name, { quarter: "2026-Q1" }, "total_amount", "ledger.account")).toEqual({
      rows: { ledger: [2, 3, 4] },
      parts: { "0400": 5, "0500": 2 },
    });
  });

  test("a pivot loses no amount, and gains next month's column", async () => {
    const session = await workspaceOf({ "ledger.csv": LEDGER, open: "FROM ledger WHERE entry < 5" });
    const across = { column: "posted", period: "month" } as const;
    const made = await make(session, "open", {
      kind: "summarise",
      rows: [{ column: "account" }],
      across,
      values: [SUM],
    });
    expect(made.names).toEqual(["account", "(empty)", "2026-01", "2026-02"]);
    expect(made.rows).toEqual([
      ["0400", "8.00", "1.00", "4.00"],
      ["0500", null, "2.00", null],
    ]);
    expect(made.said).toContain("1 row with no posted");
    expect(await behind(session, made.name, { account: "0400" }, "(empty)", "ledger.entry")).toEqual({
      rows: { ledger: [5] },
      parts: { 4: 8 },
    });
    setCells(session, { open: "FROM ledger" });
    expect((await resultOf(session, made.name)).names.at(-1)).toBe("2026-04");

    const alone = await make(session, "open", {
      kind: "summarise",
      rows: [],
      across,
      values: [SUM, { aggregate: "rows" }],
    });
    expect(alone.rows).toEqual([["8.00", "1", "3.00", "2", "4.00", "1", "16.25", "1"]]);
    expect((await behind(session, alone.name, {}, "2026-01_total_amount", "ledger.entry")).parts).toEqual({
      1: 1,
      2: 2,
    });
  });

  test("headings that are blank, or differ only in case, keep their amounts", async () => {
    const session = await workspaceOf({
      t: "FROM (VALUES ('x', 'a', 1), ('x', 'A', 2), ('x', '', 4), ('x', NULL, 8), (NULL, 'k', 16)) t(k, h, amount)",
      many: "SELECT range AS amount FROM range(600)",
    });
    const step: Step = { kind: "summarise", rows: [{ column: "k" }], across: { column: "h" }, values: [SUM] };
    const { rows, said } = await make(session, "t", step);
    expect(rows).toEqual([
      ["x", "12", "2", "1", null],
      [null, null, null, null, "16"],
    ]);
    expect(said).toContain("Two columns would be called");
    await expect(preview(session, "many", { ...step, rows: [], across: { column: "amount" } })).rejects.toThrow("500");
  });
});

describe("looking up", () => {
  async function lookingIn(mapping: string) {
    const session = await workspaceOf({ "ledger.csv": LEDGER, "mapping.csv": mapping });
    const table = idOf(session, "mapping");
    const keys = await proposeKey(session.snapshot, idOf(session, "ledger"), table);
    const step: Step<"look-up"> = { kind: "look-up", table, keys, columns: ["line"], asNumbers: false };
    return { session, step };
  }

  test("keeps every row, counts those with no match, and renames a column that clashes", async () => {
    const { session, step } = await lookingIn("code,line,memo\n0400,Sales,x\n0500,Rent,y\n");
    expect(step.keys).toEqual([{ own: "account", other: "code" }]);
    const made = await make(session, "ledger", { ...step, columns: ["line", "memo"] });
    expect(made.names.slice(-3)).toEqual(["amount", "line", "mapping_memo"]);
    expect(made.rows.map((row) => row[5])).toEqual(["Sales", "Rent", "Sales", "Sales", null]);
    expect([made.matches, made.guards]).toEqual([{ none: 1, several: 0 }, []]);
    expect(made.said).toContain("1 row finds no match in mapping: 0999.");
    expect(await behind(session, made.name, { entry: "2" }, "amount", "mapping.line")).toEqual({
      rows: { ledger: [3], mapping: [3] },
      parts: { Rent: 2 },
    });
  });

  test.each([
    ["a new account", ["account"], "'0610', 'x'"],
    ["no account", ["account"], "NULL, 'x'"],
    ["a new pair of keys", ["account", "team"], "'0400', 'y'"],
  ])("where every row finds a match, a check fails for a later one with %s", async (_, keys, later) => {
    const rows = "SELECT '0400' AS account, 'x' AS team";
    const session = await workspaceOf({ rows, mapping: `${rows}, NULL::VARCHAR AS memo, 'Sales' AS line` });
    const { name } = await make(session, "rows", {
      kind: "look-up",
      table: idOf(session, "mapping"),
      keys: keys.map((key) => ({ own: key, other: key })),
      columns: ["memo", "line"],
      asNumbers: false,
    });
    const failing = () => {
      const cell = asKind(getByName(session.workspace, name), "cell");
      return checksOf(cell).filter((check) => verdictOf(session.analysis, cell, check).state !== "passed");
    };
    expect(failing()).toEqual([]);
    setCells(session, { rows: `${rows} UNION ALL SELECT ${later}` });
    expect((await resultOf(session, name)).rowCount).toBe(2);
    expect(failing()).toHaveLength(1);
  });

  test("is not made while a key repeats, until the person says what such rows get", async () => {
    const { session, step } = await lookingIn("account,line\n0400,Sales\n0400,Other\n0500,Rent\n");
    const stopped = await preview(session, "ledger", step);
    expect(stopped.matches).toEqual({ none: 1, several: 3 });
    expect(() => addStep(session, stopped, "joined")).toThrow("3 rows find several matches in mapping: 0400.");

    const first = await make(session, "ledger", { ...step, several: "first" });
    expect(first.rows.map((row) => row[5])).toEqual(["Other", "Rent", "Other", "Other", null]);
    expect(await behind(session, first.name, { entry: "3" }, "amount", "mapping.line")).toEqual({
      rows: { ledger: [4], mapping: [3] },
      parts: { Other: 4 },
    });
    const all = await make(session, "ledger", { ...step, several: "all" });
    expect([all.rowCount, all.said]).toEqual([8, expect.stringContaining("adds 3 rows")]);
  });

  test("is not made where a collation lets a row match two keys", async () => {
    const session = await workspaceOf({
      own: "SELECT 'a' COLLATE NOCASE AS k, 5 AS amount",
      other: "FROM (VALUES ('a', 1), ('A', 2)) t(k, line)",
    });
    const keys = [{ own: "k", other: "k" }];
    const step: Step = { kind: "look-up", table: idOf(session, "other"), keys, columns: ["line"], asNumbers: false };
    const stopped = await preview(session, "own", step);
    expect(() => addStep(session, stopped, "joined")).toThrow("turn 1 row into 2");
  });

  test("says how text and numbers are compared, and rounds neither", async () => {
    const { session, step } = await lookingIn("account,line\n400,Sales\n500,Rent\n");
    const asText = await make(session, "ledger", step);
    expect([asText.matches?.none, asText.said]).toEqual([5, expect.stringContaining("0400 does not match 400")]);
    const asNumbers = await make(session, "ledger", { ...step, asNumbers: true });
    expect(asNumbers.rows.map((row) => row[5])).toEqual(["Sales", "Rent", "Sales", "Sales", null]);
    expect((await behind(session, asNumbers.name, { entry: "2" }, "amount", "mapping.line")).parts).toEqual({
      Rent: 2,
    });

    setCells(session, { odd: "FROM (VALUES ('400.4'), ('cash'), (NULL), ('400')) t(account)" });
    await resultOf(session, "odd");
    const odd = await make(session, "odd", { ...step, asNumbers: true });
    expect([odd.matches?.none, odd.rows.filter(([, line]) => line)]).toEqual([3, [["400", "Sales"]]]);
  });

  test("proposes a foreign key over two ids, two columns where one repeats, and nothing without a clue", async () => {
    const session = await workspaceOf({
      orders:
        "FROM (VALUES (1, 2, 'jan', 'N'), (2, 2, 'feb', 'N'), (3, 1, 'jan', 'S')) t(id, customer_id, month, region)",
      customers: "FROM (VALUES (1, 'Ada'), (2, 'Bo'), (3, 'Cy')) t(id, name)",
      budget: "FROM (VALUES ('jan', 'N', 1.5), ('jan', 'S', 2.5), ('feb', 'N', 3.5)) t(month, region, planned)",
      unrelated: "SELECT 'x' AS y",
    });
    const keyTo = async (name: string) =>
      (await proposeKey(session.snapshot, idOf(session, "orders"), idOf(session, name))).map(
        (k) => `${k.own}=${k.other}`,
      );
    expect(await keyTo("customers")).toEqual(["customer_id=id"]);
    expect(await keyTo("budget")).toEqual(["month=month", "region=region"]);
    expect(await keyTo("unrelated")).toEqual([]);
  });
});

test("stacking matches by name, keeps decimals, and says where the tables differ", async () => {
  const session = await workspaceOf({
    "jan.csv": "code,amount,due,memo\n0400,1.5,2026-01-31,a\n",
    "feb.csv": "Amount,due,code\n2.125,30,500\n",
  });
  const made = await make(session, "jan", { kind: "stack", tables: [idOf(session, "feb")], namesTables: true });
  expect(made.rows).toEqual([
    ["jan", "0400", "1.500", "2026-01-31", "a"],
    ["feb", "500", "2.125", "30", null],
  ]);
  expect(made.said.split("\n")).toEqual([
    "feb has no memo, so its rows are empty there.",
    "code is text in jan and a number in feb, so it becomes text.",
    "due is a date in jan and a number in feb, so it becomes text.",
  ]);
  expect(await behind(session, made.name, { code: "500" }, "amount", "feb.code")).toEqual({
    rows: { feb: [2] },
    parts: { 500: 2.125 },
  });
});

test.each([true, false])("unpivoting keeps decimals (later columns: %s)", async (takesLater) => {
  const session = await workspaceOf({
    "plan.csv": "team,jan,feb\nA,1.5,0.125\nB,2.5,\n",
    sums: "SELECT team, sum(jan) AS jan, sum(feb) AS feb FROM plan GROUP BY ALL ORDER BY ALL",
  });
  const step: Step = {
    kind: "unpivot",
    columns: ["jan", "feb"],
    takesLater,
    nameColumn: "month",
    valueColumn: "amount",
  };
  const made = await make(session, "sums", step);
  expect(made.rows.join(" ")).toBe("A,jan,1.500 A,feb,0.125 B,jan,2.500");
  expect(made.said).toContain("1 empty value");
  expect(await behind(session, made.name, { month: "feb" }, "amount", "plan.team")).toEqual({
    rows: { plan: [2] },
    parts: { A: 0.125 },
  });
  await expect(preview(session, "sums", { ...step, columns: ["team", "jan"] })).rejects.toThrow(
    "cannot share a column",
  );
  await expect(preview(session, "sums", { ...step, nameColumn: "TEAM" })).rejects.toThrow("called team");

  setCells(session, { sums: "SELECT *, 9 AS mar FROM plan" });
  expect((await resultOf(session, made.name)).rowCount).toBe(takesLater ? 5 : 3);
});

test("removing duplicates says how many rows go, and keeps the same rows in any order", async () => {
  const session = await workspaceOf({
    "paid.csv":
      "invoice,day,amount\nA,2026-01-01,1.00\nA,2026-01-02,4.00\nA,2026-01-02,2.00\nB,,9.00\nB,,9.00\n,2026-01-03,17.00\n,2026-01-03,33.00\n",
    reversed: "FROM paid ORDER BY amount DESC",
  });
  const whole = await make(session, "paid", { kind: "deduplicate", key: [] });
  expect([whole.rowCount, whole.said]).toEqual([6, "This removes 1 row."]);
  expect((await behind(session, whole.name, { invoice: "B" }, "amount", "paid.invoice")).parts).toEqual({ B: 9 });

  const step: Step = { kind: "deduplicate", key: ["invoice"], keep: { column: "day", descending: true } };
  const latest = await make(session, "paid", step);
  expect(latest.rows.map((row) => row[2])).toEqual(["2.00", "9.00", "17.00"]);
  expect(latest.said).toMatch(/removes 4 rows.*at least 3 rows.*2 rows have no invoice/s);
  expect((await make(session, "reversed", step)).rows).toEqual(latest.rows);
  expect(await behind(session, latest.name, { invoice: "A" }, "amount", "paid.invoice")).toEqual({
    rows: { paid: [4] },
    parts: { A: 2 },
  });
  expect((await behind(session, latest.name, { invoice: "B" }, "amount", "paid.invoice")).parts).toEqual({ B: 9 });
});

test("awkward names and values stay text in every step", async () => {
  const [from, other, [key, say, amount]] = ['my "table"', "it's", ["select", 'say "hi"', "סכום"]];
  const session = await workspaceOf({ [from]: AWKWARD, [other]: AWKWARD });
  const table = idOf(session, other);
  const keys = [{ own: say, other: say }];
  const pivot = await make(session, from, {
    kind: "summarise",
    rows: [{ column: key }],
    across: { column: say },
    values: [{ aggregate: "sum", column: amount }],
  });
  expect(pivot.names).toEqual([key, "'); DROP TABLE x; --", 'a"b', "two\nlines"]);
  expect(await proposeKey(session.snapshot, idOf(session, from), table)).toEqual(keys);
  const steps: [Step, number][] = [
    [{ kind: "filter", settings: { ...AS_STORED, find: "'); drop" } }, 1],
    [{ kind: "look-up", table, keys, columns: [key, amount], asNumbers: false, several: "first" }, 3],
    [{ kind: "stack", tables: [table], namesTables: true }, 6],
    [{ kind: "unpivot", columns: [key, say], takesLater: true, nameColumn: "from", valueColumn: 'x"y' }, 6],
    [{ kind: "deduplicate", key: [key] }, 2],
  ];
  for (const [step, count] of steps) expect((await make(session, from, step)).rowCount, step.kind).toBe(count);
});

test("a preview leaves nothing behind, can be cancelled, and refuses a stale input", async () => {
  const session = await workspaceOf({ t: "SELECT range AS amount FROM range(1000)" });
  const step: Step = { kind: "deduplicate", key: [] };
  const held = async () => [
    session.workspace,
    session.analysis.outcomes,
    session.snapshot.runs,
    await session.snapshot.engine.query(
      "SELECT schema_name FROM duckdb_tables() WHERE database_name = 'memory' ORDER BY 1",
    ),
  ];
  await session.saver.saved();
  const before = await held();
  const { page } = await preview(session, "t", step);
  expect([page?.rowCount, page?.rows.length]).toEqual([1000, 100]);
  const stop = new AbortController();
  const cancelled = previewStep(session.snapshot, idOf(session, "t"), step, stop.signal);
  setTimeout(() => stop.abort());
  await expect(cancelled).rejects.toMatchObject({ code: "cancelled" });
  expect(await held()).toEqual(before);

  setCells(session, { t: "SELECT 1 AS amount" });
  await expect(preview(session, "t", step)).rejects.toThrow("t is not fresh");
});

test("unpivoting starts with the months ticked, and not the year's total", async () => {
  const session = await workspaceOf({ "plan.csv": "account,Sep 2026,Oct 2026,Q4 2026,FY total\nRent,1,2,4,8\n" });
  const step = firstChoices("unpivot", stepTables(session.analysis)[0], [], AS_STORED);
  expect(step).toMatchObject({ columns: ["Sep 2026", "Oct 2026"], nameColumn: "period" });
});
