import { Damage } from "../files/grid/unreadable.ts";
import { inflate, type Inflate } from "../files/workbook/inflate.ts";
import type { InflateOrder, InflateReply } from "./file-reader-messages.ts";
import { inbox } from "./inbox.ts";

/** A smaller part is inflated before a worker could start. */
export const LARGE_PART = 8 * 1024 * 1024;

async function* pieces(port: MessagePort): AsyncGenerator<Uint8Array> {
  const receive = inbox<InflateReply>(port);
  try {
    for (let reply = await receive(); reply.kind !== "end"; reply = await receive()) {
      if (reply.kind === "damage") throw new Damage(reply.message);
      yield reply.bytes;
      port.postMessage(reply.bytes.buffer, [reply.bytes.buffer]);
    }
  } finally {
    port.close();
  }
}

/** Has a large part inflated by another worker, which starts at once, so that this one can scan meanwhile. */
export function inflateAside(send: (order: InflateOrder, transfer: Transferable[]) => void): Inflate {
  return (entry) => {
    if (entry.size < LARGE_PART) return inflate(entry);
    const { port1: own, port2: port } = new MessageChannel();
    const data = entry.data.slice();
    send({ entry: { ...entry, data }, port }, [port, data.buffer]);
    return pieces(own);
  };
}
