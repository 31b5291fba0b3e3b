import { messageOf, Refusal } from "../../model/refusal.ts";
import { presenceOf } from "../../storage/catalogue.ts";
import type { WorkspaceStore } from "../../storage/workspace-store.ts";
import { lockName, type TabMessage } from "../host.ts";
import { Queue } from "../queue.ts";
import { forgetLostResults } from "./irreplaceable.ts";
import type { Session } from "./session.ts";
import { assertNoDraft, whyReadOnly } from "./state.ts";

/** One tab writes a workspace, under its lock. The others follow what it saves, and can ask it to hand over. */
export class Access {
  readonly #session: Session;
  readonly #store: WorkspaceStore;
  readonly #turns = new Queue();
  readonly #stopListening: () => void;
  #release: (() => void) | undefined;
  #isBehind = false;
  #closed = false;

  constructor(session: Session, store: WorkspaceStore, release: (() => void) | undefined) {
    this.#session = session;
    this.#store = store;
    this.#release = release;
    this.#stopListening = session.host.channel.listen((message) => this.#hear(message));
  }

  /** Starts to write, under a lock that has just been won. */
  write(release: () => void): Promise<void> {
    return this.#turns.run(async () => {
      try {
        await this.assertStored();
        await this.#load();
      } catch (error) {
        release();
        throw error;
      }
      if (this.#closed) return release();
      this.#release = release;
      this.#session.dispatch({ kind: "status", readOnly: false });
      forgetLostResults(this.#session, this.#store);
    });
  }

  /** Finds out what has happened behind this tab's back. No event tells of a tab that crashed, or of cleared storage. */
  async look(): Promise<void> {
    const { host, id, state, saver } = this.#session;
    if (!state.value.readOnly) return saver.checkStorage();
    const [standing, isHeld] = await Promise.all([presenceOf(host.database, id), host.locks.isHeld(lockName(id))]);
    const elsewhere = standing !== "present" ? standing : isHeld ? "open" : "closed";
    if (elsewhere !== state.value.elsewhere) this.#session.dispatch({ kind: "status", elsewhere });
  }

  /** For a read-only tab, whose first save would otherwise bring a deleted workspace back. */
  async assertStored(): Promise<void> {
    await this.look();
    const { workspace, elsewhere } = this.#session.state.value;
    if (elsewhere !== "deleted" && elsewhere !== "gone") return;
    throw new Refusal("unknown-workspace", whyReadOnly(workspace.name, elsewhere));
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#stopListening();
    await this.#turns.drained();
    this.#release?.();
  }

  #hear({ kind, workspace }: TabMessage): void {
    if (workspace !== this.#session.id) return;
    if (kind === "hand-over") void this.#turns.run(() => this.#handOver());
    if (kind === "saved" && !this.#isBehind) {
      this.#isBehind = true;
      void this.#turns.run(() => this.#follow());
    }
  }

  async #follow(): Promise<void> {
    this.#isBehind = false;
    if (this.#release) return;
    await this.#load().catch((error: unknown) => this.#session.saver.showFailure(error));
  }

  async #load(): Promise<void> {
    const session = this.#session;
    session.saver.follow(await this.#store.load(`The workspace ${session.workspace.name}`));
    if (!session.state.value.task) await session.dropUnusedTables();
  }

  async #handOver(): Promise<void> {
    if (!this.#release) return;
    const { saver, state, host, id } = this.#session;
    try {
      // A person can still type here, so it goes on until nothing is left, and then stops them in the same instant.
      do {
        await this.#session.cancel();
        await saver.secured();
      } while (!saver.documentIsSaved || state.value.task);
      assertNoDraft(this.#session);
    } catch (error) {
      return host.channel.post({ kind: "cannot-hand-over", workspace: id, cause: messageOf(error) });
    }
    this.#session.dispatch({ kind: "handed-over" });
    await saver.idle();
    this.#release();
    this.#release = undefined;
  }
}
