import { LiveSession } from "../base/live.svelte.ts";

/** Entries taken out of one of the Plan's lists. */
class Removed<Entry> {
  entries = $state.raw<readonly { entry: Entry; at: number }[]>([]);
}

/** They can be put back for as long as the workspace stays open, as a deleted cell can. */
export function removedFrom<Entry>(live: LiveSession, list: string): Removed<Entry> {
  return live.keep(`removed ${list}`, () => new Removed<Entry>());
}
