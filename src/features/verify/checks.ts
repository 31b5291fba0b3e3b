import { findVerdict } from "../../core/checks/subject.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { isCancellation } from "../../engine/errors.ts";
import type { CheckResult } from "../../model/check.ts";
import { describeCheck } from "../../model/checks/describe.ts";
import type { PlacedCheck } from "../../model/checks/list.ts";
import { queryOf, readsOf } from "../../model/checks/reads.ts";
import { dayOf, localClock } from "../../model/clock.ts";
import { analyse } from "../../model/freshness/analyse.ts";
import { detailOf } from "../../model/freshness/check-detail.ts";
import type { Analysis } from "../../model/freshness/freshness.ts";
import { checkEvidence } from "../../model/freshness/verdict.ts";
import { referencesOf } from "../../model/graph/references.ts";
import { isTableNode, type TableNode } from "../../model/kinds.ts";
import { sameEvidence, type Evaluation } from "../../model/outcomes.ts";
import { messageOf } from "../../model/refusal.ts";
import { getNode } from "../../model/workspace.ts";
import { different, unknown, type TableVerification, type VerifiedCheck } from "./finding.ts";
import { isInterruption, randomAtOrAbove } from "./obstacles.ts";
import type { Rebuilding } from "./rebuilding.ts";

const OUTCOME_WORDS: Record<CheckResult["state"], string> = {
  passed: "passes",
  failed: "fails",
  error: "gives an error",
};

export function tablesReadBy({ workspace }: Analysis, placed: PlacedCheck): TableNode[] {
  return readsOf(workspace, placed)
    .map((id) => getNode(workspace, id))
    .filter(isTableNode);
}

/**
 * The verdict that is recorded for the stored tables, with the day that it speaks of. One that passes for today's is
 * judged today, whatever clock a sender has put beside it.
 */
function recordedFor(analysis: Analysis, placed: PlacedCheck): (Evaluation & { today: string }) | undefined {
  const last = analysis.outcomes[placed.node.id]?.checks?.find(({ check }) => check === placed.check.id);
  if (!last) return undefined;
  const holdsOn = (today: string): boolean =>
    sameEvidence(last.evidence, checkEvidence(analyse(analysis.workspace, analysis.outcomes, today, analysis), placed));
  const today = [analysis.today, dayOf(last.clock)].find(holdsOn);
  return today === undefined ? undefined : { ...last, today };
}

/** A check that was not evaluated. */
export function unverified(
  analysis: Analysis,
  placed: PlacedCheck,
  why: Extract<VerifiedCheck, { state: "unknown" }>["why"],
  reason: string,
): VerifiedCheck {
  const { check } = placed;
  const stored = recordedFor(analysis, placed)?.finding.state ?? null;
  const description = describeCheck(analysis.workspace, check);
  return { id: check.id, description, stored, rebuilt: null, state: "unknown", why, reason };
}

/** Evaluates a check on the rebuilt tables, and compares what it finds with its recorded verdict. It records nothing. */
export async function verifyCheck(
  snapshot: Snapshot,
  rebuilding: Rebuilding,
  placed: PlacedCheck,
  signal: AbortSignal,
): Promise<VerifiedCheck> {
  const { analysis } = snapshot;
  const reads = tablesReadBy(analysis, placed);
  const missing = reads.find(({ id }) => !rebuilding.has(id));
  if (missing) return unverified(analysis, placed, "input-not-rebuilt", `${missing.name} could not be rebuilt.`);

  const recorded = recordedFor(analysis, placed);
  const today = recorded?.today ?? analysis.today;
  const clock = recorded && dayOf(recorded.clock) === today ? recorded.clock : localClock(snapshot.now());
  const rebuilt = rebuilding.analysis(today);
  const onRebuilt = { ...placed, node: getNode(rebuilt.workspace, placed.node.id) as TableNode };
  let found: CheckResult;
  try {
    found = await findVerdict({ snapshot, analysis: rebuilt, clock, signal, tables: rebuilding.tables }, onRebuilt);
  } catch (error) {
    if (isCancellation(error)) throw error;
    const message = messageOf(error);
    if (isInterruption(error))
      return unverified(analysis, placed, "interrupted", `It could not be evaluated. ${message}`);
    found = { state: "error", count: 0, message };
  }

  const [outcome, detail] = [OUTCOME_WORDS[found.state], detailOf(rebuilt, onRebuilt, found)];
  const noRecord = `It has no recorded verdict. On the rebuilt rows it ${outcome}. ${detail}`;
  const answer = { ...unverified(analysis, placed, "never-run", noRecord), rebuilt: found.state };
  if (!recorded) return answer;
  if (isSameFinding(recorded.finding, found))
    return { ...answer, state: "same", why: "same", reason: `It ${outcome}, as recorded. ${detail}` };

  const { rule } = placed.check;
  const isRandom =
    (rule.kind === "query" && referencesOf(queryOf(rule)).isRandom) ||
    reads.some(({ id }) => randomAtOrAbove(analysis, id));
  if (isRandom) {
    return {
      ...answer,
      state: "unknown",
      why: "not-repeatable",
      reason: "It came out differently, but it rests on randomness.",
    };
  }
  const reason =
    recorded.finding.state === found.state
      ? `It ${outcome}, but with other figures than recorded. ${detail}`
      : `The record says that it ${OUTCOME_WORDS[recorded.finding.state]}, but it ${outcome}. ${detail}`;
  return { ...answer, state: "different", why: "verdict", reason };
}

/** An error's wording is the engine's, and no part of the verdict. */
function isSameFinding(a: CheckResult, b: CheckResult): boolean {
  const figures = ({ state, count, nulls = 0, totals }: CheckResult): string =>
    [state, count, nulls, totals?.own, totals?.other, totals?.difference].join();
  return figures(a) === figures(b);
}

/** A table is the same only if each verdict that is recorded for it is. */
export function withChecks(table: TableVerification, checks: readonly VerifiedCheck[]): TableVerification {
  if (table.state === "different") return table;
  const rows = table.state === "same" ? "Its rows are the same." : table.reason;
  const named = (some: VerifiedCheck[]): string => some.map(({ description }) => description).join("; ");
  const differing = checks.filter(({ state }) => state === "different");
  if (differing.length > 0) return different("checks", `${rows} A recorded verdict differs: ${named(differing)}.`);
  const open = checks.filter(({ state, stored }) => state === "unknown" && stored !== null);
  if (open.length === 0 || table.state === "unknown") return table;
  return unknown("checks-unverified", `${rows} A recorded verdict could not be verified: ${named(open)}.`);
}
