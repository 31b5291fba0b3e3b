import type { Host } from "../../core/host.ts";
import { describeQuery, standIn } from "../../engine/describe-query.ts";
import type { Scope } from "../../engine/scope.ts";
import { localClock } from "../../model/clock.ts";
import type { Analysis } from "../../model/freshness/freshness.ts";
import { tableOf } from "../../model/outcomes.ts";
import type { Column } from "../../model/table.ts";
import { findByName, getNode, type Cell, type NodeId } from "../../model/workspace.ts";
import type { InputColumn } from "../../sql/lineage/flow.ts";
import { checkSingleQuery } from "../../sql/statements/single-query.ts";

/** The columns that nodes would have, worked out on empty stand-in tables. */
export class Rehearsal {
  readonly #host: Host;
  readonly #analysis: Analysis;
  readonly #base: Rehearsal | undefined;
  readonly #columns = new Map<NodeId, readonly Column[]>();

  /** Nodes whose columns are not set are as in `base`, or else as they were last built. */
  constructor(host: Host, analysis: Analysis, base?: Rehearsal) {
    this.#host = host;
    this.#analysis = analysis;
    this.#base = base;
  }

  /** A rehearsal in which one node has other columns. */
  with(id: NodeId, columns: readonly Column[]): Rehearsal {
    const varied = new Rehearsal(this.#host, this.#analysis, this);
    varied.set(id, columns);
    return varied;
  }

  set(id: NodeId, columns: readonly Column[]): void {
    this.#columns.set(id, columns);
  }

  columnsOf(id: NodeId): readonly Column[] | undefined {
    const { workspace, outcomes } = this.#analysis;
    return this.#columns.get(id) ?? this.#base?.columnsOf(id) ?? tableOf(getNode(workspace, id), outcomes)?.columns;
  }

  typeOf({ table, column }: InputColumn): string | undefined {
    const node = findByName(this.#analysis.workspace, table);
    return node && this.columnsOf(node.id)?.find(({ name }) => name === column)?.type;
  }

  inputColumns(cell: Cell): Column[] {
    return (this.#analysis.graph.inputs.get(cell.id) ?? []).flatMap((id) => this.columnsOf(id) ?? []);
  }

  /** The columns that `sql` gives on the cell's inputs, or undefined where it does not bind. */
  async describe(cell: Cell, sql = cell.sql): Promise<Column[] | undefined> {
    const checked = checkSingleQuery(sql);
    if (!checked.ok) return undefined;
    const scope: Scope = { tables: [], parameters: [], clock: localClock(this.#host.now()) };
    for (const id of this.#analysis.graph.inputs.get(cell.id) ?? []) {
      const input = getNode(this.#analysis.workspace, id);
      const columns = this.columnsOf(id);
      const table = columns && standIn(columns);
      if (input.kind === "parameter") scope.parameters.push(input);
      else if (table) scope.tables.push({ name: input.name, table, columns });
    }
    return describeQuery(this.#host.engine, checked.query, scope);
  }
}
