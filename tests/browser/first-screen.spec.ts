import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { coldTest, expect } from "../support/browser.ts";
import { FIRST_ROWS, openUntil } from "../support/first-screen.ts";

const MOST_BYTES = 300_000;

coldTest("the code that is loaded for the first screen is under 300 KB gzipped", async ({ page, host }) => {
  function expectSmall(screen: string, code: string[]) {
    const files = [...new Set(["index.html", ...code.map((url) => url.slice(host.url.length))])];
    const bytes = files.reduce((sum, file) => sum + gzipSync(fs.readFileSync(path.join(host.folder, file))).length, 0);
    console.log(`${screen}: ${Math.round(bytes / 1000)} KB gzipped`);
    expect(files).toContainEqual(expect.stringMatching(/start-.*\.js$/));
    expect(bytes, files.join(", ")).toBeLessThan(MOST_BYTES);
  }

  expectSmall("An empty workspace", (await openUntil(page, "[data-scroller] button")).code);

  await page.evaluate(async () => {
    await window.whence.addFile(new File(["item,amount\ntea,2.50\n"], "sales.csv"));
    await window.whence.setCell("items", "SELECT item FROM sales");
    await window.whence.run();
    await window.whence.saved();
  });
  const { text, code } = await openUntil(page, FIRST_ROWS);
  expect(text).toBe("tea");
  expectSmall("A reopened workspace", code);
});
