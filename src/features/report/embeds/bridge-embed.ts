import type { Session } from "../../../core/session/session.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { getKeptRun } from "../../../model/history/kept.ts";
import { freeName } from "../../../model/naming.ts";
import type { BridgeEmbed } from "../../../model/report/embed.ts";
import { getNode } from "../../../model/workspace.ts";
import type { Bridge } from "../../explain/steps/bridge.ts";
import { pinRun } from "../../history/pins.ts";
import { bindRun, sinceOf } from "../../history/since.ts";
import { formatInUse } from "./formats-in-use.ts";

/** A run that has no name yet is called after its time, and gets that name when the embed is added. */
export function embedOfBridge({ workspace, runs }: Snapshot, { question }: Bridge): BridgeEmbed {
  const run = getKeptRun(runs, question.since);
  const pins = runs.flatMap(({ pin }) => pin ?? []);
  const pin = run.pin ?? freeName(pins, `Run of ${run.clock.slice(0, 16)}`);
  const format = formatInUse(workspace, question.node, question.column);
  return {
    kind: "bridge",
    node: getNode(workspace, question.node).name,
    column: question.column,
    where: Object.entries(question.where).map(([column, value]) => ({ column, value })),
    since: sinceOf(runs, run, pin),
    ...(format && { format }),
  };
}

/** An unpinned run loses its files in time, and the bridge could then not be worked out. */
export function pinForBridge(session: Session, { since }: BridgeEmbed): void {
  const run = bindRun(session.state.value.runs, since);
  if (run.pin === undefined) pinRun(session, run.id, since.pin);
}
