import { build } from "../../core/evaluate.ts";
import type { TaskControl } from "../../core/jobs.ts";
import { storedFiles, withReadingOf, type ReadingJob } from "../../core/reading-job.ts";
import { ReadingPool, type HeldReading } from "../../core/reading-pool.ts";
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
import { valueCount } from "../../model/table.ts";
import type { Cell, NodeId, Source } from "../../model/workspace.ts";

/** A larger source waits for its turn, in which it shows progress and has the memory to itself. */
const MOST_VALUES_AHEAD = 200_000;

/** Tables made from the original files alone, by node. The stored tables are out of its reach. */
export class Rebuilding {
  readonly #snapshot: Snapshot;
  readonly #tables: Tables;
  /** Its own, since the one that other jobs share has bytes that were read earlier, and not hashed. */
  readonly #readings: ReadingPool;
  readonly #shapes = new Map<NodeId, Pick<Built, "columns" | "rowCount">>();
  #ahead: { id: NodeId; built: Promise<Built> } | undefined;

  constructor(snapshot: Snapshot) {
    this.#snapshot = snapshot;
    this.#tables = new Tables(snapshot.engine);
    this.#readings = new ReadingPool(snapshot.reader);
  }

  /** Whether the node was rebuilt, even if its table has been freed since. */
  has(id: NodeId): boolean {
    return this.#shapes.has(id);
  }

  source(source: Source, control: TaskControl): Promise<Built> {
    return this.#ahead?.id === source.id ? this.#ahead.built : this.#read(source, control);
  }

  /** Starts on the source that comes next, so that the reader works while the engine compares. */
  readAhead(source: Source, signal: AbortSignal): void {
    if (valueCount(source.table) > MOST_VALUES_AHEAD) return;
    this.#ahead = { id: source.id, built: this.#read(source, { signal }) };
    // Its fault is heard in its turn.
    this.#ahead.built.catch(() => undefined);
  }

  #read(source: Source, control: Partial<TaskControl>): Promise<Built> {
    const snapshot = this.#snapshot;
    const rebuild = async (job: ReadingJob, held: HeldReading): Promise<Built> => {
      for (const { blob, name, sha256 } of await storedFiles(snapshot, source.files)) {
        if ((await held.copy(sha256, blob, name)).sha256 === sha256) continue;
        throw new Refusal("file-altered", `The stored copy of ${name} does not have the SHA-256 recorded for it.`);
      }
      const { table: info } = await planAgain(snapshot, job, source);
      await loadPlanned(snapshot, job, { ...info, version: source.id }, this.#tables);
      const table = this.#table(source.id);
      this.#shapes.set(source.id, { columns: info.columns, rowCount: info.rowCount });
      return { table, columns: info.columns, rowCount: info.rowCount };
    };
    return withReadingOf(snapshot, source.files, control, rebuild, this.#readings);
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

  async close(): Promise<void> {
    await this.#ahead?.built.catch(() => undefined);
    this.#readings.close();
    await this.keepOnly([]);
  }

  #table(id: NodeId): StoredTable {
    const table = this.#tables.find(id);
    if (!table) throw engineStopped("while it held the rebuilt inputs");
    return table;
  }
}
