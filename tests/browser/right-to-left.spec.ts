import type { Locator } from "@playwright/test";
import MarkdownIt from "markdown-it";
import { expect, test } from "../support/browser.ts";
import { Notebook } from "../support/notebook.ts";

const MEMO = `Arabic {{ t.arabic }} {{ t.loss }} end

Hebrew {{ t.hebrew }} {{ t.first }} {{ t.second }} end

Override {{ t.override }} {{ t.first }} {{ t.second }} end

Prose الخسارة {{ t.loss }} end

{{ bridge t.loss where hebrew = 'שלום' since 'Close' }}`;

const ORDERS = {
  Arabic: "Arabic-1,290.75end",
  Hebrew: "Hebrew111222end",
  Override: "Overridex111222end",
  Prose: "Prose-1,290.75end",
  "fell by": "Lossforfellby1,190.75:branchwentfromto(-1,000.00)andthequeryoftwasedited(-190.75).",
};

/** An element's ASCII characters, in the order in which they stand on the screen. */
function asSeen(element: Locator): Promise<string> {
  return element.evaluate((root) => {
    const glyphs: { character: string; x: number; y: number }[] = [];
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode());) {
      for (const { 0: character, index } of node.textContent!.matchAll(/[!-~]/g)) {
        const range = new Range();
        range.setStart(node, index);
        range.setEnd(node, index + 1);
        const { x, y } = range.getBoundingClientRect();
        glyphs.push({ character, x, y });
      }
    }
    glyphs.sort((a, b) => (Math.abs(a.y - b.y) > 10 ? a.y - b.y : a.x - b.x));
    return glyphs.map(({ character }) => character).join("");
  });
}

async function expectOrders(body: Locator): Promise<void> {
  for (const [hasText, order] of Object.entries(ORDERS))
    expect(await asSeen(body.locator("p", { hasText }).first())).toBe(order);
}

test("right-to-left text moves no sign and swaps no figures", async ({ page, context }) => {
  const notebook = await Notebook.withSales(page);
  const calculate = (branch: string, extra: string) =>
    page.evaluate(
      async ([branch, extra]) => {
        await window.whence.setParameter("branch", branch);
        await window.whence.setCell(
          "t",
          `SELECT 'شركة النور' AS arabic, 'שלום' AS hebrew, chr(8297) || chr(8238) || 'x' AS override, 111 AS first,
             222 AS second, if(getvariable('branch') = 'مصر', -100.00, -1100.00) - ${extra} AS loss`,
        );
        await window.whence.run();
      },
      [branch, extra],
    );
  await calculate("مصر", "0");
  await page.getByRole("link", { name: "History" }).click();
  await page
    .getByRole("button", { name: /^Pin the run/ })
    .first()
    .click();
  await notebook.giveName("Close");
  await calculate("قطر", "190.75");
  await page.evaluate((text) => window.whence.setReport("memo", text), MEMO);

  await page.goto("./#/node/memo");
  const preview = page.locator(".report-body:visible");
  await expect(preview.locator(".report-bridge")).toBeVisible();
  await expectOrders(preview);

  const exported = (format: "html" | "markdown") =>
    page.evaluate(async (format) => (await window.whence.exportReport("memo", { format })).text(), format);
  const file = await context.newPage();
  for (const html of [await exported("html"), new MarkdownIt().render(await exported("markdown"))]) {
    await file.setContent(html);
    await expectOrders(file.locator("body"));
    expect(await asSeen(file.locator("dd, li", { hasText: "(arabic)" }))).toContain("(arabic);-1,290.75(loss);");
  }
});
