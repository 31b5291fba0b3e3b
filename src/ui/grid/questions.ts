import ChartCandlestick from "@lucide/svelte/icons/chart-candlestick";
import Footprints from "@lucide/svelte/icons/footprints";
import Route from "@lucide/svelte/icons/route";
import type { Viewable } from "../../core/viewable.ts";
import { Refusal } from "../../model/refusal.ts";
import { findNode } from "../../model/workspace.ts";
import type { LiveSession } from "../base/live.svelte.ts";
import { attempt } from "../base/messages.svelte.ts";
import { overlays } from "../base/overlays.svelte.ts";
import type { GridControl } from "./control.svelte.ts";
import type { GridCell } from "./selection.ts";

export const QUESTIONS = {
  trace: { label: "Where did this come from?", icon: Route },
  follow: { label: "Where did this go?", icon: Footprints },
  explain: { label: "Why did this change?", icon: ChartCandlestick },
};
type Question = keyof typeof QUESTIONS;

/** What can be asked about a value of this column, the likeliest first. */
export function questionsAbout(
  { workspace, past }: LiveSession,
  { node, excerpt }: Viewable,
  column: number,
): Question[] {
  const id = node ?? excerpt?.node;
  if (id === undefined) return [];
  const back: Question[] = excerpt && excerpt.ownColumns[column] === undefined ? [] : ["trace"];
  const why: Question[] = back.length > 0 && !past ? ["explain"] : [];
  if (findNode(workspace, id)?.kind !== "source") return [...back, ...why];
  return excerpt ? ["follow", ...back, ...why] : [...back, "follow", ...why];
}

/** `place` counts in the view, which may be sorted, filtered and only some of the node's rows. */
export function ask(kind: Question, control: GridControl, { node: own, excerpt }: Viewable, place: GridCell): void {
  const { row: shown, column: index } = place;
  void attempt(async () => {
    const stored = await control.view.storedIndex(shown);
    const node = own ?? excerpt?.node;
    const row = excerpt ? await excerpt.ownRow(stored) : stored;
    if (node === undefined || row === undefined) {
      throw new Refusal("no-row", "The join found no row here, so there is none to trace. Choose another row.");
    }
    const column = excerpt?.ownColumns[index] ?? index;
    overlays.open(kind, { node, row, column }, control.element);
  });
}
