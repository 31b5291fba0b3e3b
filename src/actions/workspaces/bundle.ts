import { writeCacheFile } from "../../engine/cache-file.ts";
import { cancellation, isCancellation } from "../../engine/errors.ts";
import { BUNDLE_SUFFIX } from "../../exchange/bundle/manifest.ts";
import { safeFileName } from "../../exchange/file-names.ts";
import { canRebuild, type Analysis } from "../../model/freshness.ts";
import { asRecordOnly } from "../../model/history/kept.ts";
import { irreplaceableTables, keptFiles } from "../../model/history/needs.ts";
import { tableOf } from "../../model/outcomes.ts";
import { receive } from "../../model/reception.ts";
import type { SourceRun } from "../../model/runs.ts";
import { nodesOfKind, type Node } from "../../model/workspace.ts";
import type { AssetKey } from "../../storage/keys.ts";
import { openTable, tableInfo } from "../open-table.ts";
import { storable, wantedAssets } from "../saving/assets.ts";
import type { Session } from "../session.ts";
import { storeNew, type Desk } from "./desk.ts";
import { freeWorkspaceName } from "./manage.ts";
import { noteExported } from "./usage.ts";

export function isBundleName(fileName: string): boolean {
  // A browser numbers a second download as "July.whence (1).zip".
  return /\.whence( ?\(\d+\))?\.zip$/i.test(fileName);
}

/** Both are on unless turned off. */
export interface BundleOptions {
  caches?: boolean;
  /** The kept runs' files and snapshots. The records of all runs go either way. */
  history?: boolean;
}

/** It works from memory, so also after a failed save. Results that cannot be rebuilt always go along. */
export function exportBundle(session: Session, options: BundleOptions = {}): Promise<File> {
  const { caches: withCaches = true, history: withHistory = true } = options;
  return session.work({ kind: "export", label: "Packing the bundle" }, async ({ signal, report }) => {
    const { analysis } = session;
    const { workspace, outcomes, runs: allRuns } = storable(session.state.value);

    const files = new Map<string, Blob>();
    for (const file of nodesOfKind(workspace, "source").flatMap((source) => source.files)) {
      files.set(file.sha256, await session.file(file));
    }
    const caches = new Map<string, Blob>();
    for (const node of workspace.nodes) {
      const info = tableOf(node, outcomes);
      const isWanted = withCaches || (node.kind === "cell" && !canRebuild(analysis, node));
      const blob = info && isWanted ? await cacheFile(session, analysis, node, signal) : undefined;
      if (info && blob) caches.set(info.version, blob);
    }
    const runs = withHistory
      ? await addHistory(session, allRuns, { files, caches }, { withCaches, signal })
      : allRuns.map(asRecordOnly);

    const { writeBundle } = await import("../../exchange/bundle/write.ts");
    const zip = await writeBundle(
      { contents: { workspace, outcomes, runs }, files, caches },
      session.host.now(),
      (fraction) => {
        if (signal.aborted) throw cancellation();
        report({ fraction });
      },
    );
    await noteExported(session);
    return new File([zip], `${safeFileName(workspace.name)}${BUNDLE_SUFFIX}`, { type: zip.type });
  });
}

/** Adds what the kept runs need. One whose file storage has lost cannot be opened here either, and goes as a record. */
async function addHistory(
  session: Session,
  runs: readonly SourceRun[],
  { files, caches }: { files: Map<string, Blob>; caches: Map<string, Blob> },
  { withCaches, signal }: { withCaches: boolean; signal: AbortSignal },
): Promise<SourceRun[]> {
  for (const sha256 of keptFiles(runs).keys()) {
    const blob = files.get(sha256) ?? (await session.saver.read(`file/${sha256}`));
    if (blob instanceof Blob) files.set(sha256, blob);
  }
  const whole = runs.map((run) =>
    [...keptFiles([run]).keys()].every((each) => files.has(each)) ? run : asRecordOnly(run),
  );
  const sources = whole.flatMap(({ snapshot }) => (snapshot ? nodesOfKind(snapshot.workspace, "source") : []));
  const inFiles = new Set(sources.map(({ table }) => table.version));
  for (const [version, info] of irreplaceableTables(whole)) {
    if (!withCaches && inFiles.has(version)) continue;
    const stored = caches.get(version) ?? (await session.saver.read(`cache/${version}`).catch(() => undefined));
    const table = session.tables.find(version);
    const blob =
      stored instanceof Blob ? stored : table && (await writeCacheFile(session.host.engine, table, info, signal));
    if (blob) caches.set(version, blob);
  }
  return whole;
}

async function cacheFile(
  session: Session,
  analysis: Analysis,
  node: Node,
  signal: AbortSignal,
): Promise<Blob | undefined> {
  const info = tableInfo(analysis, node);
  const stored = await session.saver.read(`cache/${info.version}`).catch(() => undefined);
  if (stored instanceof Blob) return stored;
  // Whoever opens the bundle will not rebuild a result that was cleared here, so it is rebuilt now if it can be.
  if (node.kind === "cell" && canRebuild(analysis, node)) {
    await openTable(session, analysis, node, signal).catch((error: unknown) => {
      if (isCancellation(error)) throw error;
    });
  }
  const table = session.tables.find(info.version);
  return table && writeCacheFile(session.host.engine, table, info, signal);
}

/**
 * Opens a bundle as a new workspace, which gets a number if its name is taken. None of its SQL runs.
 * Until it is being stored, `signal` cancels it, and nothing is left behind.
 */
export function openBundle(desk: Desk, file: File, signal?: AbortSignal): Promise<void> {
  return desk.changes.run(async () => {
    const { readBundle } = await import("../../exchange/bundle/read.ts");
    const { files, ...sent } = await readBundle(file, file.name, signal).catch((error: unknown) => {
      throw signal?.aborted ? cancellation() : error;
    });
    const { contents, caches } = receive(sent.contents, sent.caches);
    const wanted = wantedAssets(contents);
    const assets = [
      ...Array.from(files, ([sha256, blob]): [AssetKey, Blob] => [`file/${sha256}`, blob]),
      ...Array.from(caches, ([version, blob]): [AssetKey, Blob] => [`cache/${version}`, blob]),
    ].filter(([asset]) => wanted.has(asset));

    if (signal?.aborted) throw cancellation();
    await desk.settle();
    const workspace = { ...contents.workspace, name: await freeWorkspaceName(desk, contents.workspace.name) };
    if (signal?.aborted) throw cancellation();
    await desk.show(await storeNew(desk.host, { ...contents, workspace }, new Map(assets)));
  });
}
