import { describe, expect, test, vi } from "vitest";
import { setCell, setParameter } from "../../../src/core/commands/nodes.ts";
import { addReport, appendToReport, embedOfValue } from "../../../src/features/report/embeds/reports.ts";
import { resolveReport } from "../../../src/features/report/embeds/resolve.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { reportProblem } from "../../../src/model/freshness/report-problems.ts";
import { spell } from "../../../src/model/report/syntax.ts";
import { asKind, getNode } from "../../../src/model/workspace.ts";
import { setCells } from "../../support/cells.ts";
import { idOf, openSession, reopen } from "../../support/session.ts";

const MONTHLY = `FROM (VALUES ('2026-06', 'north', 1000.50), ('2026-07', 'north', 2500.25), ('2026-07', 'south', -40.00),
  ('2026-07', NULL, NULL)) t(month, region, revenue)`;

async function sessionWith(cells: Record<string, string>) {
  const session = await openSession();
  setCells(session, cells);
  await runStale(session);
  return session;
}

async function show(session: Session, source: string) {
  return (await resolveReport(session.snapshot, source)).shown.get(source);
}

async function textOf(session: Session, source: string) {
  const shown = await show(session, source);
  return shown && ("text" in shown ? shown.text : "message" in shown ? shown.message : shown.kind);
}

describe("values", () => {
  test("a figure knows its row and column, and follows a parameter", async () => {
    const session = await sessionWith({ monthly: MONTHLY });
    const source = "{{ Monthly.REVENUE where month = $month and region = 'north' | currency EUR }}";
    setParameter(session, "month", { type: "text", text: "2026-07" });
    expect(await show(session, source)).toMatchObject({ text: "€2,500.25", rowid: 1, column: { index: 2 } });
    setParameter(session, "month", { type: "text", text: "2026-06" });
    expect(await show(session, source)).toMatchObject({ text: "€1,000.50", rowid: 0 });
    expect(await textOf(session, "{{ monthly.revenue where region is null }}")).toBe("—");

    const inputs = (id: string) => session.analysis.graph.inputs.get(id);
    const id = addReport(session, { text: `${source} {{ month }} {{ report }} {{ gone.x }}` });
    expect(inputs(id)).toEqual([idOf(session, "monthly"), idOf(session, "month")]);
  });

  test("infinity and NaN are errors wherever they would show, and only there", async () => {
    const session = await sessionWith({
      odd: `FROM (VALUES ('a', 1.5::DOUBLE, 1::FLOAT, DATE '2026-07-31', [1::DOUBLE], 'nan'),
        ('b', -1 / 0, 'nan', 'infinity', [1, 1 / 0], 'inf')) t(k, rate, share, due, rates, word)`,
    });
    const faults = {
      "odd.rate where k = 'b' | percent": "rate is -infinity in odd",
      "odd.share where k = 'b'": "share is not a number (NaN) in odd",
      "odd.due where k = 'b'": "due is infinity in odd",
      "table odd | k, rates": "rates is infinity in row 2 of odd",
      "chart bar odd | x k, y share": "share is not a number (NaN) in row 2 of odd",
      "chart line odd where k = 'b' | x due, y share": "due is infinity in row 2 of odd",
    };
    for (const [embed, message] of Object.entries(faults))
      expect((await resolveReport(session.snapshot, `{{ ${embed} }}`)).errors[0]?.message, embed).toContain(message);
    const sound = "{{ table odd first 1 }} {{ table odd | k, word }} {{ chart bar odd where k = 'a' | x k, y rate }}";
    expect((await resolveReport(session.snapshot, sound)).errors).toEqual([]);
  });

  test("each fault is an error with its cause, and those that need no rows are the report's problem", async () => {
    const session = await sessionWith({ monthly: MONTHLY });
    setCell(session, "later", "SELECT 1 AS n");
    setParameter(session, "who", { type: "text", text: "Ann" });
    const faults: [string, string, boolean][] = [
      ["{{ montly.revenue }}", "Nothing in this workspace is called montly. Did you mean monthly?", true],
      ["{{ monthly.profit }}", "monthly has no column profit. It has month, region, revenue.", true],
      ["{{ table monthly where regio = 'x' }}", "no column regio. Did you mean region?", true],
      ["{{ monthly.month | percent }}", "month in monthly holds text, so it takes no number format", true],
      ["{{ who | percent }}", "who is not a number", true],
      ["{{ monthly }}", "write {{ monthly.column }} or {{ table monthly }}", true],
      ["{{ table who }}", "who is a parameter, and has no rows", true],
      ["{{ monthly.revenue | oops }}", "Expected a number format", true],
      ["{{ chart bar monthly | x revenue, y month }}", "must be numbers", true],
      ["{{ monthly.revenue }}", "monthly has 4 rows, and a value needs one", false],
      ["{{ monthly.revenue where month = '2026-07' }}", "monthly has 3 rows where month = '2026-07'", false],
      ["{{ monthly.revenue where region = $who }}", "monthly has no row where region = 'Ann'", false],
      ["{{ later.n }}", "later has no result yet. Run it.", false],
    ];
    for (const [text, message, needsNoRows] of faults) {
      const { errors } = await resolveReport(session.snapshot, `A ${text}`);
      expect(errors).toEqual([
        { source: text, span: { start: 2, end: text.length + 2 }, message: expect.stringContaining(message) },
      ]);
      const id = addReport(session, { text });
      const problem = reportProblem(session.analysis, asKind(getNode(session.workspace, id), "report"));
      expect(problem, text).toEqual(needsNoRows ? expect.stringContaining(message) : undefined);
    }
  });

  test("the first page and the engine find the same rows", async () => {
    const rows = (
      count: number,
    ) => `SELECT i, (i / 4)::DECIMAL(9,2) AS d, i / 2 AS f, (i % 100 / 100)::DECIMAL(2,2) AS part,
      TIMESTAMP '2026-07-01' + to_days(i::INT) AS t, (CASE i WHEN 2 THEN 'O''Neil' WHEN 3 THEN 'o''neil' END) COLLATE NOCASE AS who
      FROM range(${count}) r(i)`;
    const session = await reopen(await sessionWith({ small: rows(100), large: rows(101) }));
    const found = async (name: string) => {
      const tests = ["i = 2.0", "d = 0.5", "f = 1", "part = 0.02", "t = '2026-07-03'", "who = 'O''Neil'", "d = 0.501"];
      const texts = await Promise.all(tests.map((where) => textOf(session, `{{ ${name}.i where ${where} }}`)));
      return texts.map((text) => text?.replace(/.*no row.*/, "none"));
    };
    const expected = ["2", "2", "2", "2", "2", "2", "none"];
    const queries = vi.spyOn(session.host.engine, "withConnection");
    expect(await found("small")).toEqual(expected);
    expect(await show(session, "{{ table large first 3 | i }}")).toMatchObject({ rowCount: 101, isTooLong: false });
    expect(queries).not.toHaveBeenCalled();
    expect(await found("large")).toEqual(expected);
    expect(queries).toHaveBeenCalled();
    queries.mockRestore();
  });

  test("too many rows are never cut without a word", async () => {
    const session = await sessionWith({ many: "SELECT i, i AS n FROM range(5000) r(i) ORDER BY i DESC" });
    const table = await show(session, "{{ table many }}");
    expect(table).toMatchObject({ rowCount: 5000, isTooLong: true, rows: { length: 500, 499: { rowid: 499 } } });
    expect(await textOf(session, "{{ chart line many | x i, y n }}")).toContain("5,000 rows");
  });

  test("a stale value is listed, nothing is run or saved, and an edit meanwhile is not seen", async () => {
    const session = await sessionWith({ a: "SELECT 1 AS n", b: "SELECT 2 AS n" });
    setCell(session, "a", "SELECT 5 AS n, 6 AS m");
    const pending = resolveReport(session.snapshot, "{{ a.n }} {{ a.m }} {{ b.n }}");
    session.edit({ kind: "rename", node: idOf(session, "b"), name: "c" });
    const { workspace, outcomes } = session.state.value;
    const { shown, notFresh, errors } = await pending;
    expect([...shown.values()]).toMatchObject([{ text: "1" }, { kind: "error" }, { text: "2" }]);
    expect(errors[0].message).toContain("Running a may mend this");
    expect(notFresh).toMatchObject([{ name: "a", status: { state: "stale" } }]);
    expect(session.workspace).toBe(workspace);
    expect(session.state.value.outcomes).toBe(outcomes);
    await expect(resolveReport(session.snapshot, "{{ a.n }}", AbortSignal.abort())).rejects.toThrow();
  });
});

describe("adding a value", () => {
  const picked = async (session: Session, name: string, row: number, column: number) =>
    spell(await embedOfValue(session.snapshot, idOf(session, name), row, column));

  test("the row is picked by its labels, and found again after a rerun that moves and changes it", async () => {
    const session = await sessionWith({ monthly: MONTHLY });
    const id = addReport(session, { text: "# July" });
    appendToReport(session, id, await embedOfValue(session.snapshot, idOf(session, "monthly"), 2, 2));
    const source = "{{ monthly.revenue where month = '2026-07' and region = 'south' }}";
    expect(getNode(session.workspace, id)).toMatchObject({ text: `# July\n\n${source}\n` });
    setCell(session, "monthly", `${MONTHLY.replace("-40.00", "-45.00")} ORDER BY revenue`);
    await runStale(session);
    expect(await show(session, source)).toMatchObject({ text: "-45.00", rowid: 0 });
  });

  test("a grain comes first, then as few labels as will do, and never an amount", async () => {
    const session = await sessionWith({
      one: "SELECT 'x' AS k, 5 AS n",
      orders: "FROM (VALUES ('a', 'EU', 7, 10), ('b', 'EU', 8, 20)) t(name, region, order_id, units)",
      years: "FROM (VALUES (2025, 1, 5), (2025, 2, 6), (2026, 1, 7)) t(year, quarter, units)",
      twins: "FROM (VALUES ('a', 1, 3), ('a', 2, 4), ('b', 3, 5)) t(k, units, sales_per_day)",
    });
    expect(await picked(session, "one", 0, 1)).toBe("{{ one.n }}");
    expect(await picked(session, "orders", 1, 3)).toBe("{{ orders.units where order_id = '8' }}");
    expect(await picked(session, "years", 2, 2)).toBe("{{ years.units where year = '2026' and quarter = '1' }}");
    expect(await picked(session, "twins", 2, 1)).toBe("{{ twins.units where k = 'b' }}");
    await expect(picked(session, "twins", 0, 1)).rejects.toMatchObject({ code: "row-not-unique" });
    await expect(picked(session, "twins", 3, 1)).rejects.toMatchObject({ code: "no-value" });
    session.edit({ kind: "annotate", node: idOf(session, "orders"), changes: { grain: ["region", "name"] } });
    expect(await picked(session, "orders", 1, 3)).toBe("{{ orders.units where region = 'EU' and name = 'b' }}");
  });
});
