import { getAbortSignal, untrack } from "svelte";
import { SvelteMap } from "svelte/reactivity";
import { looksOf } from "../../features/looks/looks.ts";
import type { Look } from "../../model/annotations.ts";
import { sameJson } from "../../model/canonical.ts";
import { tableOf } from "../../model/kinds.ts";
import { findNode, type NodeId } from "../../model/workspace.ts";
import { getLiveSession } from "./live.svelte.ts";

export type LookOf = (node: NodeId | undefined, column: string) => Look;

/**
 * Call it while a component is set up. Nothing waits for it: a column has no look until that is known, and keeps its
 * last one while the next is found.
 */
export function watchLooks(given: () => readonly (NodeId | undefined)[]): LookOf {
  const live = getLiveSession();
  const known = live.keep("looks", () => new SvelteMap<NodeId | undefined, [column: string, look: Look][]>());

  async function find(id: NodeId, signal: AbortSignal): Promise<void> {
    const { snapshot } = live;
    const node = findNode(snapshot.workspace, id);
    const table = node && tableOf(node, snapshot.analysis.outcomes);
    const looks = table ? await looksOf(snapshot, id) : [];
    const found = (table?.columns ?? []).flatMap(({ name }, i): [string, Look][] =>
      looks[i].label !== undefined || looks[i].format ? [[name, looks[i]]] : [],
    );
    if (!signal.aborted && !sameJson(found, known.get(id) ?? [])) known.set(id, found);
  }

  $effect.pre(() => {
    void live.analysis;
    const signal = getAbortSignal();
    for (const id of given()) if (id !== undefined) void untrack(() => find(id, signal));
  });
  return (node, column) => known.get(node)?.find(([name]) => name === column)?.[1] ?? {};
}
