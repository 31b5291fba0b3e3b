import ChartCandlestick from "@lucide/svelte/icons/chart-candlestick";
import Diff from "@lucide/svelte/icons/diff";
import Footprints from "@lucide/svelte/icons/footprints";
import Route from "@lucide/svelte/icons/route";
import Split from "@lucide/svelte/icons/split";
import type { Viewable } from "../../core/viewable.ts";
import { valueBefore } from "../../features/breakdown/value-before.ts";
import type { ValuePlace } from "../../features/trace/show.ts";
import { tableOf } from "../../model/kinds.ts";
import { Refusal } from "../../model/refusal.ts";
import { isNumericType } from "../../model/table.ts";
import { findNode, type NodeId } from "../../model/workspace.ts";
import type { LiveSession } from "../base/live.svelte.ts";
import { attempt } from "../base/messages.svelte.ts";
import { overlays } from "../base/overlays.svelte.ts";
import type { GridControl } from "./control.svelte.ts";
import { cellCount, cornersOf, type GridCell } from "./selection.ts";

export const QUESTIONS = {
  trace: { label: "Where did this come from?", icon: Route },
  follow: { label: "Where did this go?", icon: Footprints },
  explain: { label: "Why did this change?", icon: ChartCandlestick },
  breakdown: { label: "Break down", icon: Split },
  against: { label: "Why does this differ from…", icon: Diff },
  difference: { label: "Why do these differ?", icon: Diff },
};
export type Question = keyof typeof QUESTIONS;

/** A number in a cell has parts. One in a source is a row of its file already. */
export function hasParts({ workspace, analysis }: LiveSession, id: NodeId, column: number | undefined): boolean {
  const node = findNode(workspace, id);
  if (!node || node.kind === "source" || column === undefined) return false;
  return isNumericType(tableOf(node, analysis.outcomes)?.columns[column]?.type ?? "");
}

export function placeBefore({ workspace, analysis }: LiveSession, place: ValuePlace): ValuePlace | undefined {
  const node = findNode(workspace, place.node);
  return valueBefore((node && tableOf(node, analysis.outcomes)?.columns) ?? [], place);
}

export function openQuestion(live: LiveSession, kind: Question, place: ValuePlace, from?: Element | null): void {
  if (kind !== "breakdown" && kind !== "against" && kind !== "difference") return overlays.open(kind, place, from);
  const before = kind === "breakdown" ? undefined : placeBefore(live, place);
  overlays.open("split", { places: before ? [before, place] : [place], isDifference: kind !== "breakdown" }, from);
}

/** Whether the selected values are just two, and both have parts. */
export function isPairSelected(live: LiveSession, { area }: GridControl, { node }: Viewable): boolean {
  if (!area || node === undefined || cellCount(area) !== 2) return false;
  return cornersOf(area).every(({ column }) => hasParts(live, node, column));
}

/** What can be asked about a value of this column, the likeliest first. */
export function questionsAbout(
  live: LiveSession,
  control: GridControl,
  viewable: Viewable,
  column: number,
): Question[] {
  const [{ workspace, past }, { node, excerpt }] = [live, viewable];
  const id = node ?? excerpt?.node;
  if (id === undefined) return [];
  const back: Question[] = excerpt && excerpt.ownColumns[column] === undefined ? [] : ["trace"];
  const why: Question[] = back.length > 0 && !past ? ["explain"] : [];
  if (hasParts(live, id, excerpt ? excerpt.ownColumns[column] : column)) {
    const differ: Question[] = excerpt ? [] : [isPairSelected(live, control, viewable) ? "difference" : "against"];
    return [...back, "breakdown", ...differ, ...why];
  }
  if (findNode(workspace, id)?.kind !== "source") return [...back, ...why];
  return excerpt ? ["follow", ...back, ...why] : [...back, "follow", ...why];
}

/** `cell` counts in the view, which may be sorted, filtered and only some of the node's rows. */
async function placeOf(control: GridControl, { node: own, excerpt }: Viewable, cell: GridCell): Promise<ValuePlace> {
  const stored = await control.view.storedIndex(cell.row);
  const node = own ?? excerpt?.node;
  const row = excerpt ? await excerpt.ownRow(stored) : stored;
  if (node === undefined || row === undefined) {
    throw new Refusal("no-row", "The join found no row here, so there is none to trace. Choose another row.");
  }
  return { node, row, column: excerpt?.ownColumns[cell.column] ?? cell.column };
}

/** `cell` counts in the view. So does the row before it. */
export function ask(live: LiveSession, kind: Question, control: GridControl, viewable: Viewable, cell: GridCell): void {
  const { area, element } = control;
  void attempt(async () => {
    if (kind !== "against" && kind !== "difference")
      return openQuestion(live, kind, await placeOf(control, viewable, cell), element);
    const before = valueBefore(viewable.info.columns, cell);
    const cells = kind === "difference" && area ? cornersOf(area) : before ? [before, cell] : [cell];
    const places = await Promise.all(cells.map((each) => placeOf(control, viewable, each)));
    overlays.open("split", { places, isDifference: true }, element);
  });
}
