import { expect, test } from "vitest";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { pastedRange } from "../../../src/features/sources/pasted-range.ts";
import { asKind, getNode } from "../../../src/model/workspace.ts";
import { idOf, openSession, rowsOf } from "../../support/session.ts";

async function read(file: File) {
  const session = await openSession();
  await addFile(session, file, { name: "t" });
  const { questions } = asKind(getNode(session.workspace, idOf(session, "t")), "source");
  return { asked: questions.map(({ id }) => id), rows: () => rowsOf(session, "t") };
}

const table = (...cells: string[]) =>
  `<table><tr><td>item<td>value${cells.map((cell, at) => `<tr><td>${"abc"[at]}${cell}`).join("")}</table>`;
const page = (html: string) => read(new File([`<html>${html}</html>`], "input.xls"));
const values = async (source: ReturnType<typeof read>) => (await (await source).rows()).map(([, value]) => value);

test.each([
  ["brackets in attributes", table('<td title="margin <5%">1', "<td title='a > b <td>'>2")],
  ["stray end tags", `<form><div>${table("<td><font>1</div></form>", "<td>2")}`],
  [
    "what does not show",
    table("<td>1<script>'<td>'</script><script/>", "<td><!-- <tr> --><select><option>9</select>2"),
  ],
])("%s move no cell", async (_, html) => expect(await values(page(html))).toEqual(["1", "2"]));

test.each(["<table><tr><td>1<td>2", "<table><tr><td>1<!-- </table></html>", '<table><tr><td>1<td a="</table></html>'])(
  "a page that is cut short is refused: %s",
  (html) => expect(read(new File([html], "a.html"))).rejects.toThrow("cut short"),
);

test.each([
  ["what shows", table('<td x:num="1.255">$1.26', '<td x:num="2">2,00 €')],
  [
    "a style",
    table(`<td style='mso-number-format:"\\0022$\\00220\\.00"'>1.5`, `<td style='mso-number-format:"Euro Currency"'>2`),
  ],
  [
    "a class",
    `<style><!-- .a{mso-number-format:"\\[$$-409\\]0";} .b{mso-number-format:"\\[$$-1009\\]0"} --></style>${table('<td class=a x:num="1">$1', '<td class=b x:num="2">$2')}`,
  ],
])("two currencies in %s raise a question", async (_, html) => {
  expect((await page(html)).asked).toEqual([expect.stringMatching(/^currencies:/)]);
});

const sheets = (value: number, format: string, shown: string) =>
  `<td data-sheets-value='{"1":3,"3":${value}}' data-sheets-numberformat='{"1":2,"2":"${format}"}'>${shown}`;

test.each([
  ["Excel", table('<td x:num="1234.567">$1,235', '<td x:num="0.30000000000000004">$0'), ["1234.567", "0.300"]],
  [
    "LibreOffice",
    table('<td sdval="1250000" sdnum="1031;0;0,0..&quot;M&quot;">1,3M', '<td sdval="-0.5" sdnum="1031;0;0">-1'),
    ["1250000.0", "-0.5"],
  ],
  ["Google Sheets", table(sheets(0.12345, "0%", "12%"), sheets(1, "0%", "100%")), ["0.12345", "1.0"]],
  ["dates", table(sheets(46024, "m/d/yy", "1/2/26"), sheets(46055, "mmm d", "Feb 2")), ["2026-01-02", "2026-02-02"]],
  ["dates that count from 1904", table(sheets(44562, "yyyy-mm-dd", "2026-01-02")), ["2026-01-02"]],
  ["codes", table(sheets(7, "000", "007"), sheets(8, "000", "008")), ["007", "008"]],
])("a pasted range has its full values: %s", async (_, html, expected) => {
  expect(await values(read(pastedRange("item\tvalue", `<b>${html}</b>`)!))).toEqual(expected);
});

test("a pasted range keeps no path of the person's computer", async () => {
  const html = `<head><link href="file:///C:/Users/ann/clip.htm"></head>${table('<td x:num="1.5">2')}`;
  expect(await pastedRange("item\tvalue", html)!.text()).not.toContain("Users");
});
