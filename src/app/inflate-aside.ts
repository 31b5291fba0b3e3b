import { releaseProxy, transfer, wrap } from "comlink";
import { inflate, type Inflate } from "../files/workbook/inflate.ts";
import type { NextPiece, serve } from "./inflate-worker.ts";

/** A smaller part is inflated before a worker could start. */
const LARGE_PART = 8 * 1024 * 1024;
/** How far inflating may run ahead of the reader. */
const PIECES_AHEAD = 8;

function piecesFrom(port: MessagePort): AsyncIterable<Uint8Array> {
  const next = wrap<NextPiece>(port);
  const asked: ReturnType<NextPiece>[] = [];
  function ask(spent?: Uint8Array<ArrayBuffer>): void {
    const piece = next(spent && transfer(spent, [spent.buffer]));
    // It may fail before its turn comes.
    piece.catch(() => undefined);
    asked.push(piece);
  }
  async function* inOrder(): AsyncGenerator<Uint8Array> {
    try {
      for (let piece; (piece = await asked.shift()); ask(piece)) yield piece;
    } finally {
      next[releaseProxy]();
    }
  }
  while (asked.length < PIECES_AHEAD) ask();
  return inOrder();
}

/** Has a large part inflated by another worker, which starts at once, so that this one can scan meanwhile. */
export function inflateAside(start: typeof serve): Inflate {
  return (entry) => {
    if (entry.size < LARGE_PART) return inflate(entry);
    const { port1: own, port2: port } = new MessageChannel();
    const data = entry.data.slice();
    start(transfer({ ...entry, data }, [data.buffer]), transfer(port, [port]));
    return piecesFrom(own);
  };
}
