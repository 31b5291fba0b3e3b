import { expect, test } from "vitest";
import { openFile } from "../../../src/files/formats/formats.ts";
import { trimWorkbook } from "../../../src/files/trim/trim.ts";
import { fromR1C1, sumFormulaOf } from "../../../src/files/workbook/sum-formulas.ts";
import { odsOf } from "../../support/formats.ts";
import { makeXlsx } from "../../support/xlsx.ts";

async function sumsIn(bytes: Uint8Array) {
  const { workbook } = await openFile(new Uint8Array(bytes), "input");
  return (await workbook?.readSheet(workbook.sheets[0].name))?.sums;
}

test.each<[string, number[] | undefined]>([
  ["SUM(C4:C7)", [4, 7]],
  ["+SUM($C$4:C7, C2)", [2, 7]],
  ["SUBTOTAL(109,C9:C12)", [9, 12]],
  ["ROUND(SUM(C4:C7),2)", [4, 7]],
  ["C3+C7", [3, 7]],
  [fromR1C1("=SUM(R[-4]C:R7C3)", 8, 3), [4, 7]],
  ["C7", undefined],
  ["C7+B8", undefined],
  ["SUM(A8:B8)", undefined],
  ["SUM(B$2:B7)", undefined],
  ["SUM(C4:C7)*0.2", undefined],
  ["SUBTOTAL(1,C4:C7)", undefined],
  ["SUM(Other!C4:C7)", undefined],
])("%s in C8 adds up the rows %j", (formula, rows) => {
  const sum = sumFormulaOf(formula, 8, 3);
  expect(sum && [sum.firstRow, sum.lastRow]).toEqual(rows);
});

const NOTED = [{ row: 3, column: 1, firstRow: 1, lastRow: 2, formula: "SUM(A1:A2)" }];

test("xlsx notes a sum, and a trimmed copy keeps it", async () => {
  const bytes = makeXlsx([{ name: "Data", rows: [[1], [2], [{ value: 3, formula: "SUM(A1:A2)" }]] }]);
  const { blob } = await trimWorkbook(new Blob([bytes as BlobPart]), "input.xlsx", ["Data"]);
  expect([await sumsIn(bytes), await sumsIn(new Uint8Array(await blob.arrayBuffer()))]).toEqual([NOTED, NOTED]);
});

test("ods notes a sum", async () => {
  const rows = ["", "", 'table:formula="of:=SUM([.A1:.A2])"'].map(
    (formula, at) =>
      `<table:table-row><table:table-cell ${formula} office:value-type="float" office:value="${at + 1}"/></table:table-row>`,
  );
  expect(await sumsIn(odsOf(`<table:table table:name="Data">${rows.join("")}</table:table>`))).toEqual(NOTED);
});
