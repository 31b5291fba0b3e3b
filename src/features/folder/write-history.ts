import { storedDigests } from "../../core/pin-digests.ts";
import { storable } from "../../core/session/assets.ts";
import type { Session } from "../../core/session/session.ts";
import { canonical } from "../../model/canonical.ts";
import { FORMAT, type Contents } from "../../model/format/format.ts";
import { irreplaceableTables, isIrreplaceable, keptFiles } from "../../model/format/needs.ts";
import { signedOffTables } from "../../model/format/pinned-tables.ts";
import { packRuns } from "../../model/history/packing.ts";
import { newId } from "../../model/ids.ts";
import { allFiles } from "../../model/kinds.ts";
import { memoize } from "../../model/memoize.ts";
import { EMPTY_SCRATCH, identityOf, type Workspace } from "../../model/workspace.ts";
import type { AssetKey } from "../../storage/keys.ts";
import { originalsOf } from "../exchange/bundle/gather.ts";
import { textFile, type TextFile } from "./layout/image.ts";
import { PRIVATE } from "./layout/paths.ts";
import { nameOf, PART, STATE } from "./layout/private.ts";
import type { Link } from "./link.ts";
import { hashOf } from "./scanner.ts";

const runFile = memoize((run: object): Promise<TextFile> => textFile(canonical(run)));
const partHash = memoize(async (part: object): Promise<string> => (await textFile(canonical(part))).hash);

/** It goes by the hashes of the nodes and outcomes, so that an edit of one does not have all the others spelled out. */
async function digestOf(state: Pick<Contents, "workspace" | "outcomes">): Promise<string> {
  const outcomes = Object.entries(state.outcomes).map(
    async ([id, each]) => [id, each && (await partHash(each))] as const,
  );
  const workspace = { ...state.workspace, nodes: await Promise.all(state.workspace.nodes.map(partHash)) };
  return partHash({ ...state, workspace, outcomes: Object.fromEntries(await Promise.all(outcomes)) });
}

function cachedVersions({ outcomes, runs }: Contents): string[] {
  const present = Object.values(outcomes).flatMap(({ result }) =>
    result && isIrreplaceable(result.table, result) ? result.table.version : [],
  );
  return [...new Set([...present, ...irreplaceableTables(runs).keys(), ...signedOffTables(runs).keys()])].sort();
}

/**
 * Writes all that the tracked files lack. Each part is named by its contents, and the state that lists them comes last.
 * Two browsers on one drive each end up with a folder of their own. `whole` holds the paths that need no second look.
 */
export async function writeHistory(
  { saver, host, snapshot }: Session,
  link: Link,
  { now, tracked, held }: { now: Contents; tracked: Workspace; held: string[] },
  whole: Set<string>,
): Promise<boolean> {
  const { folder } = link;
  const contents = storable(now);
  const runs = await Promise.all(packRuns(contents.runs).map(runFile));
  const caches = cachedVersions(contents).filter((version) => saver.has(`cache/${version}`));
  const state = {
    format: FORMAT,
    identity: link.agreement.image.manifest?.identity ?? identityOf(tracked),
    workspace: { ...contents.workspace, scratch: EMPTY_SCRATCH },
    outcomes: contents.outcomes,
    runs: runs.map(({ hash }) => hash),
    caches,
    digests: await storedDigests(snapshot, contents.runs),
    held,
  };
  const digest = await digestOf(state);
  const onDisk = await folder.read(`${PRIVATE}/${link.progress.copy}/${STATE}`);
  if (link.progress.digest === "as-opened") await link.store({ digest });
  // A browser that opens the folder carries on in the folder that it read, and need not keep this one's runs there.
  const isOwn = !onDisk?.size || link.progress.stateHashes.includes(await hashOf(onDisk));
  if (onDisk?.size && isOwn && link.progress.digest === digest) return false;

  const copy = isOwn ? link.progress.copy : newId();
  const file = await textFile(JSON.stringify({ writtenAt: host.now().toISOString(), ...state }));
  await link.store({ copy, stateHashes: [...link.progress.stateHashes, file.hash], digest: undefined });

  const inUse = new Set(allFiles(tracked).map(({ sha256 }) => sha256));
  // A colleague or a checkout may take a file out of use while this browser is closed, and a pin is for good.
  const pinned = keptFiles(contents.runs.filter(({ pin }) => pin !== undefined));
  const earlier = originalsOf(contents).filter(({ sha256 }) => !inUse.has(sha256) || pinned.has(sha256));
  const parts = new Map<string, TextFile | AssetKey>([
    ...runs.map((run): [string, TextFile] => [nameOf.run(run.hash), run]),
    ...earlier.map(({ sha256 }): [string, AssetKey] => [nameOf.file(sha256), `file/${sha256}`]),
    ...caches.map((version): [string, AssetKey] => [nameOf.cache(version), `cache/${version}`]),
  ]);
  const within = `${PRIVATE}/${copy}`;
  const present = new Set(await folder.list(within));
  if (!(await folder.read(`${PRIVATE}/.gitignore`))?.size)
    await folder.write(`${PRIVATE}/.gitignore`, new Blob(["*\n"]));
  for (const [name, part] of parts) {
    const path = `${within}/${name}`;
    if (!present.has(name) || !(whole.has(path) || (await folder.read(path))?.size)) {
      const blob = typeof part === "string" ? await saver.read(part) : new Blob([part.text]);
      if (!(blob instanceof Blob)) continue;
      await folder.write(path, blob);
    }
    whole.add(path);
  }
  await folder.write(`${within}/${STATE}`, new Blob([file.text]));
  for (const name of present) if (PART.test(name) && !parts.has(name)) await folder.remove(`${within}/${name}`);
  await link.store({ stateHashes: [file.hash], digest });
  return true;
}
