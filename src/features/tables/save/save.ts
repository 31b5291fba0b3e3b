import type { TaskControl } from "../../../core/jobs.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { viewableNode, type Viewable } from "../../../core/viewable.ts";
import { readColumns, type StoredTable } from "../../../engine/stored-table.ts";
import type { Look } from "../../../model/annotations.ts";
import { localClock } from "../../../model/clock.ts";
import { safeFileName } from "../../../model/escaping.ts";
import { statusOf, type Analysis } from "../../../model/freshness/freshness.ts";
import { upstream } from "../../../model/graph/graph.ts";
import { isDerived, isVariable } from "../../../model/kinds.ts";
import { originOf, TYPED_IN, type SourceOrigin } from "../../../model/origins.ts";
import { trustIn } from "../../../model/received.ts";
import { Refusal } from "../../../model/refusal.ts";
import type { Value } from "../../../model/table.ts";
import { getNode, type NodeId, type Source } from "../../../model/workspace.ts";
import { looksOf } from "../../looks/looks.ts";
import { narrows, type ViewSettings } from "../view/settings.ts";
import { TableView } from "../view/table-view.ts";
import { inBatches } from "./batches.ts";
import { batchOf, outgoingRows, type Outgoing, type WrittenFile } from "./outgoing.ts";

export type TableFormat = "csv" | "xlsx" | "parquet";

export interface Saved {
  file: File;
  remarks: string[];
}

export function outgoing(snapshot: Snapshot, { name, info, open }: Viewable, control: TaskControl): Outgoing {
  const { columns, rowCount } = info;
  let table: Promise<StoredTable> | undefined;
  return inBatches({ name, columns, rowCount }, control, async (offset, limit) =>
    readColumns(snapshot.engine, await (table ??= open(control.signal)), columns.length, { offset, limit }),
  );
}

/** An excerpt's columns look as they do in the whole. */
async function looksIn(snapshot: Snapshot, { node, excerpt }: Viewable): Promise<Look[]> {
  const whole = node ?? excerpt?.node;
  const looks = whole === undefined ? [] : await looksOf(snapshot, whole);
  return excerpt?.ownColumns.map((own) => looks[own ?? -1] ?? {}) ?? looks;
}

async function write(snapshot: Snapshot, table: Outgoing, format: TableFormat): Promise<WrittenFile> {
  if (format === "csv") return (await import("./csv.ts")).writeCsv(table);
  if (format === "xlsx") return (await import("./xlsx.ts")).writeXlsx([table], snapshot.gzipApart);
  return (await import("./parquet.ts")).writeParquet(table);
}

function saved({ blob, remarks }: WrittenFile, name: string, format: TableFormat): Saved {
  return { file: new File([blob], `${safeFileName(name)}.${format}`, { type: blob.type }), remarks };
}

/** A file does not show that it is out of date, so only fresh results leave. */
function freshNode(snapshot: Snapshot, id: NodeId): Viewable {
  const status = statusOf(snapshot.analysis, id);
  if (status.state === "fresh") return viewableNode(snapshot, id);
  throw new Refusal(
    "not-fresh",
    `${getNode(snapshot.workspace, id).name} is ${status.state}. ${status.state === "blocked" ? status.reason : "Run it before you save it."}`,
  );
}

/** All of the table, in its stored order. */
export function saveTable(snapshot: Snapshot, viewable: Viewable, format: TableFormat): Promise<Saved> {
  return snapshot.job({ kind: "export", label: `Saving ${viewable.name}` }, async (snapshot, control) => {
    const present = viewable.node === undefined ? viewable : freshNode(snapshot, viewable.node);
    const table = { ...outgoing(snapshot, present, control), looks: await looksIn(snapshot, present) };
    return saved(await write(snapshot, table, format), present.name, format);
  });
}

/** The rows that a grid shows, in its order. The file's name says where they are only some. */
export function saveView(
  snapshot: Snapshot,
  viewable: Viewable,
  settings: ViewSettings,
  format: TableFormat,
): Promise<Saved> {
  return snapshot.job({ kind: "export", label: `Saving ${viewable.name}` }, async (snapshot, control) => {
    const present = viewable.node === undefined ? viewable : freshNode(snapshot, viewable.node);
    const view = new TableView(snapshot, present, settings);
    control.signal.addEventListener("abort", () => void view.close());
    try {
      const { columns } = present.info;
      const name = narrows(settings) ? `${present.name}_filtered` : present.name;
      const table = inBatches({ name, columns, rowCount: await view.countRows() }, control, async (start, limit) =>
        batchOf(
          columns,
          await view.values({ rows: { start, end: start + limit }, columns: { start: 0, end: columns.length } }),
        ),
      );
      return saved(await write(snapshot, { ...table, looks: await looksIn(snapshot, present) }, format), name, format);
    } finally {
      await view.close();
    }
  });
}

/** One workbook with a sheet for each table, then any `extra` ones. */
export function saveSheets(
  snapshot: Snapshot,
  name: string,
  tables: (snapshot: Snapshot) => Viewable[],
  extra: (snapshot: Snapshot) => Outgoing[] = () => [],
): Promise<Saved> {
  return snapshot.job({ kind: "export", label: "Saving the workbook" }, async (snapshot, control) => {
    const sheets: Outgoing[] = [];
    for (const table of tables(snapshot))
      sheets.push({ ...outgoing(snapshot, table, control), looks: await looksIn(snapshot, table) });
    sheets.push(...extra(snapshot));
    const { writeXlsx } = await import("./xlsx.ts");
    return saved(await writeXlsx(sheets, snapshot.gzipApart), name, "xlsx");
  });
}

/** The chosen results, and a last sheet that lists the files that they are made from. */
export async function saveWorkbook(snapshot: Snapshot, ids: readonly NodeId[]): Promise<Saved> {
  if (ids.length === 0) throw new Refusal("nothing-chosen", "Choose at least one cell.");
  const tables = (snapshot: Snapshot): Viewable[] => ids.map((id) => freshNode(snapshot, id));
  return saveSheets(snapshot, snapshot.workspace.name, tables, ({ analysis }) => [sourcesSheet(analysis, ids)]);
}

const COLUMNS = Object.entries({
  Source: "VARCHAR",
  "File or value": "VARCHAR",
  Sheet: "VARCHAR",
  Rows: "BIGINT",
  Imported: "TIMESTAMP",
  "SHA-256": "VARCHAR",
  "Used by": "VARCHAR",
  Notices: "VARCHAR",
}).map(([name, type]) => ({ name, type }));

const UNCHECKED = "Its rows came in a bundle or folder, and have not been read from the file here.";

const ORIGIN_ROWS: Record<SourceOrigin, (source: Source, usedBy: string) => Value[][]> = {
  files: fileRows,
  typed: typedRows,
  waiting: () => [],
};

function clockOf(instant = ""): Value {
  return Number.isNaN(Date.parse(instant)) ? null : localClock(new Date(instant)).slice(0, 19);
}

function typedRows({ name, table, typed }: Source, usedBy: string): Value[][] {
  const remarks = [
    ...(trustIn(table).isProof ? [] : ["Its rows came in a bundle or folder."]),
    ...(typed?.beganAs ?? []).map((file) => `It began as ${file.name}, with the SHA-256 ${file.sha256}.`),
  ];
  const edited = clockOf(typed?.log.at(-1)?.at);
  return [[name, TYPED_IN, null, String(table.rowCount), edited, null, usedBy, remarks.join("\n") || null]];
}

function fileRows(source: Source, usedBy: string): Value[][] {
  return source.files.map(({ name, sheet, rowCount, importedAt, sha256, trimmedFrom }) => {
    const notices = source.notices.filter(({ file }) => (file ?? name) === name).map(({ message }) => message);
    if (trimmedFrom) notices.unshift(`It is a copy of values from the workbook with the SHA-256 ${trimmedFrom}.`);
    const remarks = [...(trustIn(source.table).isProof ? [] : [UNCHECKED]), ...notices.slice(0, 50)].join("\n");
    return [source.name, name, sheet, String(rowCount), clockOf(importedAt), sha256, usedBy, remarks || null];
  });
}

/** The files and parameters that these results are made from. */
export function sourcesSheet({ workspace, graph }: Analysis, ids: readonly NodeId[]): Outgoing {
  const results = ids.map((id) => ({ name: getNode(workspace, id).name, madeFrom: upstream(graph, id) }));
  const rows = workspace.nodes.flatMap((node): Value[][] => {
    const users = results.filter(({ madeFrom }) => madeFrom.has(node.id));
    const usedBy = users.map(({ name }) => name).join(", ");
    if (users.length === 0 || isDerived(node)) return [];
    if (isVariable(node)) return [[node.name, node.value.text, null, null, null, null, usedBy, null]];
    return ORIGIN_ROWS[originOf(node)](node, usedBy);
  });
  return outgoingRows("Sources", COLUMNS, rows);
}
