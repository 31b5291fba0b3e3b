import { distinctValues } from "../../core/checks/measure.ts";
import { openColumn } from "../../core/checks/subject.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { Refusal } from "../../model/refusal.ts";
import type { NodeId } from "../../model/workspace.ts";

const MOST_VALUES = 100;

/** The values that a column holds now, as a start for a list of accepted ones. */
export async function presentValues(snapshot: Snapshot, id: NodeId, name: string): Promise<string[]> {
  const subject = { snapshot, analysis: snapshot.analysis, clock: "", signal: new AbortController().signal };
  const values = await distinctValues(snapshot.engine, await openColumn(subject, id, name), MOST_VALUES);
  if (values) return values;
  const wayOut = "Type those to accept, or check that each exists in another table.";
  throw new Refusal("too-many-values", `${name} has more than ${MOST_VALUES} different values. ${wayOut}`);
}
