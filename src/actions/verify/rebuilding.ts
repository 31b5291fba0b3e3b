import { engineStopped } from "../../engine/errors.ts";
import type { Built } from "../../engine/run-query.ts";
import type { Scope } from "../../engine/scope.ts";
import type { StoredTable } from "../../engine/stored-table.ts";
import { Tables } from "../../engine/tables.ts";
import type { Analysis } from "../../model/freshness.ts";
import { Refusal } from "../../model/refusal.ts";
import type { Column } from "../../model/table.ts";
import { getNode, type Cell, type NodeId, type Source } from "../../model/workspace.ts";
import { executeCell } from "../run/execute.ts";
import { withRoom } from "../saving/room.ts";
import type { Session, TaskControl } from "../session.ts";
import { loadPlanned } from "../sources/load.ts";
import { storedFiles, withReading } from "../sources/reader.ts";

/** Tables made from the original files alone, by node. The session's own tables are out of its reach. */
export class Rebuilding {
  readonly #session: Session;
  readonly #analysis: Analysis;
  readonly #tables: Tables;
  readonly #columns = new Map<NodeId, Column[]>();

  constructor(session: Session, analysis: Analysis) {
    this.#session = session;
    this.#analysis = analysis;
    this.#tables = new Tables(session.host.engine);
  }

  /** Whether the node was rebuilt, even if its table has been freed since. */
  has(id: NodeId): boolean {
    return this.#columns.has(id);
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
      const table = this.#table(source.id);
      this.#columns.set(source.id, info.columns);
      return { table, columns: info.columns, rowCount: info.rowCount };
    });
  }

  async cell(cell: Cell, clock: string, signal: AbortSignal): Promise<Built> {
    const scope: Scope = { tables: [], parameters: [], clock };
    for (const id of this.#analysis.graph.inputs.get(cell.id) ?? []) {
      const input = getNode(this.#analysis.workspace, id);
      if (input.kind === "parameter") scope.parameters.push(input);
      else scope.tables.push({ name: input.name, table: this.#table(id), columns: this.#columns.get(id) ?? [] });
    }
    const built = await withRoom(this.#session, signal, () => executeCell(this.#session.host, cell, scope, signal));
    await this.#tables.adopt(cell.id, built.table);
    this.#columns.set(cell.id, built.columns);
    return built;
  }

  /** Frees every table that none of these nodes reads. */
  async keepFor(readers: readonly { id: NodeId }[]): Promise<void> {
    const wanted = readers.flatMap(({ id }) => this.#analysis.graph.inputs.get(id) ?? []);
    await this.#tables.keepOnly(new Set(wanted)).catch(() => undefined);
  }

  #table(id: NodeId): StoredTable {
    const table = this.#tables.find(id);
    if (!table) throw engineStopped("while it held the rebuilt inputs");
    return table;
  }
}
