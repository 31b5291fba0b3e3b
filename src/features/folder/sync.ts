import type { FolderStatus } from "../../core/session/folder-status.ts";
import type { Session } from "../../core/session/session.ts";
import type { SessionState } from "../../core/session/state.ts";
import { sameJson } from "../../model/canonical.ts";
import type { Difference } from "../../model/edits/differences.ts";
import { merged } from "../../model/edits/merge.ts";
import { allFiles } from "../../model/kinds.ts";
import { Refusal } from "../../model/refusal.ts";
import { identityOf } from "../../model/workspace.ts";
import { away, Behind, notAllowed, refuseIfEmptied } from "./behind.ts";
import { heldBack, keyOf } from "./conflicts.ts";
import { incoming } from "./incoming.ts";
import type { Texts } from "./layout/image.ts";
import { MANIFEST } from "./layout/paths.ts";
import type { Link } from "./link.ts";
import { withoutOwnWrites } from "./plan-writes.ts";
import { readFolder } from "./read-folder.ts";
import { Scanner, signatureOf, trueCopy, type Scan } from "./scanner.ts";
import { Overtaken, writeFolder } from "./write-folder.ts";

const ATTEMPTS = 3;

function areSame(a: Texts, b: Texts): boolean {
  return Object.keys({ ...a, ...b }).every((path) => a[path]?.hash === b[path]?.hash);
}

/** A run takes up each cell that goes stale while it lasts. */
async function runsEnded({ state }: Session): Promise<void> {
  while (state.value.task?.kind === "run") {
    let stop: (() => void) | undefined;
    await new Promise<void>((resolve) => (stop = state.subscribe(({ task }) => task?.kind !== "run" && resolve())));
    stop?.();
  }
}

/** A workspace that was opened while `whence.json` could not be read learns it late. It is no step to undo. */
function takeIdentity(session: Session, identity: string): void {
  const { workspace, outcomes, runs } = session.state.value;
  if (identityOf(workspace) !== identity)
    session.dispatch({ kind: "loaded", contents: { workspace: { ...workspace, identity }, outcomes, runs } });
}

/** Brings a folder's edits into a session, and then the session's into the folder. Its calls must not overlap. */
export class Sync {
  readonly session: Session;
  readonly link: Link;
  readonly scanner: Scanner;
  readonly whole = new Set<string>();
  cameIn: FolderStatus["cameIn"];
  readonly #status: () => FolderStatus | undefined;
  /** Of the originals when the folder was last read. */
  #signature: string | undefined;

  constructor(session: Session, link: Link, status: () => FolderStatus | undefined) {
    this.session = session;
    this.link = link;
    this.scanner = new Scanner(link.folder);
    this.#status = status;
  }

  /** The next run reads every text again. */
  distrust(): void {
    this.scanner.forget();
    if (this.link.agreement.image.unreadable.length > 0) this.#signature = undefined;
  }

  /** Gives the state that the folder then has. */
  async run(): Promise<SessionState> {
    for (let attempt = 1; ; attempt++) {
      const scan = await this.#takeIn();
      // The folder must never be ahead of storage, or after a crash this browser would take its own edits back.
      const now = this.session.state.value;
      await this.session.saver.saveDocument();
      if (!this.link.isStored) await this.link.store();
      const fault = this.link.agreement.image.unreadable.find(({ path }) => path === MANIFEST);
      if (fault) throw new Behind("unreadable", `${fault.message} Until then your work is saved in this browser only.`);
      if (this.session.state.value.readOnly) return now;
      try {
        const mayHaveMended = (await writeFolder(this, scan, now)) && this.link.agreement.image.unreadable.length > 0;
        if (!mayHaveMended || attempt > 1) return now;
      } catch (error) {
        if (!(error instanceof Overtaken) || attempt === ATTEMPTS) throw error;
      }
      this.distrust();
    }
  }

  async settle(key: string, choice: "mine" | "theirs"): Promise<void> {
    const { session, link } = this;
    session.assertWritable();
    const theirs = link.agreement.image.workspace;
    const find = (): Difference[] =>
      heldBack(session.workspace, link.agreement).conflicts.filter((each) => keyOf(each) === key);
    if (choice === "theirs") {
      const files = new Map<string, Blob>();
      const needed = allFiles(merged(session.workspace, theirs, find()));
      for (const file of needed.filter(({ sha256 }) => !session.saver.has(`file/${sha256}`))) {
        const blob = await trueCopy((await this.scanner.copyOf(await this.#scan(), file))?.file, file.sha256);
        if (!blob) throw new Refusal("file-gone", `${link.folder.name} no longer has ${file.name}. Put it back first.`);
        files.set(file.sha256, blob);
      }
      const from = session.workspace;
      session.edit(
        { kind: "merge", from, to: merged(from, theirs, find()), label: "taking the folder's version" },
        files,
      );
    }
    await session.saver.saveDocument();
    const conflicts = heldBack(session.workspace, link.agreement).conflicts.map(keyOf);
    await link.store({}, { ...link.agreement, conflicts: conflicts.filter((each) => each !== key) });
  }

  async #scan(): Promise<Scan> {
    const { folder, agreement } = this.link;
    if (!(await folder.isAllowed())) throw notAllowed(folder.name);
    const scan = await this.scanner.scan(agreement.evenIfVeryLarge === true);
    if (!scan) throw away(folder.name, "cannot be found");
    return scan;
  }

  async #takeIn(): Promise<Scan> {
    const { session, link, scanner } = this;
    const { folder, agreement } = link;
    const last = agreement.image;
    const scan = await this.#scan();
    const texts = withoutOwnWrites(scan.texts, last.texts, link.progress.pending);
    const isAsItWas = areSame(texts, last.texts);
    if (isAsItWas && this.#signature === signatureOf(scan)) return scan;
    refuseIfEmptied(folder.name, texts, last);

    const { image, files } = await readFolder(session.snapshot, {
      label: `The folder ${folder.name}`,
      scanner,
      scan: { ...scan, texts },
      last,
      mine: session.workspace,
      evenIfVeryLarge: agreement.evenIfVeryLarge === true,
      stored: ({ sha256 }) => session.saver.read(`file/${sha256}`),
    });
    if (last.manifest && image.manifest?.identity !== last.manifest.identity)
      throw away(folder.name, "now holds another workspace");
    const hasSameFaults = sameJson(image.unreadable, last.unreadable);
    if (!isAsItWas || !hasSameFaults) {
      await runsEnded(session);
      session.assertWritable();
      const label = `the edits from ${folder.name}`;
      const { edit, changes, conflicts } = incoming(session.workspace, agreement, image.workspace, label);
      link.agreement = { ...agreement, image, conflicts };
      if (changes.length > 0) this.cameIn = { at: session.host.now().toISOString(), label, changes };
      for (const [sha256, blob] of files)
        if (!session.saver.has(`file/${sha256}`)) session.saver.hold(`file/${sha256}`, blob);
      session.dispatch({ kind: "from-folder", edit, folder: this.#status() });
      if (!last.manifest && image.manifest) takeIdentity(session, image.manifest.identity);
    }
    this.#signature = signatureOf(scan);
    return scan;
  }
}
