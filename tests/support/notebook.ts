import fs from "node:fs";
import type { Locator, Page } from "@playwright/test";
import { expect } from "./browser.ts";

export interface Upload {
  name: string;
  content: string | Uint8Array;
}

/** The app's screens, in a person's actions. Everything is found by role and label. */
export class Notebook {
  readonly page: Page;
  readonly graph: Locator;
  readonly cards: Locator;
  readonly dialog: Locator;
  readonly errors: Locator;
  readonly runStaleButton: Locator;
  readonly workspaceButton: Locator;
  readonly saveStatus: Locator;

  constructor(page: Page) {
    this.page = page;
    this.graph = page.getByRole("region", { name: "Lineage graph" });
    this.cards = page.getByRole("region", { name: "Notebook" }).getByRole("article");
    this.dialog = page.getByRole("dialog");
    this.errors = page.getByRole("alert");
    this.runStaleButton = page.getByRole("button", { name: /^Run stale/ });
    this.workspaceButton = page.getByRole("button", { name: /^Workspace:/ });
    this.saveStatus = page.getByRole("status", { name: "Saving" });
  }

  static async open(page: Page) {
    await page.goto("./");
    const notebook = new Notebook(page);
    await notebook.runStaleButton.waitFor();
    return notebook;
  }

  /** A source `sales` and a cell `total`, whose one value is 6.75, run and saved. */
  static async withSales(page: Page) {
    const notebook = await Notebook.open(page);
    await notebook.drop({ name: "sales.csv", content: "item,amount\ntea,2.50\ncake,4.25\n" });
    await notebook.card("sales").waitFor();
    await notebook.addCell("total", "SELECT sum(amount) FROM sales");
    await notebook.runStale();
    await notebook.untilSaved();
    return notebook;
  }

  /** The card of a source, cell or parameter. */
  card(name: string) {
    return this.page.getByRole("article", { name, exact: true });
  }

  editor(name: string) {
    return this.page.getByRole("textbox", { name: `SQL of ${name}`, exact: true });
  }

  button(name: string, within: Page | Locator = this.page) {
    return within.getByRole("button", { name, exact: true });
  }

  /** Drops files on the middle of the page. */
  drop(...files: Upload[]) {
    return this.dropOn(this.page.getByRole("main"), ...files);
  }

  async dropOn(target: Locator, ...files: Upload[]) {
    const encoded = files.map(({ name, content }) => ({ name, base64: Buffer.from(content).toString("base64") }));
    await target.evaluate((element, encoded) => {
      const dataTransfer = new DataTransfer();
      for (const { name, base64 } of encoded) {
        dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name));
      }
      for (const type of ["dragenter", "dragover", "drop"]) {
        element.dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true }));
      }
    }, encoded);
  }

  /** Answers the file picker that `open` brings up. */
  async pick(open: () => Promise<void>, { name, content }: Upload) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), open()]);
    await chooser.setFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
  }

  async giveNewFile(source: string, file: Upload) {
    await this.card(source).scrollIntoViewIfNeeded();
    await this.pick(() => this.button(`Replace file of ${source}`).click(), file);
  }

  async addCell(name: string, sql: string) {
    const before = await this.cards.count();
    await this.button("Add cell").click();
    const given = (await this.cards.nth(before).getAttribute("aria-label"))!;
    await expect(this.editor(given)).toBeFocused();
    await this.page.keyboard.insertText(sql);
    await this.rename(given, name);
    await this.card(name).waitFor();
  }

  async setSql(name: string, sql: string) {
    await this.card(name).scrollIntoViewIfNeeded();
    await this.editor(name).press("ControlOrMeta+a");
    await this.page.keyboard.insertText(sql);
  }

  async rename(name: string, to: string) {
    await this.card(name).getByRole("heading").getByRole("button").click();
    await this.page.getByRole("textbox", { name: "New name" }).fill(to);
    await this.page.keyboard.press("Enter");
  }

  /** Chooses from a card's menu. */
  async choose(name: string, item: string) {
    await this.card(name).scrollIntoViewIfNeeded();
    await this.button(`More for ${name}`).click();
    await this.page.getByRole("menuitem", { name: item }).click();
  }

  /** Runs one cell from its editor, by keyboard. */
  async run(name: string) {
    await this.card(name).scrollIntoViewIfNeeded();
    await this.editor(name).press("ControlOrMeta+Enter");
  }

  /** Presses "Run stale", and waits until `left` cells are not fresh. */
  async runStale(left = 0) {
    await this.runStaleButton.click();
    await this.expectStale(left);
    await expect(this.page.getByRole("banner").getByRole("progressbar")).toBeHidden();
  }

  async chooseForWorkspace(item: string) {
    await this.workspaceButton.click();
    await this.page.getByRole("menuitem", { name: item }).click();
  }

  /** Fills in and confirms the dialog that asks for a name. */
  async giveName(name: string) {
    await this.dialog.getByRole("textbox", { name: "Name" }).fill(name);
    await this.page.keyboard.press("Enter");
  }

  async switchTo(workspace: string) {
    await this.workspaceButton.click();
    await this.page.getByRole("menuitemradio", { name: workspace, exact: true }).click();
    await expect(this.workspaceButton).toHaveText(workspace);
  }

  async exportBundle({ caches = true } = {}): Promise<Upload> {
    await this.button("Export bundle").click();
    await this.dialog.getByRole("radio", { name: "Backup" }).check();
    await this.dialog.getByRole("checkbox", { name: "With stored results" }).setChecked(caches);
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button("Export").click()]);
    return { name: download.suggestedFilename(), content: fs.readFileSync(await download.path()) };
  }

  /** For a bundle of a workspace that is here, which opens as a review. */
  async openCopy(bundle: Upload) {
    await this.drop(bundle);
    await this.button("Open as a copy").click();
    await expect(this.workspaceButton).toContainText("(copy of");
    await expect(this.dialog).toBeHidden();
  }

  untilSaved() {
    return expect(this.saveStatus).toHaveText(/^\s*Saved (in this browser only|to )/);
  }

  expectStale(count: number) {
    return expect(this.runStaleButton).toHaveText(`Run stale (${count})`);
  }

  expectState(name: string, state: "Fresh" | "Stale" | "Failed" | "Blocked" | "Running" | "Queued" | "Unreadable") {
    return expect(this.card(name).getByText(state, { exact: true })).toBeVisible();
  }

  expectOrder(names: string[]) {
    return expect(this.cards.getByRole("heading")).toHaveText(names);
  }

  /** The values in view in a card's grid, row by row. */
  async expectRows(name: string, rows: string[][]) {
    await this.card(name).scrollIntoViewIfNeeded();
    await expect(this.card(name).getByRole("gridcell").or(this.card(name).getByRole("cell"))).toHaveText(rows.flat());
  }
}
