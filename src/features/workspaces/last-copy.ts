import type { Session } from "../../core/session/session.ts";
import { readSideRecord, writeSideRecord } from "../../storage/side-records.ts";

function advance(session: Session, copiedAt: string | undefined): boolean {
  const isLater = copiedAt !== undefined && copiedAt > (session.state.value.copiedAt ?? "");
  if (isLater) session.dispatch({ kind: "status", copiedAt });
  return isLater;
}

/** Another tab may have made a copy, so it is read again whenever it matters. */
export async function refreshLastCopy(session: Session): Promise<void> {
  advance(session, await readSideRecord(session.host.database, session.id, "exported").catch(() => undefined));
}

/** All of the work has left the browser. It never fails, since an export must work when storage does not. */
export async function noteCopy(session: Session, at: string): Promise<void> {
  if (advance(session, at))
    await writeSideRecord(session.host.database, session.id, "exported", at).catch(() => undefined);
}
