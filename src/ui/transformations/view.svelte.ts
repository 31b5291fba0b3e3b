import type { NodeId } from "../../model/workspace.ts";
import { LiveSession } from "../base/live.svelte.ts";
import type { Sort } from "./entries.ts";

/** How a person left the list, so that Back finds it the same. */
class ListView {
  query = $state("");
  sort = $state.raw<Sort>();
  /** The row that was opened last, which takes the keyboard again. */
  opened: NodeId | undefined;

  /** Up, down, then the order of the lineage again. */
  sortBy(by: Sort["by"]): void {
    if (this.sort?.by !== by) this.sort = { by, descending: false };
    else this.sort = this.sort.descending ? undefined : { by, descending: true };
  }
}

export function listViewOf(live: LiveSession): ListView {
  return live.keep("list view", () => new ListView());
}
