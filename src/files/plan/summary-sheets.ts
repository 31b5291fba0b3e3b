import type { Notice } from "../../model/recipe.ts";
import { quote } from "../grid/grid.ts";
import { leaveOut } from "../table/left-out.ts";
import { familyOf } from "../typing/column/column-type.ts";
import type { Decision } from "../typing/decide.ts";
import { sumOf } from "./effects.ts";
import type { Member } from "./members.ts";

/** A workbook's summary has the layout of the sheets that it adds up, and stacked with them would double every sum. */
export function settleSummarySheets(members: Member[], shared: Decision[]): Notice[] {
  const amounts = shared.filter(({ column }) => familyOf(column.type) === "number");
  return [...new Set(members.map(({ file }) => file.sha256))].flatMap((sha256) => {
    const sheets = members.filter(({ file }) => file.sha256 === sha256 && file.sheet !== null);
    if (sheets.length < 3) return [];
    for (const decision of amounts.toReversed()) {
      const sums = sheets.map(({ table }) => sumOf({ tables: [table] }, decision)?.units ?? 0n);
      const all = sums.reduce((sum, each) => sum + each);
      const summary = sheets[sums.findIndex((sum) => 2n * sum === all)];
      if (!summary || all === 0n || sums.filter(Boolean).length < 3) continue;
      const { name } = decision.column;
      const sheet = quote(summary.file.sheet ?? "");
      const answer = summary.ask({
        id: `summary-sheet:${summary.file.sheet}`,
        holds: "recipe",
        formerly: "keep",
        message: `In the sheet ${sheet}, ${name} adds up to that of all the other sheets. Is it their total?`,
        column: name,
        choices: [
          { value: "total", label: "Leave the sheet out" },
          { value: "keep", label: "Keep it" },
        ],
      });
      if (answer === "keep") return [];
      leaveOut(summary.table, "total");
      return [{ code: "total-left-out", message: `Left out the sheet ${sheet}, as a total.`, file: summary.label }];
    }
    return [];
  });
}
