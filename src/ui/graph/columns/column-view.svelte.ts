import { SvelteMap, SvelteSet } from "svelte/reactivity";
import type { NodeColumns } from "../../../features/lineage/column-facts.ts";
import type { ColumnPath, ColumnRef } from "../../../features/lineage/column-path.ts";
import { findNode, type NodeId } from "../../../model/workspace.ts";
import type { LiveSession } from "../../base/live.svelte.ts";
import type { ShapeId } from "../drawing/shape.ts";
import { drawersOf, nodesOn, type Drawers, type Leafing } from "./drawers.ts";
import { Latest } from "./latest.svelte.ts";

/** Which nodes of one graph are open, and which column is chosen. While there are none, it does no work. */
export class ColumnView {
  readonly opened = new SvelteSet<NodeId>();
  readonly leafing = new SvelteMap<ShapeId, Leafing>();
  readonly chosen: ColumnRef | undefined;
  readonly path: Latest<ColumnPath>;
  readonly onPath: ReadonlySet<ShapeId> | undefined;
  readonly drawers: Drawers;
  #wanted = $state.raw<ColumnRef>();

  constructor(live: LiveSession) {
    this.chosen = $derived(this.#wanted && findNode(live.workspace, this.#wanted.node) ? this.#wanted : undefined);
    this.path = new Latest(live, () => {
      const { chosen } = this;
      if (!chosen) return undefined;
      return async (signal) =>
        (await import("../../../features/lineage/column-path.ts")).columnPath(live.snapshot, chosen, signal);
    });
    const lists = new Latest(live, () => {
      const ids = [...this.opened];
      if (ids.length === 0) return undefined;
      return async () => {
        const { columnsOf } = await import("../../../features/lineage/column-facts.ts");
        return Promise.all(
          ids.map(async (id): Promise<[NodeId, NodeColumns]> => [id, await columnsOf(live.snapshot, id)]),
        );
      };
    });
    this.onPath = $derived(nodesOn(this.path.value));
    this.drawers = $derived.by(() => {
      const { value = [], failure } = lists;
      const failed = [...this.opened].map((id): [NodeId, NodeColumns] => [id, { columns: [], problem: failure }]);
      const open = failure === undefined ? value.filter(([id]) => this.opened.has(id)) : failed;
      return drawersOf(open, this.path.value, this.leafing);
    });
  }

  choose(column: ColumnRef | undefined): void {
    this.#wanted = column;
  }

  setOpen(id: NodeId, isOpen: boolean): void {
    this.leafing.delete(id);
    if (isOpen) this.opened.add(id);
    else this.opened.delete(id);
  }
}
