import fc from "fast-check";
import { expect, test } from "vitest";
import { withoutValues } from "../../../src/features/report/export/appendix.ts";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { appendFile, replaceFile } from "../../../src/features/sources/next-file/next-file.ts";
import { chooseEncoding, setRecipe } from "../../../src/features/sources/settings/set-recipe.ts";
import { searchAfresh, settingsOf } from "../../../src/features/sources/settings/settings.ts";
import type { KnownEncoding } from "../../../src/files/grid/file-grid.ts";
import { decodeText } from "../../../src/files/text/encoding.ts";
import { asKind, getNode } from "../../../src/model/workspace.ts";
import { idOf, openSession, rowsOf } from "../../support/session.ts";

const bytes = (text: string) => new Uint8Array(Buffer.from(text, "latin1"));
const decoded = (content: Uint8Array, known?: KnownEncoding) =>
  new TextDecoder().decode(decodeText(new Uint8Array(content), "input.csv", known).utf8);

/** "Товар;Сумма", with "Молоко" and "Хлеб", in windows-1251: too little for the detector. */
const RUSSIAN_HEADER = "\xd2\xee\xe2\xe0\xf0;\xd1\xf3\xec\xec\xe0\n";
const RUSSIAN = `${RUSSIAN_HEADER}\xcc\xee\xeb\xee\xea\xee;30\n\xd5\xeb\xe5\xe1;28\n`;

async function opened(content: string, encoding?: string, name = "input.csv") {
  const session = await openSession();
  await addFile(session, new File([bytes(content)], name), { name: "t", encoding });
  const id = idOf(session, "t");
  return { session, id, source: () => asKind(getNode(session.workspace, id), "source") };
}

test("valid UTF-8 is read as nothing else, whatever is expected", () => {
  const expected = fc.constantFrom<KnownEncoding>({}, { chosen: "gbk" }, { declared: "big5" }, { usual: "utf-16le" });
  const property = fc.property(fc.string({ unit: "grapheme" }), expected, (text, known) => {
    expect(decodeText(new TextEncoder().encode(text), "a", known)).toMatchObject({ encoding: "utf-8", notices: [] });
  });
  fc.assert(property, { seed: 5 });
});

test("UTF-16 is read by its mark, and without one when it is named", () => {
  const text = "tea,qty\n抹茶,2\n";
  expect(decoded(Buffer.from(`\ufeff${text}`, "utf16le"), { chosen: "latin1" })).toBe(text);
  expect(decoded(Buffer.from(`\ufeff${text}`, "utf16le").swap16())).toBe(text);
  expect(decoded(Buffer.from("a,b\n", "utf16le"), { chosen: "utf-16le" })).toBe("a,b\n");
});

test("a guess names the encoding and shows a word, however late, which no report carries", () => {
  const { notices } = decodeText(bytes(`a,b\n${"x,1\n".repeat(50_000)}Gr\xfc\xdfe M\xfcller,\x805\n`), "a");
  const taken = "The file is not Unicode, so its encoding is taken to be windows-1252";
  expect(notices).toEqual([{ code: "encoding-guessed", message: `${taken} ("Grüße").` }]);
  expect(withoutValues(notices[0])).toBe(`${taken}.`);
});

test("an unknown label is refused", async () => {
  await expect(opened("a\n1\n", "klingon")).rejects.toThrow('cannot be read as "klingon"');
});

test("a chosen encoding mends headers and values, and holds for later files that are not Unicode", async () => {
  const { session, id, source } = await opened(RUSSIAN);
  expect(source().notices.map(({ code }) => code)).toContain("encoding-guessed");
  await chooseEncoding(session, source(), "windows-1251");
  expect(source().recipe.columns.map(({ name }) => name)).toEqual(["Товар", "Сумма"]);
  expect(source().notices.map(({ code }) => code)).toEqual(["encoding-named"]);
  await appendFile(session, id, new File([bytes(`${RUSSIAN_HEADER}\xd1\xfb\xf0;5\n`)], "b.csv"));
  await appendFile(session, id, new File(["Товар;Сумма\nЧай;7\n"], "c.csv"));
  expect((await rowsOf(session, "t")).map(([item]) => item)).toEqual(["Молоко", "Хлеб", "Сыр", "Чай"]);
});

test("a stored file keeps its encoding through a change of layout, and hands it to the next file", async () => {
  const { session, id, source } = await opened(RUSSIAN, "cp1251");
  session.edit({ kind: "replace", node: { ...source(), recipe: { ...source().recipe, overrides: {} } } });
  await setRecipe(session, source(), searchAfresh(source(), { ...settingsOf(source()), overrides: { headerRows: 1 } }));
  expect(await rowsOf(session, "t")).toContainEqual(["Хлеб", "28"]);
  await replaceFile(session, id, new File([bytes(`${RUSSIAN_HEADER}\xd1\xfb\xf0;5\n`)], "b.csv"));
  expect(await rowsOf(session, "t")).toEqual([["Сыр", "5"]]);
});

test("an XML workbook is read like any other text", async () => {
  const rows = ["item", "\xd5\xeb\xe5\xe1"].map((text) => `<Row><Cell><Data Type="String">${text}</Data></Cell></Row>`);
  const book = `<Workbook xmlns="x"><Worksheet Name="a"><Table>${rows.join("")}</Table></Worksheet></Workbook>`;
  const declared = await opened(`<?xml version="1.0" encoding="windows-1251"?>${book}`, undefined, "a.xls");
  expect(await rowsOf(declared.session, "t")).toContainEqual(["Хлеб"]);
  const { session, source } = await opened(`<?xml version="1.0"?>${book}`, undefined, "a.xls");
  expect(source().notices.map(({ code }) => code)).toContain("encoding-guessed");
  await chooseEncoding(session, source(), "windows-1251");
  expect(await rowsOf(session, "t")).toContainEqual(["Хлеб"]);
});
