import { localClock } from "../../../model/clock.ts";
import type { Analysis } from "../../../model/freshness/freshness.ts";
import { upstream } from "../../../model/graph/graph.ts";
import { isDerived, isVariable } from "../../../model/kinds.ts";
import { originOf, type SourceOrigin } from "../../../model/origins.ts";
import { trustIn } from "../../../model/received.ts";
import type { Value } from "../../../model/table.ts";
import { getNode, type NodeId, type Source } from "../../../model/workspace.ts";
import type { Outgoing } from "./outgoing.ts";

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

const UNCHECKED = "Its rows came in a bundle, and have not been read from the file here.";

const ORIGIN_ROWS: Record<SourceOrigin, (source: Source, usedBy: string) => Value[][]> = {
  files: fileRows,
  waiting: () => [],
};

function fileRows(source: Source, usedBy: string): Value[][] {
  return source.files.map(({ name, sheet, rowCount, importedAt, sha256, trimmedFrom }) => {
    const notices = source.notices.filter(({ file }) => (file ?? name) === name).map(({ message }) => message);
    if (trimmedFrom) notices.unshift(`It is a copy of values from the workbook with the SHA-256 ${trimmedFrom}.`);
    const remarks = [...(trustIn(source.table).isProof ? [] : [UNCHECKED]), ...notices.slice(0, 50)].join("\n");
    const imported = Number.isNaN(Date.parse(importedAt)) ? null : localClock(new Date(importedAt)).slice(0, 19);
    return [source.name, name, sheet, String(rowCount), imported, sha256, usedBy, remarks || null];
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
  return { name: "Sources", columns: COLUMNS, rowCount: rows.length, batches: [rows] };
}
