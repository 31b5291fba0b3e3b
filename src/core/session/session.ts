import { cancellation } from "../../engine/errors.ts";
import { Tables } from "../../engine/tables.ts";
import { dayOf, localClock } from "../../model/clock.ts";
import { applyEdit, type Edit } from "../../model/edits/edit.ts";
import { droppedSteps, keptSteps, stepBack } from "../../model/edits/undo.ts";
import type { Contents } from "../../model/format/format.ts";
import { analyse } from "../../model/freshness/analyse.ts";
import type { Analysis } from "../../model/freshness/freshness.ts";
import { notKept, runLabel, type KeptRun } from "../../model/history/kept.ts";
import type { Outcome } from "../../model/outcomes.ts";
import { Refusal } from "../../model/refusal.ts";
import type { NodeId, Workspace } from "../../model/workspace.ts";
import type { WorkspaceStore } from "../../storage/workspace-store.ts";
import type { Host } from "../host.ts";
import { Queue } from "../queue.ts";
import { Store } from "../store.ts";
import { Access } from "./access.ts";
import { liveTables } from "./assets.ts";
import { whyReadOnly } from "./elsewhere.ts";
import { Saver } from "./saver.ts";
import type { SessionState, Task } from "./state.ts";

export interface TaskControl {
  signal: AbortSignal;
  report(progress: Partial<Task>): void;
}

/** What makes a session the view of a past run. */
export interface PastOf {
  live: Session;
  run: KeptRun;
}

/** One open workspace: its state, its tables in the engine and its saving. The actions are functions of it. */
export class Session {
  readonly id: string;
  readonly host: Host;
  readonly state: Store<SessionState>;
  readonly tables: Tables;
  readonly saver: Saver;
  readonly access: Access;
  /** Present where this session shows a past run of another. */
  readonly past: PastOf | undefined;
  /** Sessions that borrow from this one, and so close with it. */
  readonly borrowers = new Set<Session>();
  readonly #tasks = new Queue();
  readonly #controllers = new Set<AbortController>();
  #analysis: Analysis | undefined;
  #closed = false;

  /** Without the workspace's lock, the session is read-only. */
  constructor(
    host: Host,
    store: WorkspaceStore,
    contents: Contents,
    releaseLock: (() => void) | undefined,
    past?: PastOf,
  ) {
    this.id = store.id;
    this.past = past;
    past?.live.borrowers.add(this);
    this.host = host;
    this.state = new Store<SessionState>({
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
    this.tables = new Tables(host.engine, past?.live.tables);
    this.saver = new Saver(this, store);
    this.access = new Access(this, store, releaseLock);
  }

  get workspace(): Workspace {
    return this.state.value.workspace;
  }

  /** The same object for as long as nothing that it derives from has changed. */
  get analysis(): Analysis {
    const { workspace, outcomes, today } = this.state.value;
    return (this.#analysis = analyse(workspace, outcomes, today, this.#analysis));
  }

  /** Notices a change of date. */
  tick(): void {
    const today = dayOf(localClock(this.host.now()));
    if (today !== this.state.value.today) this.state.update({ today });
  }

  assertOpen(): void {
    if (this.#closed) throw new Refusal("closed", `${this.workspace.name} is no longer open.`);
  }

  assertWritable(): void {
    this.assertOpen();
    if (this.past) throw new Refusal("read-only", `${runLabel(this.past.run)} is history, and cannot be changed.`);
    if (!this.state.value.readOnly) return;
    throw new Refusal("read-only", whyReadOnly(this.workspace.name, this.state.value.elsewhere));
  }

  /** Takes effect at once, even during a run. `files` are the originals that the edit brings in, by SHA-256. */
  edit(edit: Edit, files: ReadonlyMap<string, Blob> = new Map()): void {
    this.assertWritable();
    const workspace = applyEdit(this.workspace, edit);
    for (const [sha256, blob] of files) this.saver.hold(`file/${sha256}`, blob);
    if (workspace === this.workspace) return;
    const step = stepBack(this.workspace, edit, workspace);
    const { undo, redo } = this.state.value;
    this.state.update({ workspace, ...(step && { undo: keptSteps([...undo, step]), redo: droppedSteps(redo) }) });
  }

  recordOutcome(id: NodeId, changes: Outcome): void {
    const { outcomes } = this.state.value;
    this.state.update({ outcomes: { ...outcomes, [id]: { ...outcomes[id], ...changes } } });
  }

  /** An original file's bytes. */
  async file({ sha256, name }: { sha256: string; name: string }): Promise<Blob> {
    const blob = await this.saver.read(`file/${sha256}`);
    if (blob instanceof Blob) return blob;
    if (
      this.past &&
      !this.past.live.state.value.runs.some(({ id, snapshot }) => snapshot && id === this.past?.run.id)
    ) {
      throw notKept(this.past.run);
    }
    throw new Refusal("file-gone", `The stored copy of ${name} is gone. Give its source the file again.`);
  }

  /** Long jobs take turns, show their progress, and can be cancelled. Tables that a job leaves unused are dropped. */
  work<T>(task: Pick<Task, "kind" | "label">, job: (control: TaskControl) => Promise<T>): Promise<T> {
    const controller = new AbortController();
    this.#controllers.add(controller);
    const report = (progress: Partial<Task>): void => {
      const current = this.state.value.task;
      if (current && this.#controllers.has(controller)) this.state.update({ task: { ...current, ...progress } });
    };
    return this.#tasks.run(async () => {
      this.state.update({ task: { ...task, fraction: null } });
      try {
        // A run that is cancelled still gives its summary.
        if (controller.signal.aborted && task.kind !== "run") throw cancellation();
        return await job({ signal: controller.signal, report });
      } finally {
        this.#controllers.delete(controller);
        this.state.update({ task: null });
        await this.dropUnusedTables();
      }
    });
  }

  async dropUnusedTables(): Promise<void> {
    const used = [...liveTables(this.state.value).keys(), ...this.saver.awaitedTables().keys()];
    await this.tables.keepOnly(new Set(used)).catch(() => undefined);
  }

  /** Stops the job in progress and those that wait. */
  async cancel(): Promise<void> {
    for (const controller of this.#controllers) controller.abort();
    await this.#tasks.drained();
  }

  /** Drops what is not saved, so wait for `saver.saved()` first. */
  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([this.cancel(), ...Array.from(this.borrowers, (borrower) => borrower.close())]);
    await this.saver.stop();
    await this.access.close();
    await (this.past ? this.tables.close() : this.tables.keepOnly(new Set())).catch(() => undefined);
    this.past?.live.borrowers.delete(this);
  }
}
