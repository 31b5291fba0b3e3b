import { expect, test, vi } from "vitest";
import { setParameter } from "../../../src/core/commands/nodes.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import type { Snapshot } from "../../../src/core/snapshot.ts";
import { rerunHere } from "../../../src/core/run/rerun-here.ts";
import { exportBundle, openBundle } from "../../../src/features/exchange/bundle/commands.ts";
import { columnUses } from "../../../src/features/lineage/column-uses.ts";
import { addReport } from "../../../src/features/report/embeds/reports.ts";
import { resolveReport } from "../../../src/features/report/embeds/resolve.ts";
import { embedOfSplit } from "../../../src/features/report/embeds/split-question.ts";
import { exportReport } from "../../../src/features/report/export/export-report.ts";
import { renderReport } from "../../../src/features/report/render/render.ts";
import { renderMarkdown } from "../../../src/features/report/render/render-markdown.ts";
import { parseReport, spell } from "../../../src/model/report/syntax.ts";
import { asKind, getNode } from "../../../src/model/workspace.ts";
import { setCells, statusByName } from "../../support/cells.ts";
import { idOf, openManager } from "../../support/session.ts";
import { withFiles } from "../breakdown/support.ts";

/** Two orders for each month, region and product. West's Beans fall in July, and Tea rises everywhere in August. */
const ORDERS = ["06", "07", "08"].flatMap((month) =>
  ["East", "West"].flatMap((region) =>
    ["Beans", "Tea"].flatMap((product) => {
      const fall = month > "06" && region === "West" && product === "Beans" ? 60 : 0;
      const rise = month > "07" && product === "Tea" ? 25 : 0;
      return ["a", "b"].map(
        (n) => `${region}-${product}-${n},m${month},${region},${product},2,${100 - fall + rise}.50`,
      );
    }),
  ),
);
const DIFFERENCE = "{{ difference monthly.revenue where month = $month against the row before }}";

async function shop() {
  const session = await withFiles({
    "orders.csv": `buyer,month,region,product,qty,amount\n${ORDERS.join("\n")}\n`,
    "budget.csv": "month,region,planned\nm07,East,400.00\nm07,West,400.00\n",
  });
  setParameter(session, "month", { type: "text", text: "m07" });
  setCells(session, {
    monthly: `SELECT month, sum(amount) AS revenue, avg(amount) AS mean, median(amount) AS middle, 1 / 0 AS odd
      FROM orders GROUP BY 1 ORDER BY 1`,
    regional: "SELECT month, region, sum(amount) AS revenue FROM orders GROUP BY ALL ORDER BY ALL",
    plan: "SELECT month, sum(planned) AS planned FROM budget GROUP BY 1",
  });
  await runStale(session);
  return session;
}

async function said({ snapshot }: { snapshot: Snapshot }, text: string) {
  const [shown] = (await resolveReport(snapshot, text)).shown.values();
  return "sentence" in shown ? shown.sentence : shown.kind === "error" ? shown.message : shown.kind;
}

async function markdownOf({ snapshot }: { snapshot: Snapshot }, text: string) {
  return renderMarkdown(text, await resolveReport(snapshot, text));
}

test("a difference follows its parameter, chooses its column anew, and is worked out once", async () => {
  const session = await shop();
  const work = vi.spyOn(session, "work");
  expect(await said(session, DIFFERENCE)).toBe(
    "Revenue fell by 120.00 from m06 to m07. West accounts for all of that, mostly in Beans.",
  );
  expect(await said(session, `prose ${DIFFERENCE.replace("}}", "as 'Sales' | currency EUR }}")}`)).toMatch(
    /^Sales fell by €120/,
  );
  expect(work).toHaveBeenCalledTimes(1);

  const july = session.state.value.runs.at(-1)!.id;
  setParameter(session, "month", { type: "text", text: "m08" });
  expect(await said(session, DIFFERENCE)).toBe("Revenue rose by 100.00 from m07 to m08. Tea accounts for all of that.");
  const past = session.snapshot.openPast(july);
  expect(await said(past, DIFFERENCE)).toMatch(/^Revenue fell by 120.00 from m06 to m07/);
  await past.close();
});

test("each clause gives its own table", async () => {
  const session = await shop();
  const of = (text: string) => markdownOf(session, `{{ ${text} }}`);
  const july = "where month = $month";
  expect(await of(`breakdown monthly.revenue ${july} by product`)).toContain(
    "| Product | Amount |\n| --- | ---: |\n| Tea | 402.00 |\n| Beans | 282.00 |\n| All | 684.00 |",
  );
  expect(await of(`breakdown monthly.revenue ${july} within region = 'West'`)).toContain("| Beans | 81.00 |");
  expect(await of(`difference regional.revenue ${july} and region = 'West' against the row before`)).toContain(
    "Revenue for West fell by 120.00 from m06 to m07.",
  );
  const budget = await of(`difference monthly.revenue ${july} against plan.planned ${july} by orders.region`);
  expect(budget).toContain("| West | 400.00 | 282.00 | -118.00 |\n| East | 400.00 | 402.00 | +2.00 |");
  expect(budget).toContain("Against plan. From monthly");
  expect(await of(`difference monthly.revenue ${july} against the row before quantity qty`)).toContain(
    "price -120.00, volume 0.00, mix 0.00",
  );
  expect(await of(`difference monthly.mean ${july} against the row before`)).toContain("| Rate | Mix | Change |");
  expect(await of(`difference monthly.middle ${july} against the row before by orders.region`)).toMatch(
    /no parts that add up.*\| Region \| m06 \| m07 \|\n.*\| West \| 100.500 \| 70.500 \|/s,
  );
});

test("what cannot be shown says why, and stops an export", async () => {
  const session = await shop();
  const july = "monthly.revenue where month = $month";
  for (const [text, message] of [
    [
      "difference monthly.revenue where month = 'm06' against the row before",
      "monthly has no row before the one where",
    ],
    [`difference ${july} against monthly.revenue where month = 'm13'`, "monthly has no row where month = 'm13'"],
    [`difference ${july}`, "against the row before"],
    ["breakdown monthly.revenue", "monthly has 3 rows"],
    ["breakdown monthly.month where month = $month", "holds text, so it has no parts"],
    ["breakdown monthly.odd where month = $month", "odd is infinity"],
    [`breakdown ${july} by regio`, "has a column regio"],
    [`breakdown ${july} by orders.regio`, "Did you mean region?"],
    [`breakdown ${july} by budget.region`, "not made from budget"],
    [`breakdown ${july} by region by product`, "given twice"],
    [`breakdown ${july} quantity qty`, "Only a difference"],
    [`breakdown ${july} within region = 'west'`, "No rows behind this value lie within west"],
    [`breakdown ${july} within term 'gross'`, "No rows behind this value lie within gross"],
    [`difference ${july} against plan.planned by region`, "Write budget.region or orders.region"],
  ]) {
    expect.soft(await said(session, `{{ ${text} }}`)).toContain(message);
    await expect(exportReport(session.snapshot, addReport(session, { text: `{{ ${text} }}` }))).rejects.toThrow();
  }
  setCells(session, { plan: "SELECT 1 AS planned" });
  expect(await said(session, `{{ difference ${july} against plan.planned }}`)).toBe(
    "A difference needs a fresh result, and plan is stale. Run it.",
  );
});

test("an export works it out in its own turn, and names the table that gives its parts", async () => {
  const session = await shop();
  const memo = addReport(session, { text: DIFFERENCE });
  const preview = said(session, DIFFERENCE);
  const [markdown, html] = await Promise.all(
    (["markdown", "html"] as const).map(async (format) =>
      (await exportReport(session.snapshot, memo, { format })).file.text(),
    ),
  );
  expect(markdown).toContain(await preview);
  expect(markdown).toContain("| West | 402.00 | 282.00 | -120.00 |");
  expect(markdown).toContain("the parts of a difference (region)");
  expect(html.replace(/<[^>]*>/g, "")).toContain(await preview);
  expect(html + markdown).not.toContain("West-Beans");
});

test("no column that lists people or single rows is chosen unasked, and a long one is folded", async () => {
  const rows = ["jun", "jul"].flatMap((month) =>
    Array.from({ length: 12 }, (_, i) => {
      const pay = 100 + i + (month === "jul" && i === 3 ? 900 : 0);
      return `${month},Who${i},box${i % 6}@x.example,${i < 6 ? "<b>Ops</b>" : "Sales"},${pay}.00`;
    }),
  );
  const session = await withFiles({ "pay.csv": `month,who,email,team,pay\n${rows.join("\n")}\n` });
  setCells(session, { cost: "SELECT month, sum(pay) AS cost FROM pay GROUP BY 1 ORDER BY 1 DESC" });
  await runStale(session);
  const text = (more: string) => `{{ difference cost.cost where month = 'jul' against the row before ${more} }}`;
  const html = await renderReport(text(""), await resolveReport(session.snapshot, text("")));
  expect(html).toContain("&lt;b&gt;Ops&lt;/b&gt; accounts for all of that.");
  expect(html).not.toMatch(/Who|example|<b>/);
  const alone = await markdownOf(session, text("within team = '<b>Ops</b>'"));
  expect(alone).toContain("each column would list people or single rows");
  expect(alone).not.toMatch(/Who|example/);
  expect(await markdownOf(session, text("by who"))).toMatch(/\| Who3 \|.*\n\| 11 others \|/);
});

test("a received report runs none of the sender's SQL until a person asks, not even below a cell of one's own", async () => {
  const manager = await openManager();
  await openBundle(manager, await exportBundle(await shop()));
  const { session } = manager;
  setCells(session, { own: "FROM monthly" });
  await runStale(session);
  const work = vi.spyOn(session, "work");
  for (const text of [DIFFERENCE, DIFFERENCE.replace("monthly", "own")])
    expect(await said(session, text)).toContain("would run received SQL");
  expect(work).not.toHaveBeenCalled();
  await rerunHere(session);
  expect(await said(session, DIFFERENCE)).toMatch(/^Revenue fell by 120.00/);
});

test("the graph, renames and column uses reach every name in it", async () => {
  const session = await shop();
  const text = (orders: string, plan: string, month: string) =>
    `{{ difference monthly.revenue where month = 'm07' against ${plan}.planned within ${orders}.month = $${month} by ${orders}.region }}`;
  const memo = addReport(session, { name: "memo", text: text("orders", "plan", "month") });
  const uses = columnUses(session.workspace).map(
    ({ table, columns }) => `${getNode(session.workspace, table).name} ${columns}`,
  );
  expect(uses).toEqual(["monthly revenue,month", "plan planned", "orders region", "orders month"]);
  for (const [from, name] of Object.entries({ orders: "sales", plan: "target", month: "period" }))
    session.edit({ kind: "rename", node: idOf(session, from), name });
  expect(asKind(getNode(session.workspace, memo), "report").text).toBe(text("sales", "target", "period"));
  expect(statusByName(session, "memo").state).toBe("fresh");
  setCells(session, { target: "SELECT 1 AS other" });
  expect(statusByName(session, "memo").state).toBe("stale");
  await runStale(session);
  expect(statusByName(session, "memo")).toMatchObject({
    state: "failed",
    reason: expect.stringMatching(/no column planned/),
  });
});

test("a question is written as an embed that gives its answer", async () => {
  const session = await shop();
  setCells(session, {
    "by.zone": `WITH z AS (SELECT month, lower(region) AS zone, product, amount FROM orders)
      SELECT month, sum(amount) AS revenue FROM z GROUP BY 1 ORDER BY 1`,
  });
  await runStale(session);
  const figures = [0, 1].map((row) => ({ node: idOf(session, "by.zone"), row, column: 1 }));
  const request = {
    by: { table: "by.zone.z", column: "zone" },
    within: [{ table: "orders", column: "product", key: "Beans" }],
  };
  const embed = await embedOfSplit(session.snapshot, { figures, request, isRowBefore: true });
  expect(spell(embed)).toBe(
    `{{ difference "by.zone".revenue where month = 'm07' against the row before within orders.product = 'Beans' by "by.zone".z.zone }}`,
  );
  expect(parseReport(spell(embed))[0].embed).toEqual(embed);
  expect(await said(session, spell(embed))).toMatch(
    /^Revenue in Beans fell by 120.00 from m06 to m07. west accounts for all/,
  );
  expect(spell(await embedOfSplit(session.snapshot, { figures }))).toContain(
    `against "by.zone".revenue where month = 'm06' }}`,
  );
});
