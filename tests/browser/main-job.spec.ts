import { coldTest, expect, test, untilReadyOffline } from "../support/browser.ts";
import { Notebook } from "../support/notebook.ts";
import { makeXlsx } from "../support/xlsx.ts";

const day = (date: number) => new Date(Date.UTC(2026, 6, date));
const ORDERS = {
  name: "orders.xlsx",
  content: makeXlsx([
    {
      name: "July",
      rows: [
        ["placed", "customer", "status", "amount"],
        [day(1), "007", "paid", 0.1],
        [day(2), "007", "paid", 0.2],
        [day(3), "012", "paid", 80.55],
        [day(31), "012", "open", 19.99],
      ],
    },
  ]),
};
const CUSTOMERS = { name: "customers.csv", content: "customer,region\n007,North\n012,South\n" };
const BY_REGION = "SELECT region, sum(amount) AS total FROM paid JOIN customers USING (customer) GROUP BY 1 ORDER BY 1";

coldTest("the whole job, through the screens and offline", async ({ host, profile, newProfile }) => {
  let notebook = await Notebook.open(profile.page);
  const colleague = await Notebook.open((await newProfile()).page);
  await untilReadyOffline(notebook.page);
  await untilReadyOffline(colleague.page);
  host.stop();
  await notebook.page.reload();

  await test.step("drop a workbook and a csv", async () => {
    await expect(notebook.page.getByText("Drop a spreadsheet to begin")).toBeVisible();
    await notebook.drop(ORDERS, CUSTOMERS);
    await notebook.expectRows("orders", [
      ["2026-07-01", "007", "paid", "0.10"],
      ["2026-07-02", "007", "paid", "0.20"],
      ["2026-07-03", "012", "paid", "80.55"],
      ["2026-07-31", "012", "open", "19.99"],
    ]);
    await expect(notebook.card("orders").getByRole("definition")).toHaveText(["orders.xlsx", "July", /kB$/, /\d:\d\d/]);
    await expect(notebook.card("customers")).toContainText("2 rows");
  });

  await test.step("chain cells", async () => {
    await notebook.addCell("paid", "FROM orders WHERE status = 'paid'");
    await notebook.addCell("by_region", BY_REGION);
    await notebook.addCell("headcount", "SELECT count(*) AS n FROM customers");
    await notebook.expectStale(3);
    await notebook.runStale();
    await notebook.expectRows("by_region", [
      ["North", "0.30"],
      ["South", "80.55"],
    ]);
    await expect(notebook.card("by_region")).toContainText(/2 rows · [\d.]+ m?s/);
    for (const name of ["orders.xlsx", "orders", "paid", "by_region"]) {
      await expect(notebook.graph.getByText(name, { exact: true })).toBeVisible();
    }
  });

  await test.step("edit, see what is stale and why, and run it", async () => {
    await notebook.setSql("paid", "FROM orders WHERE status IN ('paid', 'open')");
    await notebook.expectStale(2);
    await expect(notebook.card("paid")).toContainText("Its SQL has been edited.");
    await expect(notebook.card("by_region")).toContainText("It reads paid, which is stale.");
    await notebook.expectState("headcount", "Fresh");
    await notebook.runStale();
    await expect(notebook.page.getByText("Ran 2 cells.")).toBeAttached();
    await notebook.expectRows("by_region", [
      ["North", "0.30"],
      ["South", "100.54"],
    ]);
  });

  await test.step("rename, and the references follow", async () => {
    await notebook.rename("paid", "billed");
    await expect(notebook.editor("by_region")).toContainText("FROM billed");
    await notebook.expectStale(0);
    await notebook.setSql("headcount", "SELECT count(*) + 1 AS n FROM customers");
  });

  async function expectTheWork(shown: Notebook) {
    await shown.expectOrder(["orders", "customers", "billed", "by_region", "headcount"]);
    await shown.expectState("by_region", "Fresh");
    await shown.expectRows("by_region", [
      ["North", "0.30"],
      ["South", "100.54"],
    ]);
    await shown.expectState("headcount", "Stale");
    await shown.expectRows("headcount", [["2"]]);
    await shown.expectStale(1);
  }

  await test.step("restart the browser, and find it all with no rerun", async () => {
    await notebook.untilSaved();
    notebook = new Notebook(await profile.restart());
    await expectTheWork(notebook);
  });

  await test.step("hand the bundle to another browser, which carries on", async () => {
    const bundle = await notebook.exportBundle();
    expect(bundle.name).toBe("My workspace.whence.zip");
    await colleague.drop(bundle);
    await expectTheWork(colleague);
    await colleague.giveNewFile("customers", { name: "moved.csv", content: "customer,region\n007,West\n012,West\n" });
    await expect(colleague.card("by_region")).toContainText("customers has changed.");
    await colleague.runStale();
    await colleague.expectRows("by_region", [["West", "100.84"]]);
  });
});
