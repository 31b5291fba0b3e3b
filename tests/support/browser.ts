import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test as base, chromium, expect, type BrowserContext, type Page, type Worker } from "@playwright/test";
import { CHROMIUM_FLAGS, findChromium } from "./chromium.ts";
import { Host } from "./host.ts";

export { expect };

/** A browser on a profile of its own, which outlasts a restart. */
export class Profile {
  context!: BrowserContext;
  page!: Page;
  /** Uncaught errors of every page. Any that are left here at the end fail the test. */
  readonly pageErrors: Error[] = [];
  /** Addresses on other hosts that were asked for. Any that are left here at the end fail the test. */
  readonly foreignRequests: string[] = [];
  readonly #folder = fs.mkdtempSync(path.join(os.tmpdir(), "whence-profile-"));
  readonly #host: Host;
  readonly #flags: string[];

  constructor(host: Host, flags: string[] = []) {
    this.#host = host;
    this.#flags = flags;
  }

  /** Starts the browser on a blank page. */
  async launch() {
    this.context = await chromium.launchPersistentContext(this.#folder, {
      executablePath: findChromium(),
      args: [...CHROMIUM_FLAGS, ...this.#flags],
      baseURL: this.#host.url,
      serviceWorkers: "allow",
      // West of Greenwich, where a date that passes through local time lands on the day before.
      timezoneId: "America/Los_Angeles",
      viewport: { width: 1440, height: 900 },
    });
    this.context.on("weberror", (event) => this.pageErrors.push(event.error()));
    this.context.on("request", (request) => {
      const { protocol, origin } = new URL(request.url());
      const isForeign = protocol.startsWith("http") && origin !== new URL(this.#host.url).origin;
      if (isForeign) this.foreignRequests.push(request.url());
    });
    this.page = this.context.pages()[0] ?? (await this.context.newPage());
  }

  /** Quits the browser, starts it again on the same profile, and returns a new page that shows the app. */
  async restart() {
    await this.context.close();
    await this.launch();
    await this.page.goto(this.#host.url);
    return this.page;
  }

  async discard() {
    await this.context?.close();
    fs.rmSync(this.#folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

function expectNoTrouble(profiles: Profile[]) {
  const errors = profiles.flatMap(({ pageErrors }) =>
    pageErrors.splice(0).map((error) => error.stack || error.message),
  );
  const requests = profiles.flatMap(({ foreignRequests }) => foreignRequests.splice(0));
  expect(errors, "uncaught errors in the page").toEqual([]);
  expect(requests, "requests to other hosts").toEqual([]);
}

const startHost = () => Host.start(process.env.WHENCE_DIST ?? "dist");

/** A browser that has the app installed and its engine compiled, and that forgets all else between tests. */
class WarmBrowser {
  readonly host: Host;
  readonly profile: Profile;
  #worker!: Worker;

  constructor(host: Host) {
    this.host = host;
    // V8 shares compiled code within a process, and the service worker keeps this one alive.
    this.profile = new Profile(host, ["--process-per-site"]);
  }

  async start() {
    await this.profile.launch();
    const { context, page } = this.profile;
    await page.goto("./?recover");
    await untilReadyOffline(page);
    [this.#worker] = context.serviceWorkers();
    const wasm = fs.readdirSync(path.join(this.host.folder, "assets")).find((file) => file.endsWith(".wasm"));
    await this.#worker.evaluate(async (url) => {
      Object.assign(self, { engine: await WebAssembly.compileStreaming(fetch(url)) });
    }, `assets/${wasm}`);
    await this.reset();
  }

  /** Leaves one new blank page, and no stored data but the service worker's copy of the app. */
  async reset() {
    const { context } = this.profile;
    const used = context.pages();
    const page = (this.profile.page = await context.newPage());
    await Promise.all(used.map((page) => page.close()));
    this.host.down = false;
    await context.setOffline(false);
    await context.clearPermissions();
    // A closed tab may still be writing, until it has let go of its locks.
    const locks = () => this.#worker.evaluate(async () => (await navigator.locks.query()).held);
    await expect.poll(locks, { intervals: [20] }).toEqual([]);
    const devtools = await context.newCDPSession(page);
    const { origin } = new URL(this.host.url);
    await devtools.send("Storage.clearDataForOrigin", { origin, storageTypes: "indexeddb,local_storage,file_systems" });
    await devtools.detach();
    expect(await this.#worker.evaluate(() => indexedDB.databases())).toEqual([]);
  }
}

interface Fixtures {
  host: Host;
  profile: Profile;
  /** Starts another browser that has never seen the app. */
  newProfile: () => Promise<Profile>;
}

/** Runs in a browser that tests share. Storage is empty, and `page` is new and blank: open the app with `goto("./")`. */
export const test = base.extend<Fixtures, { warmBrowser: () => Promise<WarmBrowser> }>({
  warmBrowser: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      let warm: WarmBrowser | undefined;
      await use(async () => {
        if (!warm) await (warm = new WarmBrowser(await startHost())).start();
        return warm;
      });
      await warm?.profile.discard();
      warm?.host.stop();
    },
    { scope: "worker" },
  ],
  host: async ({ warmBrowser }, use) => use((await warmBrowser()).host),
  profile: async ({ warmBrowser }, use) => {
    const warm = await warmBrowser();
    await use(warm.profile);
    await warm.reset();
    expectNoTrouble([warm.profile]);
  },
  newProfile: async ({ host }, use) => {
    const profiles: Profile[] = [];
    await use(async () => {
      const profile = new Profile(host);
      profiles.push(profile);
      await profile.launch();
      return profile;
    });
    for (const profile of profiles) await profile.discard();
    expectNoTrouble(profiles);
  },
  context: ({ profile }, use) => use(profile.context),
  page: ({ profile }, use) => use(profile.page),
});

/**
 * Has a host of its own, and a browser that has never seen the app, which takes several seconds more. It is for a first
 * visit, a restart, a crash or a new release, and for what outlasts a page: a fake clock, or a listener on `context`.
 */
export const coldTest = test.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  host: async ({}, use) => {
    const host = await startHost();
    await use(host);
    host.stop();
  },
  profile: async ({ newProfile }, use) => use(await newProfile()),
});

/** Waits until the service worker has stored the whole app and controls the page. */
export async function untilReadyOffline(page: Page) {
  // Storing 40 MB can take a busy machine longer than one action may, so only the test's own limit holds.
  await page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated", null, { timeout: 0 });
}
