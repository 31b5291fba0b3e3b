import { AsyncDuckDB, DuckDBDataProtocol, VoidLogger, type AsyncDuckDBConnection } from "@duckdb/duckdb-wasm";
import duckDbWorkerUrl from "@duckdb/duckdb-wasm/dist/duckdb-browser-eh.worker.js?url";
import wasmUrl from "@duckdb/duckdb-wasm/dist/duckdb-eh.wasm?url";
import ELK, { type ElkNode } from "elkjs/lib/elk-api.js";
import elkWorkerUrl from "elkjs/lib/elk-worker.min.js?url";
import { lockdownSql } from "../../../../src/engine/setup.ts";

const DIRECTORY = "/stock/";

let db: AsyncDuckDB | undefined;
let connection: AsyncDuckDBConnection;
let elk: InstanceType<typeof ELK> | undefined;
let files = 0;

/** The libraries that Whence is built on, each used as its own manual says, with nothing around it. */
const stock = {
  async startEngine() {
    db = new AsyncDuckDB(new VoidLogger(), new Worker(duckDbWorkerUrl));
    await db.instantiate(new URL(wasmUrl, location.href).href);
    connection = await db.connect();
    await connection.query(lockdownSql(DIRECTORY));
  },

  async stopEngine() {
    await db?.terminate();
    db = undefined;
  },

  async execute(sql: string) {
    await connection.query(sql);
  },

  /** Values come as text. Cast a DECIMAL or a date in the query, since Arrow changes those. */
  async rows(sql: string) {
    const table = await connection.query(sql);
    return table.toArray().map((row) => Object.values(row.toJSON()).map(String));
  },

  async readCsv(table: string, csv: Blob) {
    const path = `${DIRECTORY}${++files}.csv`;
    await db!.registerFileHandle(path, csv, DuckDBDataProtocol.BROWSER_FILEREADER, true);
    await connection.query(`CREATE OR REPLACE TABLE ${table} AS FROM read_csv('${path}')`);
    await db!.dropFile(path);
  },

  async firstSheetAsCsv(workbook: Blob) {
    const { read, utils } = await import("@e965/xlsx");
    const book = read(await workbook.arrayBuffer(), { dense: true });
    return new Blob([utils.sheet_to_csv(book.Sheets[book.SheetNames[0]])]);
  },

  layOut(graph: ElkNode) {
    elk ??= new ELK({ workerUrl: elkWorkerUrl });
    return elk.layout(graph);
  },
};

declare global {
  interface Window {
    stock: typeof stock;
  }
}

window.stock = stock;
