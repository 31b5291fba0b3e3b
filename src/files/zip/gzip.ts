export interface GzipWriter {
  write(text: string): Promise<void>;
  end(): Promise<ArrayBuffer>;
}

/** Compresses a text that comes in pieces. */
export type Gzip = (pieces: AsyncIterable<string>) => Promise<ArrayBuffer>;

export function gzipWriter(): GzipWriter {
  const { readable, writable } = new CompressionStream("gzip");
  const compressed = new Response(readable).arrayBuffer();
  const [writer, encoder] = [writable.getWriter(), new TextEncoder()];
  return { write: (text) => writer.write(encoder.encode(text)), end: () => writer.close().then(() => compressed) };
}

export const gzipHere: Gzip = async (pieces) => {
  const writer = gzipWriter();
  for await (const piece of pieces) await writer.write(piece);
  return writer.end();
};
