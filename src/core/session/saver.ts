import type { Contents } from "../../model/format/format.ts";
import { asRecordOnly } from "../../model/history/kept.ts";
import { messageOf, Refusal } from "../../model/refusal.ts";
import type { TableInfo } from "../../model/table.ts";
import { presenceOf } from "../../storage/catalogue.ts";
import { conflict } from "../../storage/database.ts";
import type { AssetKey } from "../../storage/keys.ts";
import type { WorkspaceStore } from "../../storage/workspace-store.ts";
import { Queue } from "../queue.ts";
import { assetsOfRun, rebuildableVersions, storable, wantedAssets } from "./assets.ts";
import { CacheWriter } from "./cache-writer.ts";
import { evict, evictClosed } from "./eviction.ts";
import { withEarlierResults } from "./irreplaceable.ts";
import { SaveTimer } from "./save-timer.ts";
import type { Session } from "./session.ts";
import { Shedder } from "./shedder.ts";
import type { SaveStatus } from "./state.ts";
import { nodesIn } from "./undo-steps.ts";

function cachedVersion(asset: AssetKey): string {
  return asset.replace(/^cache\//, "");
}

function isFull(error: unknown): boolean {
  return error instanceof Refusal && error.code === "storage-full";
}

/** A second place that the work is saved to. */
export interface Mirror {
  /** Rejects unless it then has all work so far. */
  flush(): Promise<void>;
  /** Takes in what has been changed there. A failure shows in the status. */
  look(): Promise<void>;
  idle(): Promise<void>;
  stop(): void;
}

/** Keeps storage in step with a session: the document and its files soon, the cache tables when the engine is idle. */
export class Saver {
  mirror: Mirror | undefined;
  readonly #session: Session;
  readonly #store: WorkspaceStore;
  readonly #caches: CacheWriter;
  readonly #shedder: Shedder;
  readonly #writes = new Queue();
  /** Assets that exist only in memory so far. */
  readonly #held = new Map<AssetKey, unknown>();
  readonly #unsubscribe: () => void;
  // A failure shows in the status.
  readonly #timer = new SaveTimer(() => void this.saveDocument().catch(() => undefined));
  #saved: Contents;
  #failure: unknown;
  #isCleared = false;
  #stopped = false;

  constructor(session: Session, store: WorkspaceStore) {
    this.#session = session;
    this.#store = store;
    this.#saved = session.state.value;
    this.#caches = new CacheWriter(session, {
      has: (asset) => this.has(asset),
      put: async (assets, mayTakeRoom) => {
        // The document goes first, so that the room there is goes to what cannot be rebuilt.
        await this.saveDocument();
        const write = (): Promise<void> => store.changeAssets(assets, []);
        await this.#writes.run(() => this.#withRoom(write, mayTakeRoom));
        for (const asset of assets.keys()) session.tables.failedOpenings.delete(cachedVersion(asset));
      },
      onRoundEnd: () => this.#announce(),
    });
    this.#shedder = new Shedder(session, (change) => this.#writes.run(() => store.changeAssets(...change())));
    this.#unsubscribe = session.state.subscribe(() => this.tablesChanged());
  }

  /** Keeps an asset until the document that needs it is written with it. */
  hold(asset: AssetKey, value: unknown): void {
    this.#held.set(asset, value);
  }

  /** For a result that has just been recorded. It takes the earlier one's place in the document's own transaction. */
  saveAtOnce(assets: ReadonlyMap<AssetKey, unknown>): void {
    for (const [asset, value] of assets) this.hold(asset, value);
    this.#timer.atOnce();
  }

  /** Whether a copy that can be relied on exists outside the engine. */
  has(asset: AssetKey): boolean {
    const { failedOpenings } = this.#session.tables;
    return this.#held.has(asset) || (this.#store.has(asset) && !failedOpenings.has(cachedVersion(asset)));
  }

  async read(asset: AssetKey): Promise<unknown> {
    return this.#held.get(asset) ?? this.#store.read(asset);
  }

  /** The tables that history cannot do without, and that have no cache file yet. They must stay in the engine. */
  awaitedTables(): Map<string, TableInfo> {
    return this.#caches.awaited();
  }

  /** Removes a cache that is proven to be damaged, so that its rebuilt table is written in its place. */
  async forget(asset: AssetKey): Promise<void> {
    if (this.#session.state.value.readOnly) return;
    await this.#writes.run(() => this.#store.changeAssets(new Map(), [asset])).catch(() => undefined);
  }

  /** Takes on what another tab has saved. */
  follow(contents: Contents): void {
    this.#saved = contents;
    this.#failure = undefined;
    this.#session.dispatch({ kind: "loaded", contents });
  }

  showFailure(error: unknown): void {
    this.#failure = error;
    this.#showStatus();
  }

  /** Notices that storage has been cleared, which no write would show until the next change. */
  async checkStorage(): Promise<void> {
    const { host, id, state } = this.#session;
    if (state.value.readOnly || (await presenceOf(host.database, id).catch(() => undefined)) !== "gone") return;
    this.#isCleared = true;
    this.showFailure(conflict(undefined));
  }

  get documentIsSaved(): boolean {
    const [now, saved] = [this.#session.state.value, this.#saved];
    if (now.readOnly) return true;
    if (this.#isCleared) return false;
    return now.workspace === saved.workspace && now.outcomes === saved.outcomes && now.runs === saved.runs;
  }

  /** Resolves once all work so far is stored, and earlier pins have shed the cache files that they can do without. */
  async saved(): Promise<void> {
    await this.#storeAll();
    await this.#shedder.flush();
  }

  /** Commits all work so far, cache tables included, and writes it to its folder if it has one. */
  async #storeAll(): Promise<void> {
    await this.checkStorage();
    await this.saveDocument();
    await this.#caches.flush();
    await this.mirror?.flush();
  }

  /** As `saved`, but nothing is shed, and cache tables that find no room are no failure if they can be rebuilt, nor is a folder that is behind. */
  async secured(): Promise<void> {
    await this.#storeAll().catch(async (error: unknown) => {
      await this.saveDocument();
      if (this.#caches.failure) throw error;
    });
  }

  /** Writes the cache files that are due, even in the middle of a job. */
  catchUp(signal: AbortSignal): Promise<void> {
    return this.#caches.catchUp(signal);
  }

  saveDocument(): Promise<void> {
    return this.#writes.run(() => this.#write());
  }

  async #write(): Promise<void> {
    this.#timer.clear();
    if (this.documentIsSaved || this.#stopped) return;
    const state = this.#session.state.value;
    const wanted = wantedAssets(state, nodesIn([...state.undo, ...state.redo]));
    const needed = wantedAssets(state);
    const held = [...this.#held];
    // A file that only undo could want stays in memory, so that taking back an import that found no room heals the save.
    const added = new Map(held.filter(([asset]) => needed.has(asset)));
    try {
      await this.#withRoom(() => this.#store.save(storable(state), added, wanted, this.#session.host.now()));
    } catch (error) {
      this.#failure = error;
      if (isFull(error) && this.#giveUpUnstoredHistory(added)) return this.#write();
      if (isFull(error)) await this.#saveWithoutResults(state, added, wanted).catch(() => undefined);
      this.tablesChanged();
      throw error;
    }
    for (const [asset, value] of held) {
      if (this.#held.get(asset) === value && (added.has(asset) || !wanted.has(asset))) this.#held.delete(asset);
    }
    this.#saved = state;
    this.#failure = undefined;
    this.#announce();
  }

  /** A result that finds no room must not keep the rest of the work from storage, where the earlier result stays. */
  async #saveWithoutResults(
    state: Contents,
    added: ReadonlyMap<AssetKey, unknown>,
    wanted: ReadonlySet<AssetKey>,
  ): Promise<void> {
    const files = new Map([...added].filter(([asset]) => asset.startsWith("file/")));
    if (files.size === added.size) return;
    const contents = storable(withEarlierResults(state, this.#saved, new Set(added.keys())));
    await this.#store.save(contents, files, new Set([...wanted, ...wantedAssets(contents)]), this.#session.host.now());
  }

  /** A file or result that found no room and has been taken back must not block every save for the sake of a past run. */
  #giveUpUnstoredHistory(unstored: ReadonlyMap<AssetKey, unknown>): boolean {
    const { state } = this.#session;
    const present = wantedAssets({ ...state.value, runs: [] });
    const isInTheWay = (asset: AssetKey): boolean =>
      unstored.has(asset) && !this.#store.has(asset) && !present.has(asset);
    const runs = state.value.runs.map((run) =>
      run.pin === undefined && assetsOfRun(run).some(isInTheWay) ? asRecordOnly(run) : run,
    );
    if (runs.every((run, at) => run === state.value.runs[at])) return false;
    this.#session.dispatch({ kind: "runs", runs });
    return true;
  }

  /** Removes this workspace's cache files that can be rebuilt, and gives their size. */
  clearCaches(): Promise<number> {
    return this.#writes.run(() => this.#evict());
  }

  /** Resolves once no write is under way. */
  async idle(): Promise<void> {
    await this.#caches.halt();
    await this.#shedder.halt();
    await this.mirror?.idle();
    await this.#writes.drained();
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    this.#unsubscribe();
    this.mirror?.stop();
    this.#timer.clear();
    await this.idle();
  }

  /** Looks for what there is to write. Call it for a table that came with no change of state, as a rebuilt one does. */
  tablesChanged(): void {
    if (this.#stopped) return;
    if (!this.documentIsSaved) {
      if (this.#failure) this.#timer.afterFailure();
      else this.#timer.afterChange(this.#session.state.value, this.#saved.workspace);
    }
    if (!this.#failure) this.#caches.schedule();
    this.#shedder.schedule();
    this.#showStatus();
  }

  #evict(): Promise<number> {
    const versions = rebuildableVersions(this.#session.analysis, this.#session.state.value.runs);
    this.#caches.decline(versions);
    return evict(this.#store, versions);
  }

  async #withRoom(write: () => Promise<void>, mayTakeRoom = (): boolean => true): Promise<void> {
    try {
      await write();
    } catch (error) {
      if (!(error instanceof Refusal && error.code.startsWith("storage-")) || !mayTakeRoom()) throw error;
      const { host, id } = this.#session;
      const freed = await Promise.all([
        this.#evict().catch(() => 0),
        evictClosed(host, (other) => other !== id).then(
          ({ bytes }) => bytes,
          () => 0,
        ),
      ]);
      if (!freed.some(Boolean)) throw error;
      await write();
    }
  }

  #announce(): void {
    const { host, id, state } = this.#session;
    if (!state.value.readOnly) host.channel.post({ kind: "saved", workspace: id });
    this.tablesChanged();
  }

  #status(): SaveStatus {
    const failure = this.#failure ?? this.#caches.failure;
    const isFinal = failure instanceof Refusal && failure.code === "conflict";
    if (failure) return { state: "failed", message: messageOf(failure), isFinal };
    if (!this.#session.host.durable) return { state: "memory" };
    return { state: this.documentIsSaved && this.#caches.isDone ? "saved" : "saving" };
  }

  #showStatus(): void {
    const session = this.#session;
    const save = this.#status();
    if (JSON.stringify(save) !== JSON.stringify(session.state.value.save)) session.dispatch({ kind: "status", save });
  }
}
