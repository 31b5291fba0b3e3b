import { SvelteMap, SvelteSet } from "svelte/reactivity";
import type { NodeColumns } from "../../../features/lineage/column-facts.ts";
import type { ColumnPath, ColumnRef } from "../../../features/lineage/column-path.ts";
import type { Analysis } from "../../../model/freshness/freshness.ts";
import { findNode, type NodeId } from "../../../model/workspace.ts";
import { answerTo, type Answer } from "../../base/answer.svelte.ts";
import type { LiveSession } from "../../base/live.svelte.ts";
import type { ShapeId } from "../drawing/shape.ts";
import { drawersOf, nodesOn, type DrawerPaging, type Drawers } from "./drawers.ts";

const TYPING_PAUSE_MS = 150;

/** Lineage is asked for again after each edit, in a pause, and stays on show meanwhile. */
export const AFTER_EDITS = {
  delayMs: (now: { analysis: Analysis }, before?: { analysis: Analysis }): number =>
    before && before.analysis !== now.analysis ? TYPING_PAUSE_MS : 0,
  keepsLast: true,
};

/** Which nodes of one graph are open, and which column is chosen. While there are none, it does no work. */
export class ColumnView {
  readonly opened = new SvelteSet<NodeId>();
  readonly paging = new SvelteMap<ShapeId, DrawerPaging>();
  readonly chosen: ColumnRef | undefined;
  readonly path: Answer<ColumnPath>;
  readonly onPath: ReadonlySet<ShapeId> | undefined;
  readonly drawers: Drawers;
  #wanted = $state.raw<ColumnRef>();

  constructor(live: LiveSession) {
    this.chosen = $derived(this.#wanted && findNode(live.workspace, this.#wanted.node) ? this.#wanted : undefined);
    this.path = answerTo(
      () => this.chosen && { chosen: this.chosen, analysis: live.analysis },
      async ({ chosen }, signal) =>
        (await import("../../../features/lineage/column-path.ts")).columnPath(live.snapshot, chosen, signal),
      AFTER_EDITS,
    );
    const lists = answerTo(
      () => (this.opened.size > 0 ? { ids: [...this.opened], analysis: live.analysis } : undefined),
      async ({ ids }) => {
        const { columnFacts } = await import("../../../features/lineage/column-facts.ts");
        return Promise.all(
          ids.map(async (id): Promise<[NodeId, NodeColumns]> => [id, await columnFacts(live.snapshot, id)]),
        );
      },
      AFTER_EDITS,
    );
    this.onPath = $derived(nodesOn(this.path.value));
    this.drawers = $derived.by(() => {
      const { value = [], failure } = lists;
      const failed = [...this.opened].map((id): [NodeId, NodeColumns] => [id, { columns: [], problem: failure }]);
      const open = failure === undefined ? value.filter(([id]) => this.opened.has(id)) : failed;
      return drawersOf(open, this.path.value, this.paging);
    });
  }

  choose(column: ColumnRef | undefined): void {
    this.#wanted = column;
  }

  setOpen(id: NodeId, isOpen: boolean): void {
    this.paging.delete(id);
    if (isOpen) this.opened.add(id);
    else this.opened.delete(id);
  }
}
