import type { TaskControl } from "../../../core/jobs.ts";
import { allDigests } from "../../../core/pin-digests.ts";
import { rebuildableVersions } from "../../../core/session/assets.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { cancellation } from "../../../engine/errors.ts";
import { safeFileName } from "../../../model/escaping.ts";
import type { Contents } from "../../../model/format/format.ts";
import { canRebuild, type Analysis } from "../../../model/freshness/freshness.ts";
import { isKept } from "../../../model/history/kept.ts";
import { filesOf } from "../../../model/kinds.ts";
import { waitOf } from "../../../model/origins.ts";
import { counted, listSome } from "../../../model/wording.ts";
import { findNode, nodesOfKind } from "../../../model/workspace.ts";
import { fitToLimits } from "./fit.ts";
import { contentsOf, gather, originalsOf } from "./gather.ts";
import { withWorkbooksTrimmed } from "./handover.ts";
import { BUNDLE_SUFFIX, type Bundle, type Sending } from "./manifest.ts";
import { withoutHistory } from "./without-history.ts";
import { writeBundle } from "./write.ts";

/** With none of these, the bundle is a whole backup. */
export interface BundleOptions {
  /** Off, only the tables that cannot be rebuilt, and those that a pin rests on, go along. */
  caches?: boolean;
  /** Off, there are no runs, and nothing that was deleted or replaced. */
  history?: boolean;
  /** No history, and of each workbook only the sheets that are read. */
  handover?: boolean;
}

/** What was wanted and is no longer stored, as sentences. */
function losses(analysis: Analysis, wanted: Contents, { contents, files, caches }: Bundle): string[] {
  const waiting = wanted.workspace.nodes.filter(
    (node) => !waitOf(node) && waitOf(findNode(contents.workspace, node.id)),
  );
  const gone = waiting.flatMap(filesOf).filter(({ sha256 }) => !files.has(sha256));
  const results = nodesOfKind(wanted.workspace, "cell").filter((cell) => {
    const version = wanted.outcomes[cell.id]?.result?.table.version;
    return version !== undefined && !caches.has(version) && !canRebuild(analysis, cell);
  });
  const runs = wanted.runs.filter(isKept).length - contents.runs.filter(isKept).length;
  const names = (all: { name: string }[]): string => listSome([...new Set(all.map(({ name }) => name))]);
  return [
    gone.length > 0 &&
      `This browser's storage no longer has ${names(gone)}, so in the bundle ${names(waiting)} will wait for a file.`,
    results.length > 0 && `The stored rows of ${names(results)} are gone, and cannot be made again as they were.`,
    runs > 0 && `Only the record is left of ${counted(runs, "past run")}.`,
  ].filter((sentence) => sentence !== false);
}

/**
 * It works from memory, so also after a failed save, and takes all that is left where storage has lost something.
 * `leftOut` says, in sentences, what was asked for and is not in the bundle.
 */
export async function packBundle(
  snapshot: Snapshot,
  { caches = true, history = true, handover = false }: BundleOptions,
  { signal, report }: TaskControl,
  sending: Sending = {},
): Promise<{ file: File; leftOut: string[] }> {
  const { analysis } = snapshot;
  const wanted = history && !handover ? contentsOf(snapshot) : withoutHistory(analysis);
  const atHand = await gather(snapshot, wanted, caches, signal);
  const whole = handover ? await withWorkbooksTrimmed(snapshot, atHand, signal) : atHand;
  const { bundle, remarks } = await fitToLimits(whole, rebuildableVersions(analysis, atHand.contents.runs));
  const originals = [...originalsOf(whole.contents), ...originalsOf(wanted)];
  const digests = await allDigests(snapshot, bundle.contents.runs, signal);
  const zip = await writeBundle({ ...bundle, ...sending, digests }, originals, snapshot.now(), (fraction) => {
    if (signal.aborted) throw cancellation();
    report({ fraction });
  });
  const name = safeFileName(wanted.workspace.name) + (handover ? " (handover)" : "") + BUNDLE_SUFFIX;
  return {
    file: new File([zip], name, { type: zip.type }),
    leftOut: [...losses(analysis, wanted, atHand), ...remarks],
  };
}
