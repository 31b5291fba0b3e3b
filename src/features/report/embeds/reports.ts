import { tableInfo } from "../../../core/open-table.ts";
import type { Session } from "../../../core/session/session.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { asTableNode } from "../../../model/kinds.ts";
import { freeNodeName } from "../../../model/naming.ts";
import type { Embed } from "../../../model/report/embed.ts";
import { withEmbed } from "../../../model/report/syntax.ts";
import { asKind, getNode, newReport, type NodeId } from "../../../model/workspace.ts";
import { identifyRow } from "../../tables/identify-row.ts";
import { pinForBridge } from "./bridge-embed.ts";

export function addReport(session: Session, options: { name?: string; text?: string } = {}): NodeId {
  const report = newReport(options.name ?? freeNodeName(session.workspace, "report"), options.text ?? "");
  session.edit({ kind: "add", nodes: [report] });
  return report.id;
}

/** As a paragraph of its own, at the end. */
export function appendToReport(session: Session, id: NodeId, embed: Embed): void {
  const report = asKind(getNode(session.workspace, id), "report");
  if (embed.kind === "bridge") pinForBridge(session, embed);
  session.edit({ kind: "write-report", node: id, text: withEmbed(report.text, embed) });
}

export async function embedOfValue(snapshot: Snapshot, id: NodeId, rowid: number, columnIndex: number): Promise<Embed> {
  const node = asTableNode(getNode(snapshot.workspace, id));
  const where = await identifyRow(snapshot, node, rowid, columnIndex, "a report could not find it after a rerun");
  return {
    kind: "value",
    node: node.name,
    column: tableInfo(snapshot.analysis, node).columns[columnIndex].name,
    where,
  };
}
