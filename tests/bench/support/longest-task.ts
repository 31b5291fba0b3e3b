import { expect, type Page } from "@playwright/test";
import { record } from "./figures.ts";
import { CELLS } from "./many-cells.ts";

const AFTERMATH_MS = 1500;

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  dur?: number;
}

/** Records the longest task on the main thread during and after `action`. The page itself hears only of those over 50 ms. */
export async function recordLongestTask(
  page: Page,
  work: string,
  action: () => Promise<unknown>,
  size = `${CELLS} cells`,
) {
  const devTools = await page.context().newCDPSession(page);
  const events: TraceEvent[] = [];
  devTools.on("Tracing.dataCollected", ({ value }) => events.push(...(value as unknown as TraceEvent[])));
  const includedCategories = ["disabled-by-default-devtools.timeline", "blink.user_timing"];
  await devTools.send("Tracing.start", { traceConfig: { includedCategories, excludedCategories: ["*"] } });
  await page.evaluate(() => void performance.mark("main thread"));
  await action();
  await page.waitForTimeout(AFTERMATH_MS);
  await Promise.all([
    new Promise((end) => devTools.once("Tracing.tracingComplete", end)),
    devTools.send("Tracing.end"),
  ]);
  await devTools.detach();

  const main = events.find(({ name }) => name === "main thread");
  const tasks = events.filter(({ name, pid, tid }) => name === "RunTask" && pid === main?.pid && tid === main.tid);
  expect(tasks.length).toBeGreaterThan(10);
  const longest = tasks.reduce((most, { dur = 0 }) => Math.max(most, dur / 1000), 0);
  record({ work: `Longest task with ${size}: ${work}`, unit: "ms", samples: [longest], limit: 100, aim: 60 });
}
