import { expose, finalizer, transfer } from "comlink";
import { inflate } from "../files/workbook/inflate.ts";
import type { ZipEntry } from "../files/workbook/zip.ts";
import { keepErrorClasses } from "./worker-errors.ts";

type Piece = Uint8Array<ArrayBuffer>;

/** Calls are answered in order, with undefined after the last piece. `spent` is filled again. */
export type NextPiece = (spent?: Piece) => Promise<Piece | undefined>;

const PIECE_SIZE = 512 * 1024;

async function* piecesOf(entry: ZipEntry): AsyncGenerator<Piece, undefined, Piece | undefined> {
  let piece = new Uint8Array(PIECE_SIZE);
  let filled = 0;
  for await (const chunk of inflate(entry)) {
    for (let rest = chunk; rest.length > 0;) {
      if (filled === PIECE_SIZE) {
        piece = (yield piece) ?? new Uint8Array(PIECE_SIZE);
        filled = 0;
      }
      const part = rest.subarray(0, PIECE_SIZE - filled);
      piece.set(part, filled);
      filled += part.length;
      rest = rest.subarray(part.length);
    }
  }
  yield piece.subarray(0, filled);
}

/** Offers the entry's `NextPiece` on the port, and ends this worker once that is released. */
export function serve(entry: ZipEntry, port: MessagePort): void {
  const pieces = piecesOf(entry);
  const next: NextPiece = async (spent) => {
    const { value } = await pieces.next(spent);
    return value && transfer(value, [value.buffer]);
  };
  expose(Object.assign(next, { [finalizer]: () => self.close() }), port);
}

keepErrorClasses();
expose(serve);
