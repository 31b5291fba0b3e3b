import { createStore, get, promisifyRequest } from "idb-keyval";
import { conflict, revisionOf, writeFailure, type Database, type WriteBatch } from "./database.ts";

function startingWith(prefix: string): IDBKeyRange {
  return IDBKeyRange.bound(prefix, `${prefix}\uffff`);
}

export function indexedDatabase(): Database {
  const withStore = createStore("whence", "records");
  return {
    get: (key) => get<unknown>(key, withStore),
    keys: (prefix) =>
      withStore("readonly", async (store) =>
        (await promisifyRequest(store.getAllKeys(startingWith(prefix)))).map(String),
      ),
    entries: (...prefixes) =>
      withStore("readonly", async (store) =>
        (await Promise.all(prefixes.map((each) => entriesOf(store, each)))).flat(),
      ),
    commit: (batch) =>
      withStore("readonly", ({ transaction, name: storeName }) => {
        // The default durability lets a transaction complete before it has reached the disk.
        const durable = transaction.db.transaction(storeName, "readwrite", { durability: "strict" });
        return write(durable.objectStore(storeName), batch);
      }).catch((error: unknown) => {
        throw writeFailure(error);
      }),
  };
}

async function entriesOf(store: IDBObjectStore, prefix: string): Promise<[string, unknown][]> {
  const range = startingWith(prefix);
  const [keys, values] = await Promise.all([
    promisifyRequest(store.getAllKeys(range)),
    promisifyRequest<unknown[]>(store.getAll(range)),
  ]);
  return keys.map((key, i) => [String(key), values[i]]);
}

function write(store: IDBObjectStore, { expect, puts, deletes }: WriteBatch): Promise<void> {
  const { transaction } = store;
  return new Promise((resolve, reject) => {
    transaction.oncomplete = (): void => resolve();
    transaction.onabort = (): void => reject(transaction.error);

    function apply(found?: unknown): void {
      try {
        if (expect && revisionOf(found) !== expect.revision) throw conflict(found);
        for (const key of deletes) store.delete(key);
        for (const [key, value] of puts) store.put(value, key);
        transaction.commit();
      } catch (error) {
        reject(error);
        transaction.abort();
      }
    }

    if (!expect) return apply();
    const check = store.get(expect.key);
    check.onsuccess = (): void => apply(check.result);
  });
}
