import type { Channel, Host, Locks, TabMessage } from "../../src/core/host.ts";

type Listeners = Map<(message: TabMessage) => void, Channel>;
const browsers = new WeakMap<Channel, Listeners>();

function memoryLocks(): Locks {
  const held = new Set<string>();
  return {
    isHeld: async (name) => held.has(name),
    async tryAcquire(name, until) {
      while (held.has(name) && until && !until.aborted) await new Promise((resolve) => setTimeout(resolve, 5));
      if (held.has(name)) return undefined;
      held.add(name);
      let released = false;
      return () => {
        if (!released) held.delete(name);
        released = true;
      };
    },
  };
}

/** What a tab has to itself, in the same browser as `sibling`. */
export function newTab(sibling?: Channel): Pick<Host, "channel" | "tab"> {
  const listeners: Listeners = (sibling && browsers.get(sibling)) ?? new Map();
  const channel: Channel = {
    post: (message) => listeners.forEach((owner, listener) => owner !== channel && setImmediate(listener, message)),
    listen(listener) {
      listeners.set(listener, channel);
      return () => void listeners.delete(listener);
    },
  };
  browsers.set(channel, listeners);
  let workspace: string | undefined;
  return { channel, tab: { recall: () => workspace, remember: (id) => (workspace = id) } };
}

export function browserTabs(): Pick<Host, "locks" | "channel" | "tab"> {
  return { locks: memoryLocks(), ...newTab() };
}
