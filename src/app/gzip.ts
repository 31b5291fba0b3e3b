import { releaseProxy, wrap } from "comlink";
import { boundWorker } from "../core/bound-worker.ts";
import type { Gzip, Gzipped, GzipWriter } from "../files/zip/gzip.ts";
import { Refusal } from "../model/refusal.ts";
import workerUrl from "./gzip-worker.ts?worker&url";

/** Enough that the worker has something to do while the page waits for rows. */
const PIECES_AHEAD = 32;

export const gzipInWorker: Gzip = async (pieces) => {
  const worker = boundWorker(workerUrl, "module");
  // Comlink never answers a call to a worker that has failed.
  const failure = new Promise<never>((_, reject) => {
    worker.onerror = (event): void => {
      event.preventDefault();
      reject(new Refusal("cannot-export", "The file could not be compressed. Reload the page, and try again."));
    };
  });
  const writer = wrap<GzipWriter>(worker);
  async function compress(): Promise<Gzipped> {
    const underWay: Promise<void>[] = [];
    for await (const piece of pieces) if (underWay.push(writer.write(piece)) > PIECES_AHEAD) await underWay.shift();
    await Promise.all(underWay);
    return writer.end();
  }
  try {
    return await Promise.race([compress(), failure]);
  } finally {
    // Comlink holds the worker until its proxy is collected, and `onerror` holds the proxy.
    writer[releaseProxy]();
    worker.terminate();
  }
};
