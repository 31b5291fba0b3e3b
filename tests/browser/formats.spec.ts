import { LARGE_PART } from "../../src/app/inflate-aside.ts";
import { expect, test, untilReadyOffline } from "../support/browser.ts";
import { WRITERS } from "../support/formats.ts";
import { Notebook } from "../support/notebook.ts";
import { partsWithRows, SHEET_PART } from "../support/raw-xlsx.ts";
import { zipParts } from "../support/xlsx.ts";

test("the formats that load on demand are read with the host down", async ({ page, host }) => {
  await page.goto(host.url);
  await untilReadyOffline(page);
  host.down = true;
  const notebook = await Notebook.open(page);
  const rows = [
    ["code", "amount"],
    ["007", 1],
    ["Müller & Co", 2],
  ];
  const kinds = ["xls", "xlsb", "ods", "xml", "html", "jsonl", "parquet"];
  for (const kind of kinds) {
    await notebook.drop({
      name: `from_${kind}.${kind}`,
      content: WRITERS[kind](rows.map((row, at) => [...row, at ? kind : `in_${kind}`])),
    });
    await expect(notebook.card(`from_${kind}`)).toContainText("2 rows");
  }
  const all = kinds.map((kind) => `FROM from_${kind}`).join(" UNION ALL ");
  await notebook.addCell("sums", `SELECT code, sum(amount)::INT AS amount FROM (${all}) GROUP BY 1 ORDER BY 1`);
  await notebook.runStale();
  await notebook.expectRows("sums", [
    ["007", "7"],
    ["Müller & Co", "14"],
  ]);
});

test("a sheet that a second worker inflates is read offline, and refused if a byte has changed", async ({
  page,
  host,
}) => {
  await page.goto(host.url);
  await untilReadyOffline(page);
  host.down = true;
  const notebook = await Notebook.open(page);
  const padding = " ".repeat(1000);
  const rows = Array.from({ length: 10_000 }, (_, i) => `<row><c r="A${i + 1}"><v>${i + 1}</v></c></row>${padding}`);
  const parts = partsWithRows(rows.join(""));
  expect(parts[SHEET_PART].length).toBeGreaterThan(LARGE_PART);

  const changed = Buffer.from(zipParts(parts, 0));
  changed.write("<v>9998", changed.indexOf("<v>9999"));
  await notebook.drop({ name: "changed.xlsx", content: changed });
  await expect(notebook.errors).toContainText("fails its checksum");

  await notebook.drop({ name: "large.xlsx", content: zipParts(parts, 1) });
  await notebook.card("large").waitFor();
  await notebook.addCell("sums", "SELECT count(*) = 10000 AS all_rows, sum(#1) = 50005000 AS all_values FROM large");
  await notebook.runStale();
  await notebook.expectRows("sums", [["true", "true"]]);
});

test("a reading ends when its worker dies or it is cancelled, and a refusal keeps its code", async ({ page }) => {
  await Notebook.open(page);
  const codes = await page.evaluate(async () => {
    const add = (text: string) =>
      window.whence.addFile(new File([text], "sales.csv")).then(
        () => "added",
        (error) => error.code,
      );
    const send = Worker.prototype.postMessage;
    /** The worker never hears that it should plan, and `instead` happens. */
    function stalled(instead: (worker: Worker) => unknown) {
      Worker.prototype.postMessage = function (this: Worker, message, transfer) {
        if (message.path?.[0] === "plan") setTimeout(instead, 0, this);
        else send.call(this, message, transfer);
      };
      return add("a,b\n1,2\n").finally(() => (Worker.prototype.postMessage = send));
    }
    return [
      await stalled((worker) => worker.dispatchEvent(new Event("error"))),
      await stalled(() => window.whence.cancel()),
      await add("%PDF-1.7"),
      await add("a,b\n1,2\n"),
    ];
  });
  expect(codes).toEqual(["reader-stopped", "cancelled", "unsupported-file", "added"]);
});
