import type { TaskControl } from "../../core/jobs.ts";
import { withReadingOf } from "../../core/reading-job.ts";
import { assetsFor } from "../../core/session/assets.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { planAgain } from "../../core/source-table.ts";
import { isCancellation } from "../../engine/errors.ts";
import { newId } from "../../model/ids.ts";
import { readsFiles } from "../../model/origins.ts";
import { messageOf, Refusal } from "../../model/refusal.ts";
import { counted } from "../../model/wording.ts";
import { findNode, isKind, type Node, type Source, type Workspace } from "../../model/workspace.ts";
import { keepState } from "../../storage/exchanges.ts";
import { historyWith, type OfferedPin } from "./pins.ts";
import type { Returned } from "./returned.ts";
import { withChanges, type Change, type Review } from "./review.ts";

/** The workspace's own assets, and the bundle's original files. */
export function assetsWith({ session, bundle }: Returned): Snapshot["readAsset"] {
  return async (asset) =>
    (asset.startsWith("file/") ? bundle.files.get(asset.slice("file/".length)) : undefined) ??
    session.saver.read(asset);
}

async function readHere(snapshot: Snapshot, source: Source, control: TaskControl): Promise<Source> {
  const { columns, rowCount } = source.table;
  if (!readsFiles(source)) return { ...source, table: { version: newId(), columns, rowCount } };
  control.report({ label: `Reading ${source.name}`, fraction: null });
  try {
    const plan = await withReadingOf(snapshot, source.files, control, (job) => planAgain(snapshot, job, source));
    return { ...source, ...plan };
  } catch (error) {
    if (isCancellation(error)) throw error;
    throw new Refusal(
      "source-differs",
      `Their ${source.name} cannot be read here, so leave it out. ${messageOf(error)}`,
    );
  }
}

/** The workspace with these changes, in which no table is the sender's: a source is read from its files. */
export async function prepared(review: Review, taken: readonly Change[], control: TaskControl): Promise<Workspace> {
  const { returned, mine } = review;
  const snapshot = { ...returned.session.snapshot, readAsset: assetsWith(returned) };
  const workspace = withChanges(review, taken);
  const nodes: Node[] = [];
  for (const node of workspace.nodes) {
    const own = findNode(mine, node.id);
    const isTheirs = node.kind === "source" && !(isKind(own, "source") && own.table === node.table);
    nodes.push(isTheirs ? await readHere(snapshot, node, control) : node);
  }
  return { ...workspace, nodes };
}

/**
 * The changes are one step for undo, which leaves the pins, as it does all history.
 * It runs no SQL, and turns the automatic rerun off so that nothing else does.
 */
export async function accept(
  review: Review,
  taken: readonly Change[],
  { pins = [], signal }: { pins?: readonly OfferedPin[]; signal?: AbortSignal } = {},
): Promise<void> {
  const { session, bundle, fileName } = review.returned;
  session.assertWritable();
  await session.work({ kind: "import", label: "Accepting changes", signal }, async (control) => {
    const to = await prepared(review, taken, control);
    if (session.workspace !== review.mine) {
      throw new Refusal("conflict", "The workspace changed meanwhile. Look at the changes again, then accept them.");
    }
    session.assertWritable();
    const runs = historyWith(session.state.value.runs, pins);
    for (const [asset, value] of assetsFor({ workspace: to, outcomes: {}, runs }, bundle)) {
      if (!session.saver.has(asset)) session.saver.hold(asset, value);
    }
    session.dispatch({ kind: "runs", runs });
    if (taken.length === 0) return;
    if (review.mine.autoRun) session.edit({ kind: "set-auto-run", on: false });
    const label = `accepting ${counted(taken.length, "change")} from ${fileName}`;
    session.edit({ kind: "merge", from: review.mine, to, label });
  });
  if (bundle.states.length === 0) return;
  // The record must not outlast a merge that was never saved. Without it, the next review starts from an earlier state.
  const { host, id, saver } = session;
  const kept = { states: bundle.states, copy: bundle.contents.workspace, role: "accepted", now: host.now() } as const;
  await saver
    .saveDocument()
    .then(() => keepState(host.database, id, kept))
    .catch(() => undefined);
}
