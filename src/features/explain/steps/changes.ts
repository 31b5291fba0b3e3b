import { referencesOf } from "../../../model/graph/references.ts";
import { versionOf, type Result } from "../../../model/outcomes.ts";
import type { Cell, Node, NodeId, Source } from "../../../model/workspace.ts";
import type { Change } from "./bridge.ts";
import type { Pairing, Side, Twin } from "./pairing.ts";

export function resultOf({ runs }: Pairing, side: Side, node: Node | undefined): Result | undefined {
  return node && runs[side].outcomes[node.id]?.result;
}

export function changedSources({ twins }: Pairing): { before: Source; after: Source }[] {
  return [...twins.values()].flatMap(({ before, after }) =>
    before?.kind === "source" && after?.kind === "source" && before.table.version !== after.table.version
      ? [{ before, after }]
      : [],
  );
}

/** What follows the changes of the sources: parameters, the clock, then cells in the order of running. */
export function otherChanges(pairing: Pairing): Change[] {
  const twins = [...pairing.twins.values()];
  const parameters = twins.flatMap((twin) => parameterChange(pairing, twin) ?? []);
  const changed = new Set(parameters.map(({ node }) => node));
  const clock = twins.flatMap((twin) => clockChange(pairing, twin) ?? []).slice(0, 1);
  return [...parameters, ...clock, ...twins.flatMap((twin) => cellChange(pairing, twin, changed) ?? [])];
}

/** The clock on which a cell of the earlier run is computed once the clock has moved. */
export function laterClock(pairing: Pairing, { after }: Twin): string | undefined {
  const target = pairing.twins.get(pairing.target)?.after;
  return (resultOf(pairing, "after", after) ?? resultOf(pairing, "after", target))?.clock;
}

function parameterChange({ runs }: Pairing, { id, before, after }: Twin): Change | undefined {
  if (before?.kind !== "parameter" || after?.kind !== "parameter") return undefined;
  if (versionOf(before, runs.before.outcomes) === versionOf(after, runs.after.outcomes)) return undefined;
  return { cause: "parameter", node: id, name: after.name, before: before.value, after: after.value };
}

function clockChange(pairing: Pairing, twin: Twin): Change | undefined {
  if (twin.before?.kind !== "cell" || !referencesOf(twin.before).readsClock) return undefined;
  const [before, after] = [resultOf(pairing, "before", twin.before)?.clock, laterClock(pairing, twin)];
  return before && after && before !== after ? { cause: "clock", node: null, name: null, before, after } : undefined;
}

function cellChange(pairing: Pairing, { id, before, after }: Twin, parameters: Set<NodeId | null>): Change | undefined {
  if (!before || !after || (before.kind !== "cell" && after.kind !== "cell")) return undefined;
  const about = { node: id, name: after.name };
  if (before.kind === "cell" && after.kind === "cell" && !isEdited(pairing, before, after, parameters)) {
    const [was, is] = [resultOf(pairing, "before", before), resultOf(pairing, "after", after)];
    if (was?.rounding && !is?.rounding && was.table.version !== is?.table.version) {
      return { cause: "rerun", ...about, keepsDecimals: true };
    }
    return gaveOtherRowsByChance(pairing, before, after) ? { cause: "rerun", ...about } : undefined;
  }
  const sqlOf = (node: Node): string => (node.kind === "cell" ? node.sql : "");
  return { cause: "sql", ...about, before: sqlOf(before), after: sqlOf(after) };
}

function isEdited(pairing: Pairing, before: Cell, after: Cell, parameters: Set<NodeId | null>): boolean {
  if (pairing.fingerprintOf("before", before.sql) !== pairing.fingerprintOf("after", after.sql)) return true;
  // A computed table name can come to mean another table. Where a parameter did that, it is the cause.
  const inputs = pairing.inputsOf("after", after);
  return !readsSameNodes(pairing, before, after) && !inputs.some(({ id }) => parameters.has(id));
}

export function readsSameNodes(pairing: Pairing, before: Node, after: Node): boolean {
  const ids = (side: Side, node: Node): string =>
    pairing
      .inputsOf(side, node)
      .map(({ id }) => id)
      .sort()
      .join();
  return ids("before", before) === ids("after", after);
}

function gaveOtherRowsByChance(pairing: Pairing, before: Cell, after: Cell): boolean {
  const [was, is] = [resultOf(pairing, "before", before), resultOf(pairing, "after", after)];
  if (!was || !is || is.repeatable || was.table.version === is.table.version) return false;
  const inputs = ({ evidence }: Result): string => Object.values(evidence.inputs).sort().join();
  return inputs(was) === inputs(is);
}
