import type { TaskControl } from "../../../core/jobs.ts";
import { tableInfo } from "../../../core/open-table.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { isAllowed } from "../../../model/history/allowed.ts";
import { isKept, notKept, runLabel } from "../../../model/history/kept.ts";
import { bindColumn, bindTableNode } from "../../../model/report/binding.ts";
import type { BridgeEmbed } from "../../../model/report/embed.ts";
import type { NodeId } from "../../../model/workspace.ts";
import type { Bridge } from "../../explain/steps/bridge.ts";
import { bridgeSentence } from "../../explain/steps/sentence.ts";
import { waterfallOf } from "../../explain/steps/waterfall.ts";
import { bindRun, runsAsPinnedIn } from "../../history/since.ts";
import { looksOf } from "../../looks/looks.ts";
import { amountFormat } from "../../waterfall/amount-format.ts";
import { subjectOf } from "../../waterfall/subject.ts";
import { assertFinite } from "../finite.ts";
import type { NotShown, ShownBridge } from "../resolved.ts";
import { explainableNode, findRow } from "./explained-value.ts";
import { KnownAnswers } from "./known-answers.ts";

const answers = new KnownAnswers<Bridge>();

/** Whether the earlier run makes the node with SQL that `snapshot` does not. */
async function hasOtherSql(snapshot: Snapshot, run: string, node: NodeId): Promise<boolean> {
  const { Pairing } = await import("../../explain/steps/pairing.ts");
  const past = snapshot.openPast(run);
  const pairing = new Pairing({ before: past.snapshot.analysis, after: snapshot.analysis }, node);
  await past.close();
  return [...pairing.twins.values()].some(
    ({ before, after }) =>
      before?.kind === "cell" &&
      (after?.kind !== "cell" ||
        pairing.fingerprintOf("before", before.sql) !== pairing.fingerprintOf("after", after.sql)),
  );
}

/** Throws a `Refusal` with the words that take the embed's place. `job` is the job that asks, if one does. */
export async function showBridge(
  snapshot: Snapshot,
  embed: BridgeEmbed,
  job?: TaskControl,
): Promise<ShownBridge | NotShown> {
  const { workspace, analysis, past } = snapshot;
  const holder = bindTableNode(workspace, embed.node);
  const { runs } = snapshot.present();
  const run = bindRun(past ? runsAsPinnedIn(runs, past) : runs, embed.since);
  if (!isKept(run)) throw notKept(run);
  const node = explainableNode(snapshot, holder, embed.kind, job);
  if (!job && !isAllowed(run) && (await hasOtherSql(snapshot, run.id, node.id))) {
    const cause = `${runLabel(run)} was received, and has SQL that differs from yours`;
    return {
      kind: "error",
      message: `${cause}. To see this bridge, choose Run the received SQL.`,
      waits: true,
      run: run.id,
    };
  }
  const column = bindColumn(holder, tableInfo(analysis, holder).columns, embed.column, embed.format);
  // With no row now, the earlier run may still have had one.
  const { where, rowid } = await findRow(snapshot, holder, embed.where, embed.kind);

  const question = { node: node.id, where, column: column.name, since: run.id };
  const work = async (): Promise<Bridge> => {
    const { buildBridge, explainChange } = await import("../../explain/explain.ts");
    return job ? buildBridge(snapshot, question, job) : explainChange(snapshot, question);
  };
  const slow = { noun: embed.kind, keeper: run.snapshot, nodes: [node.id], asked: question, work };
  const bridge = await answers.get(snapshot, slow, job);
  assertFinite(bridge.after, column, `in ${node.name}`);
  assertFinite(bridge.before, column, `in ${node.name} in the earlier run`);
  const look = (await looksOf(snapshot, holder.id))[column.index];
  const format = amountFormat(workspace, [look], embed.format);
  const label = embed.label?.trim() || (look.label && subjectOf({ ...bridge.question, label: look.label }));
  const time = run.clock.slice(0, 16);
  return {
    kind: "bridge",
    node,
    ...(rowid !== undefined && { figure: { row: rowid, column: column.index } }),
    run: run.id,
    since: run.pin === undefined ? `the run of ${time}` : `“${run.pin}”${run.pin.includes(time) ? "" : ` (${time})`}`,
    until: past ? "This run" : "Now",
    sentence: bridgeSentence(bridge, { label, format }),
    waterfall: bridge.isNumber ? waterfallOf(bridge, format) : undefined,
    doubts: bridge.doubts,
  };
}
