import fs from "node:fs";
import { dirname } from "node:path";
import type { Page } from "@playwright/test";
import { expect, test } from "../support/browser.ts";
import { Notebook } from "../support/notebook.ts";

/** The picker gives "books" in the origin's private file system, where permission lapses until it is asked for. */
function stubPicker() {
  const books = async () => (await navigator.storage.getDirectory()).getDirectoryHandle("books", { create: true });
  Object.assign(window, { showDirectoryPicker: books });
  Object.assign(FileSystemHandle.prototype, {
    queryPermission: async () => sessionStorage.permission ?? "granted",
    requestPermission: async () => (sessionStorage.permission = "granted"),
  });
}

/** Gives the text of a file under "books", after writing `text` if there is any. */
function onDisk(page: Page, path: string, text?: string) {
  return page.evaluate(
    async ([path, text]) => {
      const steps = ["books", ...path.split("/")];
      let folder = await navigator.storage.getDirectory();
      for (const step of steps.slice(0, -1)) folder = await folder.getDirectoryHandle(step, { create: true });
      const file = await folder.getFileHandle(steps.at(-1)!, { create: text !== undefined });
      if (text !== undefined) await new Blob([text]).stream().pipeTo(await file.createWritable());
      return (await file.getFile()).text();
    },
    [path, text] as const,
  );
}

/** A drag from a script has no entry or handle, so they are lent to it. */
async function dropFolder(notebook: Notebook, path: string) {
  await notebook.page.evaluate(async (path) => {
    let handle = await navigator.storage.getDirectory();
    for (const step of path.split("/")) handle = await handle.getDirectoryHandle(step);
    const getFile = (name: string, _: unknown, found: () => void, missing: () => void) =>
      handle.getFileHandle(name).then(found, missing);
    Object.assign(DataTransferItem.prototype, {
      webkitGetAsEntry: () => ({ isDirectory: true, name: handle.name, getFile }),
      getAsFileSystemHandle: async () => handle,
    });
  }, path);
  await notebook.drop({ name: "folder", content: "" });
}

test("work is kept in a folder, takes edits from there, and says when the folder is behind", async ({ page }) => {
  await page.addInitScript(stubPicker);
  const notebook = await Notebook.withSales(page);
  const { saveStatus: status, dialog } = notebook;
  const reminder = page.getByRole("group", { name: "Reminder" });
  const TOTAL = "My workspace/cells/total.sql";
  const focus = () => page.evaluate(() => dispatchEvent(new Event("focus")));
  const expectKept = () => expect(status).toHaveText("Saved to My workspace");

  await test.step("keep it, inside a folder that holds other things", async () => {
    await expect(status).toHaveText("Saved in this browser only");
    await expect(reminder).toBeVisible();
    await onDisk(page, "letter.txt", "Dear Sir");
    await notebook.button("Keep in a folder…", reminder).click();
    await expect(dialog).toContainText("It holds letter.txt");
    await notebook.button("Keep it there").click();
    await expectKept();
    await expect(reminder).toBeHidden();
    expect(await onDisk(page, TOTAL)).toContain("SELECT sum(amount) FROM sales");
  });

  await test.step("an edit outside comes in with the focus, and is undone", async () => {
    await onDisk(page, TOTAL, "SELECT max(amount) FROM sales\n");
    await focus();
    await expect(page.getByText("Edits in the folder My workspace changed the SQL of total.")).toBeVisible();
    await expect(notebook.editor("total")).toContainText("max(amount)");
    await notebook.expectState("total", "Stale");
    await notebook.button("Undo").click();
    await expect(notebook.editor("total")).toContainText("sum(amount)");
    await expectKept();
    expect(await onDisk(page, TOTAL)).toContain("sum(amount)");
  });

  await test.step("permission lapses, and both sides change the cell meanwhile", async () => {
    await page.evaluate(() => (sessionStorage.permission = "prompt"));
    await notebook.setSql("total", "SELECT min(amount) FROM sales");
    await expect(status).toHaveText("Folder is behind");
    await page.reload();
    await expect(status).toHaveText("Folder is behind");
    await onDisk(page, TOTAL, "SELECT avg(amount) FROM sales\n");
    await notebook.button("Reconnect").waitFor();
    await notebook.button("Reconnect").click();
    await notebook.button("Show both…").click();
    await expect(dialog.getByRole("region", { name: "the SQL of total" })).toContainText(/min\(.*avg\(/s);
    await notebook.button("Keep both").click();
    await expect(dialog).toBeHidden();
    await expectKept();
    expect(await onDisk(page, TOTAL)).toContain("min(amount)");
    expect(await onDisk(page, "My workspace/cells/total_from_folder.sql")).toContain("avg(amount)");
  });

  await test.step("either side of a conflict can be chosen", async () => {
    for (const [choice, own, other, kept] of [
      ["Keep mine", "SELECT 11", "SELECT 12", "SELECT 11"],
      ["Take the folder's", "SELECT 21", "SELECT 22", "SELECT 22"],
    ]) {
      await onDisk(page, TOTAL, `${other}\n`);
      await notebook.setSql("total", own);
      await focus();
      await notebook.button("Show both…").click();
      await notebook.button(choice).click();
      await expect(dialog).toBeHidden();
      await expectKept();
      await expect(notebook.editor("total")).toHaveText(kept);
      expect(await onDisk(page, TOTAL)).toContain(kept);
    }
  });

  await test.step("a file with merge markers is named with its line", async () => {
    await onDisk(page, TOTAL, "SELECT\n<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> theirs\n");
    await focus();
    await expect(notebook.errors).toContainText(/cells\/total\.sql.*line 2|line 2.*cells\/total\.sql/is);
    await expect(status).toHaveText("Folder is behind");
    await notebook.expectState("total", "Unreadable");
    await onDisk(page, TOTAL, "SELECT 2\n");
    await notebook.button("Read again").click();
    await expectKept();
  });

  await test.step("stop keeping, then drop the folder on an empty workspace", async () => {
    await status.getByRole("button").click();
    await expect(dialog).toContainText("The last copy outside was made");
    await notebook.button("Stop keeping").click();
    await expect(status).toContainText("Saved in this browser only · last copy");
    await notebook.chooseForWorkspace("Delete…");
    await notebook.button("Delete workspace").click();
    await expect(notebook.button("Open a folder")).toBeVisible();
    await dropFolder(notebook, "books/My workspace");
    await notebook.expectOrder(["sales", "total", "total_from_folder"]);
    await expectKept();
  });
});

test("a browser without folders is offered a backup in one click, and opens a dropped folder as a copy", async ({
  page,
}, testInfo) => {
  await page.addInitScript(() => Object.assign(window, { showDirectoryPicker: undefined }));
  const notebook = await Notebook.withSales(page);
  const reminder = page.getByRole("group", { name: "Reminder" });
  await page.getByRole("link", { name: "History" }).click();
  await expect(reminder).toBeVisible();
  const [download] = await Promise.all([page.waitForEvent("download"), notebook.button("Back up now").click()]);
  expect(download.suggestedFilename()).toBe("My workspace.whence.zip");
  await expect(reminder).toBeHidden();
  await expect(notebook.saveStatus).toContainText("last copy");
  await notebook.workspaceButton.click();
  await expect(page.getByRole("menuitem", { name: /^Open / })).toHaveText(["Open bundle…"]);
  await page.keyboard.press("Escape");

  const files = await page.evaluate(async () => {
    const top = await (await navigator.storage.getDirectory()).getDirectoryHandle("books", { create: true });
    await window.whence.keepInFolder(top);
    const found: [string, number[]][] = [];
    async function walk(folder: FileSystemDirectoryHandle, prefix: string) {
      for await (const entry of folder.values()) {
        if (entry.kind === "directory") await walk(entry, `${prefix}${entry.name}/`);
        else found.push([prefix + entry.name, [...new Uint8Array(await (await entry.getFile()).arrayBuffer())]]);
      }
    }
    await walk(top, "");
    return found;
  });
  for (const [path, bytes] of files) {
    fs.mkdirSync(dirname(testInfo.outputPath("books", path)), { recursive: true });
    fs.writeFileSync(testInfo.outputPath("books", path), Buffer.from(bytes));
  }
  const devtools = await page.context().newCDPSession(page);
  async function dropFromDisk(sql: string) {
    fs.writeFileSync(testInfo.outputPath("books", "cells", "more.sql"), sql);
    const data = { items: [], files: [testInfo.outputPath("books")], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"] as const) {
      await devtools.send("Input.dispatchDragEvent", { type, x: 400, y: 300, data });
    }
  }
  await dropFromDisk("<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> theirs\n");
  await expect(notebook.errors).toContainText("books was not opened. cells/more.sql, line 1");
  await dropFromDisk("FROM total");
  await expect(page.getByText("This is a copy of the folder books")).toBeVisible();
  await notebook.expectOrder(["sales", "total", "more"]);
  await expect(notebook.saveStatus).toHaveText("Saved in this browser only");
  expect(await page.evaluate(() => window.whence.runs())).toHaveLength(1);
});
