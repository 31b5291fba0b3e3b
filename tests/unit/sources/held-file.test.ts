import { expect, test, vi } from "vitest";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { holdingFile } from "../../../src/features/sources/importing.ts";
import { replaceFile } from "../../../src/features/sources/next-file/next-file.ts";
import { sheetGrid } from "../../../src/files/grid/sheet-grid.ts";
import { readDelimited } from "../../../src/files/text/text-grid.ts";
import { openSession } from "../../support/session.ts";
import { fileOf, inspect, workbookFile } from "../../support/sources.ts";

vi.mock("../../../src/files/grid/sheet-grid.ts", { spy: true });
vi.mock("../../../src/files/text/text-grid.ts", { spy: true });
const parses = () => vi.mocked(sheetGrid).mock.calls.length + vi.mocked(readDelimited).mock.calls.length;

const AUGUST = [
  ["item", "units"],
  ["figs", 9],
];

async function withJuly() {
  const session = await openSession();
  const [{ id }] = await addFile(session, fileOf("item,units\ntea,2\n", "sales_july.csv"), { name: "sales" });
  vi.clearAllMocks();
  return { session, id };
}

test.each([
  fileOf(AUGUST.join("\n"), "sales_august.csv"),
  workbookFile([{ name: "Data", rows: AUGUST }], "sales_august.xlsx"),
])("$name is parsed once across the question of where it goes, and anew afterwards", async (file) => {
  const { session, id } = await withJuly();
  await holdingFile(session.snapshot, file, async () => {
    await expect(addFile(session, file, { unlessFamiliar: true })).rejects.toMatchObject({ code: "looks-familiar" });
    await replaceFile(session, id, file);
  });
  expect((await inspect(session, "sales")).rows).toEqual([["figs", "9"]]);
  expect(parses()).toBe(1);
  await addFile(session, file);
  expect(parses()).toBe(2);
});

test("a held file is parsed again for a source that has a delimiter of its own", async () => {
  const { session, id } = await withJuly();
  const { rows, names, types, codes, fileRows, ...source } = await inspect(session, "sales");
  session.edit({ kind: "replace", node: { ...source, recipe: { ...source.recipe, overrides: { delimiter: "," } } } });
  const file = fileOf("item;kind,units\nfigs;dry,9\n", "sales_august.csv");
  await holdingFile(session.snapshot, file, async () => {
    await expect(addFile(session, file, { unlessFamiliar: true })).rejects.toMatchObject({ code: "looks-familiar" });
    await replaceFile(session, id, file);
  });
  expect((await inspect(session, "sales")).rows[0]).toEqual(expect.arrayContaining(["figs;dry", "9"]));
});
