import { defineConfig } from "@playwright/test";

export default defineConfig({
  projects: [
    { name: "chromium", testDir: "tests/browser", fullyParallel: true },
    // Playwright only runs these. It cannot drive a stock Firefox, so Puppeteer does.
    { name: "firefox", testDir: "tests/firefox" },
    // These print figures, and assert no time.
    { name: "bench", testDir: "tests/bench", workers: 1, timeout: 900_000, retries: 0 },
  ],
  outputDir: process.env.WHENCE_TEST_OUTPUT ?? "test-results",
  globalSetup: "./tests/support/chromium.ts",
  // A test spends about half its time waiting for its page.
  workers: 2,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  // A test that passes only on its second try is still reported, as flaky.
  retries: process.env.CI ? 1 : 0,
  reporter: "list",
  use: { actionTimeout: 30_000, screenshot: "only-on-failure" },
});
