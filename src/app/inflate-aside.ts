import { inflate, type Inflate } from "../files/workbook/inflate.ts";
import { Damage } from "../files/workbook/unreadable.ts";
import type { InflateOrder, InflateReply } from "./file-reader-messages.ts";
import { inbox } from "./inbox.ts";

/** A smaller part is inflated before a worker could start. */
export const LARGE_PART = 8 * 1024 * 1024;

/** Has a large part inflated by another worker, so that this one can scan it meanwhile. */
export function inflateAside(send: (order: InflateOrder, transfer: Transferable[]) => void): Inflate {
  return async function* (entry) {
    if (entry.size < LARGE_PART) return yield* inflate(entry);
    const { port1: own, port2: port } = new MessageChannel();
    const receive = inbox<InflateReply>(own);
    const data = entry.data.slice();
    send({ entry: { ...entry, data }, port }, [port, data.buffer]);
    try {
      for (let reply = await receive(); reply.kind !== "end"; reply = await receive()) {
        if (reply.kind === "damage") throw new Damage(reply.message);
        yield reply.bytes;
        own.postMessage(reply.bytes.buffer, [reply.bytes.buffer]);
      }
    } finally {
      own.close();
    }
  };
}
