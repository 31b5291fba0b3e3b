import { memoryDatabase, writeFailure, type WriteBatch, type Database } from "../../src/storage/database.ts";

/** Storage whose writes can be made to fail, or which has only so much room for Blobs. */
export class FaultyDatabase implements Database {
  readonly sound = memoryDatabase();
  commits = 0;
  room = Infinity;
  fails = (_commit: number) => false;

  get = this.sound.get;
  keys = this.sound.keys;
  entries = this.sound.entries;

  async used(batch: WriteBatch = { puts: [], deletes: [] }) {
    const records = new Map([
      ...(await this.sound.entries("")).filter(([key]) => !batch.deletes.includes(key)),
      ...batch.puts,
    ]);
    return [...records.values()].reduce<number>((sum, value) => sum + (value instanceof Blob ? value.size : 0), 0);
  }

  async commit(batch: WriteBatch) {
    if (this.fails(this.commits++)) throw writeFailure(null);
    if ((await this.used(batch)) > this.room) throw writeFailure(new DOMException("Full", "QuotaExceededError"));
    await this.sound.commit(batch);
  }
}
