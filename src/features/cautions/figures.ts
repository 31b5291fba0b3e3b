import { tableInfo } from "../../core/open-table.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { ScratchTables } from "../../engine/scratch.ts";
import { statusOf, type Analysis } from "../../model/freshness/freshness.ts";
import { upstream } from "../../model/graph/graph.ts";
import type { TableNode } from "../../model/kinds.ts";
import type { SourceFile } from "../../model/recipe.ts";
import { Refusal } from "../../model/refusal.ts";
import { bindChartColumns, bindColumns, bindTableNode, bindTests, type RowsEmbed } from "../../model/report/binding.ts";
import { isSplit, otherValueOf, type Embed } from "../../model/report/embed.ts";
import type { RowRequest } from "../../model/report/matching.ts";
import { parseReport } from "../../model/report/syntax.ts";
import { getNode, type NodeId, type Report } from "../../model/workspace.ts";
import { matchesOf } from "../tables/matches.ts";
import { withGiving } from "../trace/giving.ts";
import { traceRows, type GivingStep } from "../trace/trace.ts";
import { auditFile, audits, workbooksOf } from "../workbook/audit.ts";
import type { Caution } from "./caution.ts";
import { cautionsUnder } from "./formulas.ts";

/** More than any table or chart of a report shows. */
const MOST_ROWS = 10_000;

/** Some values of one column that a report shows. */
interface Figures {
  node: TableNode;
  rowids: number[];
  column: number;
}

export function workbooksAbove({ workspace, graph }: Analysis, id: NodeId): SourceFile[] {
  return [...upstream(graph, id)].flatMap((above) => workbooksOf(getNode(workspace, above)));
}

/** False where the audits of all the workbooks above a node are known to be clean. */
export function mayHaveFindings(analysis: Analysis, id: NodeId): boolean {
  return workbooksAbove(analysis, id).some(({ sha256 }) => {
    const audit = audits.value[sha256];
    return !audit || audit.gap !== undefined || audit.findings.length > 0;
  });
}

export type BoundEmbed = RowRequest & { node: TableNode; embed: RowsEmbed };

/** Undefined for an embed that has an error, which shows no figure. */
export function bound({ workspace, analysis }: Snapshot, embed: RowsEmbed): BoundEmbed | undefined {
  try {
    const node = bindTableNode(workspace, embed.node);
    const all = tableInfo(analysis, node).columns;
    const columns = embed.kind === "chart" ? bindChartColumns(node, all, embed.chart) : bindColumns(node, all, embed);
    const limit = Math.min((embed.kind === "table" && embed.limit) || MOST_ROWS, MOST_ROWS);
    const tests = bindTests(workspace, node, all, embed.where);
    return { node, embed, tests, limit, columns: columns.map(({ index }) => index) };
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** None of a result that is not fresh, since that cannot be traced. */
async function figuresOf(snapshot: Snapshot, embed: RowsEmbed): Promise<Figures[]> {
  const { analysis } = snapshot;
  const shown = bound(snapshot, embed);
  if (!shown) return [];
  const { node, tests, limit, columns } = shown;
  if (statusOf(analysis, node.id).state !== "fresh" || !mayHaveFindings(analysis, node.id)) return [];
  const rowids = (await matchesOf(snapshot, node, { tests, limit, columns: [] })).rows.map(({ rowid }) => rowid);
  if (isSplit(embed) && embed.against === "row-before" && rowids[0] > 0) rowids.push(rowids[0] - 1);
  return rowids.length > 0 ? columns.map((column) => ({ node, rowids, column })) : [];
}

export function withOtherValue(embed: Embed | undefined): RowsEmbed[] {
  if (!embed || embed.kind === "parameter") return [];
  const other = otherValueOf(embed);
  return other ? [embed, { ...other, kind: "value" }] : [embed];
}

async function valuesUnder(
  snapshot: Snapshot,
  scratch: ScratchTables,
  { node, rowids, column }: Figures,
  signal: AbortSignal,
): Promise<GivingStep[]> {
  const rows = await scratch.store(snapshot.engine, `SELECT unnest([${rowids}]::BIGINT[]) AS rid`, signal);
  const trace = await traceRows(snapshot, scratch, { node: node.id, rows, columns: [column] }, signal);
  return withGiving(snapshot, scratch, { node, rows: rowids, column }, trace, signal);
}

/** The findings of audits that lie under a report's figures. */
export async function auditCautions(snapshot: Snapshot, report: Report, signal: AbortSignal): Promise<Caution[]> {
  const scratch = new ScratchTables(snapshot.engine);
  try {
    for (const file of workbooksAbove(snapshot.analysis, report.id)) await auditFile(snapshot, file, { signal });
    const values: GivingStep[] = [];
    const embeds = new Map(parseReport(report.text).map(({ source, embed }) => [source, embed]));
    for (const embed of [...embeds.values()].flatMap(withOtherValue))
      for (const figures of await figuresOf(snapshot, embed))
        values.push(...(await valuesUnder(snapshot, scratch, figures, signal)));
    return await cautionsUnder(snapshot, values, signal);
  } finally {
    await scratch.release();
  }
}
