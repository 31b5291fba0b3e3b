import { describeCheck } from "../../model/checks/describe.ts";
import { allChecks, type PlacedCheck } from "../../model/checks/list.ts";
import { readsOf } from "../../model/checks/reads.ts";
import type { Analysis } from "../../model/freshness/freshness.ts";
import { awaitedBy, checkEvidence, currentEvaluation } from "../../model/freshness/verdict.ts";
import type { CheckRun } from "../../model/history/runs.ts";
import type { NodeId } from "../../model/workspace.ts";
import type { TaskControl } from "../jobs.ts";
import type { Session } from "../session/session.ts";
import { evaluateCheck } from "./evaluate-check.ts";

/** Which checks to look at, given what each reads; and which of them to evaluate although they have a verdict. */
export type CheckChoice = (placed: PlacedCheck, reads: readonly NodeId[]) => "skip" | "if-due" | "always";

/** The checks of one run. Each is evaluated at most once on the same evidence, so an error cannot make it loop. */
export class CheckRound {
  readonly #session: Session;
  readonly #clock: string;
  readonly #control: TaskControl;
  readonly #tried = new Set<string>();

  constructor(session: Session, clock: string, control: TaskControl) {
    this.#session = session;
    this.#clock = clock;
    this.#control = control;
  }

  /** The first chosen check whose tables are fresh. */
  next(choose: CheckChoice): PlacedCheck | undefined {
    const { analysis } = this.#session;
    return allChecks(analysis.workspace).find((placed) => {
      const choice = choose(placed, readsOf(analysis.workspace, placed));
      if (choice === "skip" || awaitedBy(analysis, placed).length > 0) return false;
      if (this.#tried.has(keyOf(analysis, placed))) return false;
      // An error is tried again, as a failed cell is: the engine may only have run out of memory.
      return choice === "always" || (currentEvaluation(analysis, placed)?.finding.state ?? "error") === "error";
    });
  }

  async evaluate(placed: PlacedCheck, onrun: (run: CheckRun) => void): Promise<void> {
    const { analysis } = this.#session;
    this.#tried.add(keyOf(analysis, placed));
    const label = `Checking ${placed.node.name}: ${describeCheck(analysis.workspace, placed.check)}`;
    this.#control.report({ label, running: undefined });
    const run = await evaluateCheck(this.#session, placed, this.#clock, this.#control.signal);
    if (run) onrun(run);
  }
}

function keyOf(analysis: Analysis, placed: PlacedCheck): string {
  return JSON.stringify([placed.node.id, placed.check.id, checkEvidence(analysis, placed)]);
}
