import type { Engine } from "./engine.ts";
import { memoryUse } from "./memory-use.ts";

const LOAD_AND_SHOW = `
  BEGIN;
  CREATE TEMP TABLE warm_up (n BIGINT, line INTEGER, amount DECIMAL(18,2), day DATE, label VARCHAR, flag BOOLEAN);
  INSERT INTO warm_up SELECT range, range, range, DATE '2000-01-01', 'a label of some length', true FROM range(130000);
  COMMIT;
  SELECT count(*) FROM warm_up;
  SELECT COLUMNS(*)::VARCHAR FROM warm_up WHERE rowid >= 0 AND rowid < 1`;

/**
 * A browser compiles each of DuckDB's functions when it is first called, and again once it is called often. This has
 * that done for loading and showing a table, and leaves nothing behind.
 */
export async function warmUp(engine: Engine): Promise<void> {
  await memoryUse(engine);
  await engine.query(LOAD_AND_SHOW);
}
