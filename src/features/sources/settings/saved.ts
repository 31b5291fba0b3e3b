import type { SourcePlan } from "../../../files/reading.ts";
import { trustIn } from "../../../model/received.ts";
import { valueCount } from "../../../model/table.ts";
import type { Source } from "../../../model/workspace.ts";

/** Fewer values are read before anyone could use a stand-in. */
const MANY_VALUES = 100_000;

/**
 * What the import found in the whole of a large source's files, to show while they are read again. A sender's word
 * does not serve, nor that of an earlier format.
 */
export function savedPlan(source: Source): SourcePlan | undefined {
  const isOwn = trustIn(source.table).isProof && !source.unreviewed;
  return isOwn && valueCount(source.table) >= MANY_VALUES ? source : undefined;
}
