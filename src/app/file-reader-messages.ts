import type { Reading } from "../files/reading.ts";
import type { ZipEntry } from "../files/workbook/zip.ts";
import type { RefusalCode } from "../model/refusal.ts";

export type Method = Exclude<keyof Reading, "close">;

export interface Request {
  id: number;
  method: Method;
  args: unknown[];
}

/** A part of a workbook for a worker of its own to inflate, and the port by which the reader takes the pieces. */
export interface InflateOrder {
  entry: ZipEntry;
  port: MessagePort;
}

/** The reader answers a piece by sending its buffer back, to be filled again. */
export type InflateReply =
  { kind: "piece"; bytes: Uint8Array<ArrayBuffer> } | { kind: "end" } | { kind: "damage"; message: string };

/** An error loses its class between threads, so a refusal travels as its code. */
export type Reply =
  | { kind: "progress"; fraction: number }
  | { kind: "inflate"; order: InflateOrder }
  | { kind: "result"; id: number; value: unknown }
  | { kind: "failure"; id: number; message: string; code: RefusalCode | undefined };
