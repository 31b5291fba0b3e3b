import type { TaskControl } from "../../../core/jobs.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { statusOf } from "../../../model/freshness/freshness.ts";
import { upstream } from "../../../model/graph/graph.ts";
import { getKeptRun, type KeptRun } from "../../../model/history/kept.ts";
import { isDerived, isTableNode, versionOf } from "../../../model/kinds.ts";
import { memoize } from "../../../model/memoize.ts";
import { Refusal } from "../../../model/refusal.ts";
import { findNode } from "../../../model/workspace.ts";
import type { Bridge, ChangeQuestion } from "../../explain/steps/bridge.ts";

interface Entry {
  answer: Promise<Bridge>;
  /** Once it is there. */
  bridge?: Bridge;
  failedAt?: number;
}

const MOST_ENTRIES = 50;
/** A failure may pass, but must not be tried again for every keystroke. */
const RETRY_AFTER_MS = 15_000;
/** By the earlier run, so that they go with it. */
const entriesOf = memoize<KeptRun["snapshot"], Map<string, Entry>>(() => new Map());

/** All that the answer depends on. The earlier run never changes. */
function keyOf({ analysis, past }: Snapshot, { node, where, column }: ChangeQuestion): string {
  const basis = [node, ...upstream(analysis.graph, node)].map((id) => {
    const each = findNode(analysis.workspace, id);
    const rests =
      isTableNode(each) && !isDerived(each) ? [each.grain, each.recipe] : analysis.outcomes[id]?.result?.evidence;
    return each && [id, each.name, versionOf(each, analysis.outcomes), statusOf(analysis, id).state, rests];
  });
  return JSON.stringify([where, column, past?.id, basis]);
}

/**
 * The bridge to a figure in the snapshot, worked out once however often it is shown. A caller that is a job
 * passes its `job`, since it would wait for ever for a second turn.
 */
export function bridgeFor(snapshot: Snapshot, question: ChangeQuestion, job?: TaskControl): Promise<Bridge> {
  const known = entriesOf(getKeptRun(snapshot.present().runs, question.since).snapshot);
  const key = keyOf(snapshot, question);
  const last = known.get(key);
  const isSpent = last?.failedAt !== undefined && performance.now() - last.failedAt > RETRY_AFTER_MS;
  // An answer that is on its way waits behind the job.
  if (last && (job ? last.bridge : !isSpent)) return last.answer;

  const isCurrent = (): boolean => keyOf(snapshot.latest(), question) === key;
  const answer = import("../../explain/explain.ts").then(async ({ buildBridge, explainChange }) => {
    const bridge = await (job ? buildBridge(snapshot, question, job) : explainChange(snapshot, question));
    if (isCurrent()) return bridge;
    throw new Refusal("table-changed", `${bridge.name} changed while its bridge was being worked out. Try again.`);
  });
  const entry: Entry = { answer };
  if (known.size >= MOST_ENTRIES) known.clear();
  known.set(key, entry);
  entry.answer.then(
    (bridge) => (entry.bridge = bridge),
    () => (entry.failedAt = isCurrent() ? performance.now() : -Infinity),
  );
  return entry.answer;
}
