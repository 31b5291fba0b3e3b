import type { TaskControl } from "../../../core/jobs.ts";
import { tableInfo } from "../../../core/open-table.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { isKept, notKept } from "../../../model/history/kept.ts";
import { isDerived } from "../../../model/kinds.ts";
import { trustIn } from "../../../model/received.ts";
import { Refusal } from "../../../model/refusal.ts";
import { bindColumn, bindTableNode, bindTests, bindValues } from "../../../model/report/binding.ts";
import type { BridgeEmbed } from "../../../model/report/embed.ts";
import { bridgeSentence } from "../../explain/steps/sentence.ts";
import { waterfallOf } from "../../explain/steps/waterfall.ts";
import { bindRun, runsAsPinnedIn } from "../../history/since.ts";
import { matchesOf } from "../../tables/matches.ts";
import type { ShownBridge } from "../resolved.ts";
import { bridgeFor } from "./known-bridges.ts";
import { assertFinite, notOneRow, shownNode } from "./show-embed.ts";

/** Throws a `Refusal` with the words that take the embed's place. `job` is the job that asks, if one does. */
export async function showBridge(snapshot: Snapshot, embed: BridgeEmbed, job?: TaskControl): Promise<ShownBridge> {
  const { workspace, analysis, past } = snapshot;
  const holder = bindTableNode(workspace, embed.node);
  const node = shownNode(analysis, holder);
  const { runs } = snapshot.present();
  const run = bindRun(past ? runsAsPinnedIn(runs, past) : runs, embed.since);
  if (!isKept(run)) throw notKept(run);
  if (node.status.state !== "fresh") {
    const lack = past ? `was ${node.status.state} in this run.` : `is ${node.status.state}. Run it.`;
    throw new Refusal("not-fresh", `A bridge needs a fresh result, and ${node.name} ${lack}`);
  }

  const table = tableInfo(analysis, holder);
  // A report shows as soon as its bundle opens. An export, and a past run, have been asked for.
  if (!trustIn(table).mayRunUnasked && isDerived(holder) && !job && !past) {
    throw new Refusal("not-asked", "Working out this bridge would run the sender's SQL. Choose Rerun here to see it.");
  }
  const column = bindColumn(holder, table.columns, embed.column, embed.format);
  const conditions = bindValues(workspace, embed.where);
  const tests = bindTests(workspace, holder, table.columns, embed.where);
  const tested = tests.map((test) => test.column);
  if (new Set(tested).size < tested.length) {
    throw new Refusal("bad-condition", "Two conditions of this bridge test the same column. Keep one.");
  }
  const { count, rows } = await matchesOf(snapshot, holder, { tests, columns: tested, limit: 1 });
  if (count > 1) throw new Refusal("several-rows", notOneRow(node.name, conditions, count));
  // The row's own spelling, as 0.50 for 0.5. With no row now, the earlier run may still have had one.
  const values = rows.at(0)?.values ?? conditions.map(({ value }) => value);
  const where = Object.fromEntries(tested.map((index, i) => [table.columns[index].name, values[i]]));

  const question = { node: node.id, where, column: column.name, since: run.id };
  const bridge = await bridgeFor(snapshot, question, job).catch((error: unknown) => {
    if (!(error instanceof Refusal) || error.code !== "cancelled") throw error;
    throw new Refusal("cancelled", "Working out this bridge was cancelled. Reload the page to try again.");
  });
  assertFinite(bridge.after, column, `in ${node.name}`);
  assertFinite(bridge.before, column, `in ${node.name} in the earlier run`);
  const time = run.clock.slice(0, 16);
  return {
    kind: "bridge",
    node,
    since: run.pin === undefined ? `the run of ${time}` : `“${run.pin}”${run.pin.includes(time) ? "" : ` (${time})`}`,
    until: past ? "This run" : "Now",
    sentence: bridgeSentence(bridge, embed),
    waterfall: bridge.isNumber ? waterfallOf(bridge, embed.format) : undefined,
    doubts: bridge.doubts,
  };
}
