import { expect, test } from "vitest";
import { imported } from "../../support/sources.ts";

test.each<[string, string, string[], number[]]>([
  [
    "three rows",
    "Shop,Sales,,,,Rent\n,Food,,Drink,,\n,net,tax,net,tax,\nHull,1,2,3,4,50\n",
    ["Shop", "Sales Food net", "Sales Food tax", "Sales Drink net", "Sales Drink tax", "Rent"],
    [4],
  ],
  [
    "four rows under a title",
    "Budget\n,2025,,,2026\n,North,,South,North\n,Plan,Actual,Plan,Plan\nLine,net,net,net,net\nRent,1,2,3,4\nPay,5,7,9,8\n",
    ["Line", "2025 North Plan net", "2025 North Actual net", "2025 South Plan net", "2026 North Plan net"],
    [6, 7],
  ],
  [
    "upper headings that are written out for each column",
    "site,Plan,Plan,Actual,Actual\n,qty,cost,qty,cost\nA,1,2,3,4\n",
    ["site", "Plan qty", "Plan cost", "Actual qty", "Actual cost"],
    [3],
  ],
  ["a label in the corner", ",,,Printed,today\nsku,qty,cost\nA,1,2\n", ["sku", "qty", "cost"], [3]],
  [
    "a note beside it",
    "team,rate,,Levy,0.138\nSales,0.1\nOps,0.05\nAdmin,0.03\n",
    ["team", "rate", "Levy", "0.138"],
    [2, 3, 4],
  ],
  [
    "a note beside data",
    "Sales,0.1,,Levy,0.138\nOps,0.05\nAdmin,0.03\n",
    ["column_A", "column_B", "column_D", "column_E"],
    [1, 2, 3],
  ],
  ["a first row of marks", ",n,mean\nyoung,*,*\nold,3,4\nolder,5,9\n", ["column_A", "n", "mean"], [2, 3, 4]],
  ["codes and units", "year,a,b\nSeries,L2KQ,L2KR\n,kg,EUR\n2025,1,2\n2026,3,5\n", ["year", "a", "b"], [4, 5]],
  ["numbered columns", "item,net,tax\n1,2,3\nNut,10,2\nBolt,20,4\n", ["item", "net", "tax"], [3, 4]],
  ["numbers in brackets", "id,net,tax\n(1),(2),(3)\n7,10,2\n8,20,4\n", ["id", "net", "tax"], [3, 4]],
  ["data that counts up", "id,net,tax\n1,2,3\n2,10,2\n3,20,4\n", ["id", "net", "tax"], [2, 3, 4]],
  [
    "data with words for figures",
    "item,net,tax\nNut,open,open\nPin,1,2\nBolt,20,4\n",
    ["item", "net", "tax"],
    [2, 3, 4],
  ],
])("a header with %s", async (_, text, names, fileRows) => {
  expect(await imported(text)).toMatchObject({ names, fileRows, questions: [] });
});

test("a merged heading covers a column whose lower heading is blank, and two columns may share a name", async () => {
  const rows = [
    ["Rank", "Shop", "Returns", null, "Rank"],
    [null, null, " ", "share", null],
    [1, "Hull", 40, 0.5, 2],
    [2, "Bath", 31, 0.2, 1],
  ];
  expect(await imported({ rows, merges: ["A1:A2", "B1:B2", "C1:D1", "E1:E2"] })).toMatchObject({
    names: ["Rank", "Shop", "Returns", "Returns share", "Rank_2"],
    fileRows: [3, 4],
  });
});
