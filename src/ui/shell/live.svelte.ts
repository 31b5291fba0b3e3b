import { createContext } from "svelte";
import { subscribePaced } from "../../core/session/paced.ts";
import type { Session } from "../../core/session/session.ts";
import type { Draft, Elsewhere, SaveStatus, Task } from "../../core/session/state.ts";
import type { Desk, WorkspaceEntry } from "../../features/workspaces/desk.ts";
import { nextStep } from "../../model/edits/undo.ts";
import type { Analysis } from "../../model/freshness/freshness.ts";
import type { SourceRun } from "../../model/history/runs.ts";
import type { Workspace } from "../../model/workspace.ts";

/** A reactive face on a session. Each part is its own signal, so a change of `task` leaves readers of `analysis` alone. */
export class LiveSession {
  readonly session: Session;
  readonly stop: () => void;
  #analysis: Analysis;
  #workspace: Workspace;
  #runs = $state.raw<readonly SourceRun[]>([]);
  #task = $state.raw<Task | null>(null);
  #save = $state.raw<SaveStatus>({ state: "saved" });
  #readOnly = $state.raw(false);
  #elsewhere = $state.raw<Elsewhere>("open");
  #drafts: ReadonlyMap<string, Draft>;
  #nextUndo = $state.raw<string>();
  #nextRedo = $state.raw<string>();

  constructor(session: Session) {
    this.session = session;
    this.#analysis = $state.raw(session.analysis);
    this.#workspace = $state.raw(session.workspace);
    this.#drafts = $state.raw(session.state.value.drafts);
    this.stop = subscribePaced(session.state, (state) => {
      const { workspace, runs, task, save, readOnly, elsewhere, drafts, undo, redo } = state;
      this.#analysis = session.analysis;
      this.#workspace = workspace;
      this.#runs = runs;
      this.#task = task;
      this.#save = save;
      this.#readOnly = readOnly;
      this.#elsewhere = elsewhere;
      this.#drafts = drafts;
      this.#nextUndo = undo.at(-1)?.label;
      this.#nextRedo = nextStep(redo)?.label;
    });
  }

  get analysis(): Analysis {
    return this.#analysis;
  }

  get workspace(): Workspace {
    return this.#workspace;
  }

  get runs(): readonly SourceRun[] {
    return this.#runs;
  }

  get task(): Task | null {
    return this.#task;
  }

  get save(): SaveStatus {
    return this.#save;
  }

  get readOnly(): boolean {
    return this.#readOnly;
  }

  get elsewhere(): Elsewhere {
    return this.#elsewhere;
  }

  get drafts(): ReadonlyMap<string, Draft> {
    return this.#drafts;
  }

  /** "deleting orders" */
  get nextUndo(): string | undefined {
    return this.#nextUndo;
  }

  get nextRedo(): string | undefined {
    return this.#nextRedo;
  }
}

/** A reactive face on the desk. `open` is replaced whenever another workspace is opened. */
export class LiveDesk {
  readonly desk: Desk;
  readonly #unsubscribe: () => void;
  #open: LiveSession;
  #workspaces = $state.raw<readonly WorkspaceEntry[]>([]);

  constructor(desk: Desk) {
    this.desk = desk;
    this.#open = $state.raw(new LiveSession(desk.session));
    this.#unsubscribe = desk.state.subscribe(({ session, workspaces }) => {
      this.#workspaces = workspaces;
      if (session === this.#open.session) return;
      this.#open.stop();
      this.#open = new LiveSession(session);
    });
  }

  get open(): LiveSession {
    return this.#open;
  }

  get workspaces(): readonly WorkspaceEntry[] {
    return this.#workspaces;
  }

  stop(): void {
    this.#unsubscribe();
    this.#open.stop();
  }
}

export const [getLiveDesk, setLiveDesk] = createContext<LiveDesk>();
export const [getLiveSession, setLiveSession] = createContext<LiveSession>();
