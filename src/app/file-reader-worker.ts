import { expose, transfer, wrap, type Endpoint } from "comlink";
import { createReader } from "../files/reader.ts";
import { warmUp } from "../files/warm-up.ts";
import { inflateAside } from "./inflate-aside.ts";
import type { serve } from "./inflate-worker.ts";
import { keepErrorClasses } from "./worker-errors.ts";

/** What the page does for this worker. */
export interface ReadingHost {
  onProgress(fraction: number): void;
  startInflating: typeof serve;
}

const host = wrap<ReadingHost>(self as Endpoint);
const inflate = inflateAside((entry, port) => void host.startInflating(entry, port));
const reading = createReader(inflate).start((fraction) => void host.onProgress(fraction));
const nextBatch = reading.nextBatch.bind(reading);
reading.nextBatch = async () => {
  const batch = await nextBatch();
  return batch && transfer(batch, [batch.data.buffer, batch.origins.buffer]);
};

keepErrorClasses();
expose(reading);

// A worker that gets no call at once is a spare, and has time.
const idle = setTimeout(() => void warmUp().catch(() => undefined), 100);
addEventListener("message", () => clearTimeout(idle), { once: true });
