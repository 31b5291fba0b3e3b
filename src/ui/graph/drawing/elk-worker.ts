import ELK from "elkjs/lib/elk-api.js";
import workerUrl from "elkjs/lib/elk-worker.min.js?url";
import { boundWorker } from "../../../core/bound-worker.ts";
import { fromElk, keepUnmoved, toElk, type GraphLayout } from "./layout.ts";
import type { GraphShape } from "./shape.ts";

interface Running {
  elk: InstanceType<typeof ELK>;
  /** Rejects if the worker fails, which ELK itself would wait on for ever. */
  failure: Promise<never>;
}

let running: Running | undefined;

function start(): Running {
  const worker = boundWorker(workerUrl);
  const failure = new Promise<never>((_, reject) => {
    worker.addEventListener("error", (event) => {
      event.preventDefault();
      worker.terminate();
      running = undefined;
      reject(new Error("The worker that arranges it has stopped."));
    });
  });
  return { elk: new ELK({ workerFactory: () => worker, algorithms: ["layered"] }), failure };
}

/** Every graph on the page shares one worker, which starts with the first shape that holds anything. */
export async function layOut(shape: GraphShape, previous?: GraphLayout): Promise<GraphLayout> {
  if (shape.nodes.length === 0) return { width: 0, height: 0, nodes: [], edges: [] };
  running ??= start();
  const laidOut = await Promise.race([running.elk.layout(toElk(shape, previous)), running.failure]);
  return keepUnmoved(fromElk(laidOut), previous);
}
