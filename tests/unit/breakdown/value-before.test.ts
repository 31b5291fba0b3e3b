import { expect, test } from "vitest";
import { valueBefore } from "../../../src/features/breakdown/value-before.ts";

const columnsOf = (...names: string[]) => names.map((name) => ({ name, type: name === "line" ? "VARCHAR" : "BIGINT" }));

test.each([
  [["line", "actual", "budget"], [2, 2], [1, 2]],
  [["line", "actual", "budget"], [0, 2], undefined],
  [["line", "2026-07", "2026-08", "Total"], [2, 2], [2, 1]],
  [["line", "2026-07", "2026-08", "Total"], [0, 2], [0, 1]],
  [["line", "2026-07", "2026-08", "Total"], [2, 1], undefined],
  [["line", "2026-07", "2026-08", "Total"], [2, 3], [1, 3]],
  [["line", "Aug", "Jul", "Sep"], [1, 1], [1, 2]],
  [["line", "Aug", "Jul", "Sep"], [1, 3], [1, 1]],
])("among %j, the value at %j is set against %j", (names, [row, column], expected) => {
  const before = valueBefore(columnsOf(...names), { row, column });
  expect(before && [before.row, before.column]).toEqual(expected);
}); // prettier-ignore
