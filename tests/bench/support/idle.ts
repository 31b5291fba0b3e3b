import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "@playwright/test";

const WINDOW_SECONDS = 0.25;
const IDLE_SHARE = 0.1;
const MOST_WINDOWS = 40;

/** Waits until the page's browser uses under a tenth of a core, so that earlier work is not timed with the next. */
export async function untilIdle(page: Page) {
  const session = await page.context().browser()!.newBrowserCDPSession();
  async function cpuSeconds() {
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    return processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
  }
  let before = await cpuSeconds();
  for (let window = 0; window < MOST_WINDOWS; window++) {
    await sleep(WINDOW_SECONDS * 1000);
    const after = await cpuSeconds();
    if (after - before < WINDOW_SECONDS * IDLE_SHARE) break;
    before = after;
  }
  await session.detach();
}
