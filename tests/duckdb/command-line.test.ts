import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { runStale } from "../../src/core/run/source-run.ts";
import { rowDigest } from "../../src/engine/row-digest.ts";
import { exportScript } from "../../src/features/exchange/script/export.ts";
import { awkwardWorkspace } from "../support/awkward-workspace.ts";
import { setCells } from "../support/cells.ts";
import { EVERY_TYPE } from "../support/every-type.ts";
import { confinementSql, expectFreshTables, openNative, temporaryFolder } from "../support/native-duckdb.ts";

const { DUCKDB = "duckdb" } = process.env;

test("DuckDB's command line reads the script the same way", async () => {
  const session = await awkwardWorkspace();
  setCells(session, { clock: "SELECT now() AS at, current_date AS day" });
  await runStale(session);
  const folder = temporaryFolder();
  const input = `${confinementSql(folder)}\n${await (await exportScript(session.snapshot)).blob.text()}`;
  const printed = execFileSync(DUCKDB, ["-bail", "warehouse.duckdb"], { cwd: folder, input, encoding: "utf8" });
  expect(printed).toBe("");
  await expectFreshTables(await openNative(folder), session);
});

test("another release of DuckDB gives a pinned table the same digest", async () => {
  // Whence's own build has no time zones.
  const setup = `SET enable_external_access = false; SET TimeZone = 'UTC'; ${EVERY_TYPE.sql}`;
  const query = async (sql: string) => [
    [execFileSync(DUCKDB, ["-bail", "-noheader", "-list"], { input: `${setup} ${sql};`, encoding: "utf8" }).trim()],
  ];
  expect(await rowDigest({ query }, EVERY_TYPE.table, EVERY_TYPE.shape)).toBe(EVERY_TYPE.digest);
});
