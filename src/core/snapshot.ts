import type { Engine } from "../engine/engine.ts";
import type { Tables } from "../engine/tables.ts";
import type { Analysis } from "../model/freshness/freshness.ts";
import type { KeptRun } from "../model/history/kept.ts";
import type { SourceRun } from "../model/history/runs.ts";
import type { Result } from "../model/outcomes.ts";
import type { NodeId, Workspace } from "../model/workspace.ts";
import type { AssetKey } from "../storage/keys.ts";
import type { Host } from "./host.ts";
import type { JobRequest, Jobs, TaskControl } from "./jobs.ts";
import type { Memory } from "./memory.ts";

/** A workspace at one moment, the present or a past run, with the means to read its tables and files. */
export interface Snapshot extends Pick<Host, "reader" | "drawLineage" | "drawPng" | "gzipApart" | "now"> {
  readonly workspace: Workspace;
  readonly analysis: Analysis;
  /** Of a past run, they end with that run. */
  readonly runs: readonly SourceRun[];
  /** Present where this is a past run. Its clock stands still. */
  readonly past?: KeptRun;
  readonly engine: Engine;
  readonly tables: Tables;
  readonly memory: Memory;
  /** A past run has none, so nothing that reading it finds out is stored. */
  readonly observer?: TableObserver;
  /** An original file, a cache file or a first page. Undefined where it is not stored. */
  readAsset(asset: AssetKey): Promise<unknown>;
  /** This again, as it is by now. A past run stays the same. */
  latest(): Snapshot;
  /** The open workspace as it is by now, also where this is its past. */
  present(): Snapshot;
  /** Refuses with "unknown-run" or "run-not-kept". No table is read or built until it is asked for. */
  openPast(runId: string): Past;
  /** A long job waits for its turn, so that no run replaces a table under it. It gets the latest snapshot then. */
  job<T>(request: JobRequest, job: (snapshot: Snapshot, control: TaskControl) => Promise<T>): Promise<T>;
  /** Whether a long job is under way. */
  isBusy(): boolean;
  /** Whether it is another tab that writes the workspace. */
  isReadOnly(): boolean;
}

/** Hears what opening a table finds out. */
export interface TableObserver {
  ondamaged(cache: AssetKey): Promise<void>;
  onrebuilt(): void;
  /** The result is not stored, and cannot be built again. */
  onlost(cell: NodeId, result: Result): void;
}

/** One handle to a past run. Close it, so that its tables leave the engine. */
export interface Past {
  run: KeptRun;
  snapshot: Snapshot;
  /** Calls the listener whenever one of this run's jobs starts, advances or ends. */
  watchTask: Jobs["watch"];
  close(): Promise<void>;
}
