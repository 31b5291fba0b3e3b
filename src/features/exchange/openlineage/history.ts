import { runLabel } from "../../../model/history/kept.ts";
import type { CellRun, CheckRun, SourceRun } from "../../../model/history/runs.ts";
import { sameReading, type SourceRecord } from "../../../model/history/source-records.ts";
import { paced } from "../../../model/pace.ts";
import type { TableInfo } from "../../../model/table.ts";
import type { NodeId } from "../../../model/workspace.ts";
import type { ColumnFlow } from "../../../sql/lineage/flow.ts";
import { foldName } from "../../../sql/names.ts";
import { eventPair, uuidFor, type Identity } from "./events.ts";
import { KnownTables, type Reads, type TableRead } from "./inputs.ts";
import { cellJob, checksJob, renameJob, sourceJob, sourceRunJob, type JobRun } from "./jobs.ts";
import type { RunEvent } from "./spec.ts";
import { timeline, type Period } from "./steps.ts";

/** How the columns of `result` came from what the SQL read in that run. Empty where that cannot be told. */
export type FindFlows = (sql: string, reads: Reads, result: TableInfo, clock: string) => Promise<ColumnFlow[]>;

/** Turns run records into events. It takes them oldest first, and an event never depends on a later record's work. */
export class EventHistory {
  readonly notCarried = new Set<string>();
  readonly #events: RunEvent[] = [];
  readonly #namespace: string;
  readonly #findFlows: FindFlows;
  readonly #known = new KnownTables();
  readonly #nodeNames = new Set<string>();
  /** The column names that have been left out so far, folded. */
  readonly #withheld = new Set<string>();
  /** How the events so far have last written each node's table. */
  readonly #written = new Map<NodeId, { name: string; source?: SourceRecord }>();
  #parent: Identity | undefined;

  constructor(namespace: string, findFlows: FindFlows) {
    this.#namespace = namespace;
    this.#findFlows = findFlows;
  }

  /** Oldest first, also where the computer's clock was put back between runs. */
  get events(): RunEvent[] {
    // The times are all in UTC and of one length, so they sort as text.
    return this.#events.toSorted(({ eventTime: a }, { eventTime: b }) => (a < b ? -1 : Number(a > b)));
  }

  async add(run: SourceRun): Promise<void> {
    this.#known.takeIn(run);
    if (run.goneBefore) this.notCarried.add("Old runs whose records have gone are in no event.");
    const named = [...run.cells, ...run.cells.flatMap(({ inputs }) => inputs), ...(run.checks ?? [])];
    for (const { name } of named) this.#nodeNames.add(name);
    const times = timeline(run);
    if (!times) return void this.notCarried.add(`${runLabel(run)} is left out, because its record has no valid time.`);

    this.#parent = run.checksOnly ? undefined : await this.#identity(run.id, this.#ownName("source_run"));
    const pair = this.#parent && eventPair(sourceRunJob(run), this.#parent, times);
    if (pair) this.#events.push(pair[0]);
    for await (const [at, step] of paced(times.steps.entries())) {
      if ("cell" in step) await this.#addCell(step.cell, step, run.clock);
      else await this.#addChecks(`${run.id}/checks/${at}`, step.checks, step);
    }
    if (pair) this.#events.push(pair[1]);
  }

  async #addCell(cell: CellRun, period: Period, clock: string): Promise<void> {
    const { id, node, name, sql, outcome } = cell;
    const reads = this.#known.readsOf(cell);
    for (const table of reads.tables) await this.#introduce(table, id, period.start);
    if (outcome.kind !== "succeeded") return this.#emit(cellJob(this.#namespace, cell, reads), id, name, period);
    const { version, rowCount } = outcome.table;
    const table = this.#known.table({ node, name, version });
    const flows = await this.#findFlows(sql, reads, outcome.table, clock);
    this.#written.set(node, { name });
    this.#noteUnknown(name, flows);
    for (const column of table.withheld?.keys() ?? []) this.#withheld.add(foldName(column));
    if (table.withheld?.size)
      this.notCarried.add(`${name}: columns whose names may be values of the data go by their number.`);
    await this.#emit(cellJob(this.#namespace, cell, reads, { table, flows, rowCount }), id, name, period);
  }

  async #addChecks(id: string, checks: CheckRun[], period: Period): Promise<void> {
    const table = this.#known.table(checks[0]);
    // Marquez tells jobs apart by their parent too, so a source's job appears only under a Source Run.
    if (this.#parent) await this.#introduce(table, id, period.start);
    const job = checksJob(this.#namespace, table, checks, { withFiles: !this.#parent, withheld: this.#withheld });
    await this.#emit(job, id, this.#ownName(`${table.name}.checks`), period);
  }

  /** Sees to it that some job has written the table, under this name, before the run `reader` reads it. */
  async #introduce(table: TableRead, reader: string, time: number): Promise<void> {
    const { node, name, version, columns, source } = table;
    const last = this.#written.get(node);
    const emit = (job: JobRun, jobName: string): Promise<void> => {
      this.#written.set(node, { name, source });
      return this.#emit(job, `${reader}/input/${node}`, jobName, { start: time, end: time });
    };
    if (!columns) {
      if (version) this.notCarried.add(`${name}: some runs read a version of it whose making is not in the history.`);
    } else if (source) {
      if (last?.name !== name || !sameReading(source, last.source)) {
        await emit(sourceJob(this.#namespace, table, source), name);
      }
    } else if (last && last.name !== name) {
      await emit(renameJob(this.#namespace, table, last.name), this.#ownName(`${name}.renamed`));
    }
  }

  #noteUnknown(cell: string, flows: readonly ColumnFlow[]): void {
    const unknown = flows.filter(({ from }) => from === null).map(({ column }) => column);
    if (flows.length > 0 && unknown.length === 0) return;
    const columns = unknown.length === flows.length ? "its columns" : unknown.join(", ");
    this.notCarried.add(`${cell}: the lineage of ${columns} is left out of the runs in which it is not known.`);
  }

  async #emit(job: JobRun, id: string, name: string, period: Period): Promise<void> {
    this.#events.push(...eventPair(job, await this.#identity(id, name), period, this.#parent));
  }

  async #identity(id: string, name: string): Promise<Identity> {
    return { runId: await uuidFor(id), namespace: this.#namespace, name };
  }

  /** A name for a job that is no cell and no source, and so must not take one of theirs. */
  #ownName(wanted: string): string {
    return this.#nodeNames.has(wanted) ? this.#ownName(`${wanted}_`) : wanted;
  }
}
