import type { Engine } from "../engine/engine.ts";
import type { Gzip } from "../files/zip/gzip.ts";
import type { Analysis } from "../model/freshness/freshness.ts";
import type { NodeId } from "../model/workspace.ts";
import type { Database } from "../storage/database.ts";
import type { SourceReader } from "./reading-job.ts";

export interface Locks {
  /** Gives the function that releases the lock, or undefined if another tab holds it, or still does at `until`. */
  tryAcquire(name: string, until?: AbortSignal): Promise<(() => void) | undefined>;
  isHeld(name: string): Promise<boolean>;
}

export type TabMessage =
  { kind: "saved" | "hand-over"; workspace: string } | { kind: "cannot-hand-over"; workspace: string; cause: string };

/** Reaches every other tab of this browser, and never the sender. */
export interface Channel {
  post(message: TabMessage): void;
  listen(listener: (message: TabMessage) => void): () => void;
}

/** What the actions need from their surroundings: a browser, or Node in tests. */
export interface Host {
  engine: Engine;
  database: Database;
  /** False where the database is only memory. */
  durable: boolean;
  reader: SourceReader;
  locks: Locks;
  channel: Channel;
  /** The id of this tab's workspace, which outlasts a reload. */
  tab: { recall(): string | undefined; remember(id: string): void };
  /** Absent where the browser does not tell. */
  quota?: Pick<StorageManager, "persist" | "persisted" | "estimate">;
  /** The graph of just these nodes, as an SVG that needs nothing else. */
  drawLineage(analysis: Analysis, only: ReadonlySet<NodeId>): Promise<string>;
  /** An SVG that needs nothing else, as a PNG on white. The size is the PNG's, in pixels. */
  drawPng(svg: string, width: number, height: number): Promise<Uint8Array>;
  /** Compresses on another thread, where there is one. */
  gzipApart?: Gzip;
  now(): Date;
}

export function lockName(workspace: string): string {
  return `whence/workspace/${workspace}`;
}
