import { executeCell } from "../../core/evaluate.ts";
import { loadPlanned } from "../../core/load-source.ts";
import { withRoom } from "../../core/memory.ts";
import { storedFiles, withReading } from "../../core/reading-job.ts";
import type { Session, TaskControl } from "../../core/session/session.ts";
import type { Built } from "../../engine/build-table.ts";
import { engineStopped } from "../../engine/errors.ts";
import type { Scope } from "../../engine/scope.ts";
import type { StoredTable } from "../../engine/stored-table.ts";
import { Tables } from "../../engine/tables.ts";
import type { Analysis } from "../../model/freshness/freshness.ts";
import { Refusal } from "../../model/refusal.ts";
import type { Column } from "../../model/table.ts";
import { getNode, type Cell, type NodeId, type Source } from "../../model/workspace.ts";

/** Tables made from the original files alone, by node. The session's own tables are out of its reach. */
export class Rebuilding {
  readonly #session: Session;
  readonly #analysis: Analysis;
  readonly #tables: Tables;
  readonly #shapes = new Map<NodeId, { columns: Column[]; rowCount: number }>();

  constructor(session: Session, analysis: Analysis) {
    this.#session = session;
    this.#analysis = analysis;
    this.#tables = new Tables(session.host.engine);
  }

  /** Whether the node was rebuilt, even if its table has been freed since. */
  has(id: NodeId): boolean {
    return this.#shapes.has(id);
  }

  source(source: Source, control: TaskControl): Promise<Built> {
    const session = this.#session;
    return withReading(session, control, async (job) => {
      const files = await storedFiles(session, source.files);
      for (const { blob, name, sha256 } of files) {
        if ((await job.reading.snapshot(blob, name)).sha256 === sha256) continue;
        throw new Refusal("file-altered", `The stored copy of ${name} does not have the SHA-256 recorded for it.`);
      }
      const { table: info } = await job.reading.plan(files, source.recipe);
      await loadPlanned(session, job, { ...info, version: source.id }, this.#tables);
      const table = this.table(source.id);
      this.#shapes.set(source.id, { columns: info.columns, rowCount: info.rowCount });
      return { table, columns: info.columns, rowCount: info.rowCount };
    });
  }

  scope(inputs: readonly NodeId[], clock: string): Scope {
    const scope: Scope = { tables: [], parameters: [], clock };
    for (const id of inputs) {
      const input = getNode(this.#analysis.workspace, id);
      if (input.kind === "parameter") scope.parameters.push(input);
      else scope.tables.push({ name: input.name, table: this.table(id), columns: this.#shapes.get(id)?.columns ?? [] });
    }
    return scope;
  }

  async cell(cell: Cell, clock: string, signal: AbortSignal): Promise<Built> {
    const scope = this.scope(this.#analysis.graph.inputs.get(cell.id) ?? [], clock);
    const built = await withRoom(this.#session, signal, () => executeCell(this.#session.host, cell, scope, signal));
    await this.#tables.adopt(cell.id, built.table);
    this.#shapes.set(cell.id, { columns: built.columns, rowCount: built.rowCount });
    return built;
  }

  /** The analysis with the rebuilt tables' columns and row counts in place of the recorded ones. */
  analysis(): Analysis {
    const { workspace } = this.#analysis;
    const nodes = workspace.nodes.map((node) =>
      node.kind === "source" ? { ...node, table: { ...node.table, ...this.#shapes.get(node.id) } } : node,
    );
    const outcomes = { ...this.#analysis.outcomes };
    for (const [id, shape] of this.#shapes) {
      const result = outcomes[id]?.result;
      if (result) outcomes[id] = { ...outcomes[id], result: { ...result, table: { ...result.table, ...shape } } };
    }
    return { ...this.#analysis, workspace: { ...workspace, nodes }, outcomes };
  }

  /** Frees the tables of all other nodes. */
  async keepOnly(wanted: readonly NodeId[]): Promise<void> {
    await this.#tables.keepOnly(new Set(wanted)).catch(() => undefined);
  }

  table(id: NodeId): StoredTable {
    const table = this.#tables.find(id);
    if (!table) throw engineStopped("while it held the rebuilt inputs");
    return table;
  }
}
