import fs from "node:fs";
import path from "node:path";
import { coldTest, expect, test, untilReadyOffline } from "../support/browser.ts";
import { Host } from "../support/host.ts";

coldTest("after one visit, every file of the build is there with the host down", async ({ page, host, profile }) => {
  await page.goto(host.url);
  await untilReadyOffline(page);
  expect(host.requests.filter((request) => !request.startsWith(new URL(host.url).pathname))).toEqual([]);

  host.down = true;
  const reopened = await profile.restart();
  await expect(reopened).toHaveTitle(/Whence/);
  const files = fs
    .readdirSync(host.folder, { recursive: true, encoding: "utf8" })
    .filter((file) => file !== "sw.js" && fs.statSync(path.join(host.folder, file)).isFile());
  for (const file of files) {
    const size = await reopened.evaluate(async (file) => (await (await fetch(file)).blob()).size, file);
    expect(size, file).toBe(fs.statSync(path.join(host.folder, file)).size);
  }
});

coldTest("the browser offers to install the app", async ({ page, host, context }) => {
  await page.goto(host.url);
  await untilReadyOffline(page);
  const devtools = await context.newCDPSession(page);
  expect((await devtools.send("Page.getAppManifest")).errors).toEqual([]);
  expect((await devtools.send("Page.getInstallabilityErrors")).installabilityErrors).toEqual([]);
});

test("the page cannot reach another host", async ({ page, host }) => {
  const other = await Host.start(host.folder);
  try {
    await page.goto(host.url);
    const outcome = await page.evaluate(
      (url) =>
        fetch(url, { mode: "no-cors" }).then(
          () => "reached",
          () => "blocked",
        ),
      other.url,
    );
    expect(outcome).toBe("blocked");
    expect(other.requests).toEqual([]);
  } finally {
    other.stop();
  }
});
