import { beforeEach, describe, expect, test } from "vitest";
import { setCell, setParameter } from "../../../src/core/commands/nodes.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { figureFromRows } from "../../../src/features/report/chart/from-rows.ts";
import { resolveReport } from "../../../src/features/report/embeds/resolve.ts";
import { tableHtml } from "../../../src/features/report/render/embed-html.ts";
import { linesOf } from "../../../src/features/report/render/lines.ts";
import { renderMarkdown } from "../../../src/features/report/render/render-markdown.ts";
import { rowsNote } from "../../../src/features/report/resolved.ts";
import { renameInReport } from "../../../src/model/report/syntax.ts";
import { setCells } from "../../support/cells.ts";
import { openSession } from "../../support/session.ts";

let session: Session;
beforeEach(async () => {
  session = await openSession();
  setCells(session, {
    sales: `FROM (VALUES (1, 2025, 'N', 'a', 10.10, 2.5), (2, 2026, 'N', 'b', 20.20, 3.5), (3, 2026, NULL, 'a', 5.00, 4.5))
      t(order_id, year, region, product, amount, mystery)`,
    pnl: `FROM (VALUES ('Revenue', 100), ('Cost of sales', -40), ('Gross profit', 60), ('Rent', -50), ('Pay', -30),
      ('Overheads', -80), ('Net profit', -20)) t(line, amount)`,
    rolled: "SELECT region, sum(amount) AS revenue FROM sales GROUP BY ROLLUP (region) ORDER BY revenue DESC",
    two: "SELECT region, product, sum(amount) AS revenue FROM sales GROUP BY ROLLUP (1, 2) ORDER BY ALL",
  });
  await runStale(session);
});

async function show(embed: string, sql?: string) {
  if (sql) setCell(session, "x", sql);
  if (sql) await runStale(session);
  const source = `{{ ${embed} }}`;
  return (await resolveReport(session.snapshot, source)).shown.get(source)!;
}

/** Each line as "role: text|text", or the error. */
async function lines(embed: string, sql?: string) {
  const shown = await show(embed, sql);
  if (shown.kind !== "table") return [shown.kind === "error" ? shown.message : shown.kind];
  return linesOf(shown).map(({ role, values }) => (role ? `${role}: ` : "") + values.map(({ text }) => text).join("|"));
}

const statement = (lines: string) =>
  `FROM (VALUES ${lines.replace(/(\w[^,]*) (-?[\d.]+)/g, "('$1', $2)")}) t(line, amount)`;

const MARKS = "subtotal where line = 'Gross profit' subtotal where line = 'Overheads' total where line = 'Net profit'";

describe("marks", () => {
  test("set rows by condition, in HTML and Markdown, and follow a parameter's name", async () => {
    setParameter(session, "last", { type: "text", text: "Net profit" });
    const source =
      "{{ table pnl subtotal where line = 'Gross profit' total where line = $last | line, amount (higher is better) }}";
    const resolved = await resolveReport(session.snapshot, source);
    const html = tableHtml(resolved.shown.get(source) as never);
    expect(html).toMatch(
      /report-whole.*<tr class="report-subtotal">.*?Gross.*<tr class="report-total">.*?Net.*report-adverse/,
    );
    expect(await renderMarkdown(source, resolved)).toMatch(/\| Rent \|.*\| \*\*Net profit\*\* \| \*\*\\?-20\*\* \|/s);
    expect(renameInReport(source, "last", "end")).toContain("line = $end |");
  });

  test.each([
    ["table pnl total where line = 'Net'", "pnl has no row where line = 'Net' to mark as a total"],
    ["table pnl where line = 'Rent' total where line = 'Net profit'", "has no row where"],
    ["table pnl total where lime = 'a'", "Did you mean line?"],
    ["table pnl total", "write “add total”"],
    ["table pnl add total add total", "given twice"],
    ["chart bar pnl total where line = 'Rent' | x line, y amount", "Only a waterfall"],
  ])("%s is an error", async (embed, message) => expect((await lines(embed))[0]).toContain(message));
});

describe("a ROLLUP", () => {
  const BY_REGION = ["total: Total|35.30", "N|30.30", "—|5.00"];
  test.each([
    ["FROM rolled", BY_REGION],
    ["SELECT * FROM rolled ORDER BY revenue DESC", BY_REGION],
    ["WITH r AS (FROM rolled) SELECT region AS place, revenue, FROM (FROM r) ORDER BY 2 DESC;", BY_REGION],
    ["SELECT upper(region) AS r, sum(amount) s FROM sales GROUP BY GROUPING SETS ((r), ()) ORDER BY s DESC", BY_REGION],
    [
      "SELECT coalesce(region, 'All') AS r, revenue FROM rolled ORDER BY 2",
      ["All|5.00", "N|30.30", "total: All|35.30"],
    ],
    [
      "SELECT coalesce(region, 'All') AS region, count(*) n FROM sales GROUP BY CUBE (region) ORDER BY n",
      ["All|1", "N|2", "total: All|3"],
    ],
    [
      "SELECT region, sum(amount) s FROM sales GROUP BY ROLLUP (region) HAVING grouping(region) = 0 ORDER BY s",
      ["—|5.00", "N|30.30"],
    ],
    ["FROM rolled WHERE revenue < 10", ["—|5.00"]],
    [
      "SELECT region, sum(amount) FROM sales WHERE region IS NULL GROUP BY ROLLUP (region) ORDER BY grouping(region)",
      ["—|5.00", "total: Total|5.00"],
    ],
    [
      "SELECT year, region, count(*) n FROM sales WHERE year = 2025 GROUP BY year, ROLLUP (region) ORDER BY ALL",
      ["2025|N|1", "subtotal: 2025|Total|1"],
    ],
  ])("%s", async (sql, expected) => expect(await lines("table x", sql)).toEqual(expected));

  test("tells a real NULL from a total at each level, and adds no subtotal twice", async () => {
    expect((await lines("table two")).toSorted()).toEqual(
      [
        "N|a|10.10",
        "N|b|20.20",
        "subtotal: N|Total|30.30",
        "—|a|5.00",
        "subtotal: —|Total|5.00",
        "total: Total||35.30",
      ].toSorted(),
    );
    expect(await lines("table two first 1 add total")).toEqual(["N|a|10.10", "total: Total||35.30"]);
    expect((await lines("table two where region = 'N' add total")).at(-1)).toBe("total: Total||30.30");
    expect((await lines("table two where product is null add total")).at(-1)).toBe("total: Total||35.30");
  });

  test.each([
    ["SELECT region, product, sum(amount) s FROM sales GROUP BY GROUPING SETS (region, product)", "several kinds"],
    ["FROM rolled UNION ALL FROM rolled", "cannot be told"],
    ["SELECT region, sum(revenue) AS revenue FROM two GROUP BY region", "cannot be told"],
    [
      "SELECT region, sum(amount) s FROM sales GROUP BY 1 UNION ALL SELECT 'Total', sum(amount) FROM sales",
      "“Total” of x seems",
    ],
    ["SELECT unnest(['p', 'q']) AS tag, amount FROM sales", "may have repeated"],
    ["FROM pnl", "“Gross profit” of x seems"],
    ["FROM (VALUES ('EUR', 1), ('USD', 5)) t(currency, amount)", "differ in currency"],
    [`FROM (VALUES ('EUR', 1), ('USD', 5)) t("Currency Code", amount)`, "Keep one Currency Code"],
    [statement("Sales 100, Rent -40, Pay -10, Total costs -50"), "“Total costs” of x seems"],
    [statement("Sales 100, Total revenue 100, Rent -40"), "“Total revenue” of x seems"],
    [statement("Sales 100, Cost 30, Freight 10, Gross profit 60"), "“Gross profit” of x seems"],
    [statement("Sales 100, Total costs -50, Rent -40, Pay -10"), "“Total costs” of x seems"],
    [statement("Sales 100, Cost -45, Gross margin % 0.55"), "“Gross margin %” of x seems to be a percentage"],
    ["SELECT order_id, year, mystery FROM sales", "No column is surely an amount"],
  ])("no total is added to %s", async (sql, message) =>
    expect((await lines("table x add total", sql))[0]).toContain(message),
  );
});

describe("an added total", () => {
  test.each([
    ["FROM sales", "Total||||35.30|"],
    [
      `SELECT product, count(*) n, sum(mystery) m, avg(amount) a, count(DISTINCT year) d, m / n AS r, max(amount) AS cost,
        sum(m) OVER (ORDER BY product) AS amount, m - n AS gap FROM sales GROUP BY product`,
      "Total|3|10.5||||||7.5",
    ],
    [
      `WITH s AS (SELECT product, avg(amount) AS a, sum(amount) AS b FROM sales GROUP BY 1)
        SELECT product, round(a, 2) AS revenue, b / 2 AS half, 100 * b / (SELECT sum(amount) FROM sales) AS sales FROM s`,
      "Total||17.65|",
    ],
    ["PIVOT (SELECT year, product, amount FROM sales) ON product USING sum(amount)", "Total|15.10|20.20"],
    ["FROM (VALUES ('a', 0.1::DOUBLE), ('b', 0.2), ('c', NULL)) t(k, amount)", "Total|0.3"],
    ["FROM (VALUES (90071992547409930.01), (0.01)) t(amount)", "Total 90,071,992,547,409,930.02"],
    [
      "SELECT product, amount, budget FROM sales JOIN (VALUES ('a', 7), ('b', 9)) b(product, budget) USING (product)",
      "Total|35.30|",
    ],
    ["FROM (VALUES ('Retail', 1), ('Online', 5)) t(business_unit, amount)", "Total|6"],
    [statement("Net sales 100, VAT 19% 19, Total SA 7, Loss on sale -3"), "Total|123"],
    ["FROM (VALUES ('a', 1, 2, 3, 4)) t(k, unit_cost, closing_balance, margin_pct, units)", "Total||||4"],
  ])("of %s", async (sql, total) => expect((await lines("table x add total", sql)).at(-1)).toBe(`total: ${total}`));

  test("takes the columns that are named, unless the SQL shows that they have no sum", async () => {
    expect((await lines("table sales add total of mystery as 'All' | region, amount, mystery")).at(-1)).toBe(
      "total: All||10.5",
    );
    expect(await lines("table x add total of a", "SELECT avg(amount) a FROM sales")).toEqual([
      expect.stringContaining("a in x is an average"),
    ]);
    expect((await lines(`table pnl ${MARKS} add total`)).at(-1)).toBe("total: Total|-20");
  });

  test("says so where the rounded rows do not come to it", async () => {
    const note = async (format: string) =>
      rowsNote((await show(`table x add total | line, amount (${format})`, statement("A 1400, B 2400"))) as never);
    expect([await note("thousands"), await note("thousands, 1 decimal")]).toEqual([
      "The amounts are rounded, so they may not add up exactly.",
      undefined,
    ]);
  });

  test("covers the rows that are not shown, says so, and outlasts an edit only where it is known", async () => {
    const shown = await show(
      "table x first 2 add total",
      "SELECT 'r' || i AS k, 1.01 AS amount FROM range(50001) t(i)",
    );
    expect(shown).toMatchObject({ total: { sums: [undefined, { value: "50501.01" }] } });
    expect(rowsNote(shown as never)).toBe("The first 2 of 50,001 rows. The total is of all 50,001 rows.");
    setCell(session, "x", "SELECT 1");
    expect((await lines("table x first 2 add total")).at(-1)).toBe("total: Total|50,501.01");
    expect(await show("table x add total | amount")).toMatchObject({ totalNote: "The total is added once x has run." });
  });
});

describe("a waterfall", () => {
  async function bars(embed: string, sql?: string) {
    const shown = await show(`chart waterfall ${embed}`, sql);
    const figure = shown.kind === "chart" ? figureFromRows(shown.chart, shown.data) : JSON.stringify(shown);
    if (typeof figure === "string") throw new Error(figure);
    return { ...figure, spans: figure.marks.map(({ from, to, link }) => [from, to, link]) };
  }

  test("steps below zero, with a subtotal of all so far and one of its own section", async () => {
    const { spans, notes } = await bars(`pnl ${MARKS} | x line, y amount`);
    expect(spans.join(" ")).toBe("0,100,100 100,60,60 0,60,60 60,10,10 10,-20,-20 60,-20,-20 0,-20,");
    expect(notes).toEqual([]);
  });

  test("does not join a total to steps that do not give it", async () => {
    const sql = "FROM (VALUES ('Open', 100), ('In', 10), ('More', 20), ('Close', 30), ('Out', -5)) t(k, v)";
    const { spans, notes } = await bars("x total where k = 'Open' total where k = 'Close' | x k, y v", sql);
    expect(spans.join(" ")).toBe("0,100,100 100,110,110 110,130, 0,30,30 30,25,");
    expect(notes).toEqual(["Close is 30, but the bars before it come to 130: a gap of -100."]);
  });

  test("names a ROLLUP's subtotal by its section", async () => {
    const { places } = await bars("two where region = 'N' | x product, y revenue");
    expect(places.map(({ name }) => name)).toEqual(["a", "b", "Total N"]);
  });

  test("draws no total as a step", async () => {
    await expect(bars("pnl | x line, y amount")).rejects.toThrow("“Gross profit” seems to be a total");
    const balance = statement("Opening 100, In 30, Out -10, Closing 120");
    await expect(bars("x | x line, y amount", balance)).rejects.toThrow("“Closing” seems to be a total");
  });

  test("gives a rise the adverse colour where lower is better", async () => {
    const colours = async (format: string) =>
      (await bars(`x | x line, y amount, ${format}`, statement("A 5, B -2"))).marks.map(({ series }) => series);
    expect([await colours("higher is better"), await colours("lower is better")]).toEqual([
      [0, 3],
      [3, 0],
    ]);
  });

  test("ends in a ROLLUP's total, and each bar keeps its row", async () => {
    const { places, marks, notes } = await bars("rolled | x region, y revenue");
    expect(places.map(({ name }) => name)).toEqual(["N", "(no value)", "Total"]);
    expect([marks.map(({ origin }) => origin?.row), notes]).toEqual([[1, 2, 0], []]);
  });
});
