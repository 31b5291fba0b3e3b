import { isTableNode } from "../../src/model/kinds.ts";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DuckDBInstance, type DuckDBConnection } from "@duckdb/node-api";
import { expect, onTestFinished } from "vitest";
import type { Session } from "../../src/core/session/session.ts";
import { viewableNode } from "../../src/core/viewable.ts";
import { quoteName, quoteText } from "../../src/sql/names.ts";
import { statusByName } from "./cells.ts";
import { idOf, rowsOf } from "./session.ts";

export function temporaryFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "whence-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function confinementSql(folder: string): string {
  return `SET autoinstall_known_extensions = false; SET autoload_known_extensions = false;
    SET allowed_directories = [${quoteText(folder)}]; SET enable_external_access = false;`;
}

/** A native DuckDB on warehouse.duckdb in the folder, which is all that it can reach. */
export async function openNative(folder = temporaryFolder()): Promise<DuckDBConnection> {
  const instance = await DuckDBInstance.create(join(folder, "warehouse.duckdb"));
  const connection = await instance.connect();
  await connection.run(confinementSql(folder));
  onTestFinished(() => {
    connection.closeSync();
    instance.closeSync();
  });
  return connection;
}

export async function nativeRows(native: DuckDBConnection, sql: string) {
  return (await native.runAndReadAll(sql)).getRows();
}

/** Names, types, values and the order of rows. */
export async function expectSameTable(native: DuckDBConnection, relation: string, session: Session, name: string) {
  const described = await nativeRows(native, `DESCRIBE FROM ${relation}`);
  const columns = described.map(([name, type]) => ({ name, type }));
  expect.soft(columns, name).toEqual(viewableNode(session.snapshot, idOf(session, name)).info.columns);
  const rows = await nativeRows(native, `SELECT COLUMNS(*)::VARCHAR FROM ${relation}`);
  expect.soft(rows, name).toEqual(await rowsOf(session, name));
}

export async function expectFreshTables(native: DuckDBConnection, session: Session) {
  const tables = session.workspace.nodes.filter(isTableNode).map(({ name }) => name);
  const fresh = tables.filter((name) => statusByName(session, name).state === "fresh");
  expect((await nativeRows(native, "SHOW TABLES")).flat().sort()).toEqual(fresh.sort());
  for (const name of fresh) await expectSameTable(native, quoteName(name), session, name);
}
