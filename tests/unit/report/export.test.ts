import fc from "fast-check";
import { JSDOM } from "jsdom";
import MarkdownIt from "markdown-it";
import { afterEach, describe, expect, test, vi } from "vitest";
import { createWhence } from "../../../src/app/scripting/whence.ts";
import { writeLimitation } from "../../../src/core/commands/limitations.ts";
import { setParameter } from "../../../src/core/commands/nodes.ts";
import { rerunHere } from "../../../src/core/run/rerun-here.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { addCheck, putCheck } from "../../../src/features/checks/edit-checks.ts";
import { exportBundle, openBundle } from "../../../src/features/exchange/bundle/commands.ts";
import { addReport } from "../../../src/features/report/embeds/reports.ts";
import { withoutValues } from "../../../src/features/report/export/appendix.ts";
import { exportReport } from "../../../src/features/report/export/export-report.ts";
import type { ReportFormat } from "../../../src/features/report/export/options.ts";
import { inertMarkdown } from "../../../src/features/report/export/inert-markdown.ts";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { nodesOfKind } from "../../../src/model/workspace.ts";
import { buildChain, INVOICES, setCells } from "../../support/cells.ts";
import { idOf, openManager, openSession, reopen, testHost, textFile } from "../../support/session.ts";

const MEMO = "# North\n\nWe billed {{ total.total | currency EUR }}.";

/** A Markdown viewer that passes HTML and every link through. */
const viewer = new MarkdownIt({ html: true });
viewer.validateLink = () => true;

// The engine needs Node's own globals, so charts get a document alone.
afterEach(() => vi.unstubAllGlobals());

async function exported(session: Session, format: ReportFormat = "html", name = "memo"): Promise<string> {
  return (await exportReport(session.snapshot, idOf(session, name), { format })).file.text();
}

function page(html: string): Document {
  return new JSDOM(html).window.document;
}

function textsOf(root: Document, selector: string): string[] {
  return [...root.querySelectorAll(selector)].map(({ textContent }) => textContent);
}

async function withMemo(text = MEMO, host = testHost()): Promise<Session> {
  const session = await openSession(host);
  await buildChain(session);
  addReport(session, { name: "memo", text });
  return session;
}

test("each figure links to its SQL, and the appendix covers just what the report stands on", async () => {
  const session = await withMemo(`${MEMO} Rate: {{ rate }}\n\n{{ table northern }}`);
  await addFile(session, textFile("payroll.csv", "who,pay\nx,1\n"));
  setCells(session, { unrelated: "FROM invoices, payroll" });
  setParameter(session, "rate", { type: "number", text: "0.19" });
  writeLimitation(session, idOf(session, "invoices"), 0, "No credit notes");
  writeLimitation(session, idOf(session, "payroll"), 0, "Pay is a guess");
  session.edit({ kind: "set-plan", plan: { question: "What did the north bill?", limitations: ["", "July only"] } });
  await addCheck(session, idOf(session, "northern"), { kind: "unique", columns: ["invoice"] }, "block");

  const html = await exported(await reopen(session));
  const file = page(html);
  const target = (link: Element) => file.getElementById(link.getAttribute("href")!.slice(1));
  const figure = file.querySelector("article a")!;
  expect(figure.textContent).toBe("€100.75");
  expect(target(figure)?.querySelector("pre")?.textContent).toBe("SELECT sum(amount) AS total FROM northern");
  expect(target(file.querySelector("article td a")!)?.textContent).toMatch(/2 rows.*Passed: invoice is unique/s);
  expect([...file.querySelectorAll("a")].filter((link) => !target(link))).toEqual([]);
  expect(textsOf(file, ".entry h4")).toEqual(["Step 1: invoices", "rate", "Step 2: northern", "Step 3: total"]);
  expect(textsOf(file, "#limitations li")).toEqual(["July only", "invoices: No credit notes"]);
  expect(
    textsOf(file, ".picture g > title")
      .map((label) => label.split(",")[0])
      .sort(),
  ).toEqual(["invoices", "invoices.csv", "memo", "northern", "rate", "total"]);
  expect(html).toContain(nodesOfKind(session.workspace, "source")[0].files[0].sha256);
  expect(html).toContain("What did the north bill?");
  expect(html).not.toMatch(/payroll|unrelated|Pay is/);
  expect([file.title, ...textsOf(file, "h1")]).toEqual(["North", "North"]);
});

test("no value that the report does not show is in the file", async () => {
  vi.stubGlobal("document", page(""));
  const session = await openSession();
  const csv = [
    'SECRET "title") of the file',
    "",
    "client,region,amount,units,due,price,code",
    "SECRET-a,north,100.10,1,01/02/2077,$5,SECRET-e",
    "SECRET-b,north,0.65,2,03/04/2077,€6,SECRET-f",
    'SECRET-c,SECRET-south,77777.77,"SECRET ""7"" in row 1",05/06/2077,£7,SECRET-g',
    "SECRET-d,SECRET-south,11111.11,4,05/06/2077,£7,SECRET-h",
    "Total,,99999.99,,,,",
  ];
  await addFile(session, textFile("sales.csv", csv.join("\n")));
  setCells(session, {
    named: "FROM sales WHERE region IS NOT NULL",
    regions: "SELECT region, sum(amount) AS total, min(client) AS client FROM named GROUP BY ALL ORDER BY total",
    one: "SELECT 1 AS n",
  });
  await runStale(session);
  const sales = idOf(session, "sales");
  await addCheck(session, sales, { kind: "accepted-values", column: "code", values: ["SECRET-e"] }, "warn");
  await addCheck(session, sales, { kind: "query", title: "Casts", sql: "SELECT client::INT FROM sales" }, "warn");
  for (const [other, otherColumn] of [
    ["one", "n"],
    ["named", "amount"],
  ]) {
    const rule = { kind: "totals-agree", column: "total", node: idOf(session, other), otherColumn } as const;
    await addCheck(session, idOf(session, "regions"), rule, "warn");
  }
  const north = "regions where region = 'north'";
  const text = `{{ table regions first 1 | region, total }}\n\n{{ chart bar ${north} | x region, y total }}`;
  addReport(session, { name: "memo", text });

  const { notices } = nodesOfKind(session.workspace, "source")[0];
  expect(notices.map(({ code }) => code)).toEqual(
    expect.arrayContaining(["title-left-out", "mixed-values", "ambiguous-dates", "mixed-currencies"]),
  );
  for (const format of ["html", "markdown"] as const) {
    const file = await exported(session, format);
    expect(file).toContain("100.75");
    expect(file).toContain("units is text, since among its numbers it has 1 other value, first in row 6.");
    expect(file).not.toMatch(/SECRET|\/2077|£|77,?777\.|11,?111\.|88,?[89]8[89]\.|99,?999\.|100\.10/);
  }
});

test("a total that differs is stated without its amounts", () => {
  const message = "The total in C9 is 5.00, but the rows of amount add up to 4.00. Check that no row is missing.";
  expect(withoutValues({ code: "total-differs", message, column: "amount", row: 9 })).toBe(
    "The total of amount in row 9 differs from the sum of the rows that were loaded.",
  );
});

test("markup in data, names, SQL, the Plan and the prose stays text", async () => {
  vi.stubGlobal("document", page(""));
  const markup = "</title></pre><img src=x onerror=a()><script>a()</script> ![i](x) [l](javascript:a()) ``` | *b*";
  const session = await openSession();
  session.edit({ kind: "rename-workspace", name: "<img src=w>" });
  await addFile(session, textFile("<img src=f>.csv", `<img src=h>,n\n${markup},1\nplain,2\n`), { name: "rows" });
  setCells(session, { "<img src=c>": `FROM rows /*\n\`\`\`\n${markup} */` });
  setParameter(session, "p", { type: "text", text: markup });
  await runStale(session);
  const cell = idOf(session, "<img src=c>");
  session.edit({ kind: "describe", node: cell, description: `a\n\n${markup}` });
  writeLimitation(session, cell, 0, markup);
  await addCheck(session, cell, { kind: "query", title: markup, sql: `SELECT '${markup}'` }, "warn");
  const definitions = [{ metric: markup, meaning: markup }];
  const plan = { question: markup, scope: markup, definitions, assumptions: [markup], limitations: [markup] };
  session.edit({ kind: "set-plan", plan });
  const embeds = '{{ table "<img src=c>" }}\n\n{{ chart bar rows | x "<img src=h>", y n }}';
  addReport(session, {
    name: "<img src=r>",
    text: `{{ p }}\n\n${embeds}\n\n${markup}\n\n<iframe>\n\n\`\`\`\nleft open`,
  });

  const html = await exported(session, "html", "<img src=r>");
  const markdown = await exported(session, "markdown", "<img src=r>");
  for (const file of [page(html), page(viewer.render(markdown))]) {
    expect(file.querySelectorAll("img, script, iframe, [onerror], a:not([href^='#'])")).toHaveLength(0);
    expect(textsOf(file, "h1")).toEqual(["<img src=r>"]);
    expect(textsOf(file, "td")[0]).toBe(markup);
    expect(textsOf(file, "pre").map((sql) => sql.trim())).toContain(`FROM rows /*\n\`\`\`\n${markup} */`);
    expect(textsOf(file, "li")).toContain(markup);
    expect(textsOf(file, "h2")).toContain("Appendix: how these figures were made");
  }
});

test("no Markdown keeps anything active, or swallows what follows it", async () => {
  const pieces = [
    "<b>",
    "<div>",
    "<!--",
    "![a](x)",
    "![a]",
    "[a]: x",
    "[a]",
    "[a](data:x)",
    "`",
    "```",
    "\\",
    "|",
    "|-|",
  ];
  const piece = fc.constantFrom(...pieces, "\n", "\n\n", "\r", "> ", "- ", "    ", "a");
  const staysInert = fc.asyncProperty(fc.array(piece, { maxLength: 14, size: "max" }), async (parts) => {
    const html = viewer.render(`${await inertMarkdown(parts.join(""))}\n\n## Next\n`);
    expect(html).not.toMatch(/<(b>|div|!--|img|a )/);
    expect(html).toMatch(/<h2>Next<\/h2>\n$/);
  });
  await fc.assert(staysInert, { seed: 7, numRuns: 2000 });
  const harmless = "a < b, `<b>` and [a page](https://example.org)\n\n```\n<b>\n```";
  expect(await inertMarkdown(harmless)).toBe(harmless);
});

test("doubts about the figures stand above them", async () => {
  const manager = await openManager();
  await buildChain(manager.session);
  addReport(manager.session, { name: "memo", text: MEMO });
  await addCheck(manager.session, idOf(manager.session, "invoices"), { kind: "unique", columns: ["region"] }, "warn");
  await openBundle(manager, await exportBundle(manager.session));
  const { session } = manager;
  const cautions = async () => textsOf(page(await exported(session)), ".caution li");
  expect(await cautions()).toEqual([
    expect.stringMatching(/^A check failed on invoices: “region is unique”\. 2 rows.*received verdict/),
    expect.stringMatching(/^Received and not rerun: invoices, northern, total\./),
  ]);

  await rerunHere(session);
  setCells(session, { total: "SELECT sum(amount) + 0 * random() AS total FROM northern" });
  await runStale(session);
  putCheck(session, idOf(session, "total"), {
    id: "new",
    rule: { kind: "not-null", column: "total" },
    severity: "warn",
  });
  expect((await cautions()).map((line) => line.split(":")[0])).toEqual([
    "A check failed on invoices",
    "A check has not been evaluated on total",
    "Not repeatable",
  ]);
  expect(await exported(session, "markdown")).toMatch(/> - \*\*Not repeatable\*\*: total\..*We billed €100\.75\./s);
});

describe("export is refused", () => {
  const refusal = (session: Session) =>
    exported(session).then(
      () => "exported",
      ({ code, message }) => `${code}: ${message}`,
    );

  test("while a step above the report is stale or has failed, and not for one beside it", async () => {
    const session = await withMemo();
    setCells(session, { beside: "FROM nowhere" });
    expect(await refusal(session)).toBe("exported");
    setCells(session, { northern: "SELECT nothing FROM invoices" });
    expect(await refusal(session)).toMatch(/^not-fresh: memo cannot be exported, since northern is stale/);
    await runStale(session);
    expect(await refusal(session)).toMatch(/^not-fresh: .*northern has failed/);
  });

  test("while a blocking check on what it shows is pending or has failed", async () => {
    const session = await withMemo();
    putCheck(session, idOf(session, "total"), { id: "c", rule: { kind: "row-count", min: 2 }, severity: "block" });
    expect(await refusal(session)).toMatch(/^not-fresh: .*pending/);
    await runStale(session, { target: idOf(session, "memo") });
    expect(await refusal(session)).toMatch(/^not-fresh: .*blocked.*at least 2 rows/);
  });

  test.each([
    "{{ gone.total }}",
    "{{ total.gone }}",
    "{{ northern.amount }}",
    "{{ northern.amount where invoice = 9 }}",
    "{{ total. }}",
  ])("for the error in %s", async (embed) =>
    expect(await refusal(await withMemo(`${MEMO} ${embed}`))).toMatch(/^report-has-errors/),
  );

  test("if the workspace changes meanwhile", async () => {
    const drawLineage = async () => (setCells(session, { northern: "FROM invoices" }), "<svg></svg>");
    const session: Session = await withMemo(MEMO, testHost({ drawLineage }));
    expect(await refusal(session)).toMatch(/^changed-during-export/);
  });
});

test("a script writes, runs and exports a report", async () => {
  const whence = createWhence(openManager());
  await whence.addFile(textFile("invoices.csv", INVOICES));
  await whence.setCell("total", "SELECT sum(amount) AS total FROM invoices");
  await whence.setReport("memo", "A draft");
  await whence.setReport("MEMO", MEMO);
  const refused = [
    whence.exportReport("memo"),
    whence.exportReport("total"),
    whence.exportReport("memo", { format: "pdf" as never }),
    whence.exportReport("memo", { appendix: "brief" as never }),
    whence.setReport("total", ""),
  ];
  const codes = await Promise.all(refused.map((call) => call.catch(({ code }) => code)));
  expect(codes).toEqual(["not-fresh", "wrong-kind", "bad-argument", "bad-argument", "name-taken"]);

  await whence.run("memo");
  const [html, markdown] = [
    await whence.exportReport("memo"),
    await whence.exportReport("memo", { format: "markdown" }),
  ];
  expect(await (await whence.exportReport("memo", { appendix: "none" })).text()).not.toContain("SELECT");
  expect([html.name, html.type, markdown.name]).toEqual(["memo.html", "text/html", "memo.md"]);
  expect(await markdown.text()).toMatch(
    /^# North\n.*We billed €121\.00\..*```sql\nSELECT sum.*What Markdown cannot carry/s,
  );
});
