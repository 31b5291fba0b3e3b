import { expose, releaseProxy, transfer, wrap } from "comlink";
import { cancellation } from "../engine/errors.ts";
import type { Reading, SourceReader } from "../files/reading.ts";
import { Refusal } from "../model/refusal.ts";
import type { ReadingHost } from "./file-reader-worker.ts";
import workerUrl from "./file-reader-worker.ts?worker&url";
import type { serve } from "./inflate-worker.ts";
import inflaterUrl from "./inflate-worker.ts?worker&url";
import { SpareWorker } from "./spare-worker.ts";
import { keepErrorClasses } from "./worker-errors.ts";

/** Long enough for the rows of the file just read to be drawn first. */
const PAUSE_AFTER_READING_MS = 1000;

const readers = new SpareWorker(workerUrl);
const inflaters = new SpareWorker(inflaterUrl);

/** Starts the next file's workers now, so that it does not wait for them. */
export function prepareReading(): void {
  readers.prepare();
  inflaters.prepare();
}

function startReading(onProgress: ReadingHost["onProgress"] = () => undefined): Reading {
  const worker = readers.take(fail);
  const workers = [worker];
  const reading = wrap<Reading>(worker);
  // Comlink never answers a call to a worker that has ended.
  const waiting = new Set<(cause: Error) => void>();
  let ended: Error | undefined;

  function end(cause: Error): void {
    if (!ended) {
      setTimeout(prepareReading, PAUSE_AFTER_READING_MS);
      // Comlink holds the worker until its proxy is collected, and the worker's listeners hold the proxy.
      reading[releaseProxy]();
    }
    ended ??= cause;
    for (const each of workers) each.terminate();
    for (const reject of waiting) reject(ended);
  }

  function fail(): void {
    const message = "The file reader stopped, and nothing was changed. Reload the page, and try again.";
    end(new Refusal("reader-stopped", message));
  }

  // From here and not from the reader's worker, so that it ends with the reading and its failure is heard.
  const startInflating: typeof serve = (entry, port) => {
    if (ended) return;
    const inflater = inflaters.take(fail);
    workers.push(inflater);
    wrap<typeof serve>(inflater)(transfer(entry, [entry.data.buffer]), transfer(port, [port])).catch(fail);
  };

  function remote<Name extends keyof Reading>(method: Name): Reading[Name] {
    const call = (...args: unknown[]): Promise<unknown> =>
      new Promise((resolve, reject) => {
        if (ended) throw ended;
        const answer: Promise<unknown> = Reflect.apply(reading[method], undefined, args);
        waiting.add(reject);
        void answer.then(resolve, reject).then(() => waiting.delete(reject));
      });
    return call as Reading[Name];
  }

  expose({ onProgress, startInflating } satisfies ReadingHost, worker);
  return {
    copy: remote("copy"),
    sheets: remote("sheets"),
    plan: remote("plan"),
    planTyped: remote("planTyped"),
    headers: remote("headers"),
    nextBatch: remote("nextBatch"),
    readCells: remote("readCells"),
    hasFormulas: remote("hasFormulas"),
    askBook: remote("askBook"),
    survey: remote("survey"),
    trim: remote("trim"),
    head: remote("head"),
    preview: remote("preview"),
    previewWindow: remote("previewWindow"),
    previewRows: remote("previewRows"),
    loadPreview: remote("loadPreview"),
    close: () => end(cancellation()),
  };
}

/** Each reading has a worker of its own, so that ending one cancels it at once and frees all its memory. */
export function createWorkerReader(): SourceReader {
  keepErrorClasses();
  return { start: startReading };
}
