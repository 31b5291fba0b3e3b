import { quote } from "../wording.ts";
import type { Ask } from "./asking.ts";
import type { Layout } from "./body.ts";
import { isYear, namesRunOfPeriods } from "./header.ts";
import { linesFrom, valueColumns } from "./region.ts";

const isRecent = (year: number): boolean => year > 2004 && year < 2040;

/** "Rent, 2000" in a file with no header looks just like "Region, 2026" in one that has it. */
export function withHeaderSettled<T extends Layout>(layout: T, ask: Ask): T {
  const { region, header, bodyStart } = layout;
  if (header.length !== 1 || namesRunOfPeriods(region.grid, header[0])) return layout;
  const [{ row, entries }] = header;
  const year = entries.find((entry) => isYear(entry) && !isRecent(Number(entry.text)));
  if (!year) return layout;
  const values = valueColumns(linesFrom(region, bodyStart, 12));
  if (entries.some(({ column, isValue }) => !isValue && values.has(column))) return layout;

  const number = region.grid.rowNumbers[row];
  const answer = ask({
    id: "header:years",
    holds: "recipe",
    formerly: "header",
    row: number,
    message: `Is row ${number} the header? Its ${quote(year.text)} could be a year or an amount.`,
    choices: [
      { value: "header", label: "It is the header" },
      { value: "data", label: "It is data" },
    ],
  });
  return answer === "header" ? layout : { ...layout, header: [], bodyStart: row };
}
