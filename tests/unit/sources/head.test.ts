import { expect, test, vi } from "vitest";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { Previewer } from "../../../src/features/sources/settings/preview.ts";
import { setRecipe } from "../../../src/features/sources/settings/set-recipe.ts";
import { settingsOf } from "../../../src/features/sources/settings/settings.ts";
import { openFile } from "../../../src/files/formats/formats.ts";
import { sheetGrid } from "../../../src/files/grid/sheet-grid.ts";
import { nodesOfKind } from "../../../src/model/workspace.ts";
import { openSession } from "../../support/session.ts";
import { fileOf, inspect, workbookFile } from "../../support/sources.ts";
import { xlsxParts, zipParts } from "../../support/xlsx.ts";

vi.mock("../../../src/files/formats/formats.ts", { spy: true });
vi.mock("../../../src/files/grid/sheet-grid.ts", { spy: true });

const ROWS = 3000;
const rowsOf = (word: string) => [
  ["Sales in July"],
  [],
  ["note", "units"],
  ...Array.from({ length: ROWS }, (_, i) => [`${word} ${i} ${"é".repeat(60)}`, i]),
];
const text = (delimiter: string) =>
  rowsOf("tea")
    .map((row) => row.join(delimiter))
    .join("\r\n");

function withPrefixes() {
  const parts = xlsxParts([{ name: "S", rows: rowsOf("tea") }]);
  for (const path of ["xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"])
    parts[path] = parts[path].replace(/<(\/?)(?=\w)/g, "<$1x:").replace("xmlns=", "xmlns:x=");
  return fileOf(zipParts(parts), "input.xlsx");
}

async function open(file: File) {
  const session = await openSession();
  await addFile(session, file);
  const source = nodesOfKind(session.workspace, "source").at(-1)!;
  return { session, source, previewer: new Previewer(session.snapshot, source) };
}

test.each([
  ["a csv file", () => fileOf(text(",")), 101],
  ["a file in UTF-16", () => fileOf(Buffer.from(`\ufeff${text("\t")}`, "utf16le")), 101],
  ["a file that is cut inside quotes", () => fileOf(`a,b\nx,1\n"${"y,2\n".repeat(100_000)}",3\nz,4\n`), 2],
  ["a workbook", () => workbookFile([{ name: "S", rows: rowsOf("tea") }]), 101],
  ["a workbook whose tags have a prefix", withPrefixes, 101],
  [
    "a sheet whose text comes late in the shared strings",
    () => workbookFile(["tea", "rye"].map((name) => ({ name, rows: rowsOf(name) }))),
    101,
  ],
])("the head of %s is what reading the whole shows there", async (_, file, lastRow) => {
  const { source, previewer } = await open(file());
  vi.clearAllMocks();
  const head = (await previewer.head(0))!;
  expect(head.lastRow).toBe(lastRow);
  for (const [sheet] of vi.mocked(sheetGrid).mock.calls) expect(sheet.rowNumbers.length).toBeLessThan(ROWS);

  const preview = (await previewer.preview(settingsOf(source)))!;
  const whole = await previewer.readWindow(preview, 0, { ...head, firstRow: 1, firstColumn: 1 });
  expect(head.cells).toEqual(whole.cells);
  const labels = ({ marks }: typeof whole) => marks.map(({ firstRow, label }) => `${firstRow} ${label}`).sort();
  expect(labels(head)).toEqual(labels(whole).filter((label) => !label.endsWith("Out of range")));
});

test.each([
  fileOf('[{"a":1,"b":2}]', "input.json"),
  fileOf("<table><tr><th>a<th>b<tr><td>1<td>2</table>", "input.html"),
])("$name has no head", async (file) => {
  expect(await (await open(file)).previewer.head(0)).toBeNull();
});

test("applying a preview opens no file, and can be done again after it was cancelled", async () => {
  const { session, source, previewer } = await open(fileOf("item,units\ntea,2\nrye,3\n"));
  const preview = (await previewer.preview({ ...settingsOf(source), columns: new Map([["units", { name: "n" }]]) }))!;
  const apply = () => setRecipe(session, source, preview.proposal!, { tried: previewer.tried(preview) });
  vi.clearAllMocks();

  vi.spyOn(session.snapshot.memory, "makeRoom").mockImplementationOnce(async () => void session.cancel());
  await expect(apply()).rejects.toMatchObject({ code: "cancelled" });
  expect((await inspect(session, source.name)).names).toEqual(["item", "units"]);
  expect(await previewer.readRows(preview, 1, 1)).toEqual([["rye", "3"]]);

  await apply();
  expect(await inspect(session, source.name)).toMatchObject({ names: ["item", "n"], fileRows: [2, 3] });
  expect(openFile).not.toHaveBeenCalled();
});
