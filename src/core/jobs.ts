import { cancellation } from "../engine/errors.ts";
import type { NodeId } from "../model/workspace.ts";
import { Queue } from "./queue.ts";
import { Store } from "./store.ts";

/** What a person sees of a long job: an import, a Source Run, an export. */
export interface Task {
  kind: "import" | "run" | "export" | "trace" | "explain" | "compare" | "verify";
  /** "Reading orders.xlsx" */
  label: string;
  /** From 0 to 1; null where it is not known. */
  fraction: number | null;
  /** In a Source Run, the cell that the engine is on, and those still to come. */
  running?: NodeId;
  queued?: readonly NodeId[];
}

export interface JobRequest extends Pick<Task, "kind" | "label"> {
  /** Cancels just this job. */
  signal?: AbortSignal;
}

export interface TaskControl {
  signal: AbortSignal;
  report(progress: Partial<Task>): void;
}

/** Long jobs take turns, show their progress, and can be cancelled. */
export class Jobs {
  readonly #state = new Store<{ task: Task | null }>({ task: null });
  readonly #queue = new Queue();
  readonly #controllers = new Set<AbortController>();
  readonly #afterEach: (() => Promise<void>) | undefined;

  constructor(afterEach?: () => Promise<void>) {
    this.#afterEach = afterEach;
  }

  get task(): Task | null {
    return this.#state.value.task;
  }

  readonly watch = (listener: (task: Task | null) => void): (() => void) =>
    this.#state.subscribe(({ task }) => listener(task));

  run<T>({ kind, label, signal: own }: JobRequest, job: (control: TaskControl) => Promise<T>): Promise<T> {
    const controller = new AbortController();
    this.#controllers.add(controller);
    const signal = own ? AbortSignal.any([controller.signal, own]) : controller.signal;
    const report = (progress: Partial<Task>): void => {
      if (this.task && this.#controllers.has(controller)) this.#state.update({ task: { ...this.task, ...progress } });
    };
    return this.#queue.run(async () => {
      this.#state.update({ task: { kind, label, fraction: null } });
      try {
        // A run that is cancelled still gives its summary.
        if (signal.aborted && kind !== "run") throw cancellation();
        return await job({ signal, report });
      } finally {
        this.#controllers.delete(controller);
        this.#state.update({ task: null });
        await this.#afterEach?.();
      }
    });
  }

  /** Stops the job in progress and those that wait. */
  async cancel(): Promise<void> {
    for (const controller of this.#controllers) controller.abort();
    await this.#queue.drained();
  }
}
