import { lockName, type Host } from "../../core/host.ts";
import { Queue } from "../../core/queue.ts";
import { storable, wantedAssets } from "../../core/session/assets.ts";
import { forgetLostResults } from "../../core/session/irreplaceable.ts";
import { Session } from "../../core/session/session.ts";
import { assertNoDraft } from "../../core/session/state.ts";
import { Store } from "../../core/store.ts";
import type { Contents } from "../../model/format/format.ts";
import { fingerprintOf } from "../../model/graph/references.ts";
import { newId } from "../../model/ids.ts";
import { paced } from "../../model/pace.ts";
import { Refusal } from "../../model/refusal.ts";
import { emptyWorkspace, nodesOfKind } from "../../model/workspace.ts";
import {
  eraseRecords,
  erasureDate,
  lastOpened,
  listWorkspaces,
  rememberOpened,
  type WorkspaceEntry,
} from "../../storage/catalogue.ts";
import type { AssetKey } from "../../storage/keys.ts";
import { WorkspaceStore } from "../../storage/workspace-store.ts";

export type { WorkspaceEntry };

export interface ManagerState {
  session: Session;
  workspaces: readonly WorkspaceEntry[];
}

/** What each session needs before it is shown. It must not reject. */
type Prepare = (session: Session) => Promise<void>;

export const FIRST_WORKSPACE = "My workspace";

/** One tab's view of the browser's workspaces, one of which is always open. */
export class WorkspaceManager {
  readonly host: Host;
  readonly state: Store<ManagerState>;
  /** Changes to which workspaces exist, and to which is open, take turns. */
  readonly changes = new Queue();
  readonly #prepare: Prepare | undefined;

  private constructor(host: Host, state: ManagerState, prepare: Prepare | undefined) {
    this.#prepare = prepare;
    this.host = host;
    this.state = new Store(state);
  }

  /** Opens this tab's workspace, else the last one used in the browser, else a first one. */
  static async open(host: Host, prepare?: Prepare): Promise<WorkspaceManager> {
    const [known, last] = await Promise.all([listPresent(host), lastOpened(host.database)]);
    const entry =
      [host.tab.recall(), last].map((id) => known.find((each) => each.id === id)).find(Boolean) ??
      known[0] ??
      (await storeNew(host, blank(host, FIRST_WORKSPACE)));
    const session = await loadSession(host, entry);
    await prepare?.(session);
    host.tab.remember(entry.id);
    eraseExpired(host).catch(() => undefined);
    return new WorkspaceManager(host, { session, workspaces: known.length ? known : [entry] }, prepare);
  }

  get session(): Session {
    return this.state.value.session;
  }

  /** Reads the list again, since other tabs change it too. */
  async refresh(): Promise<readonly WorkspaceEntry[]> {
    const { id, workspace } = this.session;
    const stored = await listPresent(this.host);
    const workspaces = stored.map((entry) => (entry.id === id ? { ...entry, name: workspace.name } : entry));
    this.state.update({ workspaces });
    return workspaces;
  }

  /** Ends the open workspace's jobs and saves it. Refuses where leaving it would lose work. */
  async settle(): Promise<void> {
    assertNoDraft(this.session);
    await this.session.cancel();
    await this.session.saver.secured();
  }

  /** Opens another workspace in place of the present one. Call `settle` first. */
  async show(entry: WorkspaceEntry): Promise<void> {
    const leaving = this.session;
    const session = await loadSession(this.host, entry);
    await this.#prepare?.(session);
    // What was typed while the other workspace loaded.
    await leaving.saver.saveDocument().catch(async (error: unknown) => {
      await session.close();
      throw error;
    });
    this.state.update({ session });
    this.host.tab.remember(entry.id);
    await leaving.close();
    await rememberOpened(this.host.database, entry.id).catch(() => undefined);
    await this.refresh();
  }
}

export function blank(host: Host, name: string): Contents {
  return { workspace: emptyWorkspace(name, host.now()), outcomes: {}, runs: [] };
}

async function listPresent({ database }: Host): Promise<WorkspaceEntry[]> {
  return (await listWorkspaces(database)).filter(({ deletedAt }) => deletedAt === undefined);
}

/** Stores a new workspace in one transaction, so that it exists whole or not at all. */
export async function storeNew(
  host: Host,
  contents: Contents,
  assets: ReadonlyMap<AssetKey, unknown> = new Map(),
): Promise<WorkspaceEntry> {
  const store = new WorkspaceStore(host.database, newId());
  const now = host.now();
  await store.save(storable(contents), assets, wantedAssets(contents), now);
  return { id: store.id, name: contents.workspace.name, updatedAt: now.toISOString() };
}

async function loadSession(host: Host, { id, name }: WorkspaceEntry): Promise<Session> {
  // The lock comes first, so that no other tab writes between this tab's reading and its first save.
  const release = await host.locks.tryAcquire(lockName(id));
  try {
    const store = new WorkspaceStore(host.database, id);
    const contents = await store.load(`The workspace ${name}`);
    // The session would parse every cell in one task. Each is parsed only once, so it can be done here with pauses.
    for await (const cell of paced(nodesOfKind(contents.workspace, "cell"))) fingerprintOf(contents.workspace, cell);
    const session = new Session(host, store, contents, release);
    forgetLostResults(session, store);
    if (release && nodesOfKind(session.workspace, "source").some(({ unreviewed }) => unreviewed)) {
      // The job takes its turn at once, so that no run gets ahead of it.
      session
        .work({ kind: "import", label: "Checking stored files" }, async (control) =>
          (await import("../sources/review.ts")).reviewStoredSources(session, control),
        )
        .catch(() => undefined);
    }
    return session;
  } catch (error) {
    release?.();
    throw error;
  }
}

/** Works on a workspace that no tab is writing, as it stands once the lock is won. */
export async function withClosed(
  host: Host,
  id: string,
  work: (entry: WorkspaceEntry) => Promise<void>,
): Promise<void> {
  const release = await host.locks.tryAcquire(lockName(id));
  try {
    const entry = (await listWorkspaces(host.database)).find((each) => each.id === id);
    if (!entry) throw new Refusal("unknown-workspace", "That workspace has been erased.");
    if (!release) throw new Refusal("in-use", `${entry.name} is open in another tab. Close it there first.`);
    await work(entry);
  } finally {
    release?.();
  }
}

export async function eraseExpired(host: Host): Promise<void> {
  const isExpired = (entry: WorkspaceEntry): boolean => (erasureDate(entry) ?? Infinity) <= host.now();
  for (const { id } of (await listWorkspaces(host.database)).filter(isExpired)) {
    await withClosed(host, id, async (entry) => (isExpired(entry) ? eraseRecords(host.database, id) : undefined));
  }
}
