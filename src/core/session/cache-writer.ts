import { writeCacheFile } from "../../engine/cache-file.ts";
import { cancellation, isCancellation } from "../../engine/errors.ts";
import { irreplaceableTables } from "../../model/format/needs.ts";
import type { TableInfo } from "../../model/table.ts";
import type { AssetKey } from "../../storage/keys.ts";
import { Queue } from "../queue.ts";
import { readFirstPage } from "../rows.ts";
import { liveTables, rebuildableVersions } from "./assets.ts";
import type { Session } from "./session.ts";

/** Counted from the end of a job, after which the screen has its own questions for the engine. */
const DELAY_MS = 400;
const LOOK_AGAIN_MS = 200;
/** After giving way for this long, the writing takes one step, so that an engine that never rests cannot starve it. */
const PATIENCE_MS = 2000;
const RETRY_MS = 30_000;

export interface CacheShelf {
  has(asset: AssetKey): boolean;
  /** A table that cannot be rebuilt may take the room of those that can. */
  put(assets: ReadonlyMap<AssetKey, unknown>, mayTakeRoom: () => boolean): Promise<void>;
  onRoundEnd(): void;
}

/** Writes the tables that are only in the engine's memory to cache files, in steps that give way to all else. */
export class CacheWriter {
  /** Why a table that cannot be rebuilt is not stored. */
  failure: unknown;
  readonly #session: Session;
  readonly #shelf: CacheShelf;
  readonly #rounds = new Queue();
  /** Versions that found no room, or gave theirs up. They are not tried again while they can be rebuilt. */
  readonly #declined = new Set<string>();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #halting = new AbortController();
  /** How many callers wait for the writing, which then gives way to nothing. */
  #waiters = 0;
  #endPause: (() => void) | undefined;

  constructor(session: Session, shelf: CacheShelf) {
    this.#session = session;
    this.#shelf = shelf;
  }

  get isDone(): boolean {
    return this.#pending().length === 0;
  }

  decline(versions: Iterable<string>): void {
    for (const version of versions) this.#declined.add(version);
  }

  schedule(): void {
    if (this.#session.state.value.task) return;
    if (this.isDone) {
      this.failure = undefined;
      return this.#clearTimer();
    }
    const start = (): void => {
      this.#timer = undefined;
      if (this.#rounds.busy) this.schedule();
      else this.#round(this.#halting.signal).catch(() => undefined);
    };
    // A timer that is running stays, so that steady typing cannot put the writing off.
    this.#timer ??= setTimeout(start, this.failure ? RETRY_MS : DELAY_MS);
  }

  /** Tries every table now, and rejects if one could not be stored. */
  flush(): Promise<void> {
    this.#declined.clear();
    return this.#hurry(this.#round(new AbortController().signal));
  }

  /** Writes what is due now. A failure shows in the status. After a cancel the writing goes on at its own pace. */
  async catchUp(signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    const listening = new AbortController();
    const cancelled = new Promise<void>((resolve) => signal.addEventListener("abort", () => resolve(), listening));
    await this.#hurry(Promise.race([this.#round(this.#halting.signal).catch(() => undefined), cancelled]));
    listening.abort();
  }

  async halt(): Promise<void> {
    this.#clearTimer();
    this.#halting.abort();
    this.#halting = new AbortController();
    await this.#hurry(this.#rounds.drained());
  }

  #clearTimer(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #hurry(writing: Promise<void>): Promise<void> {
    this.#waiters++;
    this.#endPause?.();
    return writing.finally(() => this.#waiters--);
  }

  async #giveWay(): Promise<void> {
    const { state, host } = this.#session;
    // One of the engine's calls is the writing itself.
    const isInTheWay = (): boolean => state.value.task !== null || host.engine.callsUnderWay > 1;
    const until = performance.now() + PATIENCE_MS;
    while (this.#waiters === 0 && isInTheWay() && performance.now() < until) {
      await new Promise<void>((resolve) => {
        this.#endPause = resolve;
        setTimeout(resolve, LOOK_AGAIN_MS);
      });
    }
  }

  awaited(): Map<string, TableInfo> {
    const { readOnly, runs } = this.#session.state.value;
    const needed = readOnly ? [] : [...irreplaceableTables(runs)];
    return new Map(needed.filter(([version]) => !this.#shelf.has(`cache/${version}`)));
  }

  #rebuildable(): Set<string> {
    return rebuildableVersions(this.#session.analysis, this.#session.state.value.runs);
  }

  #pending(): TableInfo[] {
    const { state, tables } = this.#session;
    if (state.value.readOnly) return [];
    const unstored = [...new Map([...this.awaited(), ...liveTables(state.value)]).values()].filter(
      ({ version }) => tables.find(version) && !this.#shelf.has(`cache/${version}`),
    );
    if (!unstored.some(({ version }) => this.#declined.has(version))) return unstored;
    const rebuildable = this.#rebuildable();
    return unstored.filter(({ version }) => !(this.#declined.has(version) && rebuildable.has(version)));
  }

  #round(signal: AbortSignal): Promise<void> {
    return this.#rounds.run(async () => {
      const failures: { error: unknown; isLoss: boolean }[] = [];
      for (const info of this.#pending()) {
        if (signal.aborted) return;
        // A round outlasts edits, so this is asked only when it matters.
        const isLoss = (): boolean => !this.#rebuildable().has(info.version);
        try {
          await this.#write(info, isLoss, signal);
        } catch (error) {
          // A table that a run has replaced meanwhile needs no cache.
          if (isCancellation(error) || !this.#session.tables.find(info.version)) continue;
          this.#declined.add(info.version);
          failures.push({ error, isLoss: isLoss() });
        }
      }
      this.failure = failures.find(({ isLoss }) => isLoss)?.error;
      this.#shelf.onRoundEnd();
      if (failures[0]) throw failures[0].error;
    });
  }

  async #write(info: TableInfo, mayTakeRoom: () => boolean, signal: AbortSignal): Promise<void> {
    const { host, tables } = this.#session;
    const table = tables.find(info.version);
    if (!table) return;
    const beforeStep = async (): Promise<void> => {
      await this.#giveWay();
      if (signal.aborted || tables.find(info.version) !== table) throw cancellation();
    };
    const file = tables.madeAs(info.version) ?? (await writeCacheFile(host.engine, table, info, signal, beforeStep));
    const assets = new Map<AssetKey, unknown>([
      [`page/${info.version}`, await readFirstPage(host.engine, table, info)],
      [`cache/${info.version}`, file],
    ]);
    await this.#shelf.put(assets, mayTakeRoom);
  }
}
