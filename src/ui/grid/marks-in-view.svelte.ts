import type { RowMarks } from "../../features/compare/moved/find-moved.ts";
import type { IndexRange } from "../../features/tables/view/rows.ts";
import { isAsStored } from "../../features/tables/view/settings.ts";
import type { TableView } from "../../features/tables/view/table-view.ts";
import { answerTo } from "../base/answer.svelte.ts";

export type ChangeMark = ReturnType<RowMarks["get"]>;

/** Rowids are read for whole stretches of rows, so that most scrolling needs no query. */
const STRETCH = 200;

interface Given {
  view: TableView | undefined;
  marks: RowMarks | undefined;
  rows: IndexRange;
}

/** Gives the mark of a row by its place in the view. Call it while a component is set up. */
export function marksInView(given: () => Given): (row: number) => ChangeMark {
  const { view, marks, rows } = $derived(given());
  const start = $derived(Math.floor(rows.start / STRETCH) * STRETCH);
  const end = $derived(Math.ceil(rows.end / STRETCH) * STRETCH);
  // Where this fails the rows themselves fail alike, and say why.
  const answer = answerTo(
    () => (view && marks?.size && !isAsStored(view.settings) ? { view, start, end } : undefined),
    async ({ view, start, end }) => ({ view, start, rowids: await view.storedIndexes({ start, end }) }),
    { keepsLast: true },
  );

  return (row) => {
    if (!view || !marks) return undefined;
    if (isAsStored(view.settings)) return marks.get(row);
    const placed = answer.value;
    return placed?.view === view ? marks.get(placed.rowids[row - placed.start]) : undefined;
  };
}
