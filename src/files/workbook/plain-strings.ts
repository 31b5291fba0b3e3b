import { viewOf } from "../grid/copy-bytes.ts";
import type { StringPool } from "../grid/string-pool.ts";
import { decodeUtf8, decodeXmlText, ENTITIES } from "./xml-text.ts";

const encode = (markup: string): Uint8Array => new TextEncoder().encode(markup);

const [OPEN, OPEN_SPACED, CLOSE] = ["<si><t>", '<si><t xml:space="preserve">', "</t></si>"].map(encode);
const NAMED = Object.entries(ENTITIES).map(([name, sign]) => ({ markup: encode(`&${name};`), byte: encode(sign)[0] }));
const LF = 10;
const CR = 13;
const AMPERSAND = 38;
const LESS = 60;
const UNDERSCORE = 95;
const LETTER_X = 120;

/** By byte: what it asks of a text that holds it. */
const NEEDS = new Uint8Array(256);
const [VALIDATING, UNESCAPING] = [1, 2];
NEEDS.fill(VALIDATING, 128);
NEEDS[AMPERSAND] = NEEDS[CR] = NEEDS[UNDERSCORE] = UNESCAPING;

const unescaped = new Uint8Array(65_536);
const unescapedView = viewOf(unescaped);

function hasAt(bytes: Uint8Array, start: number, markup: Uint8Array): boolean {
  if (start + markup.length > bytes.length) return false;
  for (let at = 0; at < markup.length; at++) if (bytes[start + at] !== markup[at]) return false;
  return true;
}

function entityAt(bytes: Uint8Array, at: number): (typeof NAMED)[number] | undefined {
  return NAMED.find(({ markup }) => hasAt(bytes, at, markup));
}

/** Undoes named entities and CRLF into `unescaped`, and returns the length. -1 for a text that takes more than that. */
function unescapeBytes(bytes: Uint8Array, start: number, end: number): number {
  if (end - start > unescaped.length) return -1;
  let length = 0;
  for (let at = start; at < end; at++) {
    let byte = bytes[at];
    if (byte === AMPERSAND) {
      const entity = entityAt(bytes, at);
      if (!entity) return -1;
      byte = entity.byte;
      at += entity.markup.length - 1;
    } else if (byte === CR) {
      byte = LF;
      if (bytes[at + 1] === LF) at++;
    } else if (byte === UNDERSCORE && bytes[at + 1] === LETTER_X) return -1;
    unescaped[length++] = byte;
  }
  return length;
}

/** What the strings taken since it was last cleared have asked for. */
let asked = 0;

/** Returns the offset after the item, or `start` where it is not plain. */
function readItem(bytes: Uint8Array, view: DataView, start: number, strings: StringPool): number {
  const opening = hasAt(bytes, start, OPEN) ? OPEN : hasAt(bytes, start, OPEN_SPACED) && OPEN_SPACED;
  if (!opening) return start;
  const first = start + opening.length;
  let end = first;
  let needs = 0;
  for (; end < bytes.length && bytes[end] !== LESS; end++) needs |= NEEDS[bytes[end]];
  if (!hasAt(bytes, end, CLOSE)) return start;
  asked |= needs;
  if (needs & UNESCAPING) {
    const size = unescapeBytes(bytes, first, end);
    if (size < 0) strings.add(decodeXmlText(bytes, first, end));
    else strings.addBytes(unescapedView, 0, size);
  } else strings.addBytes(view, first, end);
  return end + CLOSE.length;
}

function readItems(bytes: Uint8Array, view: DataView, start: number, strings: StringPool): number {
  for (let next; (next = readItem(bytes, view, start, strings)) > start;) start = next;
  return start;
}

/**
 * Takes the run of shared strings at `start` that are spelled as Excel spells text of one font, and returns where the
 * run ends. They go from bytes to bytes, since a browser takes a microsecond to make a string and as long to encode it.
 */
export function readPlainItems(bytes: Uint8Array, view: DataView, start: number, strings: StringPool): number {
  asked = 0;
  const end = readItems(bytes, view, start, strings);
  // This refuses bytes that are not UTF-8.
  if (asked & VALIDATING) decodeUtf8(bytes, start, end);
  return end;
}
