import { expect, test } from "vitest";
import { roomFor } from "../../../src/engine/cache-room.ts";
import { startEngine } from "../../support/engine.ts";

test("of 150 MB, values that DuckDB cannot compress get all their room, and those that it may get less", async () => {
  const engine = await startEngine();
  async function megabytesFor(length: number) {
    const shape = { columns: [{ name: "terms", type: "VARCHAR" }], rowCount: 150_000_000 / length };
    await engine.query(
      `CREATE OR REPLACE TABLE t AS SELECT repeat((range % 9)::VARCHAR, ${length}) AS c0 FROM range(${shape.rowCount})`,
    );
    const { signal } = new AbortController();
    return (await engine.withConnection((connection) => roomFor(connection, { data: "t" }, shape, signal))) / 1e6;
  }
  expect([await megabytesFor(5000), await megabytesFor(2000)]).toEqual([154, 103]);
});
