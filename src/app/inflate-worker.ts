import { Damage } from "../files/grid/unreadable.ts";
import { inflate } from "../files/workbook/inflate.ts";
import type { InflateOrder, InflateReply } from "./file-reader-messages.ts";
import { inbox } from "./inbox.ts";

const PIECE_SIZE = 512 * 1024;
/** How far inflating may run ahead of the reader. */
const PIECES_AHEAD = 8;

async function serve({ entry, port }: InflateOrder): Promise<void> {
  const reply = (message: InflateReply, transfer: Transferable[] = []): void => port.postMessage(message, transfer);
  const returned = inbox<ArrayBuffer>(port);
  let piece = new Uint8Array(PIECE_SIZE);
  let filled = 0;
  let sent = 0;
  const sendPiece = (): void => reply({ kind: "piece", bytes: piece.subarray(0, filled) }, [piece.buffer]);
  try {
    for await (const chunk of inflate(entry)) {
      for (let rest = chunk; rest.length > 0;) {
        if (filled === PIECE_SIZE) {
          sendPiece();
          piece = new Uint8Array(++sent < PIECES_AHEAD ? new ArrayBuffer(PIECE_SIZE) : await returned());
          filled = 0;
        }
        const part = rest.subarray(0, PIECE_SIZE - filled);
        piece.set(part, filled);
        filled += part.length;
        rest = rest.subarray(part.length);
      }
    }
    sendPiece();
    reply({ kind: "end" });
  } catch (error) {
    if (!(error instanceof Damage)) throw error;
    reply({ kind: "damage", message: error.message });
  }
  self.close();
}

self.onmessage = ({ data }: MessageEvent<InflateOrder>): Promise<void> => serve(data).catch(reportError);
