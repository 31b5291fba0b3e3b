import type { Session } from "../../core/session/session.ts";
import type { SessionState } from "../../core/session/state.ts";
import { listWorkspaces } from "../../storage/catalogue.ts";
import { readSideRecord, writeSideRecord, type Reminder } from "../../storage/side-records.ts";
import { noteCopy, refreshLastCopy } from "../workspaces/last-copy.ts";
import { placeOf } from "../workspaces/place.ts";
import { holdsRealWork, reasonToRemind, type Circumstances } from "./due.ts";

export type { Reminder };

function eventOf(before: SessionState, now: SessionState): Circumstances["event"] | undefined {
  const pins = ({ runs }: SessionState): number => runs.filter(({ pin }) => pin !== undefined).length;
  if (now.runs !== before.runs && pins(now) > pins(before)) return "pinned";
  return now.workspace === before.workspace ? undefined : "changed";
}

/** A folder that was just opened may give any text as its date, and one in the future would end all reminders. */
function wholeInFolderAt(state: SessionState, now: Date): string | undefined {
  const at = new Date(state.folder?.writtenAt ?? NaN);
  return placeOf(state) === "folder" && at <= now ? at.toISOString() : undefined;
}

async function dueReminder(session: Session, event: Circumstances["event"]): Promise<Reminder | undefined> {
  const { host, id } = session;
  const [last, entries] = await Promise.all([
    readSideRecord(host.database, id, "reminded"),
    listWorkspaces(host.database),
    refreshLastCopy(session),
  ]);
  const { workspace, readOnly, folder, copiedAt } = session.state.value;
  const changedAt = entries.find((entry) => entry.id === id)?.updatedAt;
  if (readOnly || folder || !changedAt || !holdsRealWork(workspace)) return undefined;
  const now = host.now().toISOString();
  const reason = reasonToRemind({ event, now, changedAt, last, copiedAt });
  if (!reason) return undefined;
  await writeSideRecord(host.database, id, "reminded", { reason, at: now });
  return { reason, at: now };
}

/** Keeps the date of the last copy, and tells when to offer another. It looks only once the work is saved and at rest. */
export function watchCopies(session: Session, onremind: (reminder: Reminder) => void): () => void {
  let before = session.state.value;
  let pending: Circumstances["event"] | undefined = "opened";
  let turn = refreshLastCopy(session);
  return session.state.subscribe((now) => {
    if (pending !== "pinned") pending = eventOf(before, now) ?? pending;
    before = now;
    const copiedAt = wholeInFolderAt(now, session.host.now());
    // Later, since a listener must not change the state under the others.
    if (copiedAt && copiedAt > (now.copiedAt ?? "")) turn = turn.then(() => noteCopy(session, copiedAt));
    if (!pending || now.task || now.save.state !== "saved" || !session.saver.documentIsSaved) return;
    const event = pending;
    pending = undefined;
    turn = turn.then(async () => {
      // Storage that fails has a warning of its own.
      const reminder = await dueReminder(session, event).catch(() => undefined);
      if (reminder) onremind(reminder);
    });
  });
}
