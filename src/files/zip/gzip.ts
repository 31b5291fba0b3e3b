export interface Gzipped {
  gzip: ArrayBuffer;
  /** Of the text, in bytes. The gzip's own count starts again at 4 GB. */
  size: number;
}

export interface GzipWriter {
  write(text: string): Promise<void>;
  end(): Promise<Gzipped>;
}

/** Compresses a text that comes in pieces. */
export type Gzip = (pieces: AsyncIterable<string>) => Promise<Gzipped>;

export function gzipWriter(): GzipWriter {
  const { readable, writable } = new CompressionStream("gzip");
  const compressed = new Response(readable).arrayBuffer();
  const [writer, encoder] = [writable.getWriter(), new TextEncoder()];
  let size = 0;
  return {
    write(text): Promise<void> {
      const bytes = encoder.encode(text);
      size += bytes.length;
      return writer.write(bytes);
    },
    end: () => writer.close().then(async () => ({ gzip: await compressed, size })),
  };
}

export const gzipHere: Gzip = async (pieces) => {
  const writer = gzipWriter();
  for await (const piece of pieces) await writer.write(piece);
  return writer.end();
};
