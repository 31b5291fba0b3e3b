import type { RowMarks } from "../../features/compare/moved/find-moved.ts";
import type { IndexRange } from "../../features/view/queries/rows.ts";
import { isAsStored } from "../../features/view/settings.ts";
import type { TableView } from "../../features/view/table-view.ts";

export type RowMark = ReturnType<RowMarks["get"]>;

/** Rowids are read for whole stretches of rows, so that most scrolling needs no query. */
const STRETCH = 200;

interface Given {
  view: TableView | undefined;
  marks: RowMarks | undefined;
  rows: IndexRange;
}

/** Gives the mark of a row by its place in the view. Call it while a component is set up. */
export function marksInView(given: () => Given): (row: number) => RowMark {
  const { view, marks, rows } = $derived(given());
  const start = $derived(Math.floor(rows.start / STRETCH) * STRETCH);
  const end = $derived(Math.ceil(rows.end / STRETCH) * STRETCH);
  let placed = $state.raw<{ view: TableView; start: number; rowids: number[] }>();

  $effect(() => {
    if (!view || !marks?.size || isAsStored(view.settings)) return;
    const asked = { view, start };
    let isWanted = true;
    view.storedIndexes({ start, end }).then(
      (rowids) => isWanted && (placed = { ...asked, rowids }),
      // The rows themselves fail alike, and say why.
      () => undefined,
    );
    return () => (isWanted = false);
  });

  return (row) => {
    if (!view || !marks) return undefined;
    if (isAsStored(view.settings)) return marks.get(row);
    return placed?.view === view ? marks.get(placed.rowids[row - placed.start]) : undefined;
  };
}
