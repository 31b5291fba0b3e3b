import { tableOf } from "../../../model/outcomes.ts";
import { resultOf } from "./changes.ts";
import type { Pairing } from "./pairing.ts";

const SIDES = ["after", "before"] as const;

/** Where a stored table may not be what its SQL and inputs give, so that some of the difference has no true cause. */
export function doubtsAbout(pairing: Pairing): string[] {
  const twins = [...pairing.twins.values()];
  const random = twins
    .filter((twin) => SIDES.some((side) => resultOf(pairing, side, twin[side])?.repeatable === false))
    .map(
      ({ before, after }) =>
        `${(after ?? before)?.name} is not repeatable: it gives other rows each time it runs, so an amount may be partly chance.`,
    );
  const isReceived = twins.some((twin) =>
    SIDES.some((side) => twin[side] && tableOf(twin[side], pairing.runs[side].outcomes)?.received === "sender"),
  );
  const received = "Some of these results came in a bundle, and were taken as their sender stored them.";
  return isReceived ? [...random, received] : random;
}
