import { expect, test } from "vitest";
import { imported } from "../../support/sources.ts";

const table = {
  names: ["Item", "Net cost"],
  rows: [
    ["Hex nut", "1204.50"],
    ["Pin", "7.00"],
  ],
};

test.each<[string, string, number[]]>([
  ["fixed width", "Item       Net cost\nHex nut    1,204.50\nPin            7.00\n", [2, 3]],
  [
    "fixed width with rules",
    "Item    Net cost\n------- --------\nHex nut  1204.50\nPin         7.00\n\n(2 rows affected)\n",
    [3, 4],
  ],
  [
    "fixed width in pages",
    "Stock list     Page 1\n\nItem      Net cost\nHex nut    1204.50\n\fStock list     Page 2\n\nItem      Net cost\nPin           7.00\n",
    [4, 8],
  ],
  [
    "a frame",
    "+---------+----------+\n| Item    | Net cost |\n+---------+----------+\n| Hex nut |  1204.50 |\n| Pin     |     7.00 |\n+---------+----------+\n",
    [4, 5],
  ],
  ["Markdown", "| Item | Net cost |\n|:--|--:|\n| Hex nut | 1,204.50 |\n| Pin | 7.00 |\n", [3, 4]],
  [
    "bars with no frame",
    " Item    | Net cost\n---------+---------\n Hex nut |  1204.50\n Pin     |     7.00\n(2 rows)\n",
    [3, 4],
  ],
  ["a fence", "```csv\r\nItem,Net cost\r\nHex nut,1204.50\r\nPin,7.00\r\n```", [3, 4]],
  [
    "a fence in a message",
    "Here it is:\n\n```\nItem,Net cost\nHex nut,1204.50\nPin,7.00\n```\n\nAnything else?\n",
    [5, 6],
  ],
  ["padding between delimiters", "Item   ;Net cost\nHex nut; 1204.50\nPin    ;    7.00\n", [2, 3]],
  ["a tab after a quote", 'Item,Net cost\n"Hex nut"\t,"1,204.50"\t\nPin,"7.00"\t\n', [2, 3]],
])("%s", async (_, text, fileRows) =>
  expect(await imported(text)).toMatchObject({ ...table, fileRows, questions: [] }),
);

test("a blank field of fixed width stays in its column, and a bar in a framed value in its cell", async () => {
  const fixed = "Name       Debit   Credit\nLee, Ann    5.00\nBo                   7.00\nCy          1.00     2.00\n";
  expect((await imported(fixed)).rows).toEqual([
    ["Lee, Ann", "5.00", null],
    ["Bo", null, "7.00"],
    ["Cy", "1.00", "2.00"],
  ]);
  expect((await imported("|Text |Net|\n|a|b  |  5|\n|c    |  6|\n")).rows).toEqual([
    ["a|b", "5"],
    ["c", "6"],
  ]);
});

test("spaces that line up inside values part no columns", async () => {
  const bare = "21   Alder Joinery    1,204.50\n22   Birch            2,086.00\n35   Cedar Homes     15,300.25\n";
  expect((await imported(bare)).rows[0]).toEqual(["21", "Alder Joinery", "1204.50"]);
  const bank =
    "Text                Amount\nCARD  SHOP 1234     -12.50\nPAY                2000.00\nDD  GAS             -80.00\n";
  expect((await imported(bank)).names).toEqual(["Text", "Amount"]);
});

test.each([
  [
    "prose",
    "Dear Ann,\n\nThank you for the figures, which came on Monday and look right to me.\nI will send the rest, if I can, before the end of the week.\n\nYours, Bo\n",
  ],
  ["prose", "The month closed late because two invoices were missing from the ledger. Both have now been found.\n"],
  [
    "prose",
    "# Notes\n\nThis folder holds the exports for the year, one for each month.\n\nDo not edit them by hand, since they are replaced.\n",
  ],
  [
    "program text",
    "import csv\n\ndef total(rows, column):\n    result = 0\n    for row in rows:\n        result += row[column]\n    return result\n",
  ],
  ["program text", "const a = 1;\nfunction add(x, y) {\n  return x + y;\n}\nconsole.log(add(a, 2));\n"],
  ["program text", "SELECT region,\n  sum(amount)\nFROM orders\nGROUP BY region;\n"],
])("%s is refused", async (what, text) => {
  await expect(imported(text)).rejects.toMatchObject({ code: "not-a-table", message: expect.stringContaining(what) });
});

test.each([
  "customer\nAlder Joinery\nBirch and Daughters\n",
  "remark\nThe parcel came two days late and the box was torn.\nAll was well and I would order from you again.\n",
  "task\nselect a supplier\nimport duty\n",
  "id,remark\n1,The parcel came two days late and the box was torn.\n2,All was well and I would order from you again.\n",
])("a list still reads: %j", async (text) => expect((await imported(text)).fileRows).toEqual([2, 3]));
