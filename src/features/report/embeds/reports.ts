import type { Session } from "../../../core/session/session.ts";
import { freeNodeName } from "../../../model/naming.ts";
import type { Embed } from "../../../model/report/embed.ts";
import { withEmbed } from "../../../model/report/syntax.ts";
import { asKind, getNode, newReport, type NodeId } from "../../../model/workspace.ts";
import { pinForBridge } from "./bridge-embed.ts";

export { embedOfValue } from "./embed-of-value.ts";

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
