import fs from "node:fs";
import type { Page } from "@playwright/test";
import { strFromU8, unzipSync } from "fflate";
import { axeFaults } from "../support/accessibility.ts";
import { expect, test } from "../support/browser.ts";
import { buildTest } from "../support/builds.ts";
import { Notebook } from "../support/notebook.ts";

const CSV = "item,amount\nfigs,9\n";
const SQL = 'SELECT sum("amount") AS total\nFROM sales';

const readiness = (page: Page) => page.evaluate(() => window.whence.ready.then(() => "ready", String));

async function makeWork(page: Page) {
  await Notebook.open(page);
  await page.evaluate(
    async ([csv, sql]) => {
      await window.whence.addFile(new File([csv], "sales.csv"));
      await window.whence.setCell("total", sql);
      await window.whence.run();
      await window.whence.saved();
    },
    [CSV, SQL],
  );
}

/** Gives every record as JSON, after putting `document` in place of the first workspace's, if one is given. */
function records(page: Page, ...document: unknown[]) {
  return page.evaluate(async (document) => {
    const done = (request) => new Promise<never>((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database: IDBDatabase = await done(indexedDB.open("whence"));
    const store = database.transaction("records", "readwrite").objectStore("records");
    const keys: string[] = await done(store.getAllKeys());
    if (document.length > 0)
      store.put(
        document[0],
        keys.find((key) => key.endsWith("/document"))!,
      );
    return JSON.parse(JSON.stringify(await done(store.getAll())));
  }, document);
}

async function saveZip(page: Page) {
  const save = page.getByRole("listitem", { name: "My workspace" }).getByRole("button", { name: "Save as zip" });
  const [download] = await Promise.all([page.waitForEvent("download"), save.click()]);
  const entries = Object.entries(unzipSync(fs.readFileSync(await download.path())));
  return Object.fromEntries(entries.map(([name, bytes]) => [name, strFromU8(bytes)]));
}

test("a workspace that cannot open gives up its SQL and files, and locks no other", async ({ page }) => {
  await makeWork(page);
  await page.goto("./?recover");
  await expect(page.getByRole("listitem")).toContainText("1 cell · 1 file");
  const sound = (await records(page)).find((record) => record.format);

  const damages: [unknown, RegExp][] = [
    [{ ...sound, format: 99, workspace: { pages: [sound.workspace] } }, /newer version/],
    [JSON.stringify(sound).slice(0, -20), /damaged/],
    [null, /damaged/],
  ];
  for (const [document, cause] of damages) {
    const before = await records(page, document);
    await page.goto("./");
    await expect(page.getByRole("alert")).toContainText(cause);
    expect(await readiness(page)).toMatch(cause);
    const zip = await saveZip(page);
    expect(zip["cells/total.sql"]).toBe(SQL);
    expect(Object.entries(zip).filter(([name]) => name.startsWith("files/"))).toEqual([
      [document ? "files/sales.csv" : expect.any(String), CSV],
    ]);
    expect(JSON.parse(zip["records/document.json"])).toEqual(document);
    expect(await records(page)).toEqual(before);
    expect(page.workers()).toEqual([]);
  }

  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    expect(await axeFaults(page)).toEqual([]);
  }

  await page.getByRole("button", { name: "Start a new workspace" }).click();
  const notebook = new Notebook(page);
  await expect(notebook.workspaceButton).toHaveText("New workspace");
  await page.goto("./?recover");
  await page.getByRole("listitem", { name: "New workspace" }).getByRole("button", { name: "Open" }).click();
  await expect(notebook.workspaceButton).toHaveText("New workspace");
});

buildTest("the recovery page shows when the app does not load, throws, or cannot draw", async ({ page, publish }) => {
  const build = publish();
  // Without a service worker, each load takes the files as they are now.
  build.withhold("sw.js");
  await makeWork(page);

  await page.evaluate(() => {
    const { setAttribute } = Element.prototype;
    Element.prototype.setAttribute = function (name, value) {
      if (value === "last_words") throw new Error("out of ink");
      setAttribute.call(this, name, value);
    };
    return window.whence.setCell("last_words", "SELECT 42");
  });
  await expect(page.getByRole("alert")).toContainText("could not show My workspace: out of ink");
  expect((await saveZip(page))["cells/last_words.sql"]).toBe("SELECT 42");

  const app = build.asset(/^start-.*\.js$/);
  build.change(app, (code) => `throw new Error("bad release");${code}`);
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("bad release");
  expect(await readiness(page)).toContain("bad release");

  build.withhold(app);
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("could not load");
  expect(await saveZip(page)).toMatchObject({ "cells/last_words.sql": "SELECT 42", "files/sales.csv": CSV });
});
