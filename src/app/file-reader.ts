import { cancellation } from "../engine/errors.ts";
import type { Reading, SourceReader } from "../files/reading.ts";
import { Refusal } from "../model/refusal.ts";
import type { InflateOrder, Method, Reply, Request } from "./file-reader-messages.ts";
import workerUrl from "./file-reader-worker.ts?worker&url";
import inflaterUrl from "./inflate-worker.ts?worker&url";
import { SpareWorker } from "./spare-worker.ts";

/** Long enough for the rows of the file just read to be drawn first. */
const PAUSE_AFTER_READING_MS = 1000;

const readers = new SpareWorker(workerUrl);
const inflaters = new SpareWorker(inflaterUrl);

/** Starts the next file's workers now, so that it does not wait for them. */
export function prepareReading(): void {
  readers.prepare();
  inflaters.prepare();
}

function startReading(onProgress?: (fraction: number) => void): Reading {
  const worker = readers.take(fail);
  const workers = [worker];
  const waiting = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  let nextId = 0;
  let ended: Error | undefined;

  function end(cause: Error): void {
    if (!ended) setTimeout(prepareReading, PAUSE_AFTER_READING_MS);
    ended ??= cause;
    for (const each of workers) each.terminate();
    for (const { reject } of waiting.values()) reject(ended);
    waiting.clear();
  }

  function fail(): void {
    const message = "The file reader stopped, and nothing was changed. Reload the page, and try again.";
    end(new Refusal("reader-stopped", message));
  }

  // From here and not from the reader's worker, so that it ends with the reading and its failure is heard.
  function startInflating(order: InflateOrder): void {
    if (ended) return;
    const inflater = inflaters.take(fail);
    workers.push(inflater);
    inflater.postMessage(order, [order.port, order.entry.data.buffer]);
  }

  function remote<Name extends Method>(method: Name): Reading[Name] {
    const call = (...args: unknown[]): Promise<unknown> =>
      new Promise((resolve, reject) => {
        if (ended) throw ended;
        const request: Request = { id: nextId++, method, args };
        worker.postMessage(request);
        waiting.set(request.id, { resolve, reject });
      });
    return call as Reading[Name];
  }

  worker.onmessage = ({ data: reply }: MessageEvent<Reply>): void => {
    if (reply.kind === "progress") return onProgress?.(reply.fraction);
    if (reply.kind === "inflate") return startInflating(reply.order);
    const call = waiting.get(reply.id);
    waiting.delete(reply.id);
    if (reply.kind === "result") call?.resolve(reply.value);
    else call?.reject(reply.code ? new Refusal(reply.code, reply.message) : new Error(reply.message));
  };

  return {
    copy: remote("copy"),
    plan: remote("plan"),
    headers: remote("headers"),
    nextBatch: remote("nextBatch"),
    readCells: remote("readCells"),
    survey: remote("survey"),
    trim: remote("trim"),
    preview: remote("preview"),
    previewWindow: remote("previewWindow"),
    previewRows: remote("previewRows"),
    close: () => end(cancellation()),
  };
}

/** Each reading has a worker of its own, so that ending one cancels it at once and frees all its memory. */
export function createWorkerReader(): SourceReader {
  return { start: startReading };
}
