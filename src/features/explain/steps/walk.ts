import { digitsText, minus, type Digits } from "../../../model/digits.ts";
import { upstream } from "../../../model/graph/graph.ts";
import type { BridgeChange, BridgePart } from "./bridge.ts";
import { withoutNoise } from "./figure-value.ts";
import { CannotRun, orCannotRun, type IntermediateStates } from "./intermediate-states.ts";

export interface Walk {
  states: IntermediateStates;
  /** The figure as the two runs stored it, and its present type. */
  ends: { before: Digits; after: Digits; type: string };
  /** The figure with these changes applied. Rejects with `CannotRun` where there is none. */
  compute(applied: readonly BridgeChange[]): Promise<Digits>;
  onStep(next: BridgeChange, done: number): void;
}

/** Each part is the exact difference of two neighbours, and the ends are the stored figures, so they add up for any SQL. */
export async function walkBetween(walk: Walk): Promise<BridgePart[]> {
  const { states, ends } = walk;
  const parts: BridgePart[] = [];
  const applied: BridgeChange[] = [];
  let running = ends.before;
  while (applied.length < states.changes.length) {
    const waiting = states.changes.filter((change) => !applied.includes(change));
    walk.onStep(waiting[0], applied.length);
    const { changes, value, failure } = await nextState(walk, applied, waiting);
    applied.push(...changes);
    const isLast = changes.length === waiting.length;
    const reached = isLast ? value : withoutNoise(value, ends.type, [ends.after, running]);
    const amount = minus(reached, running);
    running = reached;
    if (amount.units === 0n && changes.every(isIncidental)) continue;
    const merged = failure && `These changes are taken together, because with only the first, ${failure.message}.`;
    parts.push({ changes, ...(merged && { merged }), amount: digitsText(amount), running: digitsText(running) });
  }
  return parts;
}

/** Nobody made it, so it is listed only where it moves the figure. */
function isIncidental(change: BridgeChange): boolean {
  return change.cause === "rerun" ? change.keepsDecimals === true : ["clock", "row-order"].includes(change.cause);
}

interface State {
  changes: BridgeChange[];
  value: Digits;
  /** Why the first of `changes` cannot be applied alone. */
  failure?: CannotRun;
}

/** Applies the first change that waits, with as few others as it takes to get a figure. With all, there always is one. */
async function nextState(
  { states, ends, compute }: Walk,
  applied: BridgeChange[],
  waiting: BridgeChange[],
): Promise<State> {
  const attempt = async (changes: BridgeChange[]): Promise<Digits | CannotRun> =>
    changes.length === waiting.length ? ends.after : orCannotRun(compute([...applied, ...changes]));

  let changes = [waiting[0]];
  let value = await attempt(changes);
  const failure = value instanceof CannotRun ? value : undefined;
  while (value instanceof CannotRun) {
    const others = waiting.filter((change) => !changes.includes(change));
    changes.push(likelyRemedy(states, value, others));
    value = await attempt(changes);
  }
  for (const change of changes.slice(1, -1).reverse()) {
    // A source's changes build on one another.
    if (change.node !== null && changes.findLast(({ node }) => node === change.node) !== change) continue;
    const fewer = changes.filter((other) => other !== change);
    const without = await attempt(fewer);
    if (!(without instanceof CannotRun)) [changes, value] = [fewer, without];
  }
  return { changes: waiting.filter((change) => changes.includes(change)), value, failure };
}

/** The edit of the cell that fails, else the nearest edit above it, else whatever comes next. */
function likelyRemedy({ pairing }: IntermediateStates, { node }: CannotRun, others: BridgeChange[]): BridgeChange {
  const above = upstream(pairing.runs.after.graph, node);
  return others.findLast((change) => change.cause === "sql" && above.has(change.node)) ?? others[0];
}
