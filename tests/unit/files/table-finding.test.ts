import { describe, expect, test } from "vitest";
import { imported } from "../../support/sources.ts";

describe("the header", () => {
  test.each<[string, string, string[], number[]]>([
    ["under titles", "Depot report,,\n\nsku,qty,cost\nA,1,2.5\n", ["sku", "qty", "cost"], [4]],
    [
      "under a preamble of pairs",
      "Account,4711\nPeriod,July\n\nsku,qty,cost\nA,1,2.5\nB,2,3\n",
      ["sku", "qty", "cost"],
      [5, 6],
    ],
    ["under a preamble as wide as it", "Report,Stock\n\nsku,qty\nA,1\nB,2\n", ["sku", "qty"], [4, 5]],
    ["of a table of words", "Staff\nname,team,site\nAda,,Leeds\nBo,Ops,York\n", ["name", "team", "site"], [3, 4]],
    ["of one column under a title", "Weights\n\nkg\n4\n5\n", ["kg"], [4, 5]],
    ["of years", "region,2025,2026\nEast,10,12\n", ["region", "2025", "2026"], [2]],
    ["with an empty corner", ",qty\nA,1\nB,2\n", ["column_A", "qty"], [2, 3]],
    ["with repeats", "a,A,a_2\n1,2,3\n", ["a", "A_3", "a_2"], [2]],
    [
      "narrower than its rows",
      "sku,qty\nA,1\nB,2,x,y,z\nC,3,x,y,z\n",
      ["sku", "qty", "column_C", "column_D", "column_E"],
      [2, 3, 4],
    ],
    ["over rows that are mostly empty", "sku,note\nA,\nB,\nC,late\nD,\nE,\n", ["sku", "note"], [2, 3, 4, 5, 6]],
    ["over blank lines", "sku,qty\n\nA,1\n\nB,2\n", ["sku", "qty"], [3, 5]],
    [
      "in two rows with gaps",
      "site,Plan,,Actual,\n,qty,cost,qty,cost\nA,1,2,3,4\n",
      ["site", "Plan qty", "Plan cost", "Actual qty", "Actual cost"],
      [3],
    ],
    ["absent", "A,1,2026-01-01\nB,2,2026-01-02\n", ["column_A", "column_B", "column_C"], [1, 2]],
    [
      "absent over a short first row",
      "7,,,\n8,1,2,3\n9,1,2,3\n",
      ["column_A", "column_B", "column_C", "column_D"],
      [1, 2, 3],
    ],
    [
      "repeated with its title",
      "Stock\nsku,qty,cost\nA,1,2\nStock\nsku,qty,cost\nB,2,3\n",
      ["sku", "qty", "cost"],
      [3, 6],
    ],
  ])("%s", async (_, text, names, fileRows) => expect(await imported(text)).toMatchObject({ names, fileRows }));

  test("merges give two-row names and fill labels, but never repeat an amount", async () => {
    const rows = [
      ["Site", "Freight", null],
      [null, "kg", "cost"],
      ["Hull", 1, 50],
      [null, 2, null],
      ["Bath", 3, 9],
    ];
    expect(await imported({ rows, merges: ["A1:A2", "B1:C1", "A3:A4", "C3:C4"] })).toMatchObject({
      names: ["Site", "Freight kg", "Freight cost"],
      rows: [
        ["Hull", "1", "50"],
        ["Hull", "2", null],
        ["Bath", "3", "9"],
      ],
      codes: ["merged-amount"],
    });
  });

  test("an Excel table's range wins", async () => {
    const rows = [
      ["a", "b", "c", "d"],
      [null, "sku", "qty"],
      ["aside", "A", 1],
      [null, "B", 2],
      [null, "All", 3],
      ["x", "y", 9],
    ];
    expect(await imported({ rows, tables: [{ name: "Stock", ref: "B2:C5", totalRows: 1 }] })).toMatchObject({
      names: ["sku", "qty"],
      fileRows: [3, 4],
      codes: ["outside-range-left-out", "total-left-out", "beside-table"],
    });
  });
});

describe("totals and notes", () => {
  const table = "site,team,cost\nHull,x,10.10\nBath,y,20.20\n";

  test.each<[string, string, number[], string[]]>([
    ["a total", "Total,,30.30", [2, 3], ["total-left-out"]],
    ["a total in the second column", ",Summe:,30.30", [2, 3], ["total-left-out"]],
    ["a total with no label", "York,z,1\n,,31.30", [2, 3, 4], ["total-left-out"]],
    ["a total that is a cent out", "Total,,30.31", [2, 3], ["total-left-out"]],
    ["a total that is further out", "Total,,30.40", [2, 3], ["total-left-out", "total-differs"]],
    ["subtotals", "North total,,30.30\nYork,z,5\nSouth total,,5\nGrand Total,,35.30", [2, 3, 5], ["total-left-out"]],
    ["a name that starts with Total", "Total Fitness,z,99", [2, 3, 4], []],
    ["a last row with gaps", "York,,", [2, 3, 4], []],
    ["a note set apart", "\nUnaudited", [2, 3], ["note-left-out"]],
    ["a note that says so", "Source: ledger", [2, 3], ["note-left-out"]],
    ["data below a total", "Total,,30.30\nYork,z,5", [2, 3, 5], ["total-left-out"]],
  ])("%s", async (_, tail, fileRows, codes) => expect(await imported(table + tail)).toMatchObject({ fileRows, codes }));

  test("a total above its rows", async () => {
    expect(await imported("site,cost\nTotal,30\nHull,10\nBath,20\n")).toMatchObject({
      fileRows: [3, 4],
      codes: ["total-left-out"],
    });
  });

  test("every row is accounted for", async () => {
    const { files, fileRows } = await imported(`Costs\n\n${table}"Two\nlines",z,1\n\nTotal,,31.30\nAll in GBP\n`);
    expect(fileRows).toEqual([4, 5, 6]);
    expect(files[0].account).toEqual({
      headerRows: [3],
      leftOutCount: 5,
      leftOut: [
        [1, "title"],
        [2, "blank"],
        [8, "blank"],
        [9, "total"],
        [10, "note"],
      ].map(([row, reason]) => ({ firstRow: row, lastRow: row, reason })),
      totals: [{ column: "cost", cell: "C9", stated: "31.30", sum: "31.30", agrees: true }],
    });
  });

  test("hidden rows are loaded, with a notice", async () => {
    expect(await imported({ rows: [["n"], [1], [2]], hiddenRows: [2] })).toMatchObject({
      fileRows: [2, 3],
      codes: ["hidden-rows"],
    });
  });
});
