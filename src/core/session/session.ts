import { Tables } from "../../engine/tables.ts";
import { dayOf, localClock } from "../../model/clock.ts";
import type { Edit } from "../../model/edits/edit.ts";
import type { Contents } from "../../model/format/format.ts";
import { analyse } from "../../model/freshness/analyse.ts";
import type { Analysis } from "../../model/freshness/freshness.ts";
import { Refusal } from "../../model/refusal.ts";
import type { TableInfo } from "../../model/table.ts";
import type { Workspace } from "../../model/workspace.ts";
import type { WorkspaceStore } from "../../storage/workspace-store.ts";
import type { Host } from "../host.ts";
import { Jobs, type JobRequest, type TaskControl } from "../jobs.ts";
import { Memory } from "../memory.ts";
import type { Snapshot } from "../snapshot.ts";
import { Store, type ReadableStore } from "../store.ts";
import { Access } from "./access.ts";
import { liveTables } from "./assets.ts";
import { heldByFiles } from "./folder-status.ts";
import { PastRuns } from "./past.ts";
import { Saver } from "./saver.ts";
import { reduce, whyReadOnly, type Action, type SessionState } from "./state.ts";

/** One open workspace. Commands change it through `dispatch`, and all that only reads takes its `snapshot`. */
export class Session {
  readonly id: string;
  readonly host: Host;
  readonly tables: Tables;
  readonly saver: Saver;
  readonly access: Access;
  readonly #state: Store<SessionState>;
  readonly #jobs = new Jobs(() => this.dropUnusedTables());
  readonly #pastRuns = new PastRuns();
  #snapshot: Snapshot;
  #closed = false;

  /** Without the workspace's lock, the session is read-only. */
  constructor(host: Host, store: WorkspaceStore, contents: Contents, releaseLock: (() => void) | undefined) {
    this.id = store.id;
    this.host = host;
    this.tables = new Tables(host.engine);
    this.#state = new Store<SessionState>({
      ...contents,
      today: dayOf(localClock(host.now())),
      task: null,
      save: { state: "saved" },
      readOnly: !releaseLock,
      elsewhere: "open",
      drafts: new Map(),
      undo: [],
      redo: [],
    });
    this.#snapshot = this.#firstSnapshot();
    this.#jobs.watch((task) => this.dispatch({ kind: "status", task }));
    this.saver = new Saver(this, store);
    this.access = new Access(this, store, releaseLock);
  }

  get state(): ReadableStore<SessionState> {
    return this.#state;
  }

  get workspace(): Workspace {
    return this.#state.value.workspace;
  }

  get analysis(): Analysis {
    return this.snapshot.analysis;
  }

  /** The same object for as long as nothing in it has changed. */
  get snapshot(): Snapshot {
    const { workspace, outcomes, today, runs, folder } = this.#state.value;
    const last = this.#snapshot;
    const unreadable = folder?.unreadable.length ? heldByFiles(folder.unreadable) : null;
    const analysis = analyse(workspace, outcomes, today, last.analysis, unreadable);
    if (analysis !== last.analysis || runs !== last.runs) this.#snapshot = { ...last, workspace, analysis, runs };
    return this.#snapshot;
  }

  dispatch(action: Action): void {
    const changes = reduce(this.#state.value, action);
    if (changes) this.#state.update(changes);
  }

  /** A person's edit. It takes effect at once, even during a run. `files` are the originals that it brings in, by SHA-256. */
  edit(edit: Edit, files: ReadonlyMap<string, Blob> = new Map()): void {
    this.assertWritable();
    for (const [sha256, blob] of files) this.saver.hold(`file/${sha256}`, blob);
    this.dispatch({ kind: "edit", edit });
  }

  /** Notices a change of date. */
  tick(): void {
    const today = dayOf(localClock(this.host.now()));
    if (today !== this.#state.value.today) this.dispatch({ kind: "status", today });
  }

  get isOpen(): boolean {
    return !this.#closed;
  }

  assertOpen(): void {
    if (this.#closed) throw new Refusal("closed", `${this.workspace.name} is no longer open.`);
  }

  assertWritable(): void {
    this.assertOpen();
    const { readOnly, elsewhere } = this.#state.value;
    if (readOnly) throw new Refusal("read-only", whyReadOnly(this.workspace.name, elsewhere));
  }

  /** A long job that may change the workspace. Tables that it leaves unused are dropped. */
  work<T>(request: JobRequest, job: (control: TaskControl) => Promise<T>): Promise<T> {
    return this.#jobs.run(request, job);
  }

  async dropUnusedTables(): Promise<void> {
    await this.tables.keepOnly(new Set(this.#tablesInUse().keys())).catch(() => undefined);
  }

  /** Stops the job in progress and those that wait. */
  cancel(): Promise<void> {
    return this.#jobs.cancel();
  }

  /** Drops what is not saved, so wait for `saver.saved()` first. */
  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([this.cancel(), this.#pastRuns.close()]);
    await this.saver.stop();
    await this.access.close();
    await this.tables.keepOnly(new Set()).catch(() => undefined);
  }

  #tablesInUse(): Map<string, TableInfo> {
    return new Map([...this.saver.awaitedTables(), ...liveTables(this.#state.value)]);
  }

  #firstSnapshot(): Snapshot {
    const { host, tables } = this;
    const { workspace, outcomes, today, runs } = this.#state.value;
    const readAsset: Snapshot["readAsset"] = (asset) => this.saver.read(asset);
    const latest = (): Snapshot => (this.tick(), this.snapshot);
    return {
      workspace,
      analysis: analyse(workspace, outcomes, today),
      runs,
      engine: host.engine,
      reader: host.reader,
      drawLineage: (analysis, only) => host.drawLineage(analysis, only),
      drawPng: (svg, width, height) => host.drawPng(svg, width, height),
      gzipApart: host.gzipApart,
      now: () => host.now(),
      tables,
      memory: new Memory(host.engine, {
        held: () => [
          ...Array.from(this.#tablesInUse().values(), (info) => ({ tables, info })),
          ...this.#pastRuns.held(),
        ],
        catchUp: (signal) => this.saver.catchUp(signal),
        readAsset,
      }),
      observer: {
        ondamaged: (cache) => this.saver.forget(cache),
        onrebuilt: () => this.saver.tablesChanged(),
        onlost: (node, result) => {
          if (this.#state.value.outcomes[node]?.result !== result) return;
          this.dispatch({ kind: "outcome", node, changes: { result: undefined } });
        },
      },
      readAsset,
      latest,
      present: latest,
      openPast: (runId) => (this.assertOpen(), this.#pastRuns.open(this.snapshot, runId)),
      job: (request, job) => this.work(request, (control) => job(latest(), control)),
      isBusy: () => this.#jobs.task !== null,
      isReadOnly: () => this.#state.value.readOnly,
    };
  }
}
