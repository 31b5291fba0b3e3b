import type { ScopeTable } from "../../../src/engine/scope.ts";
import { buildTable } from "../../../src/engine/build-table.ts";
import { Engine } from "../../../src/engine/engine.ts";
import { compareTables, type KeyWishes } from "../../../src/features/compare/queries/diff.ts";
import { nodeDriver } from "../../support/engine.ts";

export const engine = new Engine(nodeDriver);

export const { signal } = new AbortController();

export function tableOf(query: string): Promise<ScopeTable> {
  return buildTable(engine, query, { tables: [], parameters: [], clock: "2026-08-01 09:00:00" }, signal);
}

/** Compares the results of two queries, and lists the rowids. */
export async function compare(before: string, after: string, wishes: Partial<KeyWishes> = {}) {
  const diff = await compareTables(
    engine,
    await tableOf(before),
    await tableOf(after),
    { kind: "source", ...wishes },
    signal,
  );
  const list = async (from: string) => (await engine.query(`FROM ${from} ORDER BY ALL`)).map((row) => row.map(Number));
  const found = {
    ...diff,
    removed: (await list(diff.removed.table)).flat(),
    added: (await list(diff.added.table)).flat(),
    edited: await list(diff.edited.table),
    pairs: await list(diff.pairs),
  };
  await diff.release();
  return found;
}
