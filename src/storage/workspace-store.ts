import * as v from "valibot";
import { FORMAT, readContents, type Contents } from "../model/format/format.ts";
import { revisionOf, type Database, type WriteBatch } from "./database.ts";
import { headKey, recordKey, type AssetKey } from "./keys.ts";
import { StoredRuns } from "./stored-runs.ts";

const ASSET = /^(file|cache|page|digest)\//;

/** One workspace's records. Each write checks that no other tab has written since this one last read or wrote. */
export class WorkspaceStore {
  readonly id: string;
  readonly #database: Database;
  #revision = 0;
  #runs = StoredRuns.NONE;
  #assets = new Set<AssetKey>();

  constructor(database: Database, id: string) {
    this.#database = database;
    this.id = id;
  }

  #key(record: string): string {
    return recordKey(this.id, record);
  }

  async load(label: string): Promise<Contents> {
    const found = await this.#database.entries(headKey(this.id), this.#key("document"), this.#key("run/"));
    const records = new Map(found);
    const runRecords = found.filter(([key]) => key.startsWith(this.#key("run/")));
    const runs = runRecords.map(([, run]) => run);
    const document = records.get(this.#key("document"));
    const contents = readContents({ ...(v.is(v.object({}), document) ? document : {}), runs }, label);

    const names = (await this.#database.keys(this.#key(""))).map((key) => key.slice(this.#key("").length));
    this.#assets = new Set(names.filter((name): name is AssetKey => ASSET.test(name)));
    this.#revision = revisionOf(records.get(headKey(this.id)));
    const numbers = runRecords.map(([key]) => Number(key.slice(this.#key("run/").length)));
    this.#runs = StoredRuns.loaded(contents.runs, numbers, v.is(v.object({ format: v.literal(FORMAT) }), document));
    return contents;
  }

  has(asset: AssetKey): boolean {
    return this.#assets.has(asset);
  }

  read(asset: AssetKey): Promise<unknown> {
    return this.#database.get(this.#key(asset));
  }

  /**
   * One transaction writes the contents with the assets that they newly need, and removes every asset that is not
   * `wanted`. Cache tables follow in their own, so that a full disk costs only what can be rebuilt.
   */
  async save(
    { workspace, outcomes, runs }: Contents,
    added: ReadonlyMap<AssetKey, unknown>,
    wanted: ReadonlySet<AssetKey>,
    now: Date,
  ): Promise<void> {
    const head = { revision: this.#revision + 1, name: workspace.name, updatedAt: now.toISOString() };
    const { stored, puts, deletes } = this.#runs.changeTo(runs);
    const unwanted = [...this.#assets].filter((asset) => !wanted.has(asset));
    await this.changeAssets(added, unwanted, {
      puts: [
        [headKey(this.id), head],
        [this.#key("document"), { format: FORMAT, workspace, outcomes }],
        ...puts.map(([record, run]): [string, unknown] => [this.#key(record), run]),
      ],
      deletes: deletes.map((record) => this.#key(record)),
    });
    this.#revision = head.revision;
    this.#runs = stored;
  }

  async changeAssets(
    added: ReadonlyMap<AssetKey, unknown>,
    removed: readonly AssetKey[],
    records: WriteBatch = { puts: [], deletes: [] },
  ): Promise<void> {
    await this.#database.commit({
      expect: { key: headKey(this.id), revision: this.#revision },
      puts: [...records.puts, ...Array.from(added, ([asset, value]): [string, unknown] => [this.#key(asset), value])],
      deletes: [...records.deletes, ...removed.map((asset) => this.#key(asset))],
    });
    for (const asset of removed) this.#assets.delete(asset);
    for (const asset of added.keys()) this.#assets.add(asset);
  }
}
