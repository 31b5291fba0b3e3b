import { describeCheck } from "../../../model/checks/describe.ts";
import type { CheckState } from "../../../model/freshness/verdict.ts";
import { SENDERS_VERDICT, trustIn } from "../../../model/received.ts";
import { counted } from "../../../model/wording.ts";
import type { Workspace } from "../../../model/workspace.ts";
import type { JudgedCheck } from "./basis.ts";
import type { Inline, Line } from "./blocks.ts";

const OUTCOMES: Record<CheckState, Inline> = {
  passed: { kind: "good", text: "Passed" },
  failed: { kind: "bad", text: "Failed" },
  error: { kind: "bad", text: "Could not be evaluated" },
  pending: { kind: "bad", text: "Not evaluated" },
};

/** A list of accepted values is counted and not spelled out, since it is mostly picked from the data. */
export function ruleInWords(workspace: Workspace, { check }: JudgedCheck): string {
  const { rule } = check;
  if (rule.kind !== "accepted-values") return describeCheck(workspace, check);
  return `${rule.column} is among ${counted(rule.values.length, "accepted value")}`;
}

/** Totals and the engine's messages stay behind, since they hold values that the report does not show. */
export function findingInWords({ check: { rule }, verdict }: JudgedCheck): string {
  if (verdict.state !== "failed" || rule.kind === "totals-agree") return "";
  return ` ${verdict.detail}`;
}

export function checkLine(workspace: Workspace, judged: JudgedCheck): Line {
  const { state } = judged.verdict;
  const finding = findingInWords(judged);
  const whose = !trustIn(judged.verdict).isOwn && finding === "" ? ` This is the ${SENDERS_VERDICT}.` : "";
  return [OUTCOMES[state], `: ${ruleInWords(workspace, judged)}.${finding}${whose}`];
}

/** "3 of 4 passed" */
export function tally(checks: readonly JudgedCheck[], noun?: string): Inline {
  const passed = checks.filter(({ verdict }) => verdict.state === "passed").length;
  const text = `${passed} of ${noun ? counted(checks.length, noun) : checks.length} passed`;
  return { kind: passed === checks.length ? "good" : "bad", text };
}
