import { addFile, type AddOptions } from "../../src/features/sources/add/add.ts";
import type { Session } from "../../src/core/session/session.ts";
import { asKind, getByName } from "../../src/model/workspace.ts";
import { openSession, rowsOf } from "./session.ts";
import { makeXlsx, type FixtureSheet } from "./xlsx.ts";

export function fileOf(content: string | Uint8Array, name = "input.csv") {
  return new File([content as BlobPart], name);
}

export function workbookFile(sheets: FixtureSheet[], name = "input.xlsx") {
  return fileOf(makeXlsx(sheets), name);
}

/** A source as the engine holds it, with the file row of each of its rows. */
export async function inspect(session: Session, name: string) {
  const source = asKind(getByName(session.workspace, name), "source");
  const rows = await rowsOf(session, name);
  const origins = await session.host.engine.query(`FROM ${session.tables.find(source.table.version)?.origins}`);
  return {
    ...source,
    rows,
    names: source.table.columns.map((column) => column.name),
    types: source.table.columns.map((column) => column.type),
    codes: source.notices.map((notice) => notice.code),
    fileRows: origins.map(([, row]) => Number(row)),
  };
}

/** Imports text, or one sheet, into a new workspace. */
export async function imported(content: string | Uint8Array | Omit<FixtureSheet, "name">, options?: AddOptions) {
  const session = await openSession();
  const isSheet = typeof content === "object" && "rows" in content;
  const [{ source }] = await addFile(
    session,
    isSheet ? workbookFile([{ name: "Data", ...content }]) : fileOf(content),
    options,
  );
  return inspect(session, source);
}
