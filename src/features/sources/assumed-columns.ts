import { dryRun, emptyTables } from "../../core/evaluate.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { tableOf } from "../../model/kinds.ts";
import type { Column } from "../../model/table.ts";
import { findByName, getNode, type Cell, type NodeId } from "../../model/workspace.ts";
import type { InputColumn } from "../../sql/lineage/flow.ts";

/** The columns that nodes would have, worked out on empty stand-in tables. */
export class AssumedColumns {
  readonly #snapshot: Snapshot;
  readonly #base: AssumedColumns | undefined;
  readonly #columns = new Map<NodeId, readonly Column[]>();

  /** Nodes whose columns are not set are as in `base`, or else as they were last built. */
  constructor(snapshot: Snapshot, base?: AssumedColumns) {
    this.#snapshot = snapshot;
    this.#base = base;
  }

  /** The same, but that one node has other columns. */
  with(id: NodeId, columns: readonly Column[]): AssumedColumns {
    const varied = new AssumedColumns(this.#snapshot, this);
    varied.set(id, columns);
    return varied;
  }

  set(id: NodeId, columns: readonly Column[]): void {
    this.#columns.set(id, columns);
  }

  columnsOf(id: NodeId): readonly Column[] | undefined {
    const { workspace, outcomes } = this.#snapshot.analysis;
    return this.#columns.get(id) ?? this.#base?.columnsOf(id) ?? tableOf(getNode(workspace, id), outcomes)?.columns;
  }

  typeOf({ table, column }: InputColumn): string | undefined {
    const node = findByName(this.#snapshot.analysis.workspace, table);
    return node && this.columnsOf(node.id)?.find(({ name }) => name === column)?.type;
  }

  inputColumns(cell: Cell): Column[] {
    return (this.#snapshot.analysis.graph.inputs.get(cell.id) ?? []).flatMap((id) => this.columnsOf(id) ?? []);
  }

  /** The columns that `sql` gives on the cell's inputs, or undefined where it does not bind. */
  async describe(cell: Cell, sql = cell.sql): Promise<Column[] | undefined> {
    const tables = emptyTables(({ id }) => this.columnsOf(id));
    const binding = await dryRun(this.#snapshot, { query: sql === cell.sql ? cell : { ...cell, sql }, tables });
    return binding?.ok ? binding.columns : undefined;
  }
}
