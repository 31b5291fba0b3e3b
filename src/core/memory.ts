import type { Built } from "../engine/build-table.ts";
import { writeCacheFile } from "../engine/cache-file.ts";
import type { Engine } from "../engine/engine.ts";
import { cancellation, QueryError } from "../engine/errors.ts";
import { memoryUse } from "../engine/memory-use.ts";
import type { TableInfo } from "../model/table.ts";
import { Queue } from "./queue.ts";
import { liveTables } from "./session/assets.ts";
import type { Session } from "./session/session.ts";

/** Shares of the engine's memory. The rest is for the next query, its result, and the file that is written of that. */
const CROWDED = 1 / 4;
const ROOMY = 1 / 16;

/** Asking about memory takes as long as a small cell, so it waits until the builds since have made or taken this much. */
const MANY_VALUES = 100_000;
const LONG_MS = 250;

/** Memory is asked about when this reaches 1. */
const growth = new WeakMap<Engine, number>();
const clearings = new WeakMap<Engine, Queue>();

/** Builds a cell's table with room for it. If it runs out of memory beside other tables, it is tried without them. */
export async function withRoom(session: Session, signal: AbortSignal, build: () => Promise<Built>): Promise<Built> {
  const { engine } = session.host;
  if ((growth.get(engine) ?? 0) >= 1) await clearIfCrowded(session, signal);
  const start = performance.now();
  const built = await build().catch(async (error: unknown) => {
    if (!(error instanceof QueryError && error.code === "out-of-memory")) throw error;
    const before = await memoryUse(engine);
    if (before.tables < ROOMY) throw error;
    await clear(session, signal);
    if (before.tables - (await memoryUse(engine)).tables < ROOMY) throw error;
    return build();
  });
  const grown = Math.max(valuesIn(built) / MANY_VALUES, (performance.now() - start) / LONG_MS);
  growth.set(engine, (growth.get(engine) ?? 0) + grown);
  return built;
}

/** Makes room for a source's rows, which are about to be loaded. */
export async function makeRoom(session: Session, signal: AbortSignal): Promise<void> {
  await clearIfCrowded(session, signal);
  growth.set(session.host.engine, 1);
}

function valuesIn({ rowCount, columns }: Pick<TableInfo, "rowCount" | "columns">): number {
  return rowCount * columns.length;
}

async function clearIfCrowded(session: Session, signal: AbortSignal): Promise<void> {
  const { engine } = session.host;
  growth.delete(engine);
  if ((await memoryUse(engine)).all > CROWDED) await clear(session, signal);
}

/** Frees memory, the largest tables' first, until the engine is roomy. Every table stays readable under its name. */
function clear(session: Session, signal: AbortSignal): Promise<void> {
  const live = session.past?.live ?? session;
  const { engine } = live.host;
  const queue = clearings.get(engine) ?? new Queue();
  clearings.set(engine, queue);
  return queue.run(async () => {
    const held = [live, ...live.borrowers]
      .flatMap((holder) => tablesOf(holder).map((info) => ({ holder, info })))
      .sort((a, b) => valuesIn(b.info) - valuesIn(a.info));
    const at = (place: "memory" | "file"): typeof held =>
      held.filter(({ holder, info }) => holder.tables.placeOf(info.version) === place);

    await live.saver.catchUp(signal);
    for (const { holder, info } of at("file")) {
      const { all, tables } = await memoryUse(engine);
      if (all - tables < ROOMY) break;
      if (engine.isIdle) await holder.tables.freeBlocks(info.version);
    }
    for (const { holder, info } of at("memory")) {
      if (signal.aborted) throw cancellation();
      if ((await memoryUse(engine)).tables < ROOMY) break;
      // One that cannot be moved stays in memory, where it is safe.
      await moveOut(holder, info, signal).catch(() => undefined);
    }
  });
}

function tablesOf({ state, saver }: Session): TableInfo[] {
  return [...new Map([...saver.awaitedTables(), ...liveTables(state.value)]).values()];
}

/** Where storage has no file of the table, as with a full disk or a past run, the tab holds one outside the engine. */
async function moveOut({ host, tables, saver }: Session, info: TableInfo, signal: AbortSignal): Promise<void> {
  const stored = await saver.read(`cache/${info.version}`).catch(() => undefined);
  const table = tables.find(info.version);
  if (!table) return;
  const file = stored instanceof Blob ? stored : await writeCacheFile(host.engine, table, info, signal);
  await tables.moveToFile(info, file);
}
