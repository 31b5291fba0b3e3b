import { tableInfo } from "../../../core/open-table.ts";
import type { Session } from "../../../core/session/session.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import type { Look } from "../../../model/annotations.ts";
import { getKeptRun } from "../../../model/history/kept.ts";
import { asTableNode } from "../../../model/kinds.ts";
import { freeName, freeNodeName } from "../../../model/naming.ts";
import type { BridgeEmbed, Embed } from "../../../model/report/embed.ts";
import { checkReportLength } from "../../../model/report/limit.ts";
import { withEmbed } from "../../../model/report/syntax.ts";
import { asKind, getNode, newReport, type NodeId } from "../../../model/workspace.ts";
import type { Bridge } from "../../explain/steps/bridge.ts";
import { allowRun, pinRun } from "../../history/pins.ts";
import { bindRun, sinceOf } from "../../history/since.ts";
import { identifyRow } from "../../tables/identify-row.ts";
import { formatInUse } from "./formats-in-use.ts";

export function addReport(session: Session, options: { name?: string; text?: string } = {}): NodeId {
  const report = newReport(options.name ?? freeNodeName(session.workspace, "report"), options.text ?? "");
  session.edit({ kind: "add", nodes: [report] });
  return report.id;
}

/** As a paragraph of its own, at the end. */
export function appendToReport(session: Session, id: NodeId, embed: Embed): void {
  const report = asKind(getNode(session.workspace, id), "report");
  const text = withEmbed(report.text, embed);
  checkReportLength(report.text.length, text.length);
  if (embed.kind === "bridge") {
    const run = bindRun(session.state.value.runs, embed.since);
    // An unpinned run loses its files in time, and the bridge could then not be worked out.
    if (run.pin === undefined) pinRun(session, run.id, embed.since.pin);
    // The person has just had this bridge worked out.
    allowRun(session, run.id);
  }
  session.edit({ kind: "write-report", node: id, text });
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

/** A run that has no name yet is called after its time, and gets that name when the embed is added. */
export function embedOfBridge({ workspace, runs }: Snapshot, { question }: Bridge, look: Look = {}): BridgeEmbed {
  const run = getKeptRun(runs, question.since);
  const pins = runs.flatMap(({ pin }) => pin ?? []);
  const pin = run.pin ?? freeName(pins, `Run of ${run.clock.slice(0, 16)}`);
  const format = formatInUse(workspace, question.node, question.column, look);
  return {
    kind: "bridge",
    node: getNode(workspace, question.node).name,
    column: question.column,
    where: Object.entries(question.where).map(([column, value]) => ({ column, value })),
    since: sinceOf(runs, run, pin),
    ...(format && { format }),
  };
}
