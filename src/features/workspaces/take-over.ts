import { lockName } from "../../core/host.ts";
import type { Session } from "../../core/session/session.ts";
import { Refusal } from "../../model/refusal.ts";
import { saveScratchDraft } from "../scratch/scratch.ts";

/** Long enough for the other tab to write a large table. */
const PATIENCE_MS = 30_000;

/** Makes this tab the one that writes, once the other has saved. The lock is never taken by force, as that could lose work. */
export async function takeOver(session: Session): Promise<void> {
  if (!session.state.value.readOnly) return;
  await session.access.assertStored();
  const { host, id } = session;
  const givenUp = new AbortController();
  const timer = setTimeout(() => givenUp.abort("The other tab does not answer. Close it, and try again."), PATIENCE_MS);
  const stopListening = host.channel.listen((message) => {
    if (message.kind !== "cannot-hand-over" || message.workspace !== id) return;
    givenUp.abort(`The other tab has work that it cannot save, so go on there. It says: ${message.cause}`);
  });
  try {
    const lock = host.locks.tryAcquire(lockName(id), givenUp.signal);
    host.channel.post({ kind: "hand-over", workspace: id });
    const release = await lock;
    if (release) await session.access.write(release);
    else if (session.state.value.readOnly) throw new Refusal("in-use", String(givenUp.signal.reason));
    saveScratchDraft(session);
  } finally {
    clearTimeout(timer);
    stopListening();
  }
}
