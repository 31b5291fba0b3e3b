import type { RunRequest } from "../../core/run/run-plan.ts";
import { runStale } from "../../core/run/source-run.ts";
import type { Session } from "../../core/session/session.ts";
import { cellsToRun, type Analysis } from "../../model/freshness/freshness.ts";
import { checksToRun } from "../../model/freshness/verdict.ts";
import { counted } from "../../model/wording.ts";
import type { LiveSession } from "./live.svelte.ts";
import { attempt, messages } from "./messages.svelte.ts";
import { overlays } from "./overlays.svelte.ts";

/** The cells that are not fresh, and the checks that are pending on nodes that are. */
export function countToRun(analysis: Analysis): number {
  return cellsToRun(analysis).length + checksToRun(analysis).length;
}

export function canRunStale({ analysis, readOnly, task }: LiveSession): boolean {
  return !readOnly && task?.kind !== "run" && countToRun(analysis) > 0;
}

/** Runs, and tells a screen reader how it went. */
export async function run(session: Session, request?: RunRequest): Promise<void> {
  messages.spoken = "";
  await attempt(async () => {
    const { id, ran, failed, cancelled } = await runStale(session, request);
    const failures = failed.map(({ name }) => ` ${name} failed.`).join("");
    const checks = session.state.value.runs.findLast((each) => each.id === id)?.checks ?? [];
    const passed = checks.filter(({ outcome }) => outcome === "passed").length;
    const checked = checks.length > 0 ? ` ${passed} of ${counted(checks.length, "check")} passed.` : "";
    messages.spoken = `${cancelled ? "Cancelled. " : ""}Ran ${counted(ran.length, "cell")}.${failures}${checked}`;
  }, "run");
}

/** Shows what would run, in what order and why, with a button that runs it. */
export function previewRun(request: RunRequest = {}): void {
  overlays.open("run-preview", { request });
}
