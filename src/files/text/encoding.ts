import { detect } from "chardet";
import { encodingNamed, isUnicode, knownEncoding } from "../../model/encodings.ts";
import type { Notice } from "../../model/recipe.ts";
import { viewOf } from "../grid/copy-bytes.ts";
import type { KnownEncoding } from "../grid/file-grid.ts";
import { encodingNotices } from "./encoding-notices.ts";

export interface DecodedText {
  /** Valid UTF-8 with no byte order mark. It may share memory with the input. */
  utf8: Uint8Array;
  encoding: string;
  notices: Notice[];
}

const CHUNK = 1 << 22;
const ASCII_BLOCK = 4096;
const SAMPLE_BYTES = 32_768;
const LONGEST_LEAD = 200;

// Always as a stream: otherwise some versions of Node decode windows-1252 as Latin-1, and lose the euro sign.
function* decodeChunks(bytes: Uint8Array, encoding: string, fatal = false): Generator<string> {
  const decoder = new TextDecoder(encoding, { fatal });
  for (let at = 0; at < bytes.length; at += CHUNK)
    yield decoder.decode(bytes.subarray(at, at + CHUNK), { stream: true });
  yield decoder.decode();
}

function isAscii(view: DataView, start: number): boolean {
  let bits = 0;
  for (let at = start; at < start + ASCII_BLOCK; at += 8) bits |= view.getInt32(at, true) | view.getInt32(at + 4, true);
  return (bits & 0x80808080) === 0;
}

/** Steps over plain ASCII, which is several times quicker than decoding it. */
function isUtf8(bytes: Uint8Array): boolean {
  const view = viewOf(bytes);
  let at = 0;
  while (at + ASCII_BLOCK <= bytes.length && isAscii(view, at)) at += ASCII_BLOCK;
  try {
    for (const chunks = decodeChunks(bytes.subarray(at), "utf-8", true); !chunks.next().done;);
    return true;
  } catch {
    return false;
  }
}

/** The detector is too slow for a whole file, and the lines that hold more than ASCII may be few and late. */
function sampleOf(bytes: Uint8Array): Uint8Array {
  const sample: number[] = [];
  for (let at = 0, lineStart = 0; at < bytes.length && sample.length < SAMPLE_BYTES; at++) {
    if (bytes[at] === 10 || bytes[at] === 13) lineStart = at;
    if (bytes[at] < 128) continue;
    for (at = Math.max(lineStart, at - LONGEST_LEAD); at < bytes.length && sample.length < SAMPLE_BYTES; at++) {
      sample.push(bytes[at]);
      if (bytes[at + 1] === 10 || bytes[at + 1] === 13) break;
    }
  }
  return Uint8Array.from(sample);
}

/** Undefined for valid UTF-8. */
function otherEncoding(bytes: Uint8Array, expected: string | undefined): string | undefined {
  // UTF-16 without its mark passes for UTF-8 that is full of zeros.
  if (expected?.startsWith("utf-16") && !bytes.subarray(0, SAMPLE_BYTES).includes(0)) expected = undefined;
  if (!expected?.startsWith("utf-16") && isUtf8(bytes)) return undefined;
  const detected = detect(sampleOf(bytes)) ?? "utf-8";
  return detected.startsWith("UTF-16") ? detected : (expected ?? detected);
}

function joined(texts: string[]): Uint8Array {
  const encoder = new TextEncoder();
  const parts = texts.map((text) => encoder.encode(text));
  const utf8 = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let end = 0;
  for (const part of parts) {
    utf8.set(part, end);
    end += part.length;
  }
  return utf8;
}

export function decodeText(bytes: Uint8Array, fileName: string, known: KnownEncoding = {}): DecodedText {
  const chosen = known.chosen === undefined ? undefined : knownEncoding(known.chosen, fileName);
  const stored = known.stored === "utf-8" && isUtf8(bytes) ? null : known.stored;
  const usual = known.usual === "utf-8" ? undefined : known.usual;
  const label = stored === undefined ? otherEncoding(bytes, chosen ?? known.declared ?? usual) : stored;
  if (!label) {
    const hasMark = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
    return { utf8: bytes.subarray(hasMark ? 3 : 0), encoding: "utf-8", notices: [] };
  }
  const encoding = knownEncoding(label, fileName);
  const texts = [...decodeChunks(bytes, encoding)];
  const isGuess = !isUnicode(encoding) && encoding !== chosen && encoding !== known.declared;
  return { utf8: joined(texts), encoding, notices: encodingNotices(texts, encoding, isGuess) };
}

const DECLARATION = /(?:charset|<\?xml[^>]*encoding)=["']?([\w-]+)/i;

/** An HTML or XML file may name its encoding, itself or in the `headers` around it. Many claim Unicode wrongly. */
export function decodeMarkup(bytes: Uint8Array, fileName: string, known: KnownEncoding, headers = ""): DecodedText {
  const label = DECLARATION.exec(String.fromCharCode(...bytes.subarray(0, 8192)) + headers)?.[1];
  const declared = label && encodingNamed(label);
  return decodeText(bytes, fileName, declared && !isUnicode(declared) ? { ...known, declared } : known);
}

/** As one string, for the formats that are not split at a delimiter. */
export function contentOf({ utf8 }: DecodedText): string {
  return new TextDecoder().decode(utf8);
}
