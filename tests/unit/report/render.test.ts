import { JSDOM } from "jsdom";
import MarkdownIt from "markdown-it";
import { describe, expect, test } from "vitest";
import { setCell } from "../../../src/core/commands/nodes.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { resolveReport } from "../../../src/features/report/embeds/resolve.ts";
import { renderMarkdown } from "../../../src/features/report/render/render-markdown.ts";
import { renderReport, type RenderOptions } from "../../../src/features/report/render/render.ts";
import { spellName } from "../../../src/model/report/spell.ts";
import { quoteName, quoteText } from "../../../src/sql/names.ts";
import { setCells } from "../../support/cells.ts";
import { idOf, openSession } from "../../support/session.ts";

const { document }: { document: Document } = new JSDOM().window;
const TOTAL = "{{ total.n | currency EUR }}";
const MARKUP = `"><img src=x onerror=alert(1)> ![a](https://example.com/a.png) **b** | {{ total.n }} $& </table>`;
const HOSTILE_PROSE = `<script>alert(1)</script> ![logo](https://example.com/a.png) [x](javascript:alert(1))
<span class="report-figure" data-node="a" data-row="0" data-column="0">9</span> <style>@import "x"</style>

[y]: javascript:alert(1)

[y] [z](https://example.com '${TOTAL}') [w](https://example.com/${TOTAL})`;

async function reportSession() {
  const session = await openSession();
  setCells(session, {
    total: "SELECT 1234.5 AS n",
    regions: "FROM (VALUES ('north', 2500.25), ('south', -40.00), ('west', NULL)) t(region, revenue)",
    [MARKUP]: `SELECT ${quoteText(MARKUP)} AS ${quoteName(MARKUP)}, 1 AS n`,
  });
  await runStale(session);
  return session;
}

function parsed(html: string) {
  return Object.assign(document.createElement("div"), { innerHTML: html });
}

async function rendered(session: Session, text: string, options: RenderOptions = {}) {
  return parsed(await renderReport(text, await resolveReport(session.snapshot, text), { document, ...options }));
}

const texts = (root: Element, selector: string) => [...root.querySelectorAll(selector)].map((one) => one.textContent);

function expectInert(root: Element) {
  expect(texts(root, "script, img, style, iframe, image, foreignObject, [onerror], [src]")).toEqual([]);
  for (const link of root.querySelectorAll("a")) expect(link.getAttribute("href")).toMatch(/^(https:|#)/);
}

const hostileReport = (name = spellName(MARKUP)) =>
  `${HOSTILE_PROSE}\n\n{{ ${name}.${name} }} {{ ${name}.gone }}\n\n{{ table ${name} }}\n\n{{ chart bar ${name} | x ${name}, y n }}`;

describe("HTML", () => {
  test("a table too wide for paper is sent with parts that hold each column once, beside the first", async () => {
    const session = await openSession();
    const names = Array.from({ length: 20 }, (_, i) => `m${i}`);
    const amounts = names.map((name, i) => `${1_000_000 + i}.25 + range AS ${name}`);
    setCells(session, { wide: `SELECT '<b>' || range AS label, ${amounts} FROM range(2)` });
    await runStale(session);
    const page = await rendered(session, "{{ table wide }}\n\n{{ table wide | label, m0 }}", { anchorOf: () => "a" });
    const parts = [...page.querySelectorAll(".report-parts table")];
    expect(texts(page, "caption")).toEqual(["Part 1 of 3", "Part 2 of 3", "Part 3 of 3"]);
    expect(parts.flatMap((part) => texts(part, "th").slice(2))).toEqual(names);
    const lastRows = parts.map((part) => texts(part, "tbody tr:last-child td"));
    for (const row of lastRows) expect(row.slice(0, 2)).toEqual(["2", "<b>1"]);
    expect(lastRows.flatMap((row) => row.slice(2))).toEqual(
      texts(page, ".paper-split .report-scroll tr:last-child td").slice(1),
    );
    expect(texts(await rendered(session, "{{ table wide }}"), ".report-parts")).toEqual([]);
  });

  test("figures are live in headings, lists, emphasis and table cells, and not in code", async () => {
    const session = await reportSession();
    const text = `# Up ${TOTAL}\n\n- _${TOTAL}_\n\n| a | b |\n| - | -: |\n| ${TOTAL} | last |\n\n\`${TOTAL}\` \\${TOTAL}\n\n    ${TOTAL}`;
    const page = await rendered(session, text, { topHeading: 2 });
    const figure = `[data-node="${idOf(session, "total")}"][data-row="0"][data-column="0"][tabindex="0"]`;
    for (const place of ["h2", "li em", "td", "p"]) expect(texts(page, `${place} > ${figure}`)).toEqual(["€1,234.50"]);
    expect(texts(page, "td")).toEqual(["€1,234.50", "last"]);
    expect(texts(page, "p")[0]).toBe(`${TOTAL} ${TOTAL}`);
  });

  test("a table's values keep their own rows and columns, and a shortened one says so", async () => {
    const session = await reportSession();
    const page = await rendered(session, "See\n{{ table regions first 2 | revenue as 'Net' (parentheses), region }}");
    expect(texts(page, "th")).toEqual(["Net", "region"]);
    expect(texts(page, '[data-row="1"][data-column="1"]')).toEqual(["(40.00)"]);
    expect(texts(page, "figcaption")).toEqual(["The first 2 of 3 rows. From regions"]);
    expect(texts(page, "p, br")).toEqual([]);
  });

  test("errors, values not yet read and stale values all show in place", async () => {
    const session = await reportSession();
    setCell(session, "total", "SELECT 2 AS n");
    const page = await rendered(session, `${TOTAL} {{ gone.n }} {{ open\n\n{{ table total }}`);
    expect(texts(page, "p > [data-state=stale]")).toEqual(["€1,234.50", "stale"]);
    expect(texts(page, ".report-warning")).toEqual(["total is stale. Its SQL has been edited."]);
    expect(texts(page, ".report-error")).toEqual([
      expect.stringContaining("gone"),
      expect.stringContaining("never closed"),
    ]);
    expect(texts(parsed(await renderReport(TOTAL, undefined)), "p")).toEqual(["reading…"]);
  });

  test("for a file, figures link to their steps and carry no ids", async () => {
    const session = await reportSession();
    const text = `${TOTAL}\n\n{{ table regions }}\n\n{{ chart bar regions | x region, y revenue }}`;
    const page = await rendered(session, text, { anchorOf: (id) => (id === idOf(session, "total") ? "one" : "two") });
    expect(texts(page, 'a[href="#one"]')).toEqual(["€1,234.50"]);
    expect(texts(page, 'td a[href="#two"]')).toEqual(["north", "2,500.25", "south", "-40.00", "west", "—"]);
    expect(page.querySelectorAll(".report-chart svg")).not.toHaveLength(0);
    expect(texts(page, "[data-node], [data-row]")).toEqual([]);
  });

  test("markup in prose, names and data stays text, and prose forges no figure", async () => {
    const session = await reportSession();
    const page = await rendered(session, hostileReport());
    expectInert(page);
    expect(texts(page, ".report-figure")).toEqual(["€1,234.50", MARKUP]);
    expect(texts(page, "th, td")).toEqual([MARKUP, "n", MARKUP, "1"]);
    expect(page.querySelector("a")?.title).toBe(TOTAL);
  });
});

describe("Markdown", () => {
  test("values are filled in, and a chart becomes its table", async () => {
    const text = `Total ${TOTAL}.\n{{ table regions first 1 }}\nThen\n\n{{ chart bar regions | x region, y revenue, 0 decimals }}\n`;
    expect(await renderMarkdown(text, await resolveReport((await reportSession()).snapshot, text))).toBe(
      "Total €1,234.50.\n\n| region | revenue |\n| --- | ---: |\n| north | 2,500.25 |\n\n*The first of 3 rows. From regions*\n\n" +
        "Then\n\n| region | revenue |\n| --- | ---: |\n| north | 2,500 |\n| south | -40 |\n| west | — |\n\n" +
        "*The values of a chart (bar). From regions*\n",
    );
  });

  test("a reader that obeys HTML and any link still runs and fetches nothing", async () => {
    const text = hostileReport();
    const reader = Object.assign(new MarkdownIt({ html: true }), { validateLink: () => true });
    const page = parsed(
      reader.render(await renderMarkdown(text, await resolveReport((await reportSession()).snapshot, text))),
    );
    expectInert(page);
    expect(texts(page, "table:first-of-type :is(th, td)")).toEqual([MARKUP, "n", MARKUP, "1"]);
  });
});
