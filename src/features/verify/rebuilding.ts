import { build } from "../../core/evaluate.ts";
import type { TaskControl } from "../../core/jobs.ts";
import { storedFiles, withReading } from "../../core/reading-job.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { loadPlanned, planAgain } from "../../core/source-table.ts";
import type { Built } from "../../engine/build-table.ts";
import { engineStopped } from "../../engine/errors.ts";
import type { ScopeTable } from "../../engine/scope.ts";
import type { StoredTable } from "../../engine/stored-table.ts";
import { Tables } from "../../engine/tables.ts";
import { analyse } from "../../model/freshness/analyse.ts";
import type { Analysis } from "../../model/freshness/freshness.ts";
import type { TableNode } from "../../model/kinds.ts";
import { Refusal } from "../../model/refusal.ts";
import type { Cell, NodeId, Source } from "../../model/workspace.ts";

/** Tables made from the original files alone, by node. The stored tables are out of its reach. */
export class Rebuilding {
  readonly #snapshot: Snapshot;
  readonly #tables: Tables;
  readonly #shapes = new Map<NodeId, Pick<Built, "columns" | "rowCount">>();

  constructor(snapshot: Snapshot) {
    this.#snapshot = snapshot;
    this.#tables = new Tables(snapshot.engine);
  }

  /** Whether the node was rebuilt, even if its table has been freed since. */
  has(id: NodeId): boolean {
    return this.#shapes.has(id);
  }

  source(source: Source, control: TaskControl): Promise<Built> {
    const snapshot = this.#snapshot;
    return withReading(snapshot, control, async (job) => {
      for (const { blob, name, sha256 } of await storedFiles(snapshot, source.files)) {
        if ((await job.reading.copy(blob, name)).sha256 === sha256) continue;
        throw new Refusal("file-altered", `The stored copy of ${name} does not have the SHA-256 recorded for it.`);
      }
      const { table: info } = await planAgain(snapshot, job, source);
      await loadPlanned(snapshot, job, { ...info, version: source.id }, this.#tables);
      const table = this.#table(source.id);
      this.#shapes.set(source.id, { columns: info.columns, rowCount: info.rowCount });
      return { table, columns: info.columns, rowCount: info.rowCount };
    });
  }

  readonly tables = async ({ id }: TableNode): Promise<ScopeTable> => ({
    table: this.#table(id),
    columns: this.#shapes.get(id)?.columns ?? [],
  });

  async cell(cell: Cell, clock: string, signal: AbortSignal): Promise<Built> {
    const built = await build(this.#snapshot, { query: cell, tables: this.tables, clock, signal });
    await this.#tables.adopt(cell.id, built.table);
    this.#shapes.set(cell.id, { columns: built.columns, rowCount: built.rowCount });
    return built;
  }

  /** Of the workspace on that day, with the rebuilt tables' columns and row counts in place of the recorded ones. */
  analysis(today: string): Analysis {
    const { workspace, analysis } = this.#snapshot;
    const nodes = workspace.nodes.map((node) =>
      node.kind === "source" ? { ...node, table: { ...node.table, ...this.#shapes.get(node.id) } } : node,
    );
    const outcomes = { ...analysis.outcomes };
    for (const [id, shape] of this.#shapes) {
      const result = outcomes[id]?.result;
      if (result) outcomes[id] = { ...outcomes[id], result: { ...result, table: { ...result.table, ...shape } } };
    }
    return analyse({ ...workspace, nodes }, outcomes, today, analysis);
  }

  /** Frees the tables of all other nodes. */
  async keepOnly(wanted: readonly NodeId[]): Promise<void> {
    await this.#tables.keepOnly(new Set(wanted)).catch(() => undefined);
  }

  #table(id: NodeId): StoredTable {
    const table = this.#tables.find(id);
    if (!table) throw engineStopped("while it held the rebuilt inputs");
    return table;
  }
}
