import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { build } from "vite";
import { coldTest as base, Profile } from "../../support/browser.ts";
import { Host } from "../../support/host.ts";

export { expect } from "../../support/browser.ts";

interface Fixtures {
  /** Starts another browser, on the page that has `window.stock`. Its engine is not started yet. */
  newStock: () => Promise<Profile>;
}

/** The browser tests' fixtures, and the stock stack beside them. */
export const test = base.extend<Fixtures, { stockHost: Host }>({
  stockHost: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const outDir = fs.mkdtempSync(path.join(os.tmpdir(), "whence-stock-"));
      const root = path.join(import.meta.dirname, "stock");
      await build({ configFile: false, root, base: "./", logLevel: "error", build: { outDir, target: "es2023" } });
      const host = await Host.start(outDir);
      await use(host);
      host.stop();
      fs.rmSync(outDir, { recursive: true });
    },
    { scope: "worker" },
  ],
  newStock: async ({ stockHost }, use) => {
    const profiles: Profile[] = [];
    await use(async () => {
      const profile = new Profile(stockHost);
      profiles.push(profile);
      await profile.launch();
      await profile.page.goto("./");
      return profile;
    });
    for (const profile of profiles) await profile.discard();
    base.expect(profiles.flatMap((profile) => [...profile.pageErrors, ...profile.foreignRequests])).toEqual([]);
  },
});
