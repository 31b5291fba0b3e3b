import type { Engine } from "./engine.ts";

/** Shares of the engine's memory limit, from 0 to 1. */
export interface MemoryUse {
  /** What only dropping a table frees. */
  tables: number;
  /** With the blocks that have been read from files. */
  all: number;
}

const UNITS = ["bytes", "KiB", "MiB", "GiB"];

export async function memoryUse(engine: Engine): Promise<MemoryUse> {
  const [[limit, tables, all]] = await engine.query(
    `SELECT current_setting('memory_limit'), sum(memory_usage_bytes) FILTER (tag <> 'BASE_TABLE')::BIGINT,
       sum(memory_usage_bytes)::BIGINT FROM duckdb_memory()`,
  );
  const [amount, unit] = String(limit).split(" ");
  const bytes = Number(amount) * 1024 ** UNITS.indexOf(unit);
  return { tables: Number(tables) / bytes, all: Number(all) / bytes };
}
