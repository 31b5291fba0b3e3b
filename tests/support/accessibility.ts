import fs from "node:fs";
import { createRequire } from "node:module";
import type { Page } from "@playwright/test";
import type Axe from "axe-core";
import { expect } from "./browser.ts";

declare const axe: typeof Axe;

const AXE = createRequire(import.meta.url).resolve("axe-core/axe.min.js");

/** A theme changes only colours, and no other rule looks at them. */
const COLOUR_RULES = ["color-contrast", "link-in-text-block"];

/** What axe finds on the page as it is, or within the selectors, by all its usual rules or only those given. */
export async function axeFaults(page: Page, selectors: string[] = [], runOnly?: string[]) {
  if (await page.evaluate(() => typeof axe === "undefined")) await page.evaluate(fs.readFileSync(AXE, "utf8"));
  return page.evaluate(
    async ({ selectors, runOnly }) => {
      const within = selectors.length > 0 ? selectors : document;
      const { violations } = await axe.run(within, { runOnly, resultTypes: ["violations"], selectors: false });
      return violations.map(({ id, impact, nodes }) => ({ id, impact, html: nodes.map(({ html }) => html) }));
    },
    { selectors, runOnly },
  );
}

export async function seriousAxeFaults(page: Page, selectors?: string[], runOnly?: string[]) {
  const faults = await axeFaults(page, selectors, runOnly);
  return faults.filter(({ impact }) => impact === "serious" || impact === "critical");
}

/** Axe finds no serious fault, in either theme, on the page or within the selectors. */
export async function expectAccessible(page: Page, ...selectors: string[]) {
  await page.emulateMedia({ colorScheme: "dark", reducedMotion: "reduce" });
  expect(await seriousAxeFaults(page, selectors, COLOUR_RULES), "in the dark theme").toEqual([]);
  await page.emulateMedia({ colorScheme: "light" });
  expect(await seriousAxeFaults(page, selectors), "in the light theme").toEqual([]);
}
