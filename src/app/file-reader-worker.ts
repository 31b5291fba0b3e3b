import { createReader } from "../files/reader.ts";
import type { Batch } from "../files/reading.ts";
import { messageOf, Refusal } from "../model/refusal.ts";
import type { Reply, Request } from "./file-reader-messages.ts";
import { inflateAside } from "./inflate-aside.ts";

function reply(message: Reply, transfer: Transferable[] = []): void {
  self.postMessage(message, { transfer });
}

const inflate = inflateAside((order, transfer) => reply({ kind: "inflate", order }, transfer));
const reading = createReader(inflate).start((fraction) => reply({ kind: "progress", fraction }));

self.onmessage = async ({ data: { id, method, args } }: MessageEvent<Request>): Promise<void> => {
  try {
    const value: unknown = await Reflect.apply(reading[method], reading, args);
    const batch = method === "nextBatch" ? (value as Batch | null) : null;
    reply({ kind: "result", id, value }, batch ? [batch.data.buffer, batch.origins.buffer] : []);
  } catch (error) {
    reply({ kind: "failure", id, message: messageOf(error), code: error instanceof Refusal ? error.code : undefined });
  }
};
