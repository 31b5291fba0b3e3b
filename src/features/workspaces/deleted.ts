import { lockName, type Host } from "../../core/host.ts";
import { Refusal } from "../../model/refusal.ts";
import { eraseRecords, erasureDate, listWorkspaces, type WorkspaceEntry } from "../../storage/catalogue.ts";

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
