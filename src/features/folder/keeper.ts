import { Queue } from "../../core/queue.ts";
import type { FolderStatus } from "../../core/session/folder-status.ts";
import type { Mirror } from "../../core/session/saver.ts";
import type { Session } from "../../core/session/session.ts";
import type { SessionState } from "../../core/session/state.ts";
import { sameJson } from "../../model/canonical.ts";
import { forgetFolder } from "../../storage/folder-records.ts";
import { asBehind, type Behind } from "./behind.ts";
import { conflictsOf } from "./conflicts.ts";
import { Link } from "./link.ts";
import { Sync } from "./sync.ts";

/** Counted from the first change, so that steady typing cannot put a save off. */
const DELAY_MS = 1000;
const RETRY_MS = 15_000;

const keepers = new WeakMap<Session, Keeper>();

export function keeperOf(session: Session): Keeper {
  const keeper = keepers.get(session) ?? new Keeper(session);
  keepers.set(session, keeper);
  return keeper;
}

function haveSameContents(a: SessionState, b: SessionState | undefined): boolean {
  return a.workspace === b?.workspace && a.outcomes === b.outcomes && a.runs === b.runs;
}

/** Decides when a session and its folder are brought in step, and shows how they stand. */
class Keeper implements Mirror {
  readonly #session: Session;
  readonly #turns = new Queue();
  readonly #unsubscribe: () => void;
  #sync: Sync | undefined;
  #synced: SessionState | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #isStopped = false;

  constructor(session: Session) {
    this.#session = session;
    session.saver.mirror = this;
    let last = session.state.value;
    this.#unsubscribe = session.state.subscribe((now) => {
      const before = last;
      last = now;
      // Cache files are stored after the results that they belong to.
      if (haveSameContents(now, before) && (now.save === before.save || now.save.state !== "saved")) return;
      this.#syncIn(DELAY_MS);
      if (now.folder?.state === "saved" && !now.readOnly && !haveSameContents(now, this.#synced))
        session.dispatch({ kind: "status", folder: { ...now.folder, state: "saving" } });
    });
  }

  get link(): Link | undefined {
    return this.#sync?.link;
  }

  /** Takes up the link that storage has, which another tab may have made, changed or ended. */
  load(): Promise<void> {
    return this.#turns.run(async () => {
      this.#use(await Link.load(this.#session.host.database, this.#session.id));
      this.#syncIn(0);
    });
  }

  /** With no link, leaves the folder as it is. */
  replace(link: Link | undefined): Promise<void> {
    return this.#turns.run(async () => {
      const { host, id } = this.#session;
      this.#session.assertWritable();
      await (link ? link.store() : forgetFolder(host.database, id));
      this.#use(link);
      host.channel.post({ kind: "saved", workspace: id });
    });
  }

  flush(): Promise<void> {
    return this.#turns.run(() => this.#round());
  }

  look(): Promise<void> {
    this.#sync?.distrust();
    return this.flush().catch(() => undefined);
  }

  async settle(key: string, choice: "mine" | "theirs"): Promise<void> {
    await this.#turns.run(async () => {
      await this.#sync?.settle(key, choice);
      // The folder has yet to get the side that was chosen.
      this.#synced = undefined;
      this.#show();
    });
    await this.flush().catch(() => undefined);
  }

  idle(): Promise<void> {
    return this.#turns.drained();
  }

  stop(): void {
    this.#isStopped = true;
    this.#unsubscribe();
    clearTimeout(this.#timer);
  }

  #use(link: Link | undefined): void {
    this.#sync = link && new Sync(this.#session, link, () => this.#status());
    this.#synced = undefined;
    this.#show();
  }

  #syncIn(delayMs: number): void {
    if (this.#isStopped || !this.#sync || this.#session.state.value.readOnly) return;
    // A failure shows in the status.
    this.#timer ??= setTimeout(() => void this.flush().catch(() => undefined), delayMs);
  }

  async #round(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const [sync, { host, id, state }] = [this.#sync, this.#session];
    if (!sync || this.#isStopped || state.value.readOnly) return;
    const { link } = sync;
    const before = link.progress;
    let failure: Behind | undefined;
    try {
      this.#synced = await sync.run();
    } catch (error) {
      failure = asBehind(link.folder.name, error);
    }
    const behind = failure && { why: failure.why, message: failure.message };
    if (behind?.message !== link.progress.behind?.message) {
      link.progress = { ...link.progress, behind };
      if (link.isStored) await link.store().catch(() => undefined);
    }
    if (link.progress !== before) host.channel.post({ kind: "saved", workspace: id });
    this.#show();
    if (!failure) return;
    // The other causes end with a click, or with something done in another window.
    if (failure.why === "failed" || failure.why === "away") this.#syncIn(RETRY_MS);
    throw failure;
  }

  #status(): FolderStatus | undefined {
    if (!this.#sync) return undefined;
    const { link, cameIn } = this.#sync;
    const { behind, writtenAt } = link.progress;
    const now = this.#session.state.value;
    const conflicts = conflictsOf(now.workspace, link.agreement);
    const facts = { name: link.folder.name, writtenAt, conflicts, unreadable: link.agreement.image.unreadable, cameIn };
    if (behind) return { ...facts, state: "behind", ...behind };
    return { ...facts, state: now.readOnly || haveSameContents(now, this.#synced) ? "saved" : "saving" };
  }

  #show(): void {
    const folder = this.#status();
    if (!sameJson(folder, this.#session.state.value.folder)) this.#session.dispatch({ kind: "status", folder });
  }
}
